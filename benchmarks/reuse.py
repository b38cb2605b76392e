"""A first run of each study with its defaults, against a rerun that changes one late setting.

    python benchmarks/reuse.py PROJECT [--only STUDY] [--check]

It works on a copy of the project, with an empty cache of its own. Times are CPU seconds with one worker, from
reading the project to saving the run, as in a window that has run the study before: a small run first loads
the libraries and kernels. `--check` also runs each rerun's settings with no cache, and compares every table.
"""

import argparse
import gc
import shutil
import tempfile
import time
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from newsvol.jobs.cache import Cache
from newsvol.jobs.progress import Progress
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.dataset import Dataset
from newsvol.studies.runs import run_study


def warm_ups(tickers):
    return {
        "volatility": {"tickers": tickers[:1], "refit_every": 1000},
        "vix": {"sweeps": 1, "refit_every": 1000, "horizons": 1},
        "polarity": {"tickers": tickers[:6], "refit": "year", "min_train": 50},
        "headlines": {"tickers": tickers[:6], "targets": "trend", "lime_documents": 1},
        "topics": {"sweeps": 1},
    }


def changes(tickers):
    """The topics study ends by grouping the stories into the sessions of a market."""
    return {
        "volatility": [{"interval": 0.8}],
        "vix": [{"trade": tickers[0], "cost": 20}],
        "polarity": [{"cost": 20}],
        "headlines": [{"lime_floor": 3}, {"lime_documents": 50}, {"lime_words": 5}],
        "topics": [{"market": tickers[0]}],
    }


def timed(project, study, values, cache):
    # A full collection of earlier runs' rubbish takes as long as the quickest rerun.
    gc.collect()
    began = time.process_time()
    result = run_study(project, study, study.settings.parse(values), Progress(cache=cache)).result
    return time.process_time() - began, result


def compare(result, cold):
    assert result.summary() == cold.summary()
    for name, frame in cold.frames().items():
        pd.testing.assert_frame_equal(result.frames()[name], frame, check_exact=True, obj=name)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--only", choices=list(STUDIES))
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = Project.open(Path(shutil.copy(arguments.project, folder)))
        data = Dataset.from_project(project)
        tickers = sorted(set(data.names("prices")) & set(data.names("news")))
        for name in [arguments.only] if arguments.only else STUDIES:
            study, cache = STUDIES[name], Cache(Path(folder, name), 10**10)
            timed(project, study, warm_ups(tickers)[name], None)
            with threadpool_limits(1):
                first, _ = timed(project, study, {}, cache)
                print(f"{name}: first run {first:.1f} s, cache {cache.size / 1e6:.0f} MB", flush=True)
                for values in changes(tickers)[name]:
                    again, result = timed(project, study, values, cache)
                    print(f"  {values}: {again:.2f} s, {first / again:.1f}x", flush=True)
                    if arguments.check:
                        compare(result, study.run(data, study.settings.parse(values), Progress()))
                        print("    equal to a cold run", flush=True)


if __name__ == "__main__":
    main()
