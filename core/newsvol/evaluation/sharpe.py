"""Whether a Sharpe ratio is more than luck, after Bailey and Lopez de Prado."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

_NORMAL = NormalDist()


@dataclass(frozen=True)
class Sharpe:
    """The `ratio` per period of `nobs` returns, with their skewness and their raw kurtosis (3 if normal)."""

    ratio: float
    nobs: int
    skewness: float
    kurtosis: float

    @classmethod
    def of(cls, returns: np.ndarray) -> Self | None:
        """None if the returns do not vary."""
        if len(returns) < 2 or not np.ptp(returns) > 0:
            return None
        scaled = (returns - returns.mean()) / returns.std()
        ratio = returns.mean() / returns.std(ddof=1)
        return cls(float(ratio), len(returns), float(np.mean(scaled**3)), float(np.mean(scaled**4)))

    def probability_above(self, threshold: float = 0.0) -> float:
        """Phi((S - S*) sqrt(n - 1) / sqrt(1 - skewness S + (kurtosis - 1) S² / 4)).

        Above `best_by_luck` of the strategies tried, this is the deflated Sharpe ratio.
        """
        variance = 1 - self.skewness * self.ratio + (self.kurtosis - 1) * self.ratio**2 / 4
        return _NORMAL.cdf((self.ratio - threshold) * math.sqrt((self.nobs - 1) / variance))


def best_by_luck(deviation: float, trials: int) -> float:
    """The highest Sharpe ratio to expect of so many worthless strategies, whose ratios have that deviation."""
    if trials < 2:
        return 0.0
    lower, upper = _NORMAL.inv_cdf(1 - 1 / trials), _NORMAL.inv_cdf(1 - 1 / (trials * math.e))
    return deviation * ((1 - np.euler_gamma) * lower + np.euler_gamma * upper)
