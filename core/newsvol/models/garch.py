"""GARCH(1,1) on percent returns with no mean."""

import warnings

import numpy as np


def garch_variances(returns: np.ndarray, fitted_on: int, horizon: int) -> np.ndarray:
    """At t, the expected mean variance of t to t + horizon - 1, given the returns before t.

    The parameters are arch's estimates from the first `fitted_on` returns. A missing return counts as a
    usual one. NaN throughout if the training returns do not vary.
    """
    from arch import arch_model
    from scipy.signal import lfilter

    training = returns[:fitted_on][np.isfinite(returns[:fitted_on])]
    usual = float(np.mean(training**2)) if len(training) else 0.0
    if not usual:
        return np.full(len(returns), np.nan)
    with warnings.catch_warnings(action="ignore"):
        model = arch_model(training / np.sqrt(usual), mean="zero", rescale=False)
        omega, alpha, beta = model.fit(disp="off", show_warning=False).params
    shocks = omega + alpha * np.where(np.isfinite(returns), returns**2 / usual, 1.0)
    ahead = lfilter([1], [1, -beta], np.append(1.0, shocks[:-1]))
    total = np.zeros(len(returns))
    for _ in range(horizon):
        total += ahead
        ahead = omega + (alpha + beta) * ahead
    return usual * total / horizon
