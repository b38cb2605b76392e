"""Which stocks and sessions a run covers, and each stock's variance and stories.

Every choice here that can move a forecast rests on what was known before that forecast.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError, SettingError
from newsvol.features.har import mean_before
from newsvol.features.measures import MONTH
from newsvol.features.stories import prepare_stories, stories_by_ticker
from newsvol.funnel import Funnel, Step
from newsvol.jobs.progress import Progress
from newsvol.market.exchanges import contradiction
from newsvol.market.sessions import ONE_DAY, SessionClock
from newsvol.market.variance import DailyVariance, variance_sources
from newsvol.studies.dataset import Dataset
from newsvol.studies.shortfall import listed, shortfall
from newsvol.studies.volatility.settings import SOURCES, VolatilitySettings
from newsvol.studies.word_lists import choose_word_list, word_list_note

PRICE_KINDS = ("prices", "bars", "realized")
# The slowest price terms look back a year, and the longest label runs on for a month.
HISTORY, AFTERMATH = 550 * ONE_DAY, 60 * ONE_DAY
# Stories that come within a burst, parted from the rest by a silence, are strays. The burst is shorter than any
# warm-up, so where the news begins is settled before the first forecast.
BURST, SILENCE = 30 * ONE_DAY, 183 * ONE_DAY


@dataclass(frozen=True, eq=False)
class Stock:
    """`rows` are the sessions that have price terms, from the start of the news. From `first` they are forecast.

    `stories` are positions among the sample's stories, and `covered` is the first session whose origin knows one.
    """

    ticker: str
    daily: DailyVariance
    rows: np.ndarray
    first: int
    covered: int
    stories: np.ndarray
    market_wide: bool


@dataclass(frozen=True, eq=False)
class Sample:
    """Stocks that share a clock and a kind of news, and so can be pooled. `last` is the last session scored.

    A stock too young to be forecast is among them: whether it lasts is not known while it trains the others.
    """

    clock: SessionClock
    stories: pd.DataFrame
    stocks: list[Stock]
    last: int

    @property
    def market_wide(self) -> bool:
        return self.stocks[0].market_wide

    @property
    def forecast_stocks(self) -> list[Stock]:
        return [stock for stock in self.stocks if stock.first <= self.last]

    @property
    def early_stories(self) -> pd.DataFrame:
        """The stocks' stories from before the first forecast, from which channels may be chosen."""
        early = [stock.stories for stock in self.stocks if stock.rows[0] <= self.first]
        stories = self.stories[np.bincount(np.concatenate(early), minlength=len(self.stories)) > 0]
        return stories[stories["session"] < self.first]

    @property
    def first(self) -> int:
        return min(stock.first for stock in self.stocks)


@dataclass(frozen=True)
class Selection:
    samples: list[Sample]
    funnel: list[Step]
    notes: list[str]


@dataclass(frozen=True, eq=False)
class _Candidate:
    """One ticker's prices, and the sessions between which its variance is wanted."""

    ticker: str
    frames: tuple[pd.DataFrame, ...]
    clock: SessionClock
    news_begins: int
    start: int
    last: int
    settings: VolatilitySettings


def select(data: Dataset, settings: VolatilitySettings, progress: Progress) -> Selection:
    progress.begin("Reading the news")
    news = data.rows("news")
    word_list = choose_word_list(data, settings.word_list)
    priced, asked, chosen = choose_tickers(data, settings)
    tagged = set(data.names("news"))

    samples: list[Sample] = []
    notes = [word_list_note(word_list)]
    for exchange in sorted({data.clock(ticker).exchange for ticker in chosen}):
        tickers = [ticker for ticker in chosen if data.clock(ticker).exchange == exchange]
        calendar = data.clock(tickers[0])
        known = calendar.known_at(news)
        abroad = {ticker for ticker in priced if data.clock(ticker).exchange != exchange}
        begins, ends = _without_strays(known[_concerns_exchange(news, abroad)])
        clock = calendar.between(
            begins - HISTORY, max(ends, np.datetime64(settings.end or "1900")) + AFTERMATH
        )
        stories = progress.cached(
            prepare_stories, news[known >= begins], clock, word_list, settings.topic_rules
        )
        if stories.empty:
            continue
        last = news_ends = min(int(clock.session_of(np.array(ends))), len(clock) - 1)
        if settings.end:
            last = int(np.searchsorted(clock.dates, np.datetime64(settings.end), side="right")) - 1
        if last > news_ends + MONTH:
            notes.append(
                f"The news ends on {_day(clock.dates[news_ends])}; later sessions are forecast without any."
            )
        stocks = list(_stocks(data, tickers, clock, stories, last, settings, progress))
        pools = _pools(stocks, untagged=tagged.isdisjoint(priced))
        samples += [Sample(clock, stories, pool, last) for pool in pools]
    samples = [sample for sample in samples if sample.forecast_stocks]
    if not samples:
        raise NewsVolError(shortfall(data, chosen) + _why_nothing(news, chosen, settings))

    tickers_funnel = Funnel("tickers", len(asked), "With prices")
    tickers_funnel.keep(
        "With news",
        len(chosen),
        "named by no story; a ticker listed under Tickers is studied with all the news",
    )
    used = [stock for sample in samples for stock in sample.forecast_stocks]
    short = sorted(set(chosen) - {stock.ticker for stock in used})
    tickers_funnel.keep(
        "Enough history", len(used), f"too few sessions with news and a price that moves: {listed(short)}"
    )
    if market_wide := [stock.ticker for stock in used if stock.market_wide]:
        notes.append(f"Studied with market-wide news: {listed(market_wide)}.")
    sources = Counter(stock.daily.source for stock in used)
    notes.append(
        "Variance: "
        + "; ".join(f"{name} for {count} of {len(used)}" for name, count in sources.items())
        + "."
    )
    return Selection(samples, [*_stories_funnel(len(news), samples).steps, *tickers_funnel.steps], notes)


def choose_tickers(data: Dataset, settings: VolatilitySettings) -> tuple[list[str], list[str], list[str]]:
    """The tickers with prices, those of them that were asked for, and those of these that are studied."""
    priced = sorted({ticker for kind in PRICE_KINDS for ticker in data.names(kind)})
    for field, tickers in (
        ("tickers", settings.tickers),
        ("market", [settings.market] * bool(settings.market)),
    ):
        if unknown := [ticker for ticker in tickers if ticker not in priced]:
            raise SettingError(field, f"The project has no prices for {', '.join(unknown)}.")
    asked = sorted(settings.tickers) or priced
    tagged = set(data.names("news"))
    chosen = asked if settings.tickers else [ticker for ticker in asked if ticker in tagged] or asked
    return priced, asked, chosen


def _concerns_exchange(news: pd.DataFrame, abroad: set[str]) -> np.ndarray:
    """All but the stories that name only tickers which trade `abroad`, unless there are no others."""
    foreign = [
        named for named in news["tickers"].dropna().unique() if named and abroad.issuperset(named.split())
    ]
    concerns = ~news["tickers"].isin(foreign).to_numpy()
    return concerns if concerns.any() else ~concerns


def _without_strays(instants: np.ndarray) -> tuple[np.datetime64, np.datetime64]:
    """The first and last instants of the news proper."""
    instants = np.sort(instants)
    spells = np.split(instants, np.flatnonzero(np.diff(instants) > SILENCE) + 1)
    lasting = [spell for spell in spells if spell[-1] - spell[0] > BURST] or spells[-1:]
    return lasting[0][0], lasting[-1][-1]


def _stocks(
    data: Dataset,
    tickers: list[str],
    clock: SessionClock,
    stories: pd.DataFrame,
    last: int,
    settings: VolatilitySettings,
    progress: Progress,
) -> Iterator[Stock]:
    news_begins = int(stories["session"].min())
    start = int(np.searchsorted(clock.dates, np.datetime64(settings.start))) if settings.start else 0
    progress.begin("Measuring variance", len(tickers), "tickers")
    candidates = (
        _Candidate(
            ticker,
            tuple(data.rows(kind, ticker) for kind in PRICE_KINDS),
            clock,
            news_begins,
            start,
            last,
            settings.only("variance", "range_estimator", "jump_level", "min_window"),
        )
        for ticker in tickers
    )
    by_ticker = stories_by_ticker(stories)
    known = stories["known"].to_numpy()
    seen_from = clock.first_open_after(known) if settings.origin == "open" else clock.session_of(known) + 1
    for ticker, measured in zip(tickers, progress.map_cached(_measure, candidates), strict=True):
        if measured is None:
            continue
        daily, rows = measured
        market_wide = ticker == settings.market or ticker not in by_ticker
        own = np.arange(len(stories)) if market_wide else by_ticker[ticker]
        covered = int(seen_from[own].min())
        ready = rows[settings.min_window :]
        first = min(ready[ready >= max(start, covered)], default=len(clock))
        yield Stock(ticker, daily, rows, int(first), covered, own, market_wide)


def _pools(stocks: list[Stock], untagged: bool) -> list[list[Stock]]:
    """The stocks with stories of their own are pooled, and so are all where the news is `untagged`.

    Any other stands alone: pooled, its forecasts would depend on which of the rest a later story names.
    """
    alone = [stock for stock in stocks if stock.market_wide and not untagged]
    together = [stock for stock in stocks if stock not in alone]
    return [pool for pool in (together, *([stock] for stock in alone)) if pool]


def _measure(candidate: _Candidate) -> tuple[DailyVariance, np.ndarray] | None:
    """The ticker's variance, and the sessions from the start of the news for which it gives price terms."""
    settings, (prices, bars, realized) = candidate.settings, candidate.frames
    for dates in (prices["date"], realized["date"]):
        if len(dates) and (reason := contradiction(dates, candidate.clock)):
            raise NewsVolError(
                f"{candidate.ticker}: {reason} Correct its exchange, or leave it out of the run."
            )
    sources = variance_sources(
        prices,
        bars,
        realized,
        candidate.clock,
        estimator=settings.range_estimator,
        jump_level=settings.jump_level,
    )
    usable = []
    for name, daily in zip(list(SOURCES)[1:], sources, strict=True):
        rows = np.flatnonzero(np.isfinite(mean_before(daily.variance, MONTH)))
        # The session after the last is forecast too, and its outcome is left open.
        rows = rows[(rows >= candidate.news_begins) & (rows <= candidate.last + 1)]
        if len(rows) and settings.variance in ("best", name):
            usable.append((daily, rows))
    if not usable:
        return None
    # The choice is made when the first forecast could be, or on the first session of a ticker that lists later.
    listing = min(rows[0] for _, rows in usable)
    chosen_at = max(candidate.start, candidate.news_begins + settings.min_window, listing)
    histories = [rows[rows <= chosen_at][-settings.min_window :] for _, rows in usable]
    longest = max(len(history) for history in histories)
    merits = [(2 * len(own) >= longest, bool(np.any(own > chosen_at - MONTH))) for own in histories]
    return usable[merits.index(max(merits))]


def _stories_funnel(read: int, samples: list[Sample]) -> Funnel:
    matched = pd.concat(
        [
            sample.stories["session"].iloc[np.concatenate([stock.stories for stock in sample.stocks])]
            <= sample.last
            for sample in samples
        ]
    )
    funnel = Funnel("stories", read)
    spanned = pd.concat([sample.stories["session"] for sample in samples]).index.nunique()
    funnel.keep("In the span", spanned, "dated far from the rest of the stocks' news")
    funnel.keep("Matched to a stock", matched.index.nunique(), "about none of the stocks studied")
    funnel.keep("Used", matched[matched].index.nunique(), "after the last session forecast")
    return funnel


def _why_nothing(news: pd.DataFrame, tickers: list[str], settings: VolatilitySettings) -> str:
    begins, ends = _without_strays(news["date"].fillna(news["time"].dt.tz_convert(None)).to_numpy())
    span = "".join(f" {word} {day}" for word, day in (("from", settings.start), ("to", settings.end)) if day)
    return (
        f"No session can be forecast{span}. The news runs from {_day(begins)} to {_day(ends)}, and a "
        f"stock needs {settings.min_window} sessions of prices in that span as a warm-up before its first "
        f"forecast; {listed(tickers)} {'has' if len(tickers) == 1 else 'have'} too few. Import a longer history, "
        "widen the dates or shorten the warm-up."
    )


def _day(day: np.datetime64) -> str:
    return str(np.datetime_as_string(day, "D"))
