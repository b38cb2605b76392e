import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import linregress
from sklearn.metrics import mean_gamma_deviance
from statsmodels.stats.multitest import multipletests
from statsmodels.tsa.stattools import diebold_mariano_test

from newsvol.evaluation.comparisons import (
    clark_west_gains,
    confidence_set,
    diebold_mariano,
    holm,
    rolling_diebold_mariano,
)
from newsvol.evaluation.losses import mincer_zarnowitz_r2, qlike


@given(st.integers(0, 1000), st.integers(30, 400), st.sampled_from([1, 5, 22]))
def test_diebold_mariano_equals_statsmodels(seed, length, horizon):
    actual, base, new = np.random.default_rng(seed).lognormal(size=(3, length))
    theirs = diebold_mariano_test(actual, base, new, criterion=qlike, harvey_adj=True, horizon=horizon)
    ours = diebold_mariano(qlike(actual, base) - qlike(actual, new), horizon)
    assert ours.statistic == pytest.approx(theirs.statistic)
    assert ours.p_differs == pytest.approx(theirs.pvalue)
    assert (ours.p_better < 0.5) == (qlike(actual, new).mean() < qlike(actual, base).mean())


def test_equal_forecasts_are_no_evidence():
    assert diebold_mariano(np.zeros(100)).p_better == 0.5


def test_the_rolling_test_is_the_test_on_each_window():
    gains = np.random.default_rng(0).normal(0.1, 1, 80)
    each = [diebold_mariano(gains[start : start + 50], 5).statistic for start in range(31)]
    assert rolling_diebold_mariano(gains, 50, 5).statistic == pytest.approx(np.array(each))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_holm_equals_statsmodels(p_values):
    assert holm(np.array(p_values)) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_qlike_is_half_the_gamma_deviance_and_r2_is_the_regressions():
    actual, noise = np.random.default_rng(0).lognormal(size=(2, 200))
    assert qlike(actual, actual * noise).mean() == pytest.approx(
        mean_gamma_deviance(actual, actual * noise) / 2
    )
    assert mincer_zarnowitz_r2(actual, actual * noise) == pytest.approx(
        linregress(actual * noise, actual).rvalue ** 2
    )


def test_clark_west_forgives_a_nesting_model_its_noise():
    actual, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    assert ((actual - noise) ** 2 - actual**2).mean() > 0.9
    assert abs(clark_west_gains(actual, np.zeros(20_000), noise).mean()) < 0.05


def test_the_confidence_set_drops_a_clearly_worse_model_and_allows_twins():
    good, rival, bad = np.random.default_rng(0).normal(1, 0.3, (3, 500))
    p = confidence_set(pd.DataFrame({"good": good, "same": good, "rival": rival, "bad": bad + 0.2}), seed=0)
    assert p["good"] == p["same"] > 0.05
    assert p["rival"] > 0.05 > p["bad"]
