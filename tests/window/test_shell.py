import subprocess
import sys

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from newsvol.store import rows
from newsvol.store.project import Project
from newsvol_desktop import theme


def drop(driver, *paths):
    offer = QMimeData()
    offer.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        how = (Qt.DropAction.CopyAction, offer, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(driver.window, kind(QPointF(400, 300), *how))
    driver.settle()


def test_the_window_is_built_without_numerical_libraries():
    script = "import sys, newsvol_desktop.app; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_without_a_project_a_pane_offers_the_ways_to_get_one(launch):
    driver = launch()
    assert driver.visit("volatility") is driver.window.no_project


def test_a_new_project_is_created_and_its_study_asks_for_data(launch, answer_dialog, tmp_path):
    driver = launch()
    answer_dialog(tmp_path / "new.newsvol")
    driver.click(driver.window.pane.new)
    assert Project.open(tmp_path / "new.newsvol") == driver.workspace.project
    pane = driver.visit("volatility")
    assert not pane.run_button.isEnabled()
    assert "This study needs news and prices" in [label.text() for label in pane.empty.findChildren(QLabel)]


def test_a_new_project_never_replaces_a_file(launch, answer_dialog, project):
    driver, before = launch(), project.path.read_bytes()
    answer_dialog(project.path)
    driver.click(driver.window.pane.new)
    assert "already exists" in driver.window.message.text()
    assert project.path.read_bytes() == before


def test_a_dropped_project_opens_and_home_says_what_it_holds(launch, project):
    driver = launch()
    drop(driver, project.path)
    texts = [label.text() for label in driver.window.pane.findChildren(QLabel)]
    assert f"{len(rows.read(project, 'news')):,}" in texts
    assert driver.window.windowTitle().startswith(project.name)
    assert not driver.window.sidebar.simulated.isVisible()


def test_a_file_that_is_no_project_is_refused_and_the_open_one_stays(launch, project, tmp_path):
    driver = launch(project)
    (tmp_path / "other.newsvol").write_text("date,close")
    drop(driver, tmp_path / "other.newsvol")
    assert "is not a NewsVol project" in driver.window.message.text()
    assert driver.workspace.project == project


def test_other_dropped_files_go_to_be_imported(launch, project, tmp_path):
    driver, sent = launch(project), []
    driver.workspace.pane_wanted.disconnect()
    driver.workspace.pane_wanted.connect(lambda *wanted: sent.append(wanted))
    drop(driver, tmp_path / "news.csv")
    assert sent == [("import", [tmp_path / "news.csv"])]


def test_theme_layout_and_recent_projects_are_remembered(launch, project):
    first = launch(project)
    first.window.menus.themes["dark"].trigger()
    dark = theme.colours()
    first.window.activateWindow()
    first.wait(first.window.isActiveWindow, 10)
    QTest.keyClick(first.window, Qt.Key.Key_B, Qt.KeyboardModifier.ControlModifier)
    first.window.close()
    theme.apply("light")
    second = launch()
    assert theme.colours() is dark
    assert second.window.sidebar.width() < 60
    assert second.workspace.preferences.recent == [project.path]
