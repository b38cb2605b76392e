"""A ticker's variance in each session, from every source that can give it."""

from dataclasses import dataclass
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
    """Arrays aligned with a clock's sessions, NaN where unknown. `gap` is known at the open, the rest at the close.

    `variance` is in percent squared and strictly positive. It leaves out the opening gap; where it cannot, `gap`
    is NaN. `continuous` (positive too) and `jump` are its parts where the source `has_jumps`, as `semi_up` and
    `semi_down` are where it has semivariances. `ret` (close to close) and `gap` are percent log returns.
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
    """One ticker's variance from intraday bars, imported measures, daily ranges and squared returns, best first.

    All four are always listed, so that data which starts later changes nothing before it: a source without
    data is NaN throughout. `prices` have been through `with_reference_close`; any frame may be empty.
    """
    daily = _Sessions(prices, clock)
    ret, daily_gap, volume = _moves(prices, clock)
    gap, priced = daily_gap, np.isfinite(daily.column("close"))
    if len(bars):
        from_bars = with_reference_close(daily_from_bars(bars, clock))
        bar_ret, bar_gap, bar_volume = _moves(from_bars, clock)
        ret, volume = np.where(priced, ret, bar_ret), np.where(priced, volume, bar_volume)
        gap = np.where(np.isnan(gap), bar_gap, gap)
        priced |= np.isfinite(_Sessions(from_bars, clock).column("close"))
    if len(realized):
        ret = np.where(priced, ret, _Sessions(realized, clock).align(_imported_returns(realized)))

    unknown = np.full(len(clock), np.nan)

    def unsplit(source: str, variance: np.ndarray, gap: np.ndarray, has_jumps: bool = False) -> DailyVariance:
        return DailyVariance(
            source, has_jumps, variance, unknown, unknown, unknown, unknown, unknown, ret, gap, volume
        )

    def measured(source: str, has_jumps: bool, measures: pd.DataFrame) -> DailyVariance:
        sessions = _Sessions(measures, clock)
        variance = _above_zero(sessions.column("rv"))
        jump = np.where(np.isfinite(variance), sessions.column("jump"), np.nan) if has_jumps else unknown
        # A session that is all jump, as thin trading makes them, has no continuous part to take the log of.
        jump = np.where(jump >= variance, 0.0, jump)
        others = (sessions.column(name) for name in ("rq", "rs_pos", "rs_neg"))
        quarticity, semi_up, semi_down = others
        return DailyVariance(
            source,
            has_jumps,
            variance,
            variance - jump,
            jump,
            quarticity,
            semi_up,
            semi_down,
            ret,
            gap,
            volume,
        )

    if len(bars):
        minutes = max(5.0, (bars["end"].iloc[0] - bars["start"].iloc[0]).total_seconds() / 60)
        measures = realized_measures(bars, clock, jump_level)
        intraday = measured(f"{minutes:g}-minute bars", minutes <= LONGEST_BAR_FOR_JUMPS, measures)
    else:
        intraday = unsplit("Intraday bars", unknown, gap)
    if len(realized):
        jumps = realized["jump"].fillna(realized["rv"] - realized["bv"]).clip(lower=0)
        imported = measured(
            "Imported realized measures", pd.notna(jumps.iloc[0]), realized.assign(jump=jumps)
        )
    else:
        imported = unsplit("Imported realized measures", unknown, gap)

    def if_traded(variance: np.ndarray) -> np.ndarray:
        return _above_zero(np.where((variance == 0) & (volume == 0), np.nan, variance))

    ranges = if_traded(daily.align(range_variance(prices, estimator)))
    return [
        intraday,
        imported,
        unsplit(RANGE_NAMES[estimator], ranges, daily_gap),
        unsplit("Squared returns", if_traded(ret**2), unknown),
    ]


def range_variance(prices: pd.DataFrame, estimator: Estimator = "garman_klass") -> np.ndarray:
    """Each row's open-to-close variance in percent squared. With u = ln(H/O), d = ln(L/O) and c = ln(C/O):

        Parkinson (u-d)^2 / (4 ln 2);  Garman-Klass (u-d)^2 / 2 - (2 ln 2 - 1) c^2;  Rogers-Satchell u(u-c) + d(d-c)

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


class _Sessions:
    """Puts the values of dated rows at their sessions. A row on a day with no session has no place."""

    def __init__(self, rows: pd.DataFrame, clock: SessionClock) -> None:
        self._rows = rows
        self._count = len(clock)
        self._numbers = clock.number_of(rows["date"])

    def align(self, values: np.ndarray) -> np.ndarray:
        aligned = np.full(self._count, np.nan)
        held = self._numbers >= 0
        aligned[self._numbers[held]] = values[held]
        return aligned

    def column(self, name: str) -> np.ndarray:
        return self.align(self._rows[name].to_numpy(float))


def _moves(prices: pd.DataFrame, clock: SessionClock) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return, gap and volume by session. A move across sessions without prices is no one session's move."""
    sessions = _Sessions(prices, clock)
    passed = np.searchsorted(clock.dates, prices["date"].to_numpy("datetime64[s]"), side="right")
    after_hole = passed - lagged(passed) > 1
    ret, gap = (np.where(after_hole, np.nan, move(prices)) for move in (log_returns, opening_gaps))
    return sessions.align(ret), sessions.align(gap), sessions.column("volume")


def _imported_returns(realized: pd.DataFrame) -> np.ndarray:
    """The measures' own returns, screened for splits as closes alone would be."""
    closes = pd.DataFrame({"close": 1 + realized["ret"], "reference": 1.0, "adjusted": False})
    return log_returns(closes.assign(open=np.nan, high=np.nan, low=np.nan, volume=np.nan))


def _above_zero(variance: np.ndarray) -> np.ndarray:
    """A zero is a move too small for the prices to show: it becomes the least variance of the last 60 sessions."""
    known = np.where(variance > 0, variance, np.nan)
    zero = variance == 0
    if not zero.any():
        return known
    return np.where(zero, pd.Series(known).rolling(ZERO_WINDOW, min_periods=1).min().to_numpy(), known)
