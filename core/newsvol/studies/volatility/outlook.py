"""The next session's variance: the last forecast of a walk forward that runs up to it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.features.measures import MONTH, Origin
from newsvol.features.periods import YEAR
from newsvol.features.stories import place_on_clock, stories_by_ticker
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import SessionClock, session_clock
from newsvol.studies.dataset import Dataset
from newsvol.studies.outlook import (
    KEYS,
    Prospect,
    day_in_words,
    drivers_table,
    left_out,
    reach_of_prices,
    story_rows,
)
from newsvol.studies.result import Column, Figure, Table
from newsvol.studies.volatility.method import run
from newsvol.studies.volatility.sample import PRICE_KINDS, choose_tickers
from newsvol.studies.volatility.settings import MODELS, TWINS, VolatilitySettings

_COLUMNS = {
    "date": Column("Session"),
    "volatility": Column("Volatility", ".1%"),
    "volatility_lower": Column("From", ".1%"),
    "volatility_upper": Column("To", ".1%"),
    "twin_volatility": Column("Without news", ".1%"),
    "past_volatility": Column("Past month", ".1%"),
    "forecast": Column("Variance", ".2f"),
    "lower": Column("Lower", ".2f"),
    "upper": Column("Upper", ".2f"),
    "stories": Column("Stories", ",d"),
}


@dataclass(frozen=True, eq=False)
class _Next:
    """An exchange's next `session`, the origin that its prices allow, and the tickers that are `ready` for it."""

    clock: SessionClock
    session: int
    origin: Origin
    tickers: list[str]
    ready: set[str]


def outlook(data: Dataset, settings: VolatilitySettings, progress: Progress) -> Prospect:
    coming = list(_next_sessions(data, settings))
    backtests, parts, origins, notes = {}, [], [], []
    for origin in dict.fromkeys(each.origin for each in coming):
        group = [each for each in coming if each.origin == origin]
        end = max(each.clock.dates[each.session] for each in group).item().date()
        changes = {"origin": origin, "end": end, "horizons": (1,)}
        if len(group) < len(coming):
            changes["tickers"] = tuple(ticker for each in group for ticker in each.tickers)
        try:
            result = run(data, settings.model_copy(update=changes), progress)
        except NewsVolError as error:
            notes.append(str(error))
            continue
        backtests[", ".join(each.clock.exchange for each in group)] = result
        frames = result.frames()
        for each in group:
            rows = _forecasts(frames, each)
            missing = sorted(set(each.tickers) - set(rows["ticker"]))
            notes += left_out(missing, "for want of the latest prices or of enough history")
            if len(rows):
                parts.append((rows, _drivers(frames, rows), _stories(data, frames["stocks"], rows, each)))
                origins.append(_origin(rows["date"].iloc[0], each, named=len(coming) > 1))
    if not parts:
        raise NewsVolError(" ".join(notes))
    rows, drivers, stories = (pd.concat(own, ignore_index=True) for own in zip(*parts, strict=True))
    seen = rows["ticker"].map(stories["ticker"].value_counts()).fillna(0).astype(int)
    rows = rows.assign(stories=seen).sort_values("forecast", ascending=False, ignore_index=True)
    return Prospect(
        " ".join(origins),
        _figure(rows),
        _table(rows, frames, settings),
        drivers_table(
            drivers, Column("Effect", "+.1%"), "On the variance, against the driver's usual value."
        ),
        stories,
        backtests,
        notes,
    )


def _next_sessions(data: Dataset, settings: VolatilitySettings) -> Iterator[_Next]:
    by_exchange = defaultdict(list)
    for ticker in choose_tickers(data, settings)[2]:
        by_exchange[data.clock(ticker).exchange].append(ticker)
    for exchange, tickers in sorted(by_exchange.items()):
        clock = session_clock(exchange)
        reach = reach_of_prices(data, tickers, clock, PRICE_KINDS)
        live = set(tickers) - set(reach.stale)
        # At the open, a stock with no opening price would pass for one that opened unchanged.
        if 2 * len(reach.opened) > len(live):
            yield _Next(clock, reach.closed + 1, "open", tickers, set(reach.opened))
        else:
            yield _Next(clock, reach.closed + 1, "previous_close", tickers, live)


def _model(frames: dict[str, pd.DataFrame]) -> str:
    """The verdict's model or, if none reads news, the most elaborate."""
    ran = set(frames["accuracy"]["model"])
    return next(model for model in (*TWINS, *reversed(MODELS)) if model in ran)


def _forecasts(frames: dict[str, pd.DataFrame], coming: _Next) -> pd.DataFrame:
    """The rows of the next session or, where the source of variance ends before the other prices, its last."""
    scored = frames["forecasts"].join(frames["intervals"][["lower", "upper"]])
    made = pd.concat([scored, frames["pending"]])
    made = made[made["ticker"].isin(coming.ready) & (made["date"] <= coming.clock.dates[coming.session])]
    made, model = made.astype({"ticker": str, "model": str}), _model(frames)
    own = made[made["model"] == model]
    latest = made[made["date"] == own["date"].max()].set_index("ticker")
    rows = latest[latest["model"] == model]
    past = own[own["date"] < own["date"].max()].groupby("ticker").tail(MONTH).groupby("ticker")["actual"]
    variances = {
        "volatility": rows["forecast"],
        "volatility_lower": rows["lower"],
        "volatility_upper": rows["upper"],
        "twin_volatility": latest.loc[latest["model"] == TWINS.get(model, model), "forecast"],
        "past_volatility": past.mean().reindex(rows.index),
    }
    return rows.assign(**{name: np.sqrt(YEAR * own) / 100 for name, own in variances.items()}).reset_index()


def _drivers(frames: dict[str, pd.DataFrame], rows: pd.DataFrame) -> pd.DataFrame:
    drivers = frames["drivers"][frames["drivers"]["date"].isin(rows["date"])]
    drivers = drivers.astype({"ticker": str, "model": str, "measure": str}).merge(rows[[*KEYS, "model"]])
    return drivers[KEYS].assign(driver=drivers["measure"], effect=np.expm1(drivers["effect"].astype(float)))


def _stories(data: Dataset, stocks: pd.DataFrame, rows: pd.DataFrame, coming: _Next) -> pd.DataFrame:
    """What each forecast had read of the session before it and, at the open, of the night."""
    date, clock, news = rows["date"].iloc[0], coming.clock, data.rows("news")
    [session], placed = clock.number_of([date]), place_on_clock(news, clock)
    news = news[(placed["session"] >= session - 1) & (placed["known"] < clock.edges(coming.origin)[session])]
    named, market_wide = stories_by_ticker(news), set(stocks.loc[stocks["market_wide"], "ticker"])
    own = (news if ticker in market_wide else news.iloc[named.get(ticker, [])] for ticker in rows["ticker"])
    return pd.concat(
        story_rows(stories[::-1], date, ticker) for ticker, stories in zip(rows["ticker"], own, strict=True)
    )


def _origin(date: pd.Timestamp, coming: _Next, named: bool) -> str:
    before = coming.clock.dates[coming.clock.number_of([date])[0] - 1]
    made = "its open" if coming.origin == "open" else f"the close of {day_in_words(before)}"
    return f"For {day_in_words(date)}{f' on {coming.clock.exchange}' * named}, made at {made}."


def _figure(rows: pd.DataFrame) -> Figure:
    with_news, without = rows[["volatility", "twin_volatility"]].median()
    label = f"Volatility, median of {len(rows):,}" if len(rows) > 1 else f"Volatility of {rows['ticker'][0]}"
    return Figure(label, f"{with_news:.1%}", f"{without:.1%} without news")


def _table(rows: pd.DataFrame, frames: dict[str, pd.DataFrame], settings: VolatilitySettings) -> Table:
    model = _model(frames)
    held = frames["accuracy"].set_index("model").at[model, "coverage"]
    note = (
        f"{MODELS[model]}, from open to close. Volatility is annualised, and variance is in percent squared. "
        f"The {settings.interval:.0%} interval has held {held:.1%} of past outcomes."
    )
    return Table("Next session's variance", rows[["ticker", *_COLUMNS]], _COLUMNS, note)
