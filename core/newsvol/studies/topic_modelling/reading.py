"""The stories that a topic model reads, and VIX on the same clock."""

import datetime
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError, SettingError
from newsvol.features.stories import place_on_clock, stories_by_ticker
from newsvol.features.vix import VixHistory
from newsvol.funnel import Funnel
from newsvol.jobs.progress import Progress
from newsvol.market.returns import log_returns, positive
from newsvol.market.sessions import SessionClock, session_clock
from newsvol.models.topics.corpus import Corpus
from newsvol.models.topics.vocabulary import Vocabulary, learn_vocabulary
from newsvol.studies.dataset import Dataset
from newsvol.studies.topic_modelling.settings import TopicSettings
from newsvol.text.terms import Terms, split_terms

VIX = "VIX"
Day = datetime.date | None


@dataclass(frozen=True, eq=False)
class Reading:
    """Rows of news in the order in which they were known, each with its `session`, and their terms."""

    clock: SessionClock
    stories: pd.DataFrame
    terms: Terms
    funnel: Funnel

    @property
    def sessions(self) -> np.ndarray:
        return self.stories["session"].to_numpy()


def read_stories(
    data: Dataset, settings: TopicSettings, clock: SessionClock, start: Day, end: Day, progress: Progress
) -> Reading:
    """The stories that pass the filters, and whose session is from `start` to `end`."""
    progress.begin("Reading the stories")
    news = data.rows("news")
    funnel = Funnel("stories", len(news))
    if settings.source:
        news = news[_from_sources(news, settings.source)]
        funnel.keep("From the sources", len(news), "from other sources")
    if settings.tickers:
        news = news.iloc[_on_tickers(news, settings.tickers)]
        funnel.keep("On the tickers", len(news), "on none of the tickers")
    placed = place_on_clock(news, clock)
    days = pd.Series(clock.dates.take(placed["session"], mode="clip"), placed.index)
    placed = placed[
        placed["inside"] & days.between(pd.Timestamp(start or "1900"), pd.Timestamp(end or "2200"))
    ]
    funnel.keep("In the period", len(placed), "outside the dates or the exchange's calendar")
    if placed.empty:
        raise NewsVolError("No story is left to read. Widen the dates or the filters.")
    placed = placed.sort_values("known", kind="stable")
    stories = news.loc[placed.index].assign(session=placed["session"]).reset_index(drop=True)
    texts = stories["headline"]
    if settings.bodies:
        texts = texts.fillna("") + "\n" + stories["body"].fillna("")
    companies = data.rows("companies") if settings.mask_names else None
    return Reading(clock, stories, progress.cached(split_terms, texts, companies=companies), funnel)


def prepare(terms: Terms, settings: TopicSettings, which: str = "") -> tuple[Vocabulary, Corpus]:
    """The vocabulary of these stories and the stories in it, if they are enough to fit the topics to."""
    vocabulary = learn_vocabulary(terms, settings.limits())
    corpus = vocabulary.encode(terms)
    readable = int(np.count_nonzero(corpus.lengths))
    if min(len(vocabulary), readable) < settings.topics:
        raise SettingError(
            "topics",
            f"{settings.topics} topics need at least as many words and stories, but the limits leave "
            f"{len(vocabulary):,} words in {readable:,} stories{which}. Ask for fewer topics, loosen "
            "the limits on rare and common words, or import more news.",
        )
    return vocabulary, corpus


def vix_history(data: Dataset, market: str) -> VixHistory | None:
    """The series named VIX on New York's sessions, with the market's return where the project has one."""
    name = next((name for name in data.names("series") if name.upper() == VIX), None)
    if name is None:
        return None
    clock, series = session_clock(), data.rows("series", name)
    log_vix = on_sessions(series["date"], np.log(positive(series, "value")), clock)
    return VixHistory(clock.dates, log_vix, _market_returns(data, market, clock))


def on_sessions(days: pd.Series, values: np.ndarray, clock: SessionClock) -> np.ndarray:
    """An entry for each session: the value on its date, or NaN."""
    return pd.Series(values, days.to_numpy()).reindex(clock.dates).to_numpy()


def _market_returns(data: Dataset, market: str, clock: SessionClock) -> np.ndarray:
    if not market:
        factors = data.rows("factors")
        return on_sessions(factors["date"], 100 * factors["mkt_rf"].to_numpy(), clock)
    if market not in data.names("prices"):
        raise SettingError("market", f"The project has no daily prices for {market}.")
    prices = data.rows("prices", market)
    return on_sessions(prices["date"], log_returns(prices), clock)


def _from_sources(news: pd.DataFrame, typed: str) -> pd.Series:
    held = {source.casefold(): source for source in news["source"].dropna().unique()}
    wanted = (
        [typed.strip()] if typed.strip().casefold() in held else [part.strip() for part in typed.split(",")]
    )
    if unknown := [source for source in wanted if source and source.casefold() not in held]:
        listed = ", ".join(sorted(held.values())[:20]) or "none"
        raise SettingError("source", f"No story comes from '{unknown[0]}'. The sources are: {listed}.")
    return news["source"].str.casefold().isin([source.casefold() for source in wanted])


def _on_tickers(news: pd.DataFrame, tickers: tuple[str, ...]) -> np.ndarray:
    positions = stories_by_ticker(news)
    if not (found := [positions[ticker] for ticker in tickers if ticker in positions]):
        raise SettingError("tickers", f"No story names {' or '.join(tickers)}.")
    return np.unique(np.concatenate(found))
