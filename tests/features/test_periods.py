import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

from newsvol.features import periods


def test_drift_and_volatility_recover_those_of_a_geometric_brownian_motion():
    mu, sigma = 0.01, 0.2
    returns = np.random.default_rng(0).normal(mu - sigma**2 / 2, sigma, (400_000, 1))
    assert_allclose(periods.drift_and_volatility(returns, 2), [[mu], [sigma]], atol=0.001)


def test_estimates_skip_gaps_and_need_enough_returns_that_move():
    random = np.random.default_rng(1)
    market, returns = random.normal(0, 0.01, 60), random.normal(0, 0.02, (60, 3))
    returns[:10, 0], returns[20:, 1], returns[:, 2], market[-5:] = np.nan, np.nan, 0, np.nan
    drift, volatility = periods.drift_and_volatility(returns, 30)
    known = returns[10:, 0]
    assert_allclose(volatility, [known.std(ddof=1), np.nan, np.nan])
    assert_allclose(drift, [known.mean() + known.var(ddof=1) / 2, np.nan, np.nan])
    assert_allclose(periods.betas(returns, market), [np.polyfit(market[10:-5], known[:-5], 1)[0], np.nan, 0])


def test_divisors_subtract_each_periods_least_winsorised_beta():
    beta = pd.Series([-30, *np.linspace(-0.5, 1.3, 19), 40, 0.7, 0.7])
    divisors = periods.beta_divisors(beta, pd.Series([0] * 21 + [1] * 2))
    assert_allclose(divisors, [0.1, *np.linspace(0.1, 1.9, 19), 1.9, 0.1, 0.1])


def test_the_calmest_quarter_is_found_within_each_group_that_is_large_enough():
    volatility = pd.Series([5, 1, 3, 2, 8, 7, 6, 4, np.nan, 0.1, 0.2, 0.3])
    labels = periods.calmest_quarter(volatility, [pd.Series([0] * 9 + [1] * 3)])
    assert_array_equal(labels, [0, 1, 0, 1, 0, 0, 0, 0, *[np.nan] * 4])


def test_periods_follow_the_calendar():
    dates = np.array(["2023-12-29", "2024-01-02", "2024-02-01", "2024-03-28", "2024-04-01"], "datetime64[s]")
    assert periods.period_bounds(dates, "quarter").tolist() == [0, 1, 4, 5]
    assert periods.period_bounds(dates, "month").tolist() == [0, 1, 2, 3, 4, 5]
