"""The local variance around each intraday return, from which the threshold jump test sets its thresholds."""

import numpy as np
from numba import njit

from newsvol.jobs.kernels import compiled

REACH = 25
OFFSETS = np.arange(-REACH, REACH + 1)
WEIGHTS = np.where(np.abs(OFFSETS) >= 2, np.exp(-((OFFSETS / REACH) ** 2) / 2), 0.0)
MOST_ROUNDS = 50


def local_variances(squares: np.ndarray) -> np.ndarray:
    """V for squared returns with a session in each row. From V = infinity, until the kept set is stable:

    keep_j = [r_j^2 <= 9 V_j],  V_j = sum w_i keep_j+i r_j+i^2 / sum w_i keep_j+i,  2 <= |i| <= 25
    """
    variances = np.full(squares.shape, np.inf)
    # Allocating out here, and only looping in there, keeps the first call's compilation short.
    sums, weights = np.empty((2, squares.shape[1] + 2 * REACH))
    _settle(squares, variances, np.zeros(squares.shape, bool), sums, weights)
    return variances


@compiled(error_model="numpy")
def _settle(
    squares: np.ndarray, variances: np.ndarray, kept: np.ndarray, sums: np.ndarray, weights: np.ndarray
) -> None:
    """After the first round few returns change sides, so the sums are amended and not made again.

    `sums` and `weights` are padded by REACH on both sides, so that the neighbours of return j start at j.
    """
    sessions, count = squares.shape
    for s in range(sessions):
        for j in range(len(sums)):
            sums[j] = weights[j] = 0.0
        for _ in range(MOST_ROUNDS):
            stable = True
            for j in range(count):
                if (squares[s, j] <= 9 * variances[s, j]) != kept[s, j]:
                    kept[s, j], stable = not kept[s, j], False
                    sign = 1.0 if kept[s, j] else -1.0
                    _spread(sums[j:], sign * squares[s, j])
                    _spread(weights[j:], sign)
            if stable:
                break
            for j in range(count):
                total, weight = sums[j + REACH], weights[j + REACH]
                # Taking returns out again leaves rounding dust where the exact sums are zero.
                variances[s, j] = np.inf if weight < 1e-9 else 0.0 if total < 1e-12 else total / weight


@njit(inline="always")
def _spread(neighbours: np.ndarray, amount: float) -> None:
    for i in range(len(WEIGHTS)):
        neighbours[i] += WEIGHTS[i] * amount
