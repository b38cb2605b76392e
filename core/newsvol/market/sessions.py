"""The session clock: the one place that maps instants to exchange sessions.

Instants here are `datetime64[s]` arrays in UTC, and days are `datetime64[s]` at midnight.
"""

import hashlib
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib import metadata
from typing import Literal

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.jobs.cache import MEGABYTE, Cache, megabytes_asked, user_cache_folder

Edge = Literal["open", "close", "previous_close"]
DEFAULT_EXCHANGE = "XNYS"
# exchange_calendars starts 20 years before today unless told otherwise.
EARLIEST_DAY = pd.Timestamp("1960-01-01")
ONE_DAY = np.timedelta64(1, "D")


def instants(times: pd.Series | pd.DatetimeIndex) -> np.ndarray:
    """Zone-aware pandas times as the clock's UTC instants."""
    return pd.DatetimeIndex(times).tz_convert(None).to_numpy("datetime64[s]")


@dataclass(frozen=True, eq=False)
class SessionClock:
    """An exchange's sessions in order. A session's number is its position in these arrays.

    `break_starts` and `break_ends` are NaT for a session with no lunch break.
    """

    exchange: str
    zone: str
    dates: np.ndarray
    opens: np.ndarray
    closes: np.ndarray
    break_starts: np.ndarray
    break_ends: np.ndarray

    def __len__(self) -> int:
        return len(self.dates)

    def between(self, first: np.datetime64, last: np.datetime64) -> "SessionClock":
        """The sessions from day `first` to day `last`, both included, numbered from 0."""
        kept = slice(np.searchsorted(self.dates, first), np.searchsorted(self.dates, last, side="right"))
        arrays = (self.dates, self.opens, self.closes, self.break_starts, self.break_ends)
        return SessionClock(self.exchange, self.zone, *(array[kept] for array in arrays))

    def edges(self, edge: Edge) -> np.ndarray:
        """Each session's open, its close, or the close before it; the first session's is just before its open."""
        if edge == "previous_close":
            return np.append(self.opens[:1] - 1, self.closes[:-1])
        return self.opens if edge == "open" else self.closes

    def number_of(self, days: np.ndarray | pd.Series) -> np.ndarray:
        """The number of the session held on each day, or -1 where none was."""
        return pd.Index(self.dates).get_indexer(np.asarray(days, "datetime64[s]"))

    def session_of(self, known: np.ndarray) -> np.ndarray:
        """The first session that closes strictly after each instant; `len(self)` where none does."""
        return np.searchsorted(self.closes, known, side="right")

    def first_open_after(self, known: np.ndarray) -> np.ndarray:
        """The first session that opens strictly after each instant; `len(self)` where none does.

        It equals `session_of` for what came overnight, and is one more for what came during trading.
        """
        return np.searchsorted(self.opens, known, side="right")

    def end_of_day(self, days: np.ndarray | pd.Series) -> np.ndarray:
        """The midnight, in the exchange's zone, that ends each day."""
        midnights = pd.DatetimeIndex(np.asarray(days, "datetime64[s]") + ONE_DAY)
        later_of_two = np.zeros(len(midnights), bool)
        return instants(midnights.tz_localize(self.zone, ambiguous=later_of_two, nonexistent="shift_forward"))

    def known_at_close(self, days: np.ndarray | pd.Series) -> np.ndarray:
        """When each day's closing value was known: at the close, or at the end of a day with no session."""
        session = self.number_of(days)
        return np.where(session >= 0, self.closes[session], self.end_of_day(days))

    def known_at(self, rows: pd.DataFrame) -> np.ndarray:
        """When each story or surprise was known: at its `time`, or else at the end of its `date`.

        Where the rows have a `timing`, "before_open" is known a second before that day's open and
        "after_close" at its close.
        """
        known = instants(rows["time"]).copy()
        dated = np.flatnonzero(np.isnat(known))
        days = rows["date"].to_numpy("datetime64[s]")[dated]
        known[dated] = self.end_of_day(days)
        if "timing" in rows:
            session = self.number_of(days)
            for timing, edges in (("before_open", self.opens - 1), ("after_close", self.closes)):
                marked = (rows["timing"] == timing).to_numpy()[dated] & (session >= 0)
                known[dated[marked]] = edges[session[marked]]
        return known

    def trading_minute(self, known: np.ndarray, session: np.ndarray) -> np.ndarray:
        """Whole minutes traded in `session` before each instant: 0 overnight, and a break does not count."""
        elapsed = np.maximum(known - self.opens[session], np.timedelta64(0, "s"))
        start, end = self.break_starts[session], self.break_ends[session]
        paused = np.where(known > start, np.minimum(known, end) - start, np.timedelta64(0, "s"))
        return (elapsed - paused) // np.timedelta64(1, "m")


@cache
def session_clock(exchange: str = DEFAULT_EXCHANGE) -> SessionClock:
    """Every session that the exchange's calendar knows, up to about a year from now.

    A calendar takes up to seconds to work out, so it is kept on disk for the day, for every process to read.
    """
    shelf = Cache(user_cache_folder() / "calendars", 0 if megabytes_asked() == 0 else 30 * MEGABYTE)
    if not shelf.open():
        return _from_calendar(exchange)
    made_from = [exchange, date.today(), *map(metadata.version, ("exchange_calendars", "numpy", "newsvol"))]
    key = hashlib.sha256(repr(made_from).encode()).hexdigest()
    try:
        return shelf[key]
    except KeyError:
        shelf[key] = clock = _from_calendar(exchange)
        return clock


def _from_calendar(exchange: str) -> SessionClock:
    import exchange_calendars

    try:
        kind = type(exchange_calendars.get_calendar(exchange, start=pd.Timestamp("2025-01-01")))
    except exchange_calendars.errors.InvalidCalendarName:
        raise NewsVolError(
            f"'{exchange}' is not an exchange that NewsVol knows. Use a code such as XNYS, XLON or XTKS."
        ) from None
    calendar = kind(start=max(EARLIEST_DAY, kind.bound_min() or EARLIEST_DAY))
    schedule = calendar.schedule
    times = (instants(schedule[column]) for column in ("open", "close", "break_start", "break_end"))
    return SessionClock(calendar.name, str(calendar.tz), schedule.index.to_numpy("datetime64[s]"), *times)
