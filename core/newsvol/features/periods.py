"""A stock's drift, volatility and beta over a quarter or a month, and the classes that they put it in.

Returns are decimal log returns, sessions by stocks, NaN where there is none. Estimates are per session.
"""

from typing import Literal

import numpy as np
import pandas as pd

Period = Literal["quarter", "month"]
YEAR = 252
FEWEST_FOR_BETA = 40
BETA_TAIL, BETA_FLOOR = 0.05, 0.1
CALM_SHARE = 0.25
FEWEST_FOR_QUARTILE = 4


def period_bounds(dates: np.ndarray, period: Period) -> np.ndarray:
    """Period p holds the sessions from `bounds[p]` up to `bounds[p + 1]`."""
    numbers = dates.astype("datetime64[M]").astype(int) // (3 if period == "quarter" else 1)
    return np.append(np.unique(numbers, return_index=True)[1], len(dates))


def drift_and_volatility(returns: np.ndarray, fewest: int) -> tuple[np.ndarray, np.ndarray]:
    """Geometric Brownian motion's mu = mean + sigma² / 2, and sigma with the divisor n - 1.

    NaN for a stock with fewer than `fewest` returns, or whose price never moved.
    """
    present = np.isfinite(returns)
    count = np.where(present.sum(axis=0) >= max(fewest, 2), present.sum(axis=0), np.nan)
    mean = np.nansum(returns, axis=0) / count
    variance = np.nansum((returns - mean) ** 2, axis=0) / (count - 1)
    variance = np.where(variance > 0, variance, np.nan)
    return mean + variance / 2, np.sqrt(variance)


def betas(returns: np.ndarray, market: np.ndarray) -> np.ndarray:
    """Each stock's covariance with the market over the market's variance, on the sessions that both have."""
    both = np.isfinite(returns) & np.isfinite(market)[:, None]
    count = np.where(both.sum(axis=0) >= FEWEST_FOR_BETA, both.sum(axis=0), np.nan)
    paired = np.where(both, market[:, None], np.nan)
    paired -= np.nansum(paired, axis=0) / count
    variance = np.nansum(paired**2, axis=0)
    return np.nansum(paired * returns, axis=0) / np.where(variance > 0, variance, np.nan)


def beta_divisors(beta: pd.Series, periods: pd.Series) -> pd.Series:
    """beta - the period's least beta + 0.1, after winsorising 5% of the period's betas at each end."""
    low, high = (beta.groupby(periods).transform("quantile", share) for share in (BETA_TAIL, 1 - BETA_TAIL))
    return beta.clip(low, high) - low + BETA_FLOOR


def calmest_quarter(volatility: pd.Series, groups: list[pd.Series]) -> pd.Series:
    """1 below the lower quartile of its group, else 0; NaN where it is unknown or the group is too small."""
    peers = volatility.groupby(groups)
    known = volatility.notna() & (peers.transform("count") >= FEWEST_FOR_QUARTILE)
    return (volatility < peers.transform("quantile", CALM_SHARE)).astype(float).where(known)
