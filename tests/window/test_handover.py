import shlex
from xml.etree import ElementTree

import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLabel, QTabWidget, QTextEdit, QWidget

import awkward
import finished_runs
from newsvol.store import news
from newsvol.studies.runs import load_run
from newsvol.studies.settings import read_settings_file
from newsvol_desktop.panes.handover import HandOverButton
from newsvol_desktop.panes.news.listing import HEADLINE
from newsvol_desktop.plots.canvas import Canvas


def choose(driver, button, words):
    (action,) = (action for action in button.menu().actions() if action.text().startswith(words))
    action.trigger()
    driver.settle()


def test_the_menu_hands_over_the_chosen_run(launch, answer_dialog, tmp_path):
    project = finished_runs.copy_into(tmp_path)
    driver = launch(project)
    (button,) = (each for each in driver.visit("runs").findChildren(HandOverButton) if each.isVisible())
    run = load_run(project, 5)
    for words, name in (
        ("Report as PDF", "r.pdf"),
        ("Settings file", "s.toml"),
        ("All tables", ""),
        ("All tables", ""),
    ):
        answer_dialog(tmp_path / name)
        choose(driver, button, words)
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    assert run.settings.parse(read_settings_file(tmp_path / "s.toml")) == run.settings
    for folder in ("runs topics run 5", "runs topics run 5 (2)"):
        assert len(pd.read_csv(tmp_path / folder / "overview.csv")) == 5
    choose(driver, button, "Copy the command")
    words = shlex.split(QApplication.clipboard().text())
    assert words[:4] == ["newsvol", "run", str(project.path), "topics"]
    assert set(words[5::2]) == {"topics=5", "sweeps=20", "end=2023-06-30"}
    answer_dialog(tmp_path / "absent" / "s.toml")
    choose(driver, button, "Settings file")
    assert "No such file" in driver.window.message.text()


def test_the_coverage_map_is_exported(launch, project, answer_dialog, tmp_path):
    driver = launch(project)
    tab = driver.click_tab(driver.visit("prices").findChild(QTabWidget), "Coverage")
    for kind in ("PNG", "SVG"):
        answer_dialog(tmp_path / f"map.{kind.lower()}")
        choose(driver, tab.picture.button, f"Export as {kind}")
    assert QImage(str(tmp_path / "map.png")).width() == 2 * tab.map.viewport().width()
    texts = [each.text for each in ElementTree.parse(tmp_path / "map.svg").iterfind(".//{*}text")]
    assert {"Coverage by month", "ARVELO"} <= set(texts)


def markup_in(window):
    """All that Qt will read as markup: rich labels, documents and tooltips."""
    for plot in window.findChildren(Canvas):
        if plot.isVisible():
            centre = plot.view.viewport().rect().center()
            for place in (centre + QPoint(9, 0), centre):
                QTest.mouseMove(plot.view.viewport(), place, 20)
    for widget in window.findChildren(QWidget):
        tips = [widget.toolTip()]
        if isinstance(widget, QAbstractItemView) and (model := widget.model()):
            for row in range(min(model.rowCount(widget.rootIndex()), 5)):
                cells = (model.index(row, column) for column in range(12))
                tips += [cell.data(Qt.ItemDataRole.ToolTipRole) or "" for cell in cells]
        yield from tips
        if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
            yield widget.text()
        if isinstance(widget, QTextEdit):
            yield widget.toHtml()


def test_a_users_text_is_markup_nowhere_in_the_window(launch, tmp_path):
    project, run = awkward.project_in(tmp_path)
    driver = launch(project)
    markup = {"home": list(markup_in(driver.window))}
    for name in ("news", "prices", "health", "import", "runs", "topics"):
        pane = driver.visit(name)
        if name == "topics":
            driver.workspace.go(name, run.record)
            driver.settle()
        found = markup[name] = list(markup_in(driver.window))
        for tabs in pane.findChildren(QTabWidget):
            for position in range(tabs.count()) if tabs.isVisible() else ():
                driver.click_tab(tabs, tabs.tabText(position))
                found += markup_in(driver.window)
    for name, found in markup.items():
        assert [text for text in found if "<img" in text or "<B>" in text] == [], name
    shown = {
        name: " ".join(QTextDocumentFragment.fromHtml(text).toPlainText() for text in found)
        for name, found in markup.items()
    }
    assert awkward.TEXT in shown["news"]
    assert awkward.NAME in shown["topics"]


def test_search_operators_are_looked_for_as_text(launch, tmp_path):
    project, _ = awkward.project_in(tmp_path)
    driver = launch(project)
    tab = driver.visit("news").stories
    for typed in (
        "=SUM(A1)",
        "<img src=x>",
        "NEAR(c* -d)",
        "\\input{x} $x$",
        "R&D 5%",
        '"a',
        "決算",
        awkward.TEXT,
    ):
        driver.type(tab.search, typed)
        assert tab.count.text().startswith("400 "), typed
        assert tab.list.stories.index(0, HEADLINE).data().startswith(awkward.TEXT)
    for operators in ("img OR zebra", "img NOT zebra", "headline:img", "img'; DROP TABLE news; --"):
        assert news.count(project, news.NewsFilter(operators)) == 0, operators
