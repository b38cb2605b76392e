"""Time importing simulated headlines against `sqlite-utils insert --csv` followed by `enable-fts`.

Each side runs as its own processes, start-up included, and ends by answering one search. Linux and macOS.

    python benchmarks/import_news.py [--stories 1000000]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

WORD = "takeover"
READ = "import sys; from newsvol.importing import read_files; print(len(read_files(sys.argv[1:]).rows))"
IMPORT = f"""
import sys
from newsvol.importing import import_files
from newsvol.store import news
from newsvol.store.project import Project
project = Project.create(sys.argv[2])
import_files(project, [sys.argv[1]])
print(news.count(project, news.NewsFilter(text="{WORD}")))
"""
PEER = ["-m", "sqlite_utils"]
MATCHES = f"select count(*) from news_fts where news_fts match '{WORD}'"


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float
    answer: str


def simulate(path: Path, stories: int) -> None:
    """Ten-word headlines from a vocabulary with Zipf's law, stamped in New York time, in no order."""
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = np.array(["".join(random.choice(letters, random.integers(3, 10))) for _ in range(30_000)], object)
    words[300] = WORD
    weights = 1 / np.arange(1, len(words) + 1)
    drawn = words[random.choice(len(words), (stories, 10), p=weights / weights.sum())]
    tickers = np.array(["".join(random.choice(letters, 4)).upper() for _ in range(2000)])
    seconds = random.integers(1_262_304_000, 1_704_067_200, stories)
    pd.DataFrame(
        {
            "published": pd.to_datetime(seconds, unit="s", utc=True).tz_convert("America/New_York"),
            "ticker": random.choice(tickers, stories),
            "headline": [" ".join(headline).capitalize() for headline in drawn],
            "source": random.choice(["Simulated Wire", "Simulated Post"], stories),
        }
    ).to_csv(path, index=False)


def measure(*commands: list[object]) -> Cost:
    """Run each command with this Python, one after another."""
    cpu = peak = 0.0
    began = perf_counter()
    for command in commands:
        with subprocess.Popen(
            [sys.executable, *map(str, command)], stdout=subprocess.PIPE, text=True
        ) as process:
            answer = process.stdout.read().strip()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{command} failed")
        cpu += usage.ru_utime + usage.ru_stime
        peak = max(peak, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
    return Cost(cpu, perf_counter() - began, peak, answer)


def peer_import(database: Path, file: Path, *searchable: str) -> list[list[object]]:
    """The commands that put a CSV file in the table `news`, and index any columns that are to be searched."""
    insert = [*PEER, "insert", database, "news", file, "--csv", "--silent"]
    return [insert, [*PEER, "enable-fts", database, "news", *searchable]] if searchable else [insert]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--stories", type=int, default=1_000_000)
    parser.add_argument("--write", type=Path, help="only write the simulated file here")
    arguments = parser.parse_args()
    if arguments.write:
        simulate(arguments.write, arguments.stories)
        return
    with tempfile.TemporaryDirectory() as folder:
        headlines, database = Path(folder, "headlines.csv"), Path(folder, "peer.db")
        # In a process of its own, since a child's peak memory starts from its parent's.
        measure([__file__, "--stories", arguments.stories, "--write", headlines])
        costs = {
            "NewsVol, reading alone": measure(["-c", READ, headlines]),
            "NewsVol": measure(["-c", IMPORT, headlines, Path(folder, "project.newsvol")]),
            "sqlite-utils": measure(
                *peer_import(database, headlines, "headline"),
                [*PEER, "query", database, MATCHES, "--raw"],
            ),
        }
    print(f"{arguments.stories:,} simulated headlines")
    for name, cost in costs.items():
        seconds = f"{cost.cpu_seconds:6.1f} s CPU{cost.wall_seconds:7.1f} s wall"
        print(f"{name:24}{seconds}{cost.peak_megabytes:7.0f} MB")
    ours, theirs = costs["NewsVol"], costs["sqlite-utils"]
    print(f"Stories found for '{WORD}': {ours.answer} and {theirs.answer}")
    print(f"NewsVol is {theirs.cpu_seconds / ours.cpu_seconds:.1f} times as fast by CPU time")


if __name__ == "__main__":
    main()
