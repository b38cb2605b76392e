"""The exchange of each ticker: the one that the analyst named last, or else the best inferred one."""

import json
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from sqlite_utils import Database

from newsvol.jobs.progress import Progress
from newsvol.market.exchanges import infer_exchange
from newsvol.market.sessions import DEFAULT_EXCHANGE, session_clock
from newsvol.store import parts
from newsvol.store.kinds import BARS, PRICES, REALIZED, Kind
from newsvol.store.project import Project

# Fewer trading days than this may hold no holiday to tell two exchanges apart.
TELLING_DAYS = 60
TRADED = (PRICES, REALIZED, BARS)
# An import's view of a ticker: an exchange, and how many days it was inferred from (None if it was stated).
Opinions = dict[str, tuple[str, int | None]]
Ranked = dict[str, tuple[tuple[bool, float], str]]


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
    best: Ranked = {
        ticker: ((True, after + 0.5), code)
        for ticker, code, after in db.execute("SELECT ticker, exchange, after_import FROM chosen_exchanges")
    }
    for number, opinions in db.execute(
        "SELECT id, exchanges FROM imports JOIN layers ON layer = digest ORDER BY id"
    ):
        view: Opinions = json.loads(opinions)
        for ticker, (code, days) in view.items():
            rank = (True, number) if days is None else (False, days)
            if ticker not in best or rank > best[ticker][0]:
                best[ticker] = (rank, code)
        best |= _following_peers(view, best)
    listed = {ticker: code for ticker, (_, code) in best.items()}
    if listed != stored(db):
        db.execute("DELETE FROM listings")
        db.conn.executemany("INSERT INTO listings (ticker, exchange) VALUES (?, ?)", listed.items())


def _following_peers(tickers: Opinions, best: Ranked) -> Ranked:
    """A bare ticker whose few days tell nothing, such as a new listing, trades where those like it do.

    Its peers are the other bare tickers of its import that begin, as it does, with a digit or with a letter.
    """
    followers: Ranked = {}
    for numeric in (False, True):
        alike = {name: best[name] for name in tickers if "." not in name and name[:1].isdigit() == numeric}
        untold = {
            name
            for name, (rank, code) in alike.items()
            if rank < (False, TELLING_DAYS) and code == DEFAULT_EXCHANGE
        }
        for code, _ in Counter(alike[name][1] for name in alike if name not in untold).most_common(1):
            followers |= {name: (alike[name][0], code) for name in untold}
    return followers
