"""The study's documents: a stock's headlines of one period, what its prices had shown, and what they did next.

A document's `date` is the first session of the period that it forecasts. All but its outcome is known at the
close before that.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError, SettingError
from newsvol.features import periods
from newsvol.features.stories import place_on_clock, stories_by_ticker
from newsvol.funnel import Funnel, Step
from newsvol.jobs.progress import Progress
from newsvol.market.exchanges import contradiction
from newsvol.market.returns import log_returns
from newsvol.market.sessions import ONE_DAY, SessionClock, session_clock
from newsvol.studies.dataset import Dataset
from newsvol.studies.headlines.settings import HeadlinesSettings
from newsvol.studies.shortfall import shortfall

KEYS = ["date", "ticker"]
# A stock that is the whole market differs from it by no more, and neither beats nor trails it.
ROUNDING = 1e-14
# A document's period is over, under way, or not yet begun, so that its headlines are still arriving.
ENDED, OPEN, PROVISIONAL = "ended", "open", "provisional"
# Room for a year of prices before the first story, and for the whole period after the last.
_BEFORE, _AFTER = 400 * ONE_DAY, 200 * ONE_DAY


@dataclass(frozen=True, eq=False)
class Sample:
    """`documents` are sorted by `KEYS`. So are `headlines`, a row for each story of each, and then by time.

    `listed` are the tickers that had traded before the first document's date.
    """

    documents: pd.DataFrame
    headlines: pd.DataFrame
    listed: list[str]
    publishers: pd.DataFrame
    funnel: list[Step]
    notes: list[str]


def select(data: Dataset, settings: HeadlinesSettings, progress: Progress) -> Sample:
    progress.begin("Reading the news")
    news = data.rows("news").reset_index(drop=True)
    news["source"] = news["source"].fillna("").replace("", "Not given")
    tickers, tickers_funnel = _choose_tickers(data, settings)
    clock = _clock_around(news, data.clock(tickers[0]))
    bounds = periods.period_bounds(clock.dates, settings.period)
    stories = Funnel("stories", len(news))
    headlines = _gather(news, tickers, clock, bounds, stories)
    documents = headlines.groupby(KEYS).size().rename("stories").reset_index()
    counted = Funnel("documents", len(documents), f"A stock's headlines in a {settings.period}")
    documents = documents[documents["stories"] >= settings.min_stories]
    counted.keep("Enough stories", len(documents), f"fewer than {settings.min_stories} stories")
    if settings.end:
        documents = documents[documents["date"] <= pd.Timestamp(settings.end)]
        counted.keep("By the last date", len(documents), f"for a {settings.period} after {settings.end}")

    returns = _returns(data, clock, settings, progress)
    market, market_note = _market(data, returns, clock, settings)
    estimates = _estimates(returns[tickers], market, bounds, documents["date"].unique(), progress)
    documents = documents.merge(estimates, on=KEYS) if len(estimates) else documents[:0]
    counted.keep(
        "With prices",
        len(documents),
        f"prices on under half of its sessions, on fewer than {periods.FEWEST_FOR_BETA} in the past year, "
        "or that never moved",
    )
    if documents.empty:
        raise NewsVolError(
            f"{shortfall(data, tickers)}No stock has both headlines and prices in one {settings.period}, with "
            f"{periods.FEWEST_FOR_BETA} sessions of prices by its end. Check that their dates overlap, "
            "that the market's prices cover them too, and the settings To and Fewest stories."
        )
    headlines = headlines.merge(documents[KEYS], on=KEYS)
    used = news.loc[headlines.pop("story").unique()]
    stories.keep("In a document", len(used), "its document was left out")
    tickers_funnel.keep("With a document", documents["ticker"].nunique(), "no period with stories and prices")
    publishers = used["source"].value_counts().rename("stories")
    return Sample(
        _label(documents, settings),
        headlines,
        list(returns[returns.index < documents["date"].min()].dropna(axis=1, how="all")),
        publishers.reset_index().assign(share=publishers.to_numpy() / len(used)),
        [*stories.steps, *tickers_funnel.steps, *counted.steps],
        [market_note, *_partial_period(news, clock, bounds, settings)],
    )


def _choose_tickers(data: Dataset, settings: HeadlinesSettings) -> tuple[list[str], Funnel]:
    priced = set(data.names("prices"))
    for field, tickers in (("tickers", settings.tickers), ("market", filter(None, [settings.market]))):
        if unknown := [ticker for ticker in tickers if ticker not in priced]:
            raise SettingError(field, f"The project has no daily prices for {', '.join(unknown)}.")
    asked = set(settings.tickers or priced) - {settings.market}
    tagged = sorted(asked & set(data.names("news")))
    if not tagged:
        raise NewsVolError(
            "No story names a chosen stock that has daily prices. Import news with tickers, or import company "
            "names and tag the stories with them."
        )
    [(exchange, _)] = Counter(data.clock(ticker).exchange for ticker in tagged).most_common(1)
    chosen = [ticker for ticker in tagged if data.clock(ticker).exchange == exchange]
    funnel = Funnel("tickers", len(asked), "With prices")
    funnel.keep("With news", len(tagged), "no story names them")
    funnel.keep(
        f"On {exchange}", len(chosen), "on another calendar; list them under Tickers in a run of their own"
    )
    return chosen, funnel


def _clock_around(news: pd.DataFrame, clock: SessionClock) -> SessionClock:
    known = clock.known_at(news)
    return clock.between(known.min() - _BEFORE, known.max() + _AFTER)


def _gather(
    news: pd.DataFrame, tickers: list[str], clock: SessionClock, bounds: np.ndarray, funnel: Funnel
) -> pd.DataFrame:
    """A row for each story and chosen ticker that it names, dated by the period after the story's own."""
    named = stories_by_ticker(news)
    story = np.concatenate([named[ticker] for ticker in tickers])
    ticker = np.repeat(tickers, [len(named[ticker]) for ticker in tickers])
    funnel.keep("On a chosen stock", len(np.unique(story)), "it names no stock of the run")
    days = news["time"].dt.tz_convert(clock.zone).dt.tz_localize(None).dt.normalize().fillna(news["date"])
    rows = news[["time", "source", "headline"]].assign(day=days)
    rows = rows.join(place_on_clock(news, clock)).iloc[story].assign(story=story, ticker=ticker)
    rows = rows[rows["inside"] & (rows["session"] < bounds[max(len(bounds) - 2, 0)])]
    funnel.keep("On the calendar", rows["story"].nunique(), "outside the exchange's calendar")
    rows["date"] = clock.dates[bounds[np.searchsorted(bounds, rows["session"], side="right")]]
    rows = rows.sort_values([*KEYS, "known", "headline"])
    return rows[[*KEYS, "time", "day", "source", "headline", "story"]]


def _returns(
    data: Dataset, clock: SessionClock, settings: HeadlinesSettings, progress: Progress
) -> pd.DataFrame:
    """Decimal log returns by session, of the market's index and of every ticker on the exchange."""
    tickers = sorted(
        ticker
        for ticker in data.names("prices")
        if data.clock(ticker).exchange == clock.exchange or ticker == settings.market
    )
    progress.begin("Reading prices", len(tickers), "tickers")
    prices = data.rows("prices")
    rows_of, returns = prices.groupby("ticker").indices, {}
    for ticker in tickers:
        own = prices.iloc[rows_of[ticker]]
        studied = not settings.tickers or ticker in (*settings.tickers, settings.market)
        if studied and (reason := contradiction(own["date"], clock)):
            raise NewsVolError(f"{ticker}: {reason} Correct its exchange, or leave it out of the run.")
        returns[ticker] = pd.Series(log_returns(own) / 100, own["date"]).reindex(clock.dates)
        progress.advance()
    return pd.DataFrame(returns)


def _market(
    data: Dataset, returns: pd.DataFrame, clock: SessionClock, settings: HeadlinesSettings
) -> tuple[np.ndarray, str]:
    """The market's log return on each session, and a note that says whose it is."""
    if settings.market:
        if data.clock(settings.market).zone != clock.zone:
            raise SettingError("market", f"{settings.market} does not trade in the hours of the stocks.")
        return returns[settings.market].to_numpy(), f"The market is {settings.market}."
    stocks = np.log1p(np.expm1(returns).mean(axis=1))
    factors = data.rows("factors").set_index("date").reindex(clock.dates)
    # A factor counts as known at New York's close, too late for an exchange that closes earlier.
    factor = np.log1p(factors["mkt_rf"] + factors["rf"].fillna(0)) * (
        1 if clock.zone == session_clock().zone else np.nan
    )
    covered, traded = (factor.notna() & stocks.notna()).sum(), stocks.count()
    note = f"The market is the equal-weighted mean of {returns.shape[1]:,} tickers."
    if returns.shape[1] == 1 and not covered:
        raise NewsVolError(
            f"{returns.columns[0]} is the only ticker, so there is no market to compare it with. Import factors, "
            "an index or more stocks."
        )
    if covered:
        rest = f", and the equal-weighted stocks on {traded - covered:,} sessions without it"
        note = f"The market is the market factor{rest if covered < traded else ''}."
    return factor.fillna(stocks).to_numpy(), note


def _estimates(
    stocks: pd.DataFrame, market: np.ndarray, bounds: np.ndarray, dates: np.ndarray, progress: Progress
) -> pd.DataFrame:
    """For each date, the stocks that have enough prices before it, with estimates before and after."""
    returns = np.column_stack([stocks, market])
    priced = np.flatnonzero(stocks.notna().any(axis=1)).max(initial=-1) + 1
    parts = []
    for period in np.searchsorted(bounds, stocks.index.get_indexer(dates)):
        progress.check()
        before, first, end = bounds[period - 1 : period + 2]
        if priced <= before:
            break
        # A period that has not begun is described by the latest sessions that there are.
        known = min(first, priced)
        past, year = (returns[max(known - length, 0) : known] for length in (first - before, periods.YEAR))
        spans = {
            "past_": periods.drift_and_volatility(past, (first - before) // 2),
            "year_": periods.drift_and_volatility(year, periods.FEWEST_FOR_BETA),
            "": periods.drift_and_volatility(
                returns[first : end if end <= priced else first], (end - first) // 2
            ),
        }
        part = {"date": stocks.index[first], "ticker": stocks.columns}
        part["state"] = ENDED if end <= priced else OPEN if first <= priced else PROVISIONAL
        part["beta"] = periods.betas(year[:, :-1], year[:, -1])
        for span, (drift, volatility) in spans.items():
            part |= {f"{span}drift": drift[:-1], f"{span}volatility": volatility[:-1]}
            part[f"{span}market_drift"] = drift[-1]
        parts.append(pd.DataFrame(part).dropna(subset=["beta", "past_drift", "past_market_drift"]))
    return pd.concat(parts) if parts else pd.DataFrame()


def _label(documents: pd.DataFrame, settings: HeadlinesSettings) -> pd.DataFrame:
    """With `divisor`, the `volatility_target` that the last period's drift assigns, and the two outcomes."""
    divisor = periods.beta_divisors(documents["beta"], documents["date"]) if settings.adjust_for_beta else 1.0
    rose, excess = documents["past_drift"] > 0, documents["drift"] - documents["market_drift"]
    return documents.assign(
        divisor=divisor,
        volatility_target=np.where(rose, "growth_volatility", "fall_volatility"),
        beat=(excess > 0).astype(float).where(excess.abs() > ROUNDING),
        calm=periods.calmest_quarter(documents["volatility"] / divisor, [documents["date"], rose]),
    )


def _partial_period(
    news: pd.DataFrame, clock: SessionClock, bounds: np.ndarray, settings: HeadlinesSettings
) -> list[str]:
    last = min(int(clock.session_of(clock.known_at(news)).max()), len(clock) - 1)
    if last + 1 in bounds or last in bounds:
        return []
    day = np.datetime_as_string(clock.dates[last], "D")
    return [f"The news ends on {day}, so the last documents hold only part of a {settings.period}."]
