"""Whether the hours at which an import's stories or bars fall suggest that its time zone was wrong."""

from collections import Counter

import numpy as np
import pandas as pd

from newsvol.desk.findings import Finding, Fix, some_of
from newsvol.jobs.progress import Progress
from newsvol.market.exchanges import infer_exchange
from newsvol.market.sessions import DEFAULT_EXCHANGE, SessionClock, instants, session_clock
from newsvol.store import imports, listings
from newsvol.store.imports import ImportRecord
from newsvol.store.project import Project

TITLE = "The time zone may be wrong"
NIGHT_BEGINS, NIGHT_ENDS = 21, 6
FEWEST_STORIES = 100
# A worldwide wire has 17% of its stories in New York's night, and 31% if its clock is taken for UTC.
NIGHT_EXCESS = 0.07
SLOTS, SLOT_SECONDS = 48, 1800
# The closing auction is often stamped a little after the close.
AUCTION = np.timedelta64(10, "m")
TRADING_EXCESS = 0.07
SHARE_OF_MONTHS = 0.25


def check_zones(project: Project, progress: Progress) -> list[Finding]:
    exchanges = listings.exchanges(project)
    timed = [
        record
        for record in imports.history(project)
        if record.kind in ("news", "bars") and record.action == "import"
    ]
    progress.begin("Checking time zones", len(timed), "imports")
    findings = []
    for record in timed:
        check = _in_news if record.kind == "news" else _in_bars
        findings += check(project, record, exchanges, progress)
        progress.advance()
    return findings


def _in_news(
    project: Project, record: ImportRecord, exchanges: dict[str, str], progress: Progress
) -> list[Finding]:
    times, japanese = [], []
    for stories in imports.contents(project, record.id):
        progress.check()
        times.append(stories["time"].dropna())
        japanese.append(stories["headline"].iloc[:100].str.contains("[ぁ-ヿ]"))
    stamps = pd.concat(times)
    if len(stamps) < FEWEST_STORIES:
        return []
    exchange = _home(imports.names(project, record.id), exchanges, pd.concat(japanese).mean() > 0.5)
    zone = session_clock(exchange).zone
    by_hour = np.bincount(stamps.dt.tz_convert(zone).dt.hour, minlength=24) / len(stamps)
    night = np.r_[NIGHT_BEGINS:24, :NIGHT_ENDS]
    at_night, quietest = (
        by_hour[night].sum(),
        min(np.roll(by_hour, shift)[night].sum() for shift in range(24)),
    )
    chance = 2 / np.sqrt(len(stamps))
    if exchange.startswith("24/") or at_night - quietest < max(NIGHT_EXCESS, chance):
        return []
    sentence = (
        f"{at_night:.0%} of the timed stories in {some_of(record.files)} fall between {NIGHT_BEGINS}:00 and "
        f"{NIGHT_ENDS:02}:00 in {zone}, where {exchange} trades, against {quietest:.0%} in their quietest "
        f"{len(night)} hours. They peak at {by_hour.argmax():02}:00."
    )
    return [
        _finding(record, None, sentence, "If the news does come from another part of the world, all is well.")
    ]


def _home(tickers: list[str], exchanges: dict[str, str], japanese: bool) -> str:
    """The exchange that stories are about, going by their tickers, their language or the project's prices."""
    votes = [exchanges[ticker] for ticker in tickers if ticker in exchanges]
    if not votes and (japanese or not exchanges):
        votes = ["XTKS"] if japanese else [infer_exchange(ticker, np.array([])) for ticker in tickers]
    votes = votes or list(exchanges.values()) or [DEFAULT_EXCHANGE]
    return Counter(votes).most_common(1)[0][0]


def _in_bars(
    project: Project, record: ImportRecord, exchanges: dict[str, str], progress: Progress
) -> list[Finding]:
    """Judged by month, so that a zone which only lacks summer time shows too."""
    shifts: dict[str, list[float]] = {}
    for bars in imports.contents(project, record.id):
        progress.check()
        ticker = bars["ticker"].iloc[0]
        shifts.setdefault(ticker, []).extend(_monthly_shifts(bars, session_clock(exchanges[ticker])))
    suspect = {
        ticker: [hours for hours in months if hours]
        for ticker, months in shifts.items()
        if np.count_nonzero(months) > SHARE_OF_MONTHS * len(months)
    }
    if not suspect:
        return []
    hours = Counter(hours for months in suspect.values() for hours in months).most_common(1)[0][0]
    tickers = list(suspect)
    sentence = (
        f"The bars of {some_of(tickers)} in {some_of(record.files)} would fit the trading hours of "
        f"{exchanges[tickers[0]]} better {abs(hours):g} h {'later' if hours > 0 else 'earlier'}."
    )
    ticker_or_none = tickers[0] if len(tickers) == 1 else None
    return [
        _finding(record, ticker_or_none, sentence, "If the zone was right, set the right exchange instead.")
    ]


def _monthly_shifts(bars: pd.DataFrame, clock: SessionClock) -> list[float]:
    """For each month, the hours to add that put clearly more of the trading inside sessions, or 0."""
    starts, ends = instants(bars["start"]), instants(bars["end"])
    middles = starts + (ends - starts) // 2
    session = np.minimum(clock.session_of(middles), len(clock) - 1)
    slots = (middles - clock.opens[session]).astype(np.int64) // SLOT_SECONDS % SLOTS
    lengths = (clock.closes - clock.opens)[session].astype(np.int64)
    # A bar in the minutes after a close counts with that session's last.
    after_close = middles - clock.closes[session - 1]
    slots = np.where((session > 0) & (after_close < AUCTION), (lengths - 1) // SLOT_SECONDS % SLOTS, slots)
    volume = bars["volume"].fillna(0).clip(lower=0).to_numpy()
    shifts = []
    months = starts.astype("datetime64[M]")
    for rows in np.split(np.arange(len(bars)), np.flatnonzero(months[1:] != months[:-1]) + 1):
        trading = np.bincount(slots[rows], volume[rows] if volume[rows].any() else None, SLOTS)
        # What trades round the clock has no hours to tell a zone by.
        if np.count_nonzero(trading) > 40:
            continue
        width = int(np.ceil(np.median(lengths[rows]) / SLOT_SECONDS))
        steps = sorted(range(1 - SLOTS // 2, SLOTS // 2 + 1), key=abs)
        inside = np.array([np.roll(trading, step)[:width].sum() for step in steps]) / trading.sum()
        best = int(np.argmax(inside.round(9)))
        shifts.append(steps[best] * SLOT_SECONDS / 3600 if inside[best] - inside[0] > TRADING_EXCESS else 0.0)
    return shifts


def _finding(record: ImportRecord, ticker: str | None, sentence: str, otherwise: str) -> Finding:
    remedy = (
        f"Undo this import, and import it again in the zone that its clock times are written in. {otherwise}"
    )
    fix = Fix("undo_import", "Undo the import", import_id=record.id, kind=record.kind)
    return Finding(TITLE, ticker, None, sentence, remedy, "problem", fix)
