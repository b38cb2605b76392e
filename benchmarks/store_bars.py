"""Storing simulated one-minute bars in a project, beside a SQLite table with a row for each bar.

    python benchmarks/store_bars.py [--bars 20000000]

Both start from the same frame in memory and end with a committed file that can be read by ticker. The table
is the fastest that we know: one transaction, integer times, rows in key order, no second index.
"""

import argparse
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from newsvol.market.sessions import instants, session_clock
from newsvol.store import imports, rows
from newsvol.store.kinds import BARS
from newsvol.store.project import Project

TICKERS = 40
MINUTE = np.timedelta64(60, "s")
VALUES = ("open", "high", "low", "close", "volume")


def simulate(count: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    opens = session_clock().between(np.datetime64("1995-01-01"), np.datetime64("2025-01-01")).opens
    minutes = (opens[:, None] + np.arange(390) * MINUTE).ravel()[-(count // TICKERS) :]
    starts = pd.DatetimeIndex(np.tile(minutes, TICKERS), tz="UTC")
    close = 100 * np.exp(random.normal(0, 5e-4, (TICKERS, len(minutes))).cumsum(axis=1)).ravel()
    opening = np.roll(close, 1)
    prices = {
        "open": opening,
        "high": np.maximum(opening, close) + random.exponential(0.02, len(close)),
        "low": np.minimum(opening, close) - random.exponential(0.02, len(close)),
        "close": close,
    }
    tickers = pd.Series([f"S{number:02}" for number in range(TICKERS)]).repeat(len(minutes)).array
    bars = {"ticker": tickers, "start": starts, "end": starts + MINUTE}
    bars |= {name: values.round(2) for name, values in prices.items()}
    return BARS.conform(pd.DataFrame(bars | {"volume": random.integers(100, 100_000, len(close))}))


def in_project(bars: pd.DataFrame, path: Path) -> int:
    project = Project.create(path)
    imports.add(project, "bars", bars, files=["Simulated bars"])
    return rows.counts(project)["bars"]


def row_per_bar(bars: pd.DataFrame, path: Path) -> int:
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA cache_size = -524288")
        connection.execute(
            f"CREATE TABLE bars (ticker, start, end, {', '.join(VALUES)}, PRIMARY KEY (ticker, start)) "
            "WITHOUT ROWID"
        )
        for first in range(0, len(bars), 100_000):
            batch = bars.iloc[first : first + 100_000]
            times = [instants(batch[name]).astype(int).tolist() for name in ("start", "end")]
            columns = [
                batch["ticker"].to_numpy().tolist(),
                *times,
                *(batch[name].tolist() for name in VALUES),
            ]
            connection.executemany(
                "INSERT INTO bars VALUES (?, ?, ?, ?, ?, ?, ?, ?)", zip(*columns, strict=True)
            )
        return connection.total_changes


def measure(label: str, store: Callable[[pd.DataFrame, Path], int], bars: pd.DataFrame) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "bars.newsvol"
        began = np.array([time.process_time(), time.perf_counter()])
        stored = store(bars, path)
        seconds = np.array([time.process_time(), time.perf_counter()]) - began
        size = path.stat().st_size / 1e6
    print(f"{label:14} {stored:,} bars, {seconds[0]:6.2f} s CPU, {seconds[1]:6.2f} s elapsed, {size:,.0f} MB")
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bars", type=int, default=20_000_000)
    simulated = simulate(parser.parse_args().bars)
    ours = measure("NewsVol", in_project, simulated)
    cpu, elapsed = measure("A row per bar", row_per_bar, simulated) / ours
    print(f"{cpu:.1f} times faster by CPU time, {elapsed:.1f} by elapsed time")
