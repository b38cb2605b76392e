"""Ordinary least squares with an intercept, and its errors under autocorrelation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

# Directions of the standardised design that vary less than this, relative to the largest, are collinear.
_RANK_TOLERANCE = 1e-10
# A design with more values than the first is worked on in blocks of the second, and never copied whole.
LARGEST_WHOLE, BLOCK_VALUES = 2**25, 2**16


@dataclass(frozen=True)
class LinearFit:
    """`intercept + x @ slopes`; `means` are the training rows' column means."""

    intercept: float
    slopes: np.ndarray
    means: np.ndarray

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.intercept + x @ self.slopes

    def effects(self, x: np.ndarray) -> np.ndarray:
        """Each column's part in how each row's prediction departs from the training rows' mean."""
        return (x - self.means) * self.slopes


@dataclass(frozen=True)
class Regression:
    """An in-sample fit. `params` and `tvalues` start with the intercept; `rank` counts it too."""

    params: np.ndarray
    tvalues: np.ndarray
    rsquared: float
    ssr: float
    rank: int
    nobs: int


def newey_west_lags(nobs: int, horizon: int = 1) -> int:
    return max(horizon - 1, math.ceil(nobs ** (1 / 3)))


def standardise(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The columns with mean 0 and deviation 1, their means, and the factors applied; 0 for a constant column."""
    means = x.mean(axis=0, dtype=float)
    centred = x - means
    scales = _scales(np.einsum("ij,ij->j", centred, centred) / len(x), means)
    centred *= scales
    return centred, means, scales


def row_blocks(x: np.ndarray) -> list[slice]:
    rows = len(x) if x.size <= LARGEST_WHOLE else max(1, BLOCK_VALUES // x.shape[1])
    return [slice(first, first + rows) for first in range(0, len(x), rows)]


class Standardised:
    """`standardise` for a design of any size. Each pass over it gives (rows, their standard scores)."""

    def __init__(self, x: np.ndarray) -> None:
        self._x, self._blocks, self._whole = x, row_blocks(x), None
        if len(self._blocks) == 1:
            self._whole, self.means, self.scales = standardise(x)
            return
        self.means = x.mean(axis=0, dtype=float)
        squares = sum(np.square(z, out=z).sum(axis=0) for z in map(self._centred, self._blocks))
        self.scales = _scales(np.asarray(squares) / len(x), self.means)

    def __iter__(self) -> Iterator[tuple[slice, np.ndarray]]:
        for rows in self._blocks:
            if (z := self._whole) is None:
                z = self._centred(rows)
                z *= self.scales
            yield rows, z

    def _centred(self, rows: slice) -> np.ndarray:
        """In one copy: a second array for each step would make a pass several times slower."""
        z = self._x[rows].astype(float)
        z -= self.means
        return z


def _scales(variances: np.ndarray, means: np.ndarray) -> np.ndarray:
    deviations = np.sqrt(variances)
    return np.divide(1, deviations, out=np.zeros_like(means), where=deviations > 1e-9 * (1 + np.abs(means)))


def least_squares(x: np.ndarray, y: np.ndarray) -> LinearFit:
    """Constant columns get no weight, and collinear ones share theirs."""
    z, means, scales = standardise(x)
    slopes = scales * (np.linalg.pinv(z.T @ z, _RANK_TOLERANCE, hermitian=True) @ (z.T @ y))
    return LinearFit(float(y.mean() - means @ slopes), slopes, means)


def regress(x: np.ndarray, y: np.ndarray, horizon: int = 1) -> Regression:
    """OLS on rows in time order, with Newey-West (Bartlett) standard errors. A constant column's t is NaN."""
    fit = least_squares(x, y)
    residuals = y - fit.predict(x)
    z, means, scales = standardise(x)
    gram = z.T @ z
    # Each row's pull on each estimate: their long-run variance is the sandwich's diagonal.
    on_slopes = z @ np.linalg.pinv(gram, _RANK_TOLERANCE, hermitian=True) * scales
    pulls = np.column_stack([1 / len(y) - on_slopes @ means, on_slopes]) * residuals[:, None]
    errors = np.sqrt(bartlett_sum(pulls.T, newey_west_lags(len(y), horizon)))
    params = np.append(fit.intercept, fit.slopes)
    tvalues = np.divide(params, errors, out=np.full(len(params), np.nan), where=errors > 0)
    ssr, total = float(residuals @ residuals), float(y.var() * len(y))
    rank = 1 + int(np.linalg.matrix_rank(gram, rtol=_RANK_TOLERANCE, hermitian=True))
    return Regression(params, tvalues, 1 - ssr / total if total else 0.0, ssr, rank, len(y))


def bartlett_sum(series: np.ndarray, lags: int) -> np.ndarray:
    """The Newey-West variance of the sum of a centred series, along the last axis."""
    variance = np.vecdot(series, series)
    for lag in range(1, min(lags, series.shape[-1] - 1) + 1):
        variance = variance + 2 * (1 - lag / (lags + 1)) * np.vecdot(series[..., lag:], series[..., :-lag])
    return np.maximum(variance, 0)
