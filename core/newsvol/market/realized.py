"""What one ticker's intraday bars say about each session: realized measures, daily prices, missing bars."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from newsvol.market.sessions import SessionClock, instants


@dataclass(frozen=True, eq=False)
class _RegularBars:
    """The bars within regular hours, in time order. Those of `sessions[i]` are `bounds[i]:bounds[i + 1]`.

    `lengths` are each session's trading seconds, and `starts` and `ends` those traded before a bar's edges.
    """

    rows: np.ndarray
    sessions: np.ndarray
    bounds: np.ndarray
    lengths: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def column(self, bars: pd.DataFrame, name: str) -> np.ndarray:
        return bars[name].to_numpy(float)[self.rows]


def realized_measures(bars: pd.DataFrame, clock: SessionClock, jump_level: float = 0.999) -> pd.DataFrame:
    """One row for each session with bars in regular hours, known at its close.

    The measures come from previous-tick five-minute percent log returns (coarser bars as they are), from the
    first bar's open on, so without the opening gap; docs/variance.md has their equations. The columns are
    `date`; the variances `rv`, `bv`, `rs_pos`, `rs_neg`, `tbv`, `jump` and `continuous`; the quarticities
    `rq` and `tq`; the jump statistics `bns` and `ctz`; the number of `returns`; the `coverage` of the session
    from the first bar to the last; and the `scale` by which a session with missing hours was made whole.
    Under half a session gives NaN.

        jump = [ctz > the normal quantile at jump_level] max(rv - tbv, 0),  continuous = rv - jump
    """
    from newsvol.market.realized_kernel import MEASURES, measure_sessions

    regular = _regular_bars(bars, clock, bars["close"].to_numpy(float) > 0)
    opens, closes = regular.column(bars, "open"), regular.column(bars, "close")
    values = measure_sessions(regular.bounds, regular.lengths, regular.starts, regular.ends, opens, closes)
    found = dict(zip(MEASURES, values.T, strict=True))
    significant = found["ctz"] > NormalDist().inv_cdf(jump_level)
    jump = np.where(significant, np.fmax(found["rv"] - found["tbv"], 0), 0 * found["rv"])
    split = {"jump": jump, "continuous": found["rv"] - jump}
    return pd.DataFrame({"date": clock.dates[regular.sessions]} | found | split)


def daily_from_bars(bars: pd.DataFrame, clock: SessionClock) -> pd.DataFrame:
    """Rows of the `prices` kind, not adjusted, from the bars in regular hours.

    `open` is missing where the first bar starts after the bell, because that price was not known at the open.
    """
    regular = _regular_bars(bars, clock, (bars["close"] > 0).to_numpy() | (bars["open"] > 0).to_numpy())
    first, last = regular.bounds[:-1], regular.bounds[1:] - 1
    opens, highs, lows, closes, volumes = (
        regular.column(bars, name) for name in ("open", "high", "low", "close", "volume")
    )
    close = pd.Series(closes[last])
    return pd.DataFrame(
        {
            "ticker": bars["ticker"].array[regular.rows[first]],
            "date": clock.dates[regular.sessions],
            "open": np.where(regular.starts[first] == 0, opens[first], np.nan),
            "high": np.fmax.reduceat(np.fmax(highs, closes), first),
            "low": np.fmin.reduceat(np.fmin(lows, closes), first),
            "close": close,
            "adj_close": np.nan,
            "volume": np.where(
                np.logical_or.reduceat(volumes >= 0, first),
                np.add.reduceat(np.nan_to_num(volumes), first),
                np.nan,
            ),
            "ret": close / close.shift() - 1,
        }
    )


def missing_bars(bars: pd.DataFrame, clock: SessionClock) -> pd.DataFrame:
    """The sessions, from the first with bars to the last, that lack at least one bar.

    The columns are `date`, the number of bars `expected` and `found`, and the `minutes_late` of the first bar
    and `minutes_early` of the last (NaN for a session with none).
    """
    regular = _regular_bars(bars, clock, bars["close"].to_numpy(float) > 0)
    first, last = regular.bounds[:-1], regular.bounds[1:] - 1
    counts = pd.DataFrame(
        {
            "step": np.maximum.reduceat(regular.ends - regular.starts, first),
            "found": last - first + 1,
            "minutes_late": regular.starts[first] / 60,
            "minutes_early": (regular.lengths - regular.ends[last]) / 60,
        },
        index=regular.sessions,
    )
    span = np.arange(regular.sessions[0], regular.sessions[-1] + 1) if len(first) else regular.sessions
    counts = counts.reindex(span).fillna({"found": 0}).astype({"found": int})
    counts.insert(0, "expected", (_session_seconds(clock, span) // counts.pop("step").ffill()).astype(int))
    counts.insert(0, "date", clock.dates[span])
    return counts[counts["found"] < counts["expected"]].reset_index(drop=True)


def _regular_bars(bars: pd.DataFrame, clock: SessionClock, usable: np.ndarray) -> _RegularBars:
    """A bar that reaches beyond the open or the close is left out: it has prices of other hours."""
    starts, ends = instants(bars["start"]), instants(bars["end"])
    rows = np.flatnonzero(usable)
    if np.any(starts[1:] < starts[:-1]):
        rows = rows[np.argsort(starts[rows], kind="stable")]
    # Searching the sessions among the bars is far cheaper than the reverse.
    ordered = starts[rows]
    begin, stop = np.searchsorted(ordered, clock.opens), np.searchsorted(ordered, clock.closes)
    counts = stop - begin
    session = np.repeat(np.arange(len(clock)), counts)
    rows = rows[np.arange(len(session)) + np.repeat(stop - np.cumsum(counts), counts)]
    starts, ends = starts[rows], ends[rows]
    from_start, from_end = _traded_seconds(clock, starts, session), _traded_seconds(clock, ends, session)
    inside = (ends <= clock.closes[session]) & (from_end > from_start)
    counts = np.bincount(session[inside], minlength=len(clock))
    sessions = np.flatnonzero(counts)
    bounds = np.concatenate([[0], np.cumsum(counts[sessions])])
    lengths = _session_seconds(clock, sessions)
    return _RegularBars(rows[inside], sessions, bounds, lengths, from_start[inside], from_end[inside])


def _traded_seconds(clock: SessionClock, times: np.ndarray, session: np.ndarray) -> np.ndarray:
    """The clock counts whole minutes, and bars can be shorter. No session opens or pauses within a minute."""
    return 60 * clock.trading_minute(times, session) + times.view(np.int64) % 60


def _session_seconds(clock: SessionClock, sessions: np.ndarray) -> np.ndarray:
    return 60 * clock.trading_minute(clock.closes[sessions], sessions)
