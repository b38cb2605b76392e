"""A ticker's variance in each session, from every source that can give it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from newsvol.market.realized import daily_from_bars, realized_measures
from newsvol.market.returns import lagged, log_returns, opening_gaps, positive, with_reference_close
from newsvol.market.sessions import SessionClock

Estimator = Literal["garman_klass", "parkinson", "rogers_satchell"]
RANGE_NAMES = {
    "garman_klass": "Garman-Klass range",
    "parkinson": "Parkinson range",
    "rogers_satchell": "Rogers-Satchell range",
}
# Longer bars leave too few returns in a session to tell a jump from the rest.
LONGEST_BAR_FOR_JUMPS = 30
ZERO_WINDOW = 60


@dataclass(frozen=True, eq=False)
class DailyVariance:
    """Arrays by a clock's sessions, NaN where unknown. `gap` is known at the open, the rest at the close.

    `variance` is in percent squared and strictly positive. It leaves out the opening gap; where it cannot,
    `gap` is NaN. `continuous` (positive too) and `jump` are its parts where the source `has_jumps`, as
    `semi_up` and `semi_down` are where it has semivariances. `ret` (close to close) and `gap` are percent log
    returns.
    """

    source: str
    has_jumps: bool
    variance: np.ndarray
    continuous: np.ndarray
    jump: np.ndarray
    quarticity: np.ndarray
    semi_up: np.ndarray
    semi_down: np.ndarray
    ret: np.ndarray
    gap: np.ndarray
    volume: np.ndarray


def variance_sources(
    prices: pd.DataFrame,
    bars: pd.DataFrame,
    realized: pd.DataFrame,
    clock: SessionClock,
    *,
    estimator: Estimator = "garman_klass",
    jump_level: float = 0.999,
) -> list[DailyVariance]:
    """One ticker's variance from bars, imported measures, daily ranges and squared returns, best first.

    All four are always listed, so that data which starts later changes nothing before it: a source without
    data is NaN throughout. `prices` have been through `with_reference_close`; any frame may be empty.
    """
    daily = _moves(prices, clock)
    moves = daily
    if len(bars):
        moves = _fill(moves, _moves(with_reference_close(daily_from_bars(bars, clock)), clock))
    if len(realized):
        moves = _fill(moves, _moves(_as_closes(realized), clock))
    unknown = np.full(len(clock), np.nan)
    measures = (unknown, unknown, unknown, unknown, unknown, unknown)
    blank = DailyVariance("", False, *measures, ret=moves.ret, gap=moves.gap, volume=moves.volume)
    ranges = _by_session(range_variance(prices, estimator), clock.number_of(prices["date"]), clock)
    return [
        _from_bars(blank, bars, clock, jump_level),
        _from_imported(blank, realized, clock),
        # A range measured from a stale open holds the gap, even where bars tell the true one.
        replace(
            blank, source=RANGE_NAMES[estimator], variance=_above_zero(ranges, daily.volume), gap=daily.gap
        ),
        replace(
            blank, source="Squared returns", variance=_above_zero(moves.ret**2, moves.volume), gap=unknown
        ),
    ]


def range_variance(prices: pd.DataFrame, estimator: Estimator = "garman_klass") -> np.ndarray:
    """Each row's open-to-close variance in percent squared. With u = ln(H/O), d = ln(L/O) and c = ln(C/O):

        Parkinson         (u-d)^2 / (4 ln 2)
        Garman-Klass      (u-d)^2 / 2 - (2 ln 2 - 1) c^2
        Rogers-Satchell   u(u-c) + d(d-c)

    A range that does not hold the open and the close is widened to them, so that no estimate is negative.
    """
    opens, highs, lows, closes = (
        100 * np.log(positive(prices, name)) for name in ("open", "high", "low", "close")
    )
    highs, lows = np.maximum(highs, np.fmax(opens, closes)), np.minimum(lows, np.fmin(opens, closes))
    if estimator == "parkinson":
        return (highs - lows) ** 2 / (4 * np.log(2))
    if estimator == "garman_klass":
        return (highs - lows) ** 2 / 2 - (2 * np.log(2) - 1) * (closes - opens) ** 2
    return (highs - opens) * (highs - closes) + (lows - opens) * (lows - closes)


def _from_bars(blank: DailyVariance, bars: pd.DataFrame, clock: SessionClock, level: float) -> DailyVariance:
    if not len(bars):
        return replace(blank, source="Intraday bars")
    minutes = max(5.0, (bars["end"].iloc[0] - bars["start"].iloc[0]).total_seconds() / 60)
    named = replace(blank, source=f"{minutes:g}-minute bars", has_jumps=minutes <= LONGEST_BAR_FOR_JUMPS)
    return _with_measures(named, realized_measures(bars, clock, level), clock)


def _from_imported(blank: DailyVariance, realized: pd.DataFrame, clock: SessionClock) -> DailyVariance:
    """Jumps are the file's own, or else max(RV - BV, 0): a test would need the number of returns."""
    named = replace(blank, source="Imported realized measures")
    if not len(realized):
        return named
    jump = realized["jump"].fillna(realized["rv"] - realized["bv"]).clip(lower=0)
    return _with_measures(replace(named, has_jumps=pd.notna(jump.iloc[0])), realized.assign(jump=jump), clock)


def _with_measures(named: DailyVariance, measures: pd.DataFrame, clock: SessionClock) -> DailyVariance:
    numbers = clock.number_of(measures["date"])
    rv, jump, rq, up, down = (
        _by_session(measures[name].to_numpy(float), numbers, clock)
        for name in ("rv", "jump", "rq", "rs_pos", "rs_neg")
    )
    variance = _above_zero(rv, named.volume)
    # Thin trading can make a session all jump, which would leave no continuous part to take the log of.
    jump = np.select([np.isnan(variance) | (not named.has_jumps), jump >= variance], [np.nan, 0.0], jump)
    return replace(
        named,
        variance=variance,
        continuous=variance - jump,
        jump=jump,
        quarticity=rq,
        semi_up=up,
        semi_down=down,
    )


@dataclass(frozen=True, eq=False)
class _Moves:
    """By session. `priced` tells a return that was masked from one for which there are no prices."""

    ret: np.ndarray
    gap: np.ndarray
    volume: np.ndarray
    priced: np.ndarray


def _moves(prices: pd.DataFrame, clock: SessionClock) -> _Moves:
    """A move across sessions that have no prices is no one session's move, and is left unknown."""
    passed = np.searchsorted(clock.dates, prices["date"].to_numpy("datetime64[s]"), side="right")
    after_hole = passed - lagged(passed) > 1
    ret, gap = (np.where(after_hole, np.nan, move(prices)) for move in (log_returns, opening_gaps))
    numbers = clock.number_of(prices["date"])
    columns = (ret, gap, prices["volume"].to_numpy(float), positive(prices, "close"))
    ret, gap, volume, close = (_by_session(values, numbers, clock) for values in columns)
    return _Moves(ret, gap, volume, np.isfinite(close))


def _fill(best: _Moves, other: _Moves) -> _Moves:
    return _Moves(
        np.where(best.priced, best.ret, other.ret),
        np.where(np.isnan(best.gap), other.gap, best.gap),
        np.where(best.priced, best.volume, other.volume),
        best.priced | other.priced,
    )


def _as_closes(realized: pd.DataFrame) -> pd.DataFrame:
    """The measures' own returns as prices, so that they are screened for splits as closes alone are."""
    closes = realized[["date"]].assign(close=1 + realized["ret"], reference=1.0, adjusted=False)
    return closes.assign(open=np.nan, high=np.nan, low=np.nan, volume=np.nan)


def _by_session(values: np.ndarray, numbers: np.ndarray, clock: SessionClock) -> np.ndarray:
    aligned = np.full(len(clock), np.nan)
    aligned[numbers[numbers >= 0]] = values[numbers >= 0]
    return aligned


def _above_zero(variance: np.ndarray, volume: np.ndarray) -> np.ndarray:
    """A zero is a move too small for prices to show, and becomes the least variance of the last 60 sessions.

    Where nothing was traded, nothing was measured.
    """
    known = np.where(variance > 0, variance, np.nan)
    too_small = (variance == 0) & (volume != 0)
    if not too_small.any():
        return known
    return np.where(too_small, pd.Series(known).rolling(ZERO_WINDOW, min_periods=1).min().to_numpy(), known)
