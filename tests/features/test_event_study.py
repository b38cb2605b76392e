import numpy as np
import pytest
import statsmodels.api as sm

from newsvol.features import event_study
from newsvol.features.event_study import abnormal_returns

ESTIMATION, DAYS = range(-120, 0), range(-2, 4)


def simulated(factors):
    random = np.random.default_rng(factors)
    f = random.normal(0, 0.01, (400, factors))
    returns = 0.001 + f @ random.normal(1, 0.5, (factors, 5)) + random.normal(0, 0.02, (400, 5))
    returns[random.random(returns.shape) < 0.05] = np.nan
    f[200] = np.nan
    return returns, f, random.integers(0, 5, 40), random.integers(80, 396, 40)


@pytest.mark.parametrize("factors", [0, 1, 3])
def test_abnormal_returns_and_scar_equal_statsmodels(factors, monkeypatch):
    monkeypatch.setattr(event_study, "CELLS_PER_BLOCK", 800)
    returns, f, stock, session = simulated(factors)
    found = abnormal_returns(returns, f, stock, session, ESTIMATION, DAYS)
    design = np.column_stack([np.ones(400), f])
    for event, (column, day) in enumerate(zip(stock, session, strict=True)):
        window, around = slice(max(day - 120, 0), day), slice(day - 2, day + 4)
        fit = sm.OLS(returns[window, column], design[window], missing="drop").fit()
        abnormal = returns[around, column] - design[around] @ fit.params
        np.testing.assert_allclose(found.values[event], abnormal, atol=1e-12)
        scar = (abnormal[2] + abnormal[3]) / np.sqrt(2 * fit.scale)
        np.testing.assert_allclose(found.standardised(0, 1)[event], scar, atol=1e-9)


def test_a_short_history_a_stale_price_and_days_beyond_the_data_have_no_abnormal_return():
    returns, f, *_ = simulated(1)
    returns[:, 1] = 0
    returns[399, 2] = 0.01
    found = abnormal_returns(
        returns, f, np.array([0, 0, 1, 2]), np.array([0, 50, 300, 399]), ESTIMATION, DAYS
    )
    assert np.isnan(found.deviation[:3]).all()
    assert np.isnan(found.values[:3]).all()
    assert np.isfinite(found.cumulative(0, 0)[3])
    assert np.isnan(found.cumulative(0, 1)[3])


def test_a_repeated_or_empty_factor_changes_no_abnormal_return_but_costs_its_degree_of_freedom():
    returns, f, stock, session = simulated(1)
    plain = abnormal_returns(returns, f, stock, session, ESTIMATION, DAYS)
    padded = abnormal_returns(returns, np.column_stack([f, f, 0 * f]), stock, session, ESTIMATION, DAYS)
    np.testing.assert_allclose(padded.values, plain.values, atol=1e-12)
    np.testing.assert_allclose(padded.deviation, plain.deviation, rtol=0.02)
