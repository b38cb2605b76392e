"""Scores of probability forecasts, and their calibration. `actual` is 0 or 1, and `forecast` the chance of 1."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

BOOTSTRAP_DRAWS = 1000
# Calibration may flatten a model's scores, but never reverses or erases their order.
FLATTEST_SLOPE = 0.02
# Normal priors on Platt's intercept and slope, which decide only while there are few outcomes.
_PRIOR_MEANS, _PRIOR_PRECISIONS = np.array([0.0, 1.0]), np.array([10.0, 1.0])


def auc(actual: np.ndarray, forecast: np.ndarray) -> float:
    """The chance that a 1 has a higher forecast than a 0, ties counting half. NaN with one class."""
    ones, zeros = forecast[actual == 1], forecast[actual == 0]
    return float(_wins(ones, zeros).mean() / len(zeros)) if len(ones) and len(zeros) else np.nan


def roc_curve(actual: np.ndarray, forecast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates, from (0, 0), as the threshold falls past each distinct forecast."""
    level = np.unique(-forecast, return_inverse=True)[1]
    false, true = (np.append(0, np.bincount(level, actual == side).cumsum()) for side in (0, 1))
    return false / max(false[-1], 1), true / max(true[-1], 1)


def brier(actual: np.ndarray, forecast: np.ndarray) -> np.ndarray:
    """Each forecast's squared error."""
    return (forecast - actual) ** 2


def reliability(actual: np.ndarray, forecast: np.ndarray, bins: int = 5) -> pd.DataFrame:
    """The mean `forecast` and `actual`, and the `count`, in bins that hold about as many forecasts each."""
    edges = np.quantile(forecast, np.arange(1, bins) / bins)
    rows = pd.DataFrame({"forecast": forecast, "actual": actual}).groupby(np.searchsorted(edges, forecast))
    return rows.mean().assign(count=rows.size()).reset_index(drop=True)


def scorecard(
    actual: np.ndarray, forecast: np.ndarray, reference: np.ndarray, periods: np.ndarray, seed: int
) -> pd.DataFrame:
    """The `value` of each score, with the `lower` and `upper` end of its 95% interval.

    A forecast above one half calls a 1. Brier skill is 1 - Brier / the `reference` forecast's Brier. Forecasts
    of one period err together, so the bootstrap draws whole `periods`; one period alone gives no interval.
    """
    period = np.unique(periods, return_inverse=True)[1]
    count = period.max() + 1
    drawn = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), BOOTSTRAP_DRAWS)
    weights = np.vstack([np.ones(count), drawn])

    def total(values: np.ndarray) -> np.ndarray:
        return weights @ np.bincount(period, values, count)

    one, called = actual == 1, forecast > 0.5
    hits, ones, zeros = total(one & called), total(one), total(~one)
    wins = np.array(
        [
            np.bincount(period[one], _wins(forecast[one], forecast[~one & (period == other)]), count)
            for other in range(count)
        ]
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        scores = pd.DataFrame(
            {
                "accuracy": total(one == called) / (ones + zeros),
                "precision": hits / total(called),
                "recall": hits / ones,
                "f1": 2 * hits / (ones + total(called)),
                "auc": np.vecdot(weights @ wins, weights) / (ones * zeros),
                "brier_skill": 1 - total(brier(actual, forecast)) / total(brier(actual, reference)),
            }
        )
    lower, upper = (scores[1:].quantile(share) if count > 1 else np.nan for share in (0.025, 0.975))
    return pd.DataFrame({"value": scores.iloc[0], "lower": lower, "upper": upper})


@dataclass(frozen=True)
class Calibration:
    """The probability is 1 / (1 + exp(-intercept - slope x score))."""

    intercept: float
    slope: float

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return expit(self.intercept + self.slope * scores)


def platt(actual: np.ndarray, scores: np.ndarray, offsets: np.ndarray) -> Calibration:
    """Platt scaling of out-of-sample scores, whose log odds are offset + intercept + slope x score."""
    from scipy.optimize import minimize

    design = np.column_stack([np.ones(len(scores)), scores])

    def loss(params: np.ndarray) -> tuple[float, np.ndarray]:
        odds, away = offsets + design @ params, params - _PRIOR_MEANS
        value = (np.logaddexp(0, odds) - actual * odds).sum() + _PRIOR_PRECISIONS @ away**2 / 2
        return value, (expit(odds) - actual) @ design + _PRIOR_PRECISIONS * away

    best = minimize(loss, _PRIOR_MEANS, jac=True, bounds=[(None, None), (FLATTEST_SLOPE, None)])
    return Calibration(*map(float, best.x))


def _wins(ones: np.ndarray, zeros: np.ndarray) -> np.ndarray:
    """How many of `zeros` each of `ones` exceeds, ties counting half."""
    zeros = np.sort(zeros)
    return (np.searchsorted(zeros, ones) + np.searchsorted(zeros, ones, side="right")) / 2
