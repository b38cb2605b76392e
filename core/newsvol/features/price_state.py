"""What prices and the calendar say at each origin about a panel of stocks, for the pooled models.

Arrays are sessions by stocks. Each term is relative to the stock's own recent level of variance, so that calm
and wild stocks, and calm and wild years, can share one model. What is unknown is 0: as usual.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.features.measures import Origin
from newsvol.market.sessions import ONE_DAY, SessionClock
from newsvol.market.variance import DailyVariance

OWN, GAP, VOLUME, SEASON = "Own recent prices", "Opening gap", "Trading volume", "Earlier quarters"
MARKET, CALENDAR = "The market and VIX", "Calendar"
QUARTER, YEAR = 63, 252
# The terms whose mean over the stocks describes the market.
_AVERAGED = (
    "variance, day",
    "variance, half-life 2",
    "variance, half-life 5",
    "volume, day",
    "gap",
    "gap size",
    "own gap size",
    "gap size, half-life 5",
)


@dataclass(frozen=True, eq=False)
class Term:
    """`values` is one series if every stock shares the term. `core` marks the variance's own lags."""

    group: str
    name: str
    values: np.ndarray
    core: bool = False


def variance_level(stocks: Sequence[DailyVariance]) -> np.ndarray:
    """The anchor of the pooled models: the mean of two smoothed log variances, with half-lives 5 and 20."""
    logs = np.log(_panel(stocks, "variance"))
    return ((_smoothed(logs, 5) + _smoothed(logs, 20)) / 2).to_numpy()


def price_terms(
    stocks: Sequence[DailyVariance],
    active: np.ndarray,
    clock: SessionClock,
    origin: Origin,
    market_return: np.ndarray,
    vix: np.ndarray,
) -> Iterator[Term]:
    """Every term. Means over stocks take those `active` in each row.

    `market_return` (percent, of the session before; NaN for the stocks' own mean) and `vix` are as known at
    each origin.
    """
    level = pd.DataFrame(variance_level(stocks))
    averaged = {}
    for group, name, table in _stock_terms(stocks, level, active, origin):
        term = Term(group, name, table.to_numpy(), name.startswith("variance"))
        if name in _AVERAGED:
            averaged[name] = pd.DataFrame(term.values).where(active).mean(axis=1)
        yield term
    if "gap" in averaged:
        averaged["gap, unsigned"] = averaged["gap"].abs()
    returns = pd.Series(market_return).fillna(_panel(stocks, "ret").shift().where(active).mean(axis=1))
    shared = [
        *((MARKET, f"market {name}", values) for name, values in averaged.items()),
        *_market_terms(returns, pd.Series(vix)),
        *_calendar_terms(clock),
    ]
    yield from (Term(group, name, np.asarray(values, float)) for group, name, values in shared)


def _stock_terms(
    stocks: Sequence[DailyVariance], level: pd.DataFrame, active: np.ndarray, origin: Origin
) -> Iterator[tuple[str, str, pd.DataFrame]]:
    variance, returns, gaps = (_panel(stocks, name) for name in ("variance", "ret", "gap"))
    logs, usual_move = np.log(variance), np.exp(level / 2)
    excess = logs - level
    yield OWN, "level", level
    yield OWN, "variance, day", logs.shift() - level
    yield OWN, "variance, day before", logs.shift(2) - level
    for half_life in (2, 5, 60, 250):
        yield OWN, f"variance, half-life {half_life}", _smoothed(logs, half_life) - level
    for period, length in (("week", 5), ("month", 22)):
        yield OWN, f"mean variance, {period}", np.log(variance.rolling(length, 1).mean().shift()) - level
    yield OWN, "spikiness", np.log(_smoothed(np.exp(excess.clip(upper=3)), 120))
    yield OWN, "jump share, day", (_panel(stocks, "jump") / variance).shift()
    yield OWN, "downside share, day", (_panel(stocks, "semi_down") / variance - 0.5).shift()

    known_returns = returns.fillna(0)
    for length in (1, 5, 22, 120):
        yield OWN, f"return, {length}", _in_moves(known_returns, length, usual_move)
    yield OWN, "return size, day", _in_moves(returns, 1, usual_move).abs()
    yield OWN, "open-to-close size, day", _in_moves(returns - gaps.fillna(0), 1, usual_move).abs()
    yield OWN, "squared returns", np.log(0.01 + _smoothed(returns**2, 10) / usual_move**2)
    price = known_returns.cumsum()
    yield OWN, "drawdown", np.arcsinh((price - price.rolling(YEAR, 1).max()).shift() / usual_move / 10)

    gap = gaps / usual_move
    own_gap = gap.sub(gap.where(active).median(axis=1).fillna(0), axis=0)
    size, own_size = np.log1p(gap**2), np.log1p(own_gap**2)
    yield OWN, "gap size, day", size.shift()
    yield OWN, "own gap size, day", own_size.shift()
    yield OWN, "gap size, half-life 5", _smoothed(size, 5)
    yield OWN, "gap size, half-life 60", _smoothed(size, 60)
    if origin == "open":
        yield GAP, "gap", np.arcsinh(gap)
        yield GAP, "gap, unsigned", np.arcsinh(gap).abs()
        yield GAP, "gap size", size
        yield GAP, "own gap, unsigned", np.arcsinh(own_gap).abs()
        yield GAP, "own gap size", own_size

    volume = _panel(stocks, "volume")
    volume = np.log(volume.where(volume > 0))
    usual_volume = _smoothed(volume, 20)
    yield VOLUME, "volume, day", volume.shift() - usual_volume
    yield VOLUME, "volume, half-life 3", _smoothed(volume, 3) - _smoothed(volume, 40)

    # Firms report a quarter and a year after they last did, and past prices show when that was.
    for name, surprise in (("variance", excess), ("gap", own_size), ("volume", volume - usual_volume)):
        nearby = (surprise - _smoothed(surprise, 60)).fillna(0).rolling(3, center=True).mean()
        quarters = sum(nearby.shift(back * QUARTER, fill_value=0) for back in (1, 2, 3))
        yield SEASON, f"quarters ago, {name}", quarters / 3
        yield SEASON, f"a year ago, {name}", nearby.shift(YEAR)


def _market_terms(returns: pd.Series, vix: pd.Series) -> Iterator[tuple[str, str, pd.Series]]:
    usual_move = np.sqrt((returns**2).ewm(halflife=20, ignore_na=True).mean())
    for length in (1, 5):
        moved = returns.fillna(0).rolling(length, 1).sum() / length**0.5
        yield MARKET, f"market return, {length}", np.arcsinh(moved / usual_move)
    yield MARKET, "market return size, day", np.arcsinh(returns / usual_move).abs()
    log_vix = np.log(vix.where(vix > 0))
    yield MARKET, "VIX against its mean", log_vix - log_vix.ewm(halflife=10, ignore_na=True).mean()
    yield MARKET, "VIX change, day", log_vix.diff()
    yield MARKET, "VIX change, week", log_vix.diff(5)


def _calendar_terms(clock: SessionClock) -> Iterator[tuple[str, str, np.ndarray]]:
    dates = pd.DatetimeIndex(clock.dates)
    for number, weekday in ((0, "Monday"), (2, "Wednesday"), (4, "Friday")):
        yield CALENDAR, weekday, dates.day_of_week == number
    seconds = pd.Series((clock.closes - clock.opens).astype(float))
    shortened = np.log(seconds / seconds.rolling(5, 1).median())
    yield CALENDAR, "short session", shortened
    yield CALENDAR, "short session before", shortened.shift()
    days = clock.dates.astype("datetime64[D]")
    holiday_follows = np.busday_count(days[:-1] + ONE_DAY, days[1:]) > 0
    yield CALENDAR, "before a holiday", np.append(holiday_follows, False)
    yield CALENDAR, "after a holiday", np.append(False, holiday_follows)
    yield CALENDAR, "year's end", (dates.month == 12) & (dates.day >= 22)


def _panel(stocks: Sequence[DailyVariance], field: str) -> pd.DataFrame:
    return pd.DataFrame(np.column_stack([getattr(stock, field) for stock in stocks]))


def _smoothed(values: pd.DataFrame, half_life: float) -> pd.DataFrame:
    """At t, the exponentially weighted mean up to t - 1."""
    return values.ewm(halflife=half_life, ignore_na=True).mean().shift()


def _in_moves(returns: pd.DataFrame, sessions: int, usual_move: pd.DataFrame) -> pd.DataFrame:
    """The return of the last sessions in standard deviations, with its tails drawn in."""
    return np.arcsinh(returns.rolling(sessions, 1).sum().shift() / sessions**0.5 / usual_move)
