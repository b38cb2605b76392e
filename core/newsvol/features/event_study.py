"""Abnormal returns around events, from a factor model fitted to the sessions before each (MacKinlay 1997).

    r(t) = alpha + beta' f(t) + e(t)  on the estimation window;   AR(d) = r(d) - alpha - beta' f(d)

Sums over windows come from running totals, so the cost does not depend on the window's length.
"""

from dataclasses import dataclass

import numpy as np

from newsvol.jobs.progress import Progress

# Below this daily deviation a price is stale, or is the market itself.
SMALLEST_DEVIATION = 1e-5
CELLS_PER_BLOCK = 100_000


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
    for number in np.unique(block):
        events = np.flatnonzero(block == number)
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
    """For each event, Z'Z over its window's complete rows, where Z is the design with the return added."""
    sessions, size = design.shape[0], design.shape[1] + 1
    z = np.empty((*returns.shape, size))
    z[..., :-1], z[..., -1] = design[:, None], returns
    z[np.isnan(z).any(axis=-1)] = 0
    totals = np.zeros((sessions + 1, returns.shape[1], size, size))
    np.cumsum(z[..., :, None] * z[..., None, :], axis=0, out=totals[1:])
    start, stop = (np.clip(session + edge, 0, sessions) for edge in (window.start, window.stop))
    return totals[stop, stock] - totals[start, stock]


def _fit(sums: np.ndarray, fewest: float) -> tuple[np.ndarray, np.ndarray]:
    """OLS parameters and the residual deviation, on n - k degrees of freedom."""
    gram, moments, nobs = sums[:, :-1, :-1], sums[:, :-1, -1], sums[:, 0, 0]
    diagonal = np.arange(gram.shape[1])
    # A trace of ridge keeps an empty window or a constant factor from failing the whole block.
    gram[:, diagonal, diagonal] += 1e-13 * gram[:, diagonal, diagonal] + 1e-30
    params = np.linalg.solve(gram, moments[..., None])[..., 0]
    squares = np.maximum(sums[:, -1, -1] - np.vecdot(params, moments), 0)
    deviation = np.sqrt(squares / np.maximum(nobs - len(diagonal), 1))
    sound = (nobs >= fewest) & (deviation > SMALLEST_DEVIATION)
    return np.where(sound[:, None], params, np.nan), np.where(sound, deviation, np.nan)
