"""What a project holds of one ticker, series or search term, day by day, for looking at."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.features.search import search_index
from newsvol.market.exchanges import contradiction
from newsvol.market.realized import daily_from_bars
from newsvol.market.returns import suspected_splits, with_reference_close
from newsvol.market.sessions import SessionClock
from newsvol.market.variance import variance_sources
from newsvol.store import news, rows
from newsvol.store.news import NewsFilter
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset

# A restatement of the previous close by more than this is a split or a spin-off, not a dividend.
LARGE_RESTATEMENT = np.log(1.2)
# Longer than any closure of an exchange for holidays.
LONGEST_WAIT = pd.Timedelta(days=14)


@dataclass(frozen=True, eq=False)
class TickerChart:
    """All are indexed by day. `candles` are as imported, or made from bars on days that have only those.

    `variances` (percent squared) holds each source that has data, best first. `stories` counts them in the
    session in which they first count. `splits` are days whose return allows for a split; on those of
    `suspected_splits` it is masked. `objection` says how the dates contradict the exchange, if they do.
    """

    ticker: str
    exchange: str
    candles: pd.DataFrame
    days_from_bars: int
    variances: dict[str, pd.Series]
    stories: pd.Series
    splits: pd.DatetimeIndex
    suspected_splits: pd.DatetimeIndex
    objection: str


def ticker_chart(project: Project, ticker: str) -> TickerChart:
    prices, bars, realized = (rows.read(project, kind, ticker) for kind in ("prices", "bars", "realized"))
    prices, clock = with_reference_close(prices), clock_of(project, ticker)
    days = prices
    if len(bars):
        from_bars = with_reference_close(daily_from_bars(bars, clock))
        days = pd.concat([prices, from_bars[~from_bars["date"].isin(prices["date"])]])
        suspected = np.union1d(
            suspected_splits(prices)["date"], suspected_splits(days[len(prices) :])["date"]
        )
    else:
        suspected = suspected_splits(prices)["date"].to_numpy()
    variances = {}
    for source in variance_sources(prices, bars, realized, clock):
        if len(known := np.flatnonzero(np.isfinite(source.variance))):
            variances[source.source] = pd.Series(source.variance, clock.dates)[known[0] : known[-1] + 1]
    restated = np.abs(np.log(prices["reference"] / prices["close"].shift())) > LARGE_RESTATEMENT
    stories = news.search(project, NewsFilter(tickers=(ticker,)), limit=None)
    counts = pd.Series(_sessions(stories, clock)).value_counts().sort_index()
    dates = np.union1d(days["date"], realized["date"])
    return TickerChart(
        ticker,
        clock.exchange,
        days.set_index("date")[["open", "high", "low", "close"]].sort_index().where(lambda ohlc: ohlc > 0),
        len(days) - len(prices),
        variances,
        counts[dates[0] : dates[-1]] if len(dates) else counts,
        pd.DatetimeIndex(prices["date"][restated]),
        pd.DatetimeIndex(suspected),
        contradiction(dates, clock) or "",
    )


def series_chart(project: Project, name: str) -> dict[str, pd.Series]:
    return {name: rows.read(project, "series", name).set_index("date")["value"]}


def search_chart(project: Project, term: str) -> dict[str, pd.Series]:
    """The term's index in each region, by the first day of each period."""
    index = search_index(rows.read(project, "trends", term)).fillna({"region": ""})
    return {
        f"{term} ({region})" if region else term: periods.set_index("start")["value"].sort_index()
        for region, periods in index.groupby("region")
    }


def session_stories(project: Project, ticker: str | None, day: pd.Timestamp) -> pd.DataFrame:
    """The stories of a ticker, or with None all, that first count in the first session from `day` on."""
    clock = clock_of(project, ticker)
    near = NewsFilter(tickers=(ticker,) if ticker else (), after=day - LONGEST_WAIT, until=day + LONGEST_WAIT)
    stories = news.search(project, near, limit=None, newest_first=False)
    return stories[clock.session_of(clock.known_at(stories)) == np.searchsorted(clock.dates, day.to_numpy())]


def clock_of(project: Project, ticker: str | None) -> SessionClock:
    """The ticker's clock; for no ticker, or one without an exchange, that of the project's main exchange."""
    data = Dataset.from_project(project)
    return data.clock(ticker) if ticker is not None and ticker in data.exchanges else data.main_clock()


def _sessions(stories: pd.DataFrame, clock: SessionClock) -> np.ndarray:
    numbers = clock.session_of(clock.known_at(stories))
    return clock.dates[numbers[numbers < len(clock)]]
