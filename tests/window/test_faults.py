"""The window under faults: its own errors, other programs on its project, and a foreign locale."""

import errno
import sqlite3
import threading
from contextlib import closing

import pandas as pd
import pytest
from PySide6.QtCore import QLocale, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDoubleSpinBox, QLabel

from newsvol.errors import NewsVolError
from newsvol.log import keeping_log, log_path
from newsvol.store import imports, runs
from newsvol.store.project import Project
from newsvol_desktop import faults, watching

SERIES = pd.DataFrame({"name": "Rate", "date": pd.date_range("2020-01-01", periods=9), "value": 1.5})


@pytest.fixture
def guarded(launch, tmp_path, monkeypatch):
    """A driver on an empty project, with the `faults` that the application gives its window."""
    monkeypatch.setattr(watching, "LOOK_EVERY_MILLISECONDS", 50)
    driver = launch(Project.create(tmp_path / "Börse 決算.newsvol"))
    driver.faults = faults.guard(driver.window)
    return driver


def fail(*_):
    raise ValueError("<b>bold</b>")


def in_a_worker(progress):
    return list(progress.map(int, ["<b>bold</b>"]))


def in_a_thread(_):
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()


PLACES = {
    "slot": lambda workspace: QTimer.singleShot(0, fail),
    "read": lambda workspace: workspace.read(workspace, fail, print),
    "job": lambda workspace: workspace.submit(workspace, "Failing", fail, print),
    "worker": lambda workspace: workspace.submit(workspace, "Failing", in_a_worker, print),
    "thread": in_a_thread,
}


@pytest.mark.parametrize("place", PLACES)
def test_an_unexpected_error_opens_one_dialog_and_is_logged(guarded, place):
    with keeping_log():
        PLACES[place](guarded.workspace)
        guarded.wait(lambda: guarded.faults.dialog, 120)
        dialog = guarded.faults.dialog
        guarded.click(dialog.copy)
        copied = QGuiApplication.clipboard().text()
        assert "Traceback" in copied
        assert "<b>bold</b>" in copied
        assert str(log_path()) in dialog.place.text()
        dialog.reject()
        PLACES[place](guarded.workspace)
        guarded.settle()
    assert dialog.isHidden()
    assert "a fault of its own" in guarded.window.message.text()
    assert log_path().read_text("utf-8").count(" ERROR ") == 2


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (NewsVolError("No prices."), "No prices."),
        (OSError(errno.ENOSPC, "No space"), "the disk is full"),
        (MemoryError(), "not enough memory"),
    ],
)
def test_an_error_with_a_plain_cause_opens_no_dialog(guarded, error, words):
    def work(_):
        raise error

    guarded.workspace.submit(guarded.workspace, "Failing", work, print)
    guarded.settle()
    assert words in guarded.window.message.text()
    assert guarded.faults.dialog is None


def test_the_window_follows_its_file(guarded):
    workspace, message = guarded.workspace, guarded.window.message
    path = workspace.project.path
    imports.add(Project.open(path), "series", SERIES, files=[])
    guarded.wait(lambda: workspace.contents.counts["series"] == 9, 30)
    moved = path.rename(path.with_name("elsewhere"))
    guarded.wait(lambda: "moved or deleted" in message.text(), 30)
    moved.rename(path)
    guarded.wait(lambda: not message.text(), 30)


def test_the_window_lives_while_another_program_holds_the_project(guarded):
    workspace, ticks = guarded.workspace, []
    project = workspace.project
    with closing(sqlite3.connect(project.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        job = workspace.submit(
            workspace,
            "Importing",
            lambda progress: imports.add(project, "series", SERIES, files=[], progress=progress),
            ticks.append,
            writes=True,
        )
        workspace.refresh()
        guarded.wait(lambda: job.progress.status.stage.startswith("Waiting for another"), 25)
    guarded.settle()
    assert workspace.contents.counts["series"] == ticks[0].added == 9
    assert not guarded.window.message.text()


def test_a_change_that_was_cut_short_is_mentioned(guarded, tmp_path):
    project = Project.create(tmp_path / "killed.newsvol")
    (tmp_path / "killed.newsvol-journal").write_bytes(bytes(512))
    guarded.workspace.open_project(project.path)
    guarded.settle()
    assert "killed.newsvol was cut short" in guarded.window.message.text()


def test_a_read_only_project_is_marked(guarded, tmp_path, monkeypatch):
    project = Project.create(tmp_path / "locked.newsvol")
    monkeypatch.setattr("os.access", lambda path, _: path != project.path)
    guarded.workspace.open_project(project.path)
    guarded.settle()
    assert guarded.window.windowTitle() == "locked (read-only) – NewsVol"
    assert "copy it to a folder of your own" in guarded.window.message.text()


def test_preferences_that_cannot_be_saved_are_mentioned(guarded, tmp_path):
    guarded.workspace.preferences.sync()
    (tmp_path / "config/window.ini").unlink()
    (tmp_path / "config/window.ini").mkdir()
    guarded.workspace.preferences.setValue("theme", "dark")
    guarded.wait(lambda: "Preferences cannot be saved" in guarded.window.message.text(), 30)


def test_numbers_are_written_with_a_point_in_any_locale(launch):
    QLocale.setDefault(QLocale("de_DE"))
    assert QDoubleSpinBox(value=1.5).text() == "1,50"
    launch()
    assert QDoubleSpinBox(value=1.5).text() == "1.50"


def test_a_project_with_a_damaged_run_opens(launch, project):
    about = {"seconds": 1, "fingerprint": "", "settings": {}, "versions": {}, "frames": {}}
    runs.save(project, "vix", summary={"verdict": "", "news_helped": None}, **about)
    with project.writing() as db:
        db.execute("UPDATE runs SET summary = '{'")
    driver = launch(project)
    for pane in ("runs", "vix"):
        driver.workspace.go(pane)
        driver.settle()
    assert driver.workspace.contents.counts["news"]
    shown = [label.text() for label in driver.window.findChildren(QLabel) if label.isVisible()]
    assert any("Run 1: This run is damaged" in text for text in shown)
