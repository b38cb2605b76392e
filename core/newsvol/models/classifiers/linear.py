"""The null classifier, and logistic regression on tf-idf, on prices or on both."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, hstack
from scipy.special import expit

from newsvol.models.classifiers.documents import Documents, Vocabulary, unit_scale
from newsvol.models.least_squares import standardise

# The prior variances of a word's weight that tuning tries. The first all but silences the words.
WORD_VARIANCES = (0.01, 0.3, 2.0, 10.0)
UNTUNED_VARIANCE = 0.3
# That of a standardised price measure is the same with and without words.
PRICE_VARIANCE = 0.25
WIDEST_PRICE_SCORE = 4.0


class NullClassifier:
    def scores(self, documents: Documents) -> np.ndarray:
        return np.zeros(len(documents))


@dataclass(frozen=True, eq=False)
class Logit:
    """Log odds = intercept + tf-idf . word_weights + clipped standard scores of the prices . price_weights."""

    vocabulary: Vocabulary
    word_weights: np.ndarray
    means: np.ndarray
    scales: np.ndarray
    price_weights: np.ndarray
    intercept: float

    def scores(self, documents: Documents) -> np.ndarray:
        words = self.vocabulary.tf_idf(documents) @ self.word_weights if len(self.word_weights) else 0
        return self.intercept + words + self.price_parts(documents).sum(axis=1)

    def price_parts(self, documents: Documents) -> np.ndarray:
        return _clipped((documents.prices - self.means) * self.scales) * self.price_weights

    def weights_of(self, ids: np.ndarray) -> np.ndarray:
        """What each of those terms adds to the log odds when its tf is 1."""
        return np.append(self.vocabulary.idf * self.word_weights, 0)[self.vocabulary.places[ids]]


def fit_null(documents: Documents, labels: np.ndarray, seed: int) -> NullClassifier:
    return NullClassifier()


def fit_logit(documents: Documents, labels: np.ndarray, seed: int, *, words: bool, prices: bool) -> Logit:
    """The words' ridge penalty is the one with the least log loss on the latest periods."""
    variance = UNTUNED_VARIANCE
    if words and (late := documents.held_out(labels)) is not None:
        fits = _path(documents.take(~late), labels[~late], WORD_VARIANCES, words, prices)
        latest, signs = documents.take(late), 1 - 2 * labels[late]
        losses = [np.logaddexp(0, signs * fit.scores(latest)).sum() for fit in fits]
        variance = WORD_VARIANCES[np.argmin(losses)]
    return _path(documents, labels, (variance,), words, prices)[0]


def _path(
    documents: Documents, labels: np.ndarray, variances: tuple[float, ...], words: bool, prices: bool
) -> list[Logit]:
    vocabulary = Vocabulary.learn(documents if words else documents.take(slice(0)))
    standard, means, scales = standardise(documents.prices)
    design = csr_matrix(np.column_stack([np.ones(len(labels)), prices * _clipped(standard)]))
    first_word, word_scale = design.shape[1], 1.0
    if words:
        text = vocabulary.tf_idf(documents)
        design, word_scale = hstack([design, text], "csr"), unit_scale(text)
    weights, fits = np.zeros(design.shape[1]), []
    for variance in variances:
        precisions = np.full(len(weights), 1 / (variance * word_scale**2))
        precisions[0], precisions[1:first_word] = 0, 1 / PRICE_VARIANCE
        weights = ridge_logit(design, labels, precisions, weights)
        fits.append(Logit(vocabulary, weights[first_word:], means, scales, weights[1:first_word], weights[0]))
    return fits


def ridge_logit(
    design: csr_matrix, labels: np.ndarray, precisions: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """The weights that minimise the summed log loss + sum of precision x weight² / 2."""
    from scipy.optimize import minimize

    # In these units the loss curves about alike in every direction, so L-BFGS needs few steps.
    units = (np.bincount(design.indices, design.data**2, len(start)) / 4 + precisions) ** -0.5
    transposed = design.T

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = units * scaled
        odds = design @ weights
        value = (np.logaddexp(0, odds) - labels * odds).sum() + precisions @ weights**2 / 2
        return value, units * (transposed @ (expit(odds) - labels) + precisions * weights)

    return units * minimize(loss, start / units, jac=True, method="L-BFGS-B", tol=1e-11).x


def _clipped(standard_scores: np.ndarray) -> np.ndarray:
    return standard_scores.clip(-WIDEST_PRICE_SCORE, WIDEST_PRICE_SCORE)
