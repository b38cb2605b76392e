import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn import metrics

from newsvol.evaluation import classification as scores


def outcomes(count=600, seed=0):
    """Calibrated forecasts with many ties, and what happened."""
    random = np.random.default_rng(seed)
    forecast = expit(random.normal(-0.4, 1, count)).round(2)
    return (random.random(count) < forecast).astype(float), forecast


def test_the_scores_are_scikit_learns():
    actual, forecast = outcomes()
    reference, called = np.full(600, 0.4), forecast > 0.5
    card = scores.scorecard(actual, forecast, reference, np.arange(600) // 50, 0)
    expected = {
        "accuracy": metrics.accuracy_score(actual, called),
        "precision": metrics.precision_score(actual, called),
        "recall": metrics.recall_score(actual, called),
        "f1": metrics.f1_score(actual, called),
        "auc": metrics.roc_auc_score(actual, forecast),
        "brier_skill": 1
        - metrics.brier_score_loss(actual, forecast) / metrics.brier_score_loss(actual, reference),
    }
    assert card["value"].to_dict() == pytest.approx(expected)
    assert scores.auc(actual, forecast) == pytest.approx(expected["auc"])
    curve = metrics.roc_curve(actual, forecast, drop_intermediate=False)[:2]
    assert_allclose(scores.roc_curve(actual, forecast), curve)


def test_the_intervals_hold_the_true_scores_about_as_often_as_they_claim():
    def card(count, seed):
        return scores.scorecard(*outcomes(count, seed), np.full(count, 0.4), np.arange(count) % 24, seed)

    truth = card(200_000, 999)["value"]
    cards = [card(600, seed) for seed in range(60)]
    assert 0.85 < np.mean([truth.between(each["lower"], each["upper"]) for each in cards]) < 0.99


def test_scores_that_do_not_exist_are_missing():
    card = scores.scorecard(np.zeros(5), np.full(5, 0.2), np.full(5, 0.3), np.zeros(5), 0)
    assert card["value"].dropna().index.tolist() == ["accuracy", "brier_skill"]
    assert card[["lower", "upper"]].isna().all(axis=None)
    assert np.isnan(scores.auc(np.ones(3), np.arange(3)))


def test_platt_scaling_undoes_overconfidence_and_never_reverses_an_order():
    random = np.random.default_rng(0)
    odds = random.normal(0, 1, 20_000)
    actual, offsets = (random.random(20_000) < expit(odds - 1)).astype(float), np.zeros(20_000)
    fitted = scores.platt(actual, 4 * odds, offsets)
    assert (fitted.intercept, fitted.slope) == pytest.approx((-1, 0.25), rel=0.06)
    bins = scores.reliability(actual, fitted(4 * odds))
    assert bins["count"].tolist() == [4000] * 5
    assert_allclose(bins["actual"], bins["forecast"], atol=0.02)
    assert scores.platt(actual, -odds, offsets).slope == scores.FLATTEST_SLOPE
