"""Tests of whether one forecast is better than another.

A gain is the base model's loss less the new model's, in time order, so that it is positive where the new
model is better.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import stdtr

from newsvol.models.least_squares import bartlett_sum, newey_west_lags

LEVEL = 0.05
CONFIDENCE_SET_DRAWS = 1000


@dataclass(frozen=True)
class Comparison:
    """A t statistic, positive where the new model is better, on `nobs` periods."""

    statistic: np.ndarray
    nobs: int

    @property
    def p_better(self) -> np.ndarray:
        """One-sided: the chance of so large a gain if the new model were no better."""
        return stdtr(max(self.nobs - 1, 1), -self.statistic)

    @property
    def p_differs(self) -> np.ndarray:
        return 2 * np.minimum(self.p_better, 1 - self.p_better)


def diebold_mariano(gains: np.ndarray, horizon: int = 1) -> Comparison:
    """The Diebold-Mariano test along the last axis, with the Harvey-Leybourne-Newbold correction.

    The variance has Bartlett weights on max(h - 1, ceil(n^(1/3))) lags. Gains that do not vary, or that
    span no more than the horizon, are no evidence: their statistic is 0.
    """
    n = gains.shape[-1]
    mean = gains.mean(axis=-1)
    correction = math.sqrt((n - horizon) * (n - horizon + 1)) / n if n > horizon else 0.0
    error = np.sqrt(bartlett_sum(gains - mean[..., None], newey_west_lags(n, horizon))) / n
    varies = error > 1e-12 * np.maximum(np.abs(mean), 1)
    return Comparison(np.where(varies, correction * mean / np.where(varies, error, 1), 0.0), n)


def rolling_diebold_mariano(gains: np.ndarray, window: int, horizon: int = 1) -> Comparison:
    """The test on each run of `window` gains; statistic i ends with gain `window - 1 + i`."""
    return diebold_mariano(sliding_window_view(gains, window), horizon)


def clark_west_gains(actual: np.ndarray, base: np.ndarray, new: np.ndarray) -> np.ndarray:
    """e0² - e1² + (f0 - f1)²: the gain in squared error, less the noise of fitting a model that nests the base."""
    return (actual - base) ** 2 - (actual - new) ** 2 + (base - new) ** 2


def p_is(p: float | np.ndarray) -> str:
    """A p-value as a sentence gives it."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction for testing many stocks at once."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return corrected


def confidence_set(losses: pd.DataFrame, seed: int, horizon: int = 1) -> pd.Series:
    """Each model's p-value in the model confidence set of Hansen, Lunde and Nason; `losses` has a column a model.

    Models with the same losses throughout, as where the LASSO chose no news, share one p-value. The
    bootstrap's blocks are sqrt(n) periods long on average, and no shorter than the labels that overlap.
    """
    from arch.bootstrap import MCS

    first_alike = {
        model: next(other for other in losses if np.allclose(losses[model], losses[other], rtol=1e-7))
        for model in losses
    }
    distinct = losses[list(dict.fromkeys(first_alike.values()))]
    if distinct.shape[1] < 2:
        return pd.Series(1.0, losses.columns)
    block = max(math.isqrt(len(losses)), horizon)
    test = MCS(distinct, LEVEL, reps=CONFIDENCE_SET_DRAWS, block_size=block, seed=seed)
    test.compute()
    return pd.Series({model: test.pvalues["Pvalue"][first] for model, first in first_alike.items()})
