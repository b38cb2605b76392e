"""The terms and labels of the HAR family. Row t holds what was known at the close of t - 1.

Averages run over the latest sessions that have a value, so that a hole costs only the row after it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from newsvol.features.measures import CHANGES
from newsvol.market.returns import lagged
from newsvol.market.variance import DailyVariance

Terms = dict[str, np.ndarray]


def mean_before(values: np.ndarray, sessions: int) -> np.ndarray:
    """At t, the mean of the last `sessions` values up to t - 1; NaN if t - 1 has none."""
    held = np.flatnonzero(np.isfinite(values))
    means = np.full(len(values), np.nan)
    if len(held) >= sessions:
        means[held[sessions - 1 :]] = sliding_window_view(values[held], sessions).mean(axis=1)
    return lagged(means)


def mean_ahead(values: np.ndarray, sessions: int) -> np.ndarray:
    """The label of row t: the mean over t to t + sessions - 1, known at the last one's close."""
    return sliding_window_view(np.append(values, np.full(sessions - 1, np.nan)), sessions).mean(axis=1)


def har_terms(daily: DailyVariance) -> Terms:
    """Corsi (2009), in levels: the variance of the last day, week and month."""
    return {f"Variance, {period}": mean_before(daily.variance, length) for period, length in CHANGES.items()}


def harq_terms(daily: DailyVariance) -> Terms:
    """Bollerslev, Patton and Quaedvlieg (2016): HAR and sqrt(RQ) x RV of t - 1.

    Centring sqrt(RQ) on its training mean moves weight between two terms and changes no forecast.
    """
    noisy = lagged(np.sqrt(daily.quarticity) * daily.variance)
    return har_terms(daily) | {"Variance times root quarticity, day": np.nan_to_num(noisy)}


def shar_terms(daily: DailyVariance) -> Terms:
    """Patton and Sheppard (2015): HAR with the last day split into its semivariances, or else in halves."""
    terms = har_terms(daily)
    half = terms.pop("Variance, day") / 2
    sides = {"Upside semivariance, day": daily.semi_up, "Downside semivariance, day": daily.semi_down}
    split = np.isfinite(lagged(daily.semi_up + daily.semi_down))
    return {name: np.where(split, lagged(side), half) for name, side in sides.items()} | terms


def har_cj_terms(daily: DailyVariance) -> Terms:
    """ln of the mean continuous part and ln(1 + summed jumps); ln of the mean variance where there is no split."""
    if not daily.has_jumps:
        return {f"Log {name.lower()}": np.log(term) for name, term in har_terms(daily).items()}
    jump = np.where(np.isfinite(daily.variance), np.nan_to_num(daily.jump), np.nan)
    return {
        f"Log continuous variance, {period}": np.log(mean_before(daily.variance - jump, length))
        for period, length in CHANGES.items()
    } | {
        f"Log jumps, {period}": np.log1p(length * mean_before(jump, length))
        for period, length in CHANGES.items()
    }


def lhar_terms(daily: DailyVariance) -> Terms:
    """Corsi and Renò (2012): HAR-CJ and min(mean return, 0). An unknown return counts as no move."""
    returns = np.nan_to_num(daily.ret)
    return har_cj_terms(daily) | {
        f"Negative return, {period}": np.fmin(mean_before(returns, length), 0)
        for period, length in CHANGES.items()
    }
