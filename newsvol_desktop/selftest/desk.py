"""What is done with a finished run: challenging, sweeping, comparing, the outlook and the reports."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from newsvol.desk import audit
from newsvol.desk.comparison import compare
from newsvol.desk.ledger import ledger
from newsvol.desk.outlook import make_outlook
from newsvol.desk.placebo import placebo_run
from newsvol.desk.report import write_report
from newsvol.desk.sweep import sweep
from newsvol.jobs.progress import Progress
from newsvol.studies.polarity import STUDY
from newsvol.studies.result import Result
from newsvol.studies.runs import run_study
from newsvol_desktop.driver import Driver
from newsvol_desktop.selftest.checks import require, require_no_error, say

Answer = TypeVar("Answer")

# The quickest of runs, since the placebo test repeats it many times.
_QUICK = {"models": "wordlist", "refit": "year"}
_REPORTS = {".html": b"<svg", ".pdf": b"/FontFile2"}


def use_each(driver: Driver, folder: Path) -> None:
    project = driver.workspace.project
    assert project is not None
    do = partial(_in_background, driver)
    run = do(partial(run_study, project, STUDY, STUDY.settings.parse(_QUICK)))
    number = run.record.id

    audited = do(lambda progress: audit.audit_run(project, number, progress, cuts=1)).result
    require(audit.passed(audited), audited.verdict)
    _tell("Audit", audited)
    _tell("Placebo", do(partial(placebo_run, project, number)).result)
    _tell("Sweep", do(partial(sweep, project, STUDY, run.settings, {"hold": [1, 2]})).result)
    longer = do(partial(run_study, project, STUDY, run.settings.model_copy(update={"hold": 5})))
    _tell("Comparison", do(lambda _: compare(project, [number, longer.record.id])))
    _tell("Ledger", do(lambda _: ledger(project, number)))
    _tell("Outlook", do(lambda progress: make_outlook(project, progress, ["volatility", STUDY.name])).result)
    for suffix, drawn in _REPORTS.items():
        path = folder / f"report{suffix}"
        do(partial(write_report, project, number, path))
        require(drawn in path.read_bytes(), f"{path.name} is incomplete.")
    say("Wrote a report as HTML and as PDF.")


def _in_background(driver: Driver, work: Callable[[Progress], Answer]) -> Answer:
    job = driver.workspace.submit(driver.window, "Self-test", work, lambda _: None, writes=True)
    driver.wait(lambda: job.ended)
    driver.settle()
    if job.error:
        raise job.error
    require_no_error(driver)
    return job.outcome


def _tell(name: str, result: Result) -> None:
    require(
        any(len(table.frame) for table in result.tables.values()), f"{name} gave no rows. {result.verdict}"
    )
    say(f"{name}: {result.verdict}")
