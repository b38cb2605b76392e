"""Checks of each ticker's daily prices and intraday bars."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from newsvol.desk.findings import Case, Check, Finding, Fix, counted
from newsvol.jobs.progress import Progress
from newsvol.market.exchanges import contradiction, infer_exchange
from newsvol.market.realized import daily_from_bars, missing_bars
from newsvol.market.returns import has_stale_open, is_suspected_split, suspected_splits, with_reference_close
from newsvol.market.sessions import DEFAULT_EXCHANGE, SessionClock, session_clock
from newsvol.store import listings, rows
from newsvol.store.project import Project

# Fewer opens than this equal a close by chance.
FEWEST_STALE, STALE_SHARE = 5, 0.05
LARGEST_SPLIT = 1000

IMPORT_PRICES = Fix("import", "Import prices", kind="prices")
CALENDAR = Check(
    "Prices contradict the calendar",
    "The price dates of {cases} tickers do not fit their exchange's calendar: {tickers}.",
    "Studies refuse these tickers. Set the right exchange; if it is right, the prices may not be daily, or "
    "their dates may have been read in the wrong order.",
    "problem",
)
SPLITS = Check(
    "Probable unadjusted split",
    "On {cases} days a price moved as it would for a split that the file does not allow for: {tickers}.",
    "Studies leave such a day's return out, and rescale nothing. Import prices with an adjusted close to get "
    "the true return.",
    fix=IMPORT_PRICES,
)
NO_RETURN = Check(
    "Missing return",
    "On {cases} days a price has no return, where two imports meet or the file gave none: {tickers}.",
    "Import prices that span the day, with an adjusted close.",
    fix=IMPORT_PRICES,
)
STALE_OPENS = Check(
    "Stale opens",
    "{cases} tickers have opens that copy a close instead of giving the first trade: {tickers}.",
    "Studies take no opening gap from such a day, and its range includes the overnight move. Import prices "
    "with true opens, or intraday bars. A thinly traded stock may really open where it closed.",
    fix=IMPORT_PRICES,
)
MISSING_SESSIONS = Check(
    "Missing sessions",
    "{cases} tickers lack prices for sessions between their first and last: {tickers}.",
    "If the stock did trade, import prices for those days. A halt needs nothing.",
    fix=IMPORT_PRICES,
)
MISSING_BARS = Check(
    "Missing bars",
    "{cases} tickers have sessions that lack intraday bars: {tickers}.",
    "Studies scale a session that has at least half its hours, and leave out the others. Import the missing "
    "bars if you have them. If every session lacks its first or last bar, undo the import and say which "
    "edge of a bar its stamp marks.",
    fix=Fix("import", "Import bars", kind="bars"),
)

Found = Iterator[tuple[Check, Case]]


def check_prices(project: Project, progress: Progress) -> list[Finding]:
    exchanges = listings.exchanges(project)
    cases: dict[Check, list[Case]] = defaultdict(list)
    adjusted_days: dict[str, np.ndarray] = {}
    for kind, label in (("prices", "prices"), ("realized", "realized measures"), ("bars", "bars")):
        tickers = rows.names(project, kind)
        progress.begin(f"Checking {label}", len(tickers), "tickers")
        for ticker, frame in _by_ticker(project, kind):
            clock = session_clock(exchanges.get(ticker, DEFAULT_EXCHANGE))
            if kind == "bars":
                found = _in_bars(ticker, frame, clock, adjusted_days.get(ticker, []))
            elif objection := contradiction(frame["date"], clock):
                found = _in_calendar(ticker, frame["date"], clock, objection)
            elif kind == "prices":
                adjusted_days[ticker] = frame["date"].to_numpy()[frame["adjusted"].to_numpy()]
                found = _in_prices(ticker, frame, clock)
            else:
                found = iter(())
            for check, case in found:
                cases[check].append(case)
            progress.advance()
    return [_with_tickers(finding) for check, found in cases.items() for finding in check.findings(found)]


def _by_ticker(project: Project, kind: str) -> Iterator[tuple[str, pd.DataFrame]]:
    for batch in rows.in_batches(project, kind):
        yield from (with_reference_close(batch) if kind == "prices" else batch).groupby("ticker")


def _in_calendar(ticker: str, dates: pd.Series, clock: SessionClock, objection: str) -> Found:
    likelier = infer_exchange(ticker.rpartition(".")[0] or ticker, dates)
    fix = Fix("set_exchange", "Set the exchange")
    if likelier != clock.exchange and not contradiction(dates, session_clock(likelier)):
        fix = Fix("set_exchange", f"Set the exchange to {likelier}", exchange=likelier)
    yield replace(CALENDAR, fix=fix), Case(ticker, None, f"{ticker}: {objection}", len(dates))


def _in_prices(ticker: str, prices: pd.DataFrame, clock: SessionClock) -> Found:
    """Frames are made only of what is found: for thousands of tickers they would cost more than the checks."""
    if is_suspected_split(prices).any():
        yield from _splits(ticker, suspected_splits(prices), "")
    dates = prices["date"].to_numpy("datetime64[s]")
    for day in map(pd.Timestamp, dates[1:][np.isnan(prices["ret"].to_numpy()[1:])]):
        yield NO_RETURN, Case(ticker, day, f"{ticker} has a price but no return on {day:%Y-%m-%d}.")
    stale = pd.DatetimeIndex(dates[has_stale_open(prices)])
    if len(stale) >= max(FEWEST_STALE, STALE_SHARE * len(dates)):
        sentence = f"{ticker}'s open copies a close on {len(stale):,} of {len(dates):,} days, {_span(stale)}."
        yield STALE_OPENS, Case(ticker, stale[0], sentence, len(stale))
    sessions = clock.between(dates[0], dates[-1]).dates
    if len(lacking := pd.DatetimeIndex(np.setdiff1d(sessions, dates, assume_unique=True))):
        sentence = (
            f"{ticker} has no price for {len(lacking):,} of {len(sessions):,} sessions, {_span(lacking)}."
        )
        yield MISSING_SESSIONS, Case(ticker, lacking[0], sentence, len(lacking))


def _in_bars(ticker: str, bars: pd.DataFrame, clock: SessionClock, adjusted_days: np.ndarray | list) -> Found:
    days = daily_from_bars(bars, clock)
    if days.empty:
        return
    splits = suspected_splits(with_reference_close(days))
    yield from _splits(ticker, splits[~splits["date"].isin(adjusted_days)], " in its bars")
    if len(short := missing_bars(bars, clock)):
        patterns = {
            "{} with no bars at all": short["found"] == 0,
            "{} starting late": short["minutes_late"] > 0,
            "{} ending early": short["minutes_early"] > 0,
        }
        details = ", ".join(text.format(f"{rows.sum():,}") for text, rows in patterns.items() if rows.any())
        lacking = int((short["expected"] - short["found"]).sum())
        sentence = (
            f"{ticker} lacks {counted(lacking, 'bar')} in {counted(len(short), 'session')}, "
            f"{_span(short['date'])}{f' ({details})' if details else ''}."
        )
        yield MISSING_BARS, Case(ticker, short["date"].iloc[0], sentence, lacking)


def _splits(ticker: str, splits: pd.DataFrame, where: str) -> Found:
    for day, before, after in zip(splits["date"], splits["reference"], splits["close"], strict=True):
        factor = max(before / after, after / before)
        size = f"{factor:,.{int(factor < 2.95)}f}".removesuffix(".0")
        shares = f"{size}-for-1" if after < before else f"1-for-{size}"
        cause = f"as it would for a split or spin-off of about {shares}"
        if factor > LARGEST_SPLIT:
            cause = "which is more likely a wrong price than a split"
        sentence = f"{ticker} went from {before:,.2f} to {after:,.2f}{where} on {day:%Y-%m-%d}, {cause}."
        yield SPLITS, Case(ticker, day, sentence, factor)


def _span(days: pd.Series | pd.DatetimeIndex) -> str:
    first, last = days.min(), days.max()
    return f"on {first:%Y-%m-%d}" if first == last else f"from {first:%Y-%m-%d} to {last:%Y-%m-%d}"


def _with_tickers(finding: Finding) -> Finding:
    if finding.fix is None:
        return finding
    tickers = dict.fromkeys([case.ticker for case in finding.cases] or [finding.ticker])
    return replace(finding, fix=replace(finding.fix, tickers=tuple(filter(None, tickers))))
