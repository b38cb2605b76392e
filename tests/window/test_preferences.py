import sys

from PySide6.QtGui import QAction

from newsvol.jobs.cache import Cache
from newsvol_desktop.widgets.preferences import PreferencesDialog


def opened(driver):
    [action] = [each for each in driver.window.findChildren(QAction) if "Preferences" in each.text()]
    action.trigger()
    driver.settle()
    [dialog] = [each for each in driver.window.findChildren(PreferencesDialog) if each.isVisible()]
    return dialog


def save(driver, dialog):
    dialog.save.click()
    driver.settle()


def outcome_of_a_job(driver):
    heard = []
    driver.workspace.submit(
        driver.window, "", lambda progress: list(progress.map_cached(abs, [-1])), heard.append, heard.append
    )
    driver.settle()
    return heard[0]


def test_the_cache_can_be_cleared_and_switched_off(launch):
    driver = launch()
    assert outcome_of_a_job(driver) == [1]
    dialog = opened(driver)
    assert dialog.used.text() == "1 MB in use"
    dialog.clear.click()
    driver.settle()
    assert (dialog.used.text(), Cache.of_user().size) == ("Nothing in use", 0)

    dialog.limit.setValue(0)
    dialog.workers.setValue(1)
    save(driver, dialog)
    assert (outcome_of_a_job(driver), Cache.of_user().size) == ([1], 0)
    again = opened(launch())
    assert (again.limit.text(), again.workers.value()) == ("Off", 1)


def test_jobs_go_to_the_scheduler_named(launch, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    driver = launch()
    dialog = opened(driver)
    dialog.scheduler.setText("tcp://127.0.0.1:1")
    assert not dialog.workers.isEnabled()
    save(driver, dialog)
    assert "pip install 'newsvol[cluster]'" in str(outcome_of_a_job(driver))
