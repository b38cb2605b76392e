"""A small simulated project with a quick run of every study, made once for all the tests that copy it."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from newsvol.demo import simulate
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.runs import run_study

TOPICS = {"topics": 5, "sweeps": 20}
QUICK = {
    "polarity": {"models": "combined,wordlist", "refit": "year", "seed": 3},
    "volatility": {
        "models": "lhar_news,combined",
        "refit_every": 130,
        "tickers": "ARVELO",
        "start": "2024-07-01",
    },
    "vix": TOPICS | {"horizons": "1,5", "models": "xgboost_topics", "refit_every": 130, "trade": "SIMIDX"},
    "headlines": {
        "targets": "trend",
        "period": "month",
        "start": "2024-05-01",
        "lime_documents": 4,
        "lime_samples": 200,
        "lime_floor": 1,
    },
    "topics": TOPICS | {"end": "2023-06-30"},
}
NUMBERS = {name: number for number, name in enumerate(QUICK, 1)}


@cache
def _saved():
    with TemporaryDirectory() as folder:
        project = Project.create(Path(folder) / "runs.newsvol")
        for kind, rows in simulate(0, True, stocks=8, years=2).items():
            if kind in ("news", "prices", "series", "factors", "companies"):
                imports.add(project, kind, rows, files=[f"{kind}.csv"], exchange="XNYS")
        for name in QUICK:
            run(project, name)
        return project.path.read_bytes()


def run(project, study, **changes):
    return run_study(
        project, STUDIES[study], STUDIES[study].settings.parse(QUICK[study] | changes), Progress()
    )


def copy_into(folder):
    """The project, whose runs have the `NUMBERS`."""
    (folder / "runs.newsvol").write_bytes(_saved())
    return Project.open(folder / "runs.newsvol")
