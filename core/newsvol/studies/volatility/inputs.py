"""What a sample's models read besides each stock's own prices: stories, surprises, search and the market."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from newsvol.features.channels import Channel, choose_channels
from newsvol.features.measures import Measures, Origin, join_measures
from newsvol.features.news import news_measures
from newsvol.features.news_flow import flow_channels, flow_measures
from newsvol.features.search import search_measures
from newsvol.features.surprises import (
    choose_indicators,
    earnings_measures,
    macro_measures,
    standard_indicators,
)
from newsvol.features.topic_shares import share_measures
from newsvol.jobs.progress import Progress
from newsvol.market.exchanges import currency_of
from newsvol.market.sessions import SessionClock, session_clock
from newsvol.market.variance import variance_sources
from newsvol.studies.dataset import Dataset
from newsvol.studies.volatility.fitted_topics import StoryTopics, fit_story_topics
from newsvol.studies.volatility.sample import PRICE_KINDS, Sample, Stock
from newsvol.studies.volatility.settings import VolatilitySettings

# A market series that has not been updated for this long no longer describes the present.
STALE = np.timedelta64(7, "D")
# The few surprise and search measures that the pooled models take.
_POOLED = (
    r"(?:overnight|daily): released$"
    r"|^EPS, (?:overnight|daily): surprise \((?:log|negative)\)$"
    r"|week to day: change \(log\)$"
)


@dataclass(frozen=True, eq=False)
class StockNews:
    """All that one stock's measures are made from. It is small, so a worker makes the measures itself."""

    clock: SessionClock
    origin: Origin
    stories: pd.DataFrame
    channels: list[Channel]
    earnings: pd.DataFrame
    search: pd.DataFrame
    macro: Measures | None
    topics: StoryTopics | None

    def measures(self) -> Measures:
        """The paper's measures, for whatever the project has."""
        return join_measures(
            [
                news_measures(self.stories, self.clock, self.channels, self.origin),
                *self.others(),
                *self.topic_shares(),
            ]
        )

    def topic_shares(self) -> list[Measures]:
        if self.topics is None:
            return []
        return [share_measures(self.stories, self.topics.shares, self.topics.names, self.clock, self.origin)]

    def others(self) -> list[Measures]:
        return [
            *([earnings_measures(self.earnings, self.clock, self.origin)] if len(self.earnings) else []),
            *([self.macro] if self.macro else []),
            *([search_measures(self.search, self.clock, self.origin)] if len(self.search) else []),
        ]


@dataclass(frozen=True, eq=False)
class SampleNews:
    """`channels` are the paper's, for each stock's own model, and `flow` those of the pooled models."""

    channels: list[Channel]
    flow: list[Channel]
    by_stock: list[StockNews]

    @classmethod
    def gather(cls, data: Dataset, sample: Sample, settings: VolatilitySettings, progress: Progress) -> Self:
        clock, early = sample.clock, sample.early_stories
        surprises, trends = data.rows("surprises"), data.rows("trends")
        channels = choose_channels(early)
        macro = _macro(surprises, sample, settings.origin)
        eps = surprises[surprises["event"] == "EPS"]
        earnings = eps.groupby("ticker").indices
        terms = trends.groupby(trends["term"].str.upper()).indices
        names = data.rows("companies").set_index("ticker")["name"].str.upper()
        topics = fit_story_topics(data, sample, settings, progress) if settings.fitted_topics else None

        def news_of(stock: Stock) -> StockNews:
            spellings = (stock.ticker, names.get(stock.ticker), settings.search_term.upper())
            searched: Sequence[int] = next((terms[term] for term in spellings if term in terms), [])
            released = eps.iloc[earnings.get(stock.ticker, [])]
            stories = sample.stories.iloc[stock.stories]
            return StockNews(
                clock,
                settings.origin,
                stories,
                channels,
                released,
                trends.iloc[searched],
                macro,
                topics and topics.of(stock.stories),
            )

        return cls(channels, flow_channels(early), [news_of(stock) for stock in sample.stocks])


def pooled_measures(task: tuple[StockNews, list[Channel]]) -> Measures:
    """One stock's news measures for the pooled models."""
    news, channels = task
    parts = [flow_measures(news.stories, news.clock, channels, news.origin), *news.topic_shares()]
    for measures in news.others():
        taken = measures.catalogue["name"].str.contains(_POOLED).to_numpy()
        parts.append(Measures(measures.values[:, taken], measures.catalogue[taken]))
    return join_measures(parts)


def market_return(data: Dataset, sample: Sample, settings: VolatilitySettings) -> np.ndarray:
    """The market's latest percent return at each origin: the index's, else the factor's, else NaN."""
    if settings.market:
        prices, bars, realized = (data.rows(kind, settings.market) for kind in PRICE_KINDS)
        clock = data.clock(settings.market)
        returns = variance_sources(prices, bars, realized, clock)[0].ret
        return _as_known(clock.dates, returns, clock, sample, settings.origin)
    factors = data.rows("factors")
    returns = 100 * np.log1p(factors["mkt_rf"] + factors["rf"].fillna(0)).to_numpy()
    return _as_known(factors["date"], returns, session_clock(), sample, settings.origin)


def vix(data: Dataset, sample: Sample, settings: VolatilitySettings) -> np.ndarray:
    """The latest close of the series named VIX at each origin; NaN where there is none."""
    series = data.rows(
        "series", next((name for name in data.names("series") if name.upper() == "VIX"), "VIX")
    )
    return _as_known(series["date"], series["value"].to_numpy(), session_clock(), sample, settings.origin)


def _as_known(
    dates: pd.Series | np.ndarray, values: np.ndarray, traded_on: SessionClock, sample: Sample, origin: Origin
) -> np.ndarray:
    """Daily values, each known at its own exchange's close, as they stood at the sample's origins."""
    at = sample.clock.edges(origin)
    if not len(dates):
        return np.full(len(at), np.nan)
    known = traded_on.known_at_close(dates)
    latest = np.searchsorted(known, at, side="right") - 1
    return np.where((latest >= 0) & (at - known[latest] <= STALE), values[latest], np.nan)


def _macro(surprises: pd.DataFrame, sample: Sample, origin: Origin) -> Measures | None:
    releases = surprises[surprises["ticker"].fillna("") == ""]
    if releases.empty:
        return None
    currency = currency_of(sample.clock.exchange) or ""
    early = releases[sample.clock.session_of(sample.clock.known_at(releases)) < sample.first]
    indicators = choose_indicators(early, currency) or standard_indicators(currency)
    return macro_measures(releases, sample.clock, indicators, origin)
