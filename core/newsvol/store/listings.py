"""The exchange of each ticker: the one that the analyst named last, or else the best inferred one."""

import json
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from sqlite_utils import Database

from newsvol.jobs.progress import Progress
from newsvol.market.exchanges import infer_exchange
from newsvol.market.sessions import session_clock
from newsvol.store import parts
from newsvol.store.kinds import BARS, PRICES, REALIZED, Kind
from newsvol.store.project import Project

TRADED = (PRICES, REALIZED, BARS)
# An import's view of a ticker: an exchange, and the number of days that it was inferred from (None if stated).
Opinions = dict[str, tuple[str, int | None]]


def exchanges(project: Project) -> dict[str, str]:
    with project.reading() as db:
        return stored(db)


def set_exchange(project: Project, ticker: str | Iterable[str], exchange: str) -> None:
    """Correct the exchange of one ticker or several. It holds until an import states another."""
    code = session_clock(exchange).exchange
    with project.writing() as db:
        db.conn.executemany(
            "INSERT OR REPLACE INTO chosen_exchanges (ticker, exchange, after_import) "
            "SELECT ?, ?, coalesce(max(id), 0) FROM imports",
            [(name, code) for name in ([ticker] if isinstance(ticker, str) else ticker)],
        )
        refresh(db)


def stored(db: Database) -> dict[str, str]:
    return dict(db.execute("SELECT ticker, exchange FROM listings"))


def inferred(kind: Kind, table: pa.Table, progress: Progress) -> Opinions:
    if kind not in TRADED or not len(table):
        return {}
    numbers, tickers = parts.numbered(table["ticker"])
    days = table[kind.key[1]].to_numpy() // parts.SECONDS_PER_DAY
    if kind is BARS:
        first_of_day = np.r_[True, (days[1:] != days[:-1]) | (numbers[1:] != numbers[:-1])]
        numbers, days = numbers[first_of_day], days[first_of_day]
    groups = np.split(days[np.argsort(numbers, kind="stable")], np.cumsum(np.bincount(numbers))[:-1])
    opinions: Opinions = {}
    progress.begin("Finding exchanges", len(tickers), "tickers")
    for ticker, traded in zip(tickers, groups, strict=True):
        # A bar's day in UTC need not be its trading date, so any daily row is better evidence.
        evidence = 0 if kind is BARS else len(traded)
        opinions[ticker] = (infer_exchange(ticker, traded.astype("datetime64[D]")), evidence)
        progress.advance()
    return opinions


def refresh(db: Database) -> None:
    # The greatest rank wins: any statement over any inference, then the later one or the better founded.
    best: dict[str, tuple[tuple[bool, float], str]] = {
        ticker: ((True, after + 0.5), code)
        for ticker, code, after in db.execute("SELECT ticker, exchange, after_import FROM chosen_exchanges")
    }
    for number, opinions in db.execute(
        "SELECT id, exchanges FROM imports JOIN layers ON layer = digest ORDER BY id"
    ):
        for ticker, (code, days) in json.loads(opinions).items():
            rank = (True, number) if days is None else (False, days)
            if ticker not in best or rank > best[ticker][0]:
                best[ticker] = (rank, code)
    listed = {ticker: code for ticker, (_, code) in best.items()}
    if listed != stored(db):
        db.execute("DELETE FROM listings")
        db.conn.executemany("INSERT INTO listings (ticker, exchange) VALUES (?, ?)", listed.items())
