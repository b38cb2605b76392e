import json

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from newsvol.store import runs


@pytest.fixture
def driver(launch, studied):
    return launch(studied)


def answer(words):
    """Click that button of the next message box."""

    def click():
        box = QApplication.activeModalWidget()
        next(button for button in box.buttons() if words in button.text()).click()

    QTimer.singleShot(0, click)


def test_a_run_is_listed_with_its_settings_in_words_and_opens_in_its_study(driver, studied):
    (record,) = runs.history(studied)
    pane = driver.visit("runs")
    assert dict(pane.settings.table.frame.to_numpy())["Horizons"] == "1 session, 5 sessions"
    assert dict(pane.origin.table.frame.to_numpy())["Data fingerprint"] == record.fingerprint
    driver.click(pane.open)
    assert driver.window.pane.view.run.record == record


def test_each_export_goes_to_a_folder_of_its_own(driver, answer_dialog, tmp_path):
    pane = driver.visit("runs")
    answer_dialog(tmp_path / "out")
    driver.click(pane.export)
    driver.click(pane.export)
    summaries = [json.loads(path.read_text("utf-8")) for path in tmp_path.glob("out/*/summary.json")]
    assert [summary["verdict"] for summary in summaries] == [pane.verdict.text()] * 2


def test_a_run_is_deleted_only_when_confirmed_and_leaves_its_study(driver, studied):
    study = driver.visit("volatility")
    pane = driver.visit("runs")
    answer("Cancel")
    driver.click(pane.delete)
    assert len(runs.history(studied)) == 1
    answer("Delete")
    driver.click(pane.delete)
    assert runs.history(studied) == []
    assert not pane.list.isVisible()
    assert study.view is None
