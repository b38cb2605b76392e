import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_matrix
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.svm import SVR

from newsvol.market.splits import Split
from newsvol.models import sestm, word_scorers
from newsvol.models.sestm import fit_sestm, fit_topics
from newsvol.models.word_scorers import Examples, fit_ridge, fit_svr, tf_idf

TRIAL = Split(slice(0, 450), slice(450, 600))


@pytest.fixture(scope="module")
def examples():
    """Of 60 terms, the first three are good news and the next three bad."""
    random = np.random.default_rng(0)
    counts = random.poisson(0.12, (600, 60)).astype(float)
    counts[0] = 0
    labels = counts[:, :3].sum(axis=1) - counts[:, 3:6].sum(axis=1) + random.normal(0, 0.7, 600)
    return Examples(csr_matrix(counts), labels, random.choice([0.5, 1], 600), random.choice([0.5, 1], 600))


def idf_of(examples):
    return np.log(600 / examples.counts.getnnz(axis=0))


def test_tf_idf_has_unit_length(examples):
    expected = normalize(examples.counts.toarray() * idf_of(examples))
    np.testing.assert_allclose(tf_idf(examples.counts, idf_of(examples)).toarray(), expected)


def test_svr_agrees_with_libsvm(examples):
    x = tf_idf(examples.counts, idf_of(examples)).toarray()
    exact = SVR(kernel="linear", C=0.1, epsilon=0.5).fit(x, examples.labels, examples.weights)
    np.testing.assert_allclose(
        fit_svr(examples, idf_of(examples), None, 0).weights, exact.coef_[0], atol=0.02
    )


def test_ridge_equals_scikit_learns_on_the_same_design(examples):
    prior = np.zeros((60, 1))
    prior[[0, 3, 10]] = [[1], [-1], [1]]
    x = tf_idf(examples.counts, idf_of(examples)).toarray()
    design = np.column_stack([x, word_scorers.PRIOR_STRETCH * x @ prior, np.ones(600)])
    labels = examples.labels.clip(-word_scorers.LABEL_LIMIT, word_scorers.LABEL_LIMIT)
    exact = Ridge(word_scorers.RIDGE_PENALTY, fit_intercept=False)
    exact.fit(design * examples.relevance[:, None], labels, examples.shares)
    scorer = fit_ridge(examples, idf_of(examples), prior)
    np.testing.assert_allclose(scorer.score(examples.counts), exact.predict(design), atol=1e-5)


def test_tuned_scorers_put_the_planted_terms_at_the_ends(examples, monkeypatch):
    monkeypatch.setattr(sestm, "COMMON", 0)
    for scorer in (fit_svr(examples, idf_of(examples), TRIAL, 0), fit_sestm(examples, TRIAL)):
        order = np.argsort(scorer.weights)
        assert (set(order[-3:]), set(order[:3])) == ({0, 1, 2}, {3, 4, 5})


def test_sestm_scores_maximise_the_penalised_likelihood(examples):
    scorer = fit_topics(examples, 10, 0.5)
    good, bad = scorer.scales + scorer.weights, scorer.scales - scorer.weights
    assert good.sum() == pytest.approx(1) == bad.sum()
    for counts, score in zip(examples.counts[:25].toarray(), scorer.score(examples.counts[:25]), strict=True):
        held = (counts > 0) & (scorer.scales > 0)

        def loss(p, held=held, counts=counts):
            shares = counts[held] / max(counts[held].sum(), 1)
            return -(shares @ np.log(p * good[held] + (1 - p) * bad[held]) + 0.5 * np.log(p * (1 - p)))

        assert score == pytest.approx(minimize_scalar(loss, bounds=(1e-6, 1 - 1e-6)).x - 0.5, abs=1e-4)
