import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import finished_runs
from newsvol.store import runs
from newsvol_desktop.panes.runs.changing import NameDialog

NAME = "<img src=x> & =SUM(A1)"


@pytest.fixture
def project(tmp_path):
    return finished_runs.copy_into(tmp_path)


@pytest.fixture
def driver(launch, project):
    return launch(project)


def answer(words):
    """Click that button of the next message box."""

    def click():
        box = QApplication.activeModalWidget()
        next(button for button in box.buttons() if words in button.text()).click()

    QTimer.singleShot(0, click)


def select(driver, *numbers):
    tab = driver.visit("runs").listing
    listed, grid = list(tab.list.table.frame["run"].iloc[tab.list.model.rows]), tab.list.grid
    for count, number in enumerate(numbers):
        at = grid.visualRect(tab.list.model.index(listed.index(number), 0)).center()
        held = Qt.KeyboardModifier.ControlModifier if count else Qt.KeyboardModifier.NoModifier
        QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, held, at)
    driver.settle()
    return tab


def test_a_run_is_listed_in_words_and_its_name_does_not_close_it(driver, project):
    study = driver.visit("vix")
    view, tab = study.view, select(driver, 3)
    assert dict(tab.details.settings.table.frame.to_numpy())["Horizons"] == "1 session, 5 sessions"
    assert dict(tab.details.origin.table.frame.to_numpy())["Data fingerprint"] == view.run.record.fingerprint
    driver.click(tab.name)
    dialog = tab.findChild(NameDialog)
    dialog.note.setPlainText("<b>Why</b>")
    driver.type(dialog.name, NAME)
    assert tab.list.current_row()["name"] == runs.find(project, 3).name == NAME
    assert tab.details.note.toPlainText() == "<b>Why</b>"
    assert driver.visit("vix").view is view
    assert study.history.currentItem().text().startswith(f"Run 3 · {NAME}\n")


def test_a_clone_is_changed_run_counted_and_compared(driver):
    driver.click(select(driver, 1).clone)
    study = driver.window.pane
    assert study.form.settings().seed == 3
    assert not study.view.ledger.isVisible()
    driver.type(study.form.fields["hold"].control, "5")
    driver.click(study.run_button)
    assert study.view.ledger.text.text().startswith("2 variants tried")
    driver.click(study.view.ledger.link)
    pane = driver.window.pane
    assert list(pane.ledger.variants.table.frame["difference"]) == ["Hold: 1 session", "This variant"]
    driver.click_tab(pane.tabs, "Runs")
    driver.click(select(driver, 6, 1).compare)
    assert list(pane.comparison.settings.views["settings"].table.frame["setting"]) == ["Hold"]
    assert [len(panel.traces) for panel in pane.comparison.plot.panels] == [1, 3, 2]


def test_runs_are_repeated_and_are_deleted_only_when_confirmed(driver, project):
    study = driver.visit("volatility")
    driver.click(select(driver, 2).rerun)
    assert driver.window.pane.listing.list.current_row()["run"] == 6
    assert runs.find(project, 6).summary == runs.find(project, 2).summary
    tab = select(driver, 2, 6, 4)
    answer("Cancel")
    driver.click(tab.delete)
    assert len(runs.history(project)) == 6
    answer("Delete")
    driver.click(tab.delete)
    assert [record.id for record in runs.history(project)] == [5, 3, 1]
    assert study.view is None


def test_a_sweep_is_checked_drawn_reopened_and_leads_back_to_the_form(driver, project, tmp_path):
    driver.click(driver.visit("polarity").sweep_button)
    tab = driver.window.pane.sweep
    for axis, key in zip(tab.form.axes, ("hold", "cost"), strict=True):
        axis.setting.set_value(key)
        axis.setting.activated.emit(0)
    driver.type(tab.form.axes[0].values, "1, 99")
    assert tab.form.error.text().startswith("Hold cannot be '99'")
    assert tab.shown is None
    driver.type(tab.form.axes[0].values, "1, 4")
    assert tab.map.grid.plot.values.shape == (2, 3)
    assert tab.measure.value() == "sharpe"
    tab.map.export(tmp_path / "map.svg")
    assert tab.map.grid.plot.texts.iloc[1, 2] in (tmp_path / "map.svg").read_text("utf-8")

    driver.workspace.open_project(project.path)
    driver.settle()
    tab = driver.click_tab(driver.visit("runs").tabs, "Sweep")
    assert tab.form.axes[1].values.text() == "2.5, 5, 10"
    cell = tab.map.grid.mapToScene(tab.map.grid.boxes()[5].center())
    driver.click(tab.map.view.viewport(), tab.map.view.mapFromScene(cell))
    settings = driver.window.pane.form.settings()
    assert (settings.hold, settings.cost, settings.seed) == (4, 10, 3)
    driver.visit("runs")
    tab.map.grid.pointed = -1
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(tab.map.view, key)
    driver.settle()
    assert driver.window.pane.form.settings().cost == 2.5
