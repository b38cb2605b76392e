import math

import numpy as np
import pytest
from scipy import stats

from newsvol.evaluation.sharpe import Sharpe, best_by_luck


def test_the_deflated_ratio_is_that_of_bailey_and_lopez_de_prados_example():
    threshold = best_by_luck(math.sqrt(0.5 / 250), 100)
    assert threshold == pytest.approx(0.1132, abs=5e-5)
    assert Sharpe(2.5 / math.sqrt(250), 1250, -3, 10).probability_above(threshold) == pytest.approx(
        0.9004, abs=5e-5
    )


def test_the_moments_are_scipys_and_flat_returns_have_no_ratio():
    returns = np.random.default_rng(0).lognormal(size=300) - 1.5
    sharpe = Sharpe.of(returns)
    assert sharpe.skewness == pytest.approx(stats.skew(returns))
    assert sharpe.kurtosis == pytest.approx(stats.kurtosis(returns, fisher=False))
    assert sharpe.ratio == pytest.approx(stats.ttest_1samp(returns, 0).statistic / math.sqrt(300))
    assert Sharpe.of(np.zeros(300)) is None


def test_the_best_of_many_worthless_strategies_passes_the_naive_test_but_not_the_deflated():
    naive, deflated = [], []
    for strategies in np.random.default_rng(0).normal(size=(200, 30, 250)):
        ratios = strategies.mean(axis=1) / strategies.std(axis=1, ddof=1)
        best = Sharpe.of(strategies[ratios.argmax()])
        naive.append(best.probability_above() > 0.95)
        deflated.append(best.probability_above(best_by_luck(ratios.std(ddof=1), 30)) > 0.95)
    assert np.mean(naive) > 0.7
    assert np.mean(deflated) <= 0.05
