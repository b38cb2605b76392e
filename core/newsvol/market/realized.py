"""What one ticker's intraday bars say about each session: realized measures, daily prices, missing bars."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from newsvol.market.measures import QUARTICITIES, STATISTICS, VARIANCES, measure_returns
from newsvol.market.sessions import SessionClock, instants

FIVE_MINUTES = 300
# A thinly traded stock may fall this many seconds short of the bells and still have a whole session.
EDGES_FORGIVEN = 15 * 60
LEAST_COVERAGE = 0.5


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


@dataclass(frozen=True, eq=False)
class _Grid:
    """Percent log returns by session and interval since the open; 0 in an interval in which no bar ends.

    A session has `widths` intervals. Its bars span `counts` of them from `firsts` on, and `covered` seconds.
    """

    returns: np.ndarray
    widths: np.ndarray
    firsts: np.ndarray
    counts: np.ndarray
    covered: np.ndarray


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
    regular = _regular_bars(bars, clock, bars["close"].to_numpy(float) > 0)
    grid = _previous_tick_grid(regular, regular.column(bars, "open"), regular.column(bars, "close"))
    coverage = grid.covered / regular.lengths
    found = {name: np.full(len(coverage), np.nan) for name in (*VARIANCES, *QUARTICITIES, *STATISTICS)}
    measurable = coverage >= LEAST_COVERAGE
    for count in np.unique(grid.counts[measurable]):
        rows = np.flatnonzero(measurable & (grid.counts == count))
        returns = sliding_window_view(grid.returns, count, axis=1)[rows, grid.firsts[rows]]
        for name, values in measure_returns(returns).items():
            found[name][rows] = values

    scale = np.where(measurable, _scale_to_whole(grid, regular.lengths, found["rv"]), np.nan)
    found |= {name: found[name] * scale for name in VARIANCES}
    found |= {name: found[name] * scale**2 for name in QUARTICITIES}
    significant = found["ctz"] > NormalDist().inv_cdf(jump_level)
    jump = np.select([significant, measurable], [np.fmax(found["rv"] - found["tbv"], 0), 0.0], np.nan)
    return pd.DataFrame({"date": clock.dates[regular.sessions]} | found).assign(
        jump=jump, continuous=found["rv"] - jump, returns=grid.counts, coverage=coverage, scale=scale
    )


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


def _previous_tick_grid(regular: _RegularBars, opens: np.ndarray, closes: np.ndarray) -> _Grid:
    first, last = regular.bounds[:-1], regular.bounds[1:] - 1
    steps = np.maximum(FIVE_MINUTES, np.maximum.reduceat(regular.ends - regular.starts, first))
    widths = (regular.lengths - 1) // steps + 1
    row = np.repeat(np.arange(len(first)), np.diff(regular.bounds))
    interval = (regular.ends - 1) // steps[row]
    is_latest = np.diff(interval, append=-1) != 0
    is_latest[last] = True
    latest = np.flatnonzero(is_latest)

    # Without an opening price, a session's path starts at its first close.
    has_open = opens[first] > 0
    before = np.roll(closes[latest], 1)
    before[np.searchsorted(latest, first)] = np.where(has_open, opens[first], closes[first])
    returns = np.zeros((len(first), widths.max(initial=0)))
    returns[row[latest], interval[latest]] = 100 * np.log(closes[latest] / before)
    began = np.where(has_open, regular.starts[first], regular.ends[first])
    firsts = np.where(has_open, interval[first], began // steps)
    return _Grid(returns, widths, firsts, interval[last] + 1 - firsts, regular.ends[last] - began)


def _scale_to_whole(grid: _Grid, lengths: np.ndarray, rv: np.ndarray) -> np.ndarray:
    """1 for a whole session; else 1 / the share of variance that its hours held in earlier whole sessions.

    One session's worth of an even profile stands in until there are some.
    """
    scale = np.ones(len(rv))
    short = lengths - grid.covered > EDGES_FORGIVEN
    for width in np.unique(grid.widths[short]):
        whole = np.flatnonzero((grid.widths == width) & ~short & (rv > 0))
        shares = grid.returns[whole, :width] ** 2 / rv[whole, None]
        profiles = np.vstack([np.full(width, 1 / width), shares]).cumsum(axis=0)
        rows = np.flatnonzero((grid.widths == width) & short & np.isfinite(rv))
        profile = profiles[np.searchsorted(whole, rows)]
        since_first = np.arange(width) - grid.firsts[rows, None]
        held = (since_first >= 0) & (since_first < grid.counts[rows, None])
        scale[rows] = profile.sum(axis=1) / (profile * held).sum(axis=1)
    return scale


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
