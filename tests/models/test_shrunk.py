import numpy as np
import pytest

from newsvol.models import shrunk

LEARNERS = [shrunk.boosted_trees, shrunk.ridge, shrunk.naive_bayes]


def sample(seed, signal, rows=600):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 6))
    return x, signal * x[:, 2] + random.normal(size=rows)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_signal_is_kept_and_credited_to_its_column(learner):
    (x, y), (unseen, actual) = sample(0, 0.6), sample(1, 0.6)
    fit = shrunk.fit_shrunk(learner, x, y, np.arange(len(y)), 1, 0)
    assert np.corrcoef(fit.predict(unseen), actual)[0, 1] > 0.4
    assert np.abs(fit.effects(unseen)).mean(axis=0).argmax() == 2
    assert fit.effects(unseen).sum(axis=1) == pytest.approx(fit.predict(unseen), abs=0.01)
    assert fit.predict(unseen * 1e6) == pytest.approx(fit.predict(np.where(unseen > 0, fit.high, fit.low)))


def test_noise_is_shrunk_to_none_even_where_outcomes_overlap():
    weights = []
    for seed in range(100):
        x, y = (
            np.lib.stride_tricks.sliding_window_view(each, 22, 0).sum(axis=-1) for each in sample(seed, 0)
        )
        weights.append(shrunk.fit_shrunk(shrunk.ridge, x, y, np.arange(len(y)), 22, 0).weight)
    assert np.count_nonzero(weights) <= 8


def test_validation_never_learns_from_an_outcome_that_overlaps_its_block():
    seen = []

    def spy(x, y, seed):
        seen.append(x[:, 0].max())
        return shrunk.ridge(x, y, seed)

    shrunk.fit_shrunk(spy, np.arange(100.0)[:, None], np.zeros(100), np.arange(100), 5, 0)
    assert seen == [40 - 5, 70 - 5]


def test_ridge_and_naive_bayes_agree_with_scikit_learn():
    from sklearn.linear_model import Ridge
    from sklearn.naive_bayes import GaussianNB

    x, y = sample(0, 0.5)
    y, z = y.clip(-1, 1), (x - x.mean(axis=0)) / x.std(axis=0)
    expected = Ridge(len(y)).fit(z, y).predict(z) - y.mean()
    assert shrunk.ridge(x, y, 0)["Penalty 1"].predict(x) == pytest.approx(expected)
    peer = GaussianNB().fit(x, y > 0)
    peer.var_ = (peer.var_ + x.var(axis=0)) / 2
    expected = peer.predict_proba(x)[:, 1] - (y > 0).mean()
    assert shrunk.naive_bayes(x, y, 0)["Gaussian"].predict(x) == pytest.approx(expected, abs=1e-6)
