"""Every study from its pane, with every model that it offers, and Cancel."""

import multiprocessing
import time
from collections.abc import Iterator
from typing import Any

from newsvol.demo import INDEX
from newsvol.jobs.runner import State
from newsvol.studies.runs import Run
from newsvol.studies.study import Study
from newsvol_desktop.driver import Driver
from newsvol_desktop.panes.study import StudyPane
from newsvol_desktop.selftest.checks import Failure, require, require_no_error, say

WORKERS = 2
CANCEL_SECONDS = 1.0
# Few fits, and short ones: the point is that each model works, and not what it finds.
_QUICK: dict[str, dict[str, Any]] = {
    "topics": {"topics": 6, "sweeps": 40},
    # HARQ and SHAR need intraday bars, which the index alone has.
    "volatility": {"tickers": ("ARVELO", INDEX), "refit_every": 125},
    "vix": {"topics": 6, "sweeps": 40, "horizons": 1, "refit_every": 250},
    "polarity": {"refit": "quarter"},
    "headlines": {"targets": "trend", "min_window": 6, "lime_documents": 4, "lime_samples": 100},
}


def run_each(driver: Driver) -> None:
    cancelled = False
    for name in driver.window.entries:
        if isinstance(pane := driver.visit(name), StudyPane):
            for values, models in _trials(pane.study):
                pane.form.set_values(_QUICK.get(name, {}) | values)
                cancelled = cancelled or _cancel(driver, pane)
                _finish(driver, pane, models)
    require(cancelled, f"No study kept {WORKERS} workers alive, so Cancel was not tried.")


def workers_alive() -> int:
    return len(multiprocessing.active_children())


def _trials(study: Study) -> Iterator[tuple[dict[str, Any], dict[Any, str]]]:
    """Settings that between them choose all that the form offers, each with the names of its models."""
    if study.forecasts:
        models = dict(study.settings.form_field("models").setting.options)
        yield {"models": tuple(models)}, models
    else:
        # The default comes last, and so stays in view.
        for engine, name in reversed(dict(study.settings.form_field("engine").setting.options).items()):
            yield {"engine": engine}, {engine: name}


def _cancel(driver: Driver, pane: StudyPane) -> bool:
    """Cancel a run once it has its workers. False if the study finished without them."""
    idle = workers_alive()
    driver.press(pane.run_button)
    job = driver.workspace.jobs.waiting[0]
    # Workers may be left idle by the study before, so the run must also have got as far as counting steps.
    driver.wait(lambda: job.ended or (job.progress.status.total and workers_alive() >= WORKERS))
    if job.ended:
        driver.settle()
        require_no_error(driver)
        return False
    began = time.monotonic()
    driver.press(driver.window.jobs_bar.cancel)
    driver.wait(lambda: job.ended)
    seconds = time.monotonic() - began
    require(job.state is State.CANCELLED, f"The cancelled run {job.state.value}.")
    require(idle > 0 or not workers_alive(), "A worker outlived Cancel.")
    require(seconds < CANCEL_SECONDS, f"Cancel took {seconds:.2f} s.")
    driver.settle()
    say(f"{pane.study.title}: cancelled a run with {WORKERS} workers alive; it stopped in {seconds:.2f} s.")
    return True


def _finish(driver: Driver, pane: StudyPane, models: dict[Any, str]) -> None:
    driver.longest_pause = 0
    driver.click(pane.run_button)
    require_no_error(driver)
    if pane.view is None:
        raise Failure(f"The {pane.study.name} study showed no result.")
    run = pane.view.run
    silent = [name for model, name in models.items() if model not in _answered(run, pane.study)]
    require(not silent, f"In the {pane.study.name} study, these gave nothing: {'; '.join(silent)}.")
    say(
        f"{pane.study.title}: ran {'; '.join(models.values())} in {run.record.seconds:.0f} s; the window's "
        f"longest pause was {driver.longest_pause * 1000:.0f} ms."
    )


def _answered(run: Run, study: Study) -> set[str]:
    """The models that made a forecast, or the engine that found topics."""
    frames = run.result.frames()
    if study.forecasts:
        return set(frames["forecasts"].dropna(subset="forecast")["model"])
    return {run.record.settings["engine"]} if len(frames["topics"]) else set()
