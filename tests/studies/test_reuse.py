"""A run that reuses earlier work gives exactly what a cold run gives."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from markets import market
from newsvol.jobs import pool, progress
from newsvol.jobs.cache import Cache
from newsvol.jobs.progress import Progress
from newsvol.studies.catalogue import STUDIES

QUICK = {
    "volatility": {"models": "har,combined", "refit_every": 63, "tickers": market().names("news")[:1]},
    "vix": {"topics": 4, "sweeps": 10, "horizons": 1, "models": "linear_topics", "refit_every": 125},
    "topics": {"topics": 4, "sweeps": 10},
    "polarity": {"refit": "year", "models": "combined"},
    "headlines": {"models": "logit", "targets": "trend", "lime_documents": 3, "lime_samples": 100},
}
CHANGES = {
    "volatility": {
        "interval": 0.777,
        "origin": "previous_close",
        "horizons": 5,
        "variance": "returns",
        "window": 260,
    },
    "vix": {"seed": 1, "alpha": 0.5, "horizons": 5, "bodies": True, "min_stories": 9, "models": "har,linear"},
    "topics": {"seed": 1, "beta": 0.1, "mask_names": False, "stop_words": "shares", "phrases": False},
    "polarity": {"last_day": 2, "exclude": "profit", "favour_subject": False, "cost": 50, "bodies": True},
    "headlines": {"stem": False, "lime_words": 2, "lime_samples": 150, "seed": 1, "min_window": 5},
}
DATA = {
    "as it is": {},
    "a headline": {
        "news": lambda rows: rows.assign(
            headline=rows["headline"].mask(rows.index == rows.index[400], "Loss")
        )
    },
    "fewer stories": {"news": lambda rows: rows.iloc[:-60]},
    "a price": {"prices": lambda rows: rows.assign(close=rows["close"].mask(rows.index == 300, rows["low"]))},
    "VIX": {"series": lambda rows: rows.assign(value=rows["value"].mask(rows.index == 300, 77))},
    "no names": {"companies": lambda rows: rows.iloc[:0]},
}


@pytest.fixture(autouse=True)
def fixed_version(monkeypatch):
    monkeypatch.setattr(progress, "code_version", lambda: "")


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "work", 10**9)


@pytest.fixture
def worked(monkeypatch):
    """The names of the functions whose tasks were not found in the cache."""
    names = []

    def run_task(function, task):
        names.extend([] if isinstance(task, pool.Finished) else [function.__name__])
        return pool.run_task(function, task)

    monkeypatch.setattr(progress, "run_task", run_task)
    return names


def run(study, cache=None, data=None, **values):
    chosen = STUDIES[study].settings.parse(QUICK[study] | values)
    return STUDIES[study].run(data or market(), chosen, Progress(cache=cache))


def assert_same(result, other):
    assert result.summary() == other.summary()
    for name, frame in other.frames().items():
        pd.testing.assert_frame_equal(result.frames()[name], frame, check_exact=True, obj=name)


@pytest.mark.parametrize("study", QUICK)
def test_the_cache_is_never_stale(study, cache):
    run(study, cache)

    @settings(max_examples=3)
    @given(st.sampled_from(list(DATA)[::-1]), st.sets(st.sampled_from(list(CHANGES[study])), max_size=2))
    def same_as_cold(edit, changed):
        data, values = market(**DATA[edit]), {key: CHANGES[study][key] for key in changed}
        assert_same(run(study, cache, data, **values), run(study, None, data, **values))

    same_as_cold()


@pytest.mark.parametrize(
    ("study", "change", "fits"),
    [
        ("volatility", {"interval": 0.8}, {"_fit_stock": 0, "forecast_pool": 0}),
        ("volatility", {"models": "har,lhar,combined"}, {"_fit_stock": 1, "forecast_pool": 0}),
        ("vix", {"cost": 1}, {"_fit_topics": 0, "_learn": 0}),
        ("vix", {"models": "linear_topics,har"}, {"_fit_topics": 0}),
        ("polarity", {"cost": 1}, {"fit": 0}),
        ("headlines", {"lime_words": 3}, {"_score": 0, "_read": 0}),
    ],
)
def test_a_later_stage_leaves_the_fits_alone(study, change, fits, cache, worked):
    run(study, cache)
    assert set(fits) <= set(worked)
    worked.clear()
    again = run(study, cache, **change)
    assert {name: worked.count(name) for name in fits} == fits
    assert_same(again, run(study, **change))


@pytest.mark.parametrize(
    ("study", "fit", "values"),
    [
        ("vix", "_fit_topics", {}),
        ("headlines", "_score", {}),
        ("volatility", "forecast_pool", {"refit_every": 10}),
    ],
)
def test_early_folds_are_reused_when_stories_are_appended(study, fit, values, cache, worked):
    run(study, cache, market(**DATA["fewer stories"]), **values)
    folds = worked.count(fit)
    worked.clear()
    run(study, cache, **values)
    assert 0 < worked.count(fit) < folds


KILLED = """
import pathlib, sys
from markets import market
from newsvol.jobs import cache, progress
from newsvol.studies.volatility import STUDY

def report(status):
    if (status.stage, status.done) == ("Fitting each stock", 3):
        print("three done", flush=True)
        sys.stdin.read()

progress.code_version = lambda: ""
kept = cache.Cache(pathlib.Path(sys.argv[1]), 10**9)
STUDY.run(market(), STUDY.settings.parse({"models": "har"}), progress.Progress(report, cache=kept))
"""


def test_a_killed_run_resumes_from_its_finished_stocks(cache, worked):
    command, pipe = [sys.executable, "-c", KILLED, cache.folder], subprocess.PIPE
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[1], stdin=pipe, stdout=pipe, text=True
    ) as killed:
        assert killed.stdout.readline() == "three done\n"
        killed.kill()
    values = {"models": "har", "refit_every": 22, "tickers": ()}
    resumed = run("volatility", cache, **values)
    assert (worked.count("_measure"), worked.count("_fit_stock")) == (0, 1)
    assert_same(resumed, run("volatility", **values))


def test_a_study_sums_on_one_thread_however_many_the_machine_has():
    threads = set()

    def report(_):
        threads.update(
            library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"
        )

    run("topics")
    with threadpool_limits(2):
        STUDIES["topics"].run(market(), STUDIES["topics"].settings.parse(QUICK["topics"]), Progress(report))
    assert threads == {1}
