"""The features through the command line, start-up included."""

from import_news import measure

from desk_parts.trial import HOLDS, INQUIRIES, STUDIES, Trial

NEWSVOL = ["-m", "newsvol_desktop"]
# The window has been painted by the time that its event loop starts.
FIRST_WINDOW = """
import os
from PySide6.QtWidgets import QApplication
from newsvol_desktop import entry
QApplication.exec = lambda: os._exit(0)
entry.main()
"""
STARTS = 5


def act(trial: Trial) -> None:
    FEATURES[trial.feature](trial)


def quickest(trial: Trial, name: str, command: list[object], note: str = "") -> None:
    """The quickest of a few starts."""
    with trial.step(name, note) as step:
        best = min((measure(command) for _ in range(STARTS)), key=lambda cost: cost.wall_seconds)
        step.elapsed, step.cpu = best.wall_seconds, best.cpu_seconds


def _start(trial: Trial) -> None:
    quickest(trial, "first window", ["-c", FIRST_WINDOW])
    quickest(trial, "newsvol --help", [*NEWSVOL, "--help"])


def _newsvol(trial: Trial, name: str, *arguments: object) -> None:
    with trial.step(name):
        measure([*NEWSVOL, *arguments])


def _import(trial: Trial) -> None:
    for kind, path in trial.files.items():
        _newsvol(trial, f"import {kind}", "import", trial.scratch / "new.newsvol", kind, path)


def _export(trial: Trial) -> None:
    _newsvol(trial, "export prices", "export", trial.project, "prices", "--json")


def _study(trial: Trial) -> None:
    _newsvol(trial, trial.feature, "run", trial.project, trial.feature, "--workers", trial.workers)


def _inquire(trial: Trial) -> None:
    run, workers = trial.runs[0], ["--workers", trial.workers]
    arguments = {
        "ledger": [run],
        "compare": trial.runs,
        "report": [run, trial.scratch / "report.html"],
        "sweep": ["polarity", "--vary", f"hold={HOLDS}", *workers],
        "audit": [run, *workers],
        "placebo": [run, *workers],
        "outlook": workers,
    }
    _newsvol(trial, trial.feature, trial.feature, trial.project, *arguments[trial.feature])


FEATURES = {
    "start": _start,
    "import": _import,
    "export": _export,
    **dict.fromkeys(STUDIES, _study),
    **dict.fromkeys(INQUIRIES, _inquire),
}
