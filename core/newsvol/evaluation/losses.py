"""Losses of variance forecasts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Loss:
    """`of(actual, forecast)` is each row's loss; the score is their mean, or its root if `rooted`."""

    label: str
    of: Callable[[np.ndarray, np.ndarray], np.ndarray]
    rooted: bool = False

    def score(self, mean_loss: np.ndarray) -> np.ndarray:
        return np.sqrt(mean_loss) if self.rooted else mean_loss


def qlike(actual: np.ndarray, forecast: np.ndarray) -> np.ndarray:
    """y/f - ln(y/f) - 1. It ranks forecasts as the true variance would, however noisy its proxy y."""
    ratio = actual / forecast
    return ratio - np.log(ratio) - 1


LOSSES = {
    "qlike": Loss("QLIKE", qlike),
    "mse": Loss("MSE", lambda actual, forecast: (actual - forecast) ** 2),
    "mae": Loss("MAE", lambda actual, forecast: np.abs(actual - forecast)),
    "hrmse": Loss("HRMSE", lambda actual, forecast: (actual / forecast - 1) ** 2, rooted=True),
}


def mincer_zarnowitz_r2(actual: np.ndarray, forecast: np.ndarray) -> float:
    """The R² of the regression of the outcomes on a constant and the forecasts; 0 if either is constant."""
    actual, forecast = actual - actual.mean(), forecast - forecast.mean()
    spread = (actual @ actual) * (forecast @ forecast)
    return float((actual @ forecast) ** 2 / spread) if spread else 0.0
