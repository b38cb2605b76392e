import numpy as np
import pytest
import statsmodels.api as sm
from arch import arch_model
from sklearn.linear_model import GammaRegressor

from newsvol.models.boosting import boost
from newsvol.models.gamma import gamma_ridge
from newsvol.models.garch import garch_variances
from newsvol.models.least_squares import least_squares, regress


@pytest.fixture
def x():
    return np.random.default_rng(0).normal(3, [1, 10, 0.1], (1000, 3))


@pytest.mark.parametrize(("horizon", "lags"), [(1, 10), (22, 21)])
def test_estimates_and_hac_errors_equal_statsmodels(x, horizon, lags):
    y = x @ [1, 0.1, -2] + np.convolve(np.random.default_rng(1).normal(size=1004), np.ones(5), "valid")
    theirs = sm.OLS(y, sm.add_constant(x)).fit(cov_type="HAC", cov_kwds={"maxlags": lags})
    ours = regress(x, y, horizon)
    assert ours.params == pytest.approx(theirs.params)
    assert ours.tvalues == pytest.approx(theirs.tvalues)
    assert (ours.rsquared, ours.ssr, ours.rank) == pytest.approx((theirs.rsquared, theirs.ssr, 4))


def test_constant_and_repeated_columns_change_no_prediction(x):
    y = x[:, 0] ** 2
    padded = np.column_stack([x, np.full(len(x), 0.1), 2 * x[:, 0]])
    assert least_squares(padded, y).predict(padded) == pytest.approx(least_squares(x, y).predict(x))


def test_gamma_ridge_equals_scikit_learns(x):
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    y = np.exp(z @ [0.5, -0.2, 0]) * np.random.default_rng(1).gamma(3, 1 / 3, len(x))
    theirs = GammaRegressor(alpha=0.1, tol=1e-10).fit(z, y).predict(z)
    assert np.exp(gamma_ridge(x, y, np.full(3, 0.1)).predict(x)) == pytest.approx(theirs, rel=1e-5)


def test_trees_find_a_step_and_credit_its_column(x):
    high = x[:, 0] > 3
    trees = boost(x, np.where(high, 2, 0.5) * np.random.default_rng(1).gamma(20, 1 / 20, len(x)), seed=0)
    assert np.median(np.exp(trees.predict(x))[high]) == pytest.approx(2, rel=0.05)
    sizes = np.abs(trees.effects(x)).mean(axis=0)
    assert sizes[0] > 10 * sizes[1:].max()


@pytest.mark.parametrize("horizon", [1, 5])
def test_garch_forecasts_equal_archs(horizon):
    random, variance, returns = np.random.default_rng(0), 1.0, np.empty(1100)
    for day in range(len(returns)):
        returns[day] = random.normal(0, variance**0.5)
        variance = 0.05 + 0.1 * returns[day] ** 2 + 0.85 * variance
    fit = arch_model(returns, mean="Zero").fit(last_obs=1000, disp="off")
    theirs = fit.forecast(horizon=horizon, start=999).variance.mean(axis=1)[:-1]
    assert garch_variances(returns, 1000, horizon)[1000:] == pytest.approx(theirs.to_numpy(), rel=1e-3)


def test_gamma_ridge_in_blocks_equals_it_whole(x, monkeypatch):
    y, penalties = np.exp(x[:, 0] / 3 + np.random.default_rng(0).normal(size=len(x))), np.full(3, 0.1)
    whole = gamma_ridge(x, y, penalties).predict(x)
    monkeypatch.setattr("newsvol.models.least_squares.LARGEST_WHOLE", 0)
    monkeypatch.setattr("newsvol.models.least_squares.BLOCK_VALUES", 100)
    assert gamma_ridge(x, y, penalties).predict(x) == pytest.approx(whole, abs=1e-12)
