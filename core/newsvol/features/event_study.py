"""Abnormal returns around events, from a factor model fitted to the sessions before each (MacKinlay 1997).

    r(t) = alpha + beta' f(t) + e(t)  on the estimation window;   AR(d) = r(d) - alpha - beta' f(d)

Sums over windows come from running totals, so the cost does not depend on the window's length.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from newsvol.jobs.progress import Progress

# Below this daily deviation a price is stale, or is the market itself.
SMALLEST_DEVIATION = 1e-5
CELLS_PER_BLOCK = 40_000


@dataclass(frozen=True, eq=False)
class AbnormalReturns:
    """A row for each event. `values` has a column for each of `days`, counted from the event's day 0.

    `deviation` is that of the estimation window's residuals. All is NaN for an event that lacks returns on
    half of that window.
    """

    days: range
    values: np.ndarray
    deviation: np.ndarray

    def cumulative(self, first: int, last: int) -> np.ndarray:
        """CAR(first, last); NaN if any of the days is missing."""
        return self.values[:, self.days.index(first) : self.days.index(last) + 1].sum(axis=1)

    def standardised(self, first: int, last: int) -> np.ndarray:
        """SCAR(first, last) = CAR / (deviation x the root of the number of days)."""
        return self.cumulative(first, last) / (self.deviation * np.sqrt(last - first + 1))


def abnormal_returns(
    returns: np.ndarray,
    factors: np.ndarray,
    stock: np.ndarray,
    session: np.ndarray,
    estimation: range,
    days: range,
    progress: Progress | None = None,
) -> AbnormalReturns:
    """Event i befell the column `stock[i]` of the excess `returns` on their row `session[i]`.

    `factors` has the same rows, and may have no columns. `estimation` and `days` count from the event.
    """
    progress = progress or Progress()
    design = np.column_stack([np.ones(len(returns)), factors])
    values, deviation = np.empty((len(stock), len(days))), np.empty(len(stock))
    block = stock // max(CELLS_PER_BLOCK // len(returns), 1)
    progress.begin("Measuring abnormal returns", len(stock), "events")
    for events in pd.Series(block).groupby(block).indices.values():
        stocks, own = np.unique(stock[events], return_inverse=True)
        sums = _window_sums(returns[:, stocks], design, own, session[events], estimation)
        params, deviation[events] = _fit(sums, fewest=max(len(estimation) / 2, design.shape[1] + 1))
        at = session[events, None] + np.array(days)
        inside = np.clip(at, 0, len(returns) - 1)
        normal = np.einsum("edk,ek->ed", design.take(inside, axis=0), params)
        values[events] = np.where(at == inside, returns[inside, stock[events, None]] - normal, np.nan)
        progress.advance(len(events))
    return AbnormalReturns(days, values, deviation)


def _window_sums(
    returns: np.ndarray, design: np.ndarray, stock: np.ndarray, session: np.ndarray, window: range
) -> np.ndarray:
    """The upper triangle of Z'Z over the complete rows of each event's window; events are the last axis.

    Z is the design with the return as one more column.
    """
    complete = np.ascontiguousarray(np.isfinite(returns.T) & np.isfinite(design).all(axis=1))
    z = [np.where(complete, column, 0) for column in (*design.T, np.ascontiguousarray(returns.T))]
    totals = np.zeros((len(complete), len(design) + 1))
    start, stop = (
        stock * totals.shape[1] + np.clip(session + edge, 0, len(design))
        for edge in (window.start, window.stop)
    )
    sums = np.zeros((len(z), len(z), len(stock)))
    for row, column in combinations_with_replacement(range(len(z)), 2):
        np.cumsum(z[row] * z[column], axis=1, out=totals[:, 1:])
        sums[row, column] = totals.take(stop) - totals.take(start)
    return sums


def _fit(sums: np.ndarray, fewest: float) -> tuple[np.ndarray, np.ndarray]:
    """OLS parameters and the residual deviation on n - k degrees of freedom, by elimination for all events at once.

    Once the design's k columns are eliminated, the last diagonal element is the residual sum of squares.
    """
    nobs, size = sums[0, 0].copy(), len(sums) - 1
    # A factor that is constant, or repeats another, leaves only rounding in its pivot and gets no weight.
    rounding = 1e-9 * sums.diagonal().T
    inverses, params = np.zeros((2, size, len(nobs)))
    for pivot in range(size):
        np.divide(1, sums[pivot, pivot], out=inverses[pivot], where=sums[pivot, pivot] > rounding[pivot])
        for row in range(pivot + 1, size + 1):
            sums[row, row:] -= sums[pivot, row] * inverses[pivot] * sums[pivot, row:]
    for row in reversed(range(size)):
        params[row] = inverses[row] * (sums[row, size] - (sums[row, :size] * params).sum(axis=0))
    deviation = np.sqrt(np.maximum(sums[size, size], 0) / np.maximum(nobs - size, 1))
    sound = (nobs >= fewest) & (deviation > SMALLEST_DEVIATION)
    return np.where(sound, params, np.nan).T, np.where(sound, deviation, np.nan)
