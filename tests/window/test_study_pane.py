import multiprocessing
import threading
import time
from dataclasses import replace
from functools import partial

import psutil
import pytest
from PySide6.QtWidgets import QPushButton
from typer.testing import CliRunner

from newsvol.cli.commands import app
from newsvol.demo import simulation
from newsvol.errors import NewsVolError, SettingError
from newsvol.jobs.runner import State
from newsvol.store import imports, rows, runs
from newsvol.store.project import Project
from newsvol.studies.runs import load_run

# Far above the tenth of a second that is aimed at, and far below what a run on the GUI thread would take.
LONGEST_PAUSE_SECONDS = 0.75


def start_on_two_workers(driver):
    pane = driver.visit("volatility")
    pane.form.set_values({"refit_every": 1})
    driver.press(pane.run_button)
    (job,) = driver.workspace.jobs.waiting
    driver.wait(lambda: job.ended or len(multiprocessing.active_children()) == 2)
    assert not job.ended
    return job, [psutil.Process(worker.pid) for worker in multiprocessing.active_children()]


def hold_the_run(pane, then):
    """Make the study wait for the event that is returned."""
    release = threading.Event()
    pane.study = replace(pane.study, run=lambda *_: release.wait(30) and then())
    return release


def fail_with(error):
    raise error


def test_a_run_on_the_demo_keeps_the_window_responsive_and_is_found_again(launch, monkeypatch):
    monkeypatch.setattr(simulation, "simulate", partial(simulation.simulate, stocks=6, years=3))
    driver = launch()
    driver.click(driver.window.pane.demo)
    pane = driver.visit("volatility")
    driver.longest_pause = 0
    driver.click(pane.run_button)
    verdict = pane.view.verdict.text()
    assert verdict.startswith("News helped")
    assert driver.longest_pause < LONGEST_PAUSE_SECONDS
    assert driver.window.sidebar.simulated.isVisible()
    driver.window.close()

    again = launch()
    again.click(again.window.pane.demo)
    assert again.visit("volatility").view.verdict.text() == verdict
    assert again.window.pane.history.count() == 1


def test_real_news_is_studied_by_clicking_and_found_again(launch, shared, tmp_path):
    path = tmp_path / "reuters.newsvol"
    files = {"news": "reuters-2006-2013/headlines.csv.gz", "prices": "us-stock-prices/daily_ohlcv.csv.gz"}
    for kind, name in files.items():
        assert (
            CliRunner().invoke(app, ["import", str(path), kind, str(shared / "data" / name)]).exit_code == 0
        )
    driver = launch(Project.open(path))
    pane = driver.visit("volatility")
    driver.type(pane.form.fields["tickers"].control, "aapl, BA, JPM")
    driver.type(pane.form.fields["start"].control, "2013-01-01")
    driver.click(pane.run_button)
    verdict = pane.view.verdict.text()
    assert "3 stocks" in verdict
    driver.window.close()

    pane = launch(Project.open(path)).visit("volatility")
    assert pane.view.verdict.text() == verdict
    assert pane.form.settings().tickers == ("AAPL", "BA", "JPM")


def test_cancel_stops_two_workers_within_a_second_and_stores_nothing(launch, project):
    driver = launch(project, workers=2)
    job, workers = start_on_two_workers(driver)
    began = time.monotonic()
    driver.press(driver.window.jobs_bar.cancel)
    driver.wait(lambda: job.ended)
    assert time.monotonic() - began < 1
    assert job.state is State.CANCELLED
    assert not any(worker.is_running() for worker in workers)
    driver.settle()
    assert runs.history(project) == []
    assert driver.window.pane.run_button.isEnabled()


def test_closing_during_a_run_leaves_no_process(launch, project):
    driver = launch(project, workers=2)
    _, workers = start_on_two_workers(driver)
    driver.window.close()
    assert not any(worker.is_running() for worker in workers)


def test_a_setting_that_the_data_refuses_is_shown_beside_its_field(launch, project):
    driver = launch(project)
    pane = driver.visit("volatility")
    driver.type(pane.form.fields["tickers"].control, "NOSUCH")
    driver.click(pane.run_button)
    assert "NOSUCH" in pane.form.fields["tickers"].error.text()
    assert pane.view is None


def test_a_result_says_when_the_form_has_moved_on_and_restores_it(launch, studied):
    driver = launch(studied)
    pane = driver.visit("volatility")
    assert not pane.outdated.isVisible()
    driver.type(pane.form.fields["start"].control, "2024-06-03")
    assert pane.outdated.isVisible()
    driver.click(pane.outdated.findChild(QPushButton))
    assert pane.form.settings() == pane.view.run.settings
    assert not pane.outdated.isVisible()


def test_a_superseded_run_is_kept_but_not_shown_under_the_new_settings(launch, project, studied):
    driver = launch(project)
    pane = driver.visit("volatility")
    release = hold_the_run(pane, lambda: load_run(studied, 1).result)
    driver.press(pane.run_button)
    assert not pane.run_button.isEnabled()
    pane.form.fields["seed"].control.setText("7")
    release.set()
    driver.settle()
    assert pane.view is None
    assert "Earlier runs" in pane.message.text()
    driver.click(pane.history.viewport(), pane.history.visualItemRect(pane.history.item(0)).center())
    assert pane.form.settings().seed == pane.view.run.settings.seed == 0


@pytest.mark.parametrize(
    "error", [NewsVolError("Too few sessions."), SettingError("seed", "Too few sessions.")]
)
def test_the_failure_of_a_superseded_run_is_not_blamed_on_the_new_settings(launch, project, error):
    driver = launch(project)
    pane = driver.visit("volatility")
    release = hold_the_run(pane, partial(fail_with, error))
    driver.press(pane.run_button)
    pane.form.fields["seed"].control.setText("7")
    release.set()
    driver.settle()
    assert pane.message.text() == "A run with earlier settings failed. Too few sessions."
    assert pane.form.fields["seed"].error.text() == ""


def test_a_run_ends_in_its_own_project_when_another_has_been_opened(launch, project, studied):
    driver = launch(project)
    release = hold_the_run(driver.visit("volatility"), lambda: load_run(studied, 1).result)
    driver.press(driver.window.pane.run_button)
    driver.workspace.open_project(studied.path)
    driver.wait(lambda: driver.workspace.project == studied)
    release.set()
    driver.settle()
    assert len(runs.history(project)) == len(runs.history(studied)) == 1
    assert driver.window.pane.view.run.record == runs.history(studied)[0]


def test_a_result_says_when_the_data_has_changed_since(launch, studied):
    driver = launch(studied)
    pane = driver.visit("volatility")
    assert not pane.data_changed.isVisible()
    imports.add(studied, "news", rows.read(studied, "news").head(1).assign(headline="New"), files=["new.csv"])
    driver.workspace.refresh()
    driver.settle()
    assert pane.data_changed.isVisible()
