"""LIME (Ribeiro, Singh and Guestrin, 2016): which of a document's words move its probability.

Copies of the document lose random sets of its distinct words. A ridge regression of their probabilities on the
words that they kept, weighted by likeness to the original, gives each word's influence. The kernel, the
penalties and the choice of words are those of the lime package.
"""

from dataclasses import dataclass, replace

import numpy as np

from newsvol.evaluation.classification import Calibration
from newsvol.models.classifiers.documents import Classifier, Documents
from newsvol.models.classifiers.linear import Logit

KERNEL_WIDTH = 25
CHOOSING_PENALTY, FINAL_PENALTY = 0.01, 1.0
# Bounds the memory of the copies that are scored together.
TERMS_AT_ONCE = 2_000_000
MOST_WORDS = 50


@dataclass(frozen=True, eq=False)
class Explanation:
    """The terms with most influence, the largest first, and the share of the variance that they explain."""

    ids: np.ndarray
    influences: np.ndarray
    rsquared: float


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A document's `MOST_WORDS` leading terms in order, with the weighted sums that a regression on them needs.

    `gram` holds the terms' products with one another, `moments` those with the outcome, and `total` its square.
    """

    ids: np.ndarray
    gram: np.ndarray
    moments: np.ndarray
    total: float

    def explanation(self, words: int) -> Explanation:
        gram, moments = self.gram[:words, :words], self.moments[:words]
        influences = np.linalg.solve(gram + FINAL_PENALTY * np.eye(len(gram)), moments)
        residual, order = (
            self.total - influences @ (2 * moments - gram @ influences),
            _largest_first(influences),
        )
        return Explanation(self.ids[order], influences[order], float(1 - residual / (self.total or 1)))


def perturb(words: int, samples: int, random: np.random.Generator) -> np.ndarray:
    """Which words each copy keeps. The first keeps all; the others lose from 1 to all, every number as often."""
    # Losing each word with one uniformly drawn chance makes every number of losses equally likely.
    kept = np.ones((samples, words), bool)
    whole = np.arange(1, samples)
    while len(whole):
        chances = random.random((len(whole), 1), np.float32)
        kept[whole] = random.random((len(whole), words), np.float32) < chances
        whole = whole[kept[whole].all(axis=1)]
    return kept


def explain(
    model: Classifier, calibration: Calibration, document: Documents, samples: int, words: int, seed: int
) -> Explanation:
    """The `words` most influential terms of one document, from `samples` copies. A logit has `shortlist`."""
    if not len(document.terms.ids):
        return Explanation(np.empty(0, int), np.empty(0), np.nan)
    return explain_black_box(model, calibration, document, _kept(document, samples, seed), words)


def shortlist(
    model: Logit, calibration: Calibration, document: Documents, samples: int, seed: int
) -> Shortlist:
    """All of a logit's explanation that is the same for any number of words."""
    if not len(document.terms.ids):
        return Shortlist(np.empty(0, int), np.empty((0, 0)), np.empty(0), np.nan)
    return shortlist_from(model, calibration, document, _kept(document, samples, seed))


def shortlist_from(
    model: Logit, calibration: Calibration, document: Documents, kept: np.ndarray
) -> Shortlist:
    """No copy is written out: its log odds are a sum over the words kept, divided by their largest count.

    `kept` has a column for each distinct term, in ascending order.
    """
    ids, counts = np.unique(document.terms.ids, return_counts=True)
    design, by_count = kept.astype(float), np.argsort(-counts)
    largest = counts[by_count][kept[:, by_count].argmax(axis=1)]
    from_words = design @ (counts * model.weights_of(ids)) / largest
    chances = calibration(model.intercept + model.price_parts(document).sum() + from_words)

    weights = _kernel(_distances(kept))
    design -= weights @ design / weights.sum()
    design *= np.sqrt(weights)[:, None]
    outcome = (chances - np.average(chances, weights=weights)) * np.sqrt(weights)
    chosen = _largest_first(_ridge(design, outcome, CHOOSING_PENALTY))[:MOST_WORDS]
    design = design[:, chosen]
    return Shortlist(ids[chosen], design.T @ design, design.T @ outcome, float(outcome @ outcome))


def explain_black_box(
    model: Classifier, calibration: Calibration, document: Documents, kept: np.ndarray, words: int
) -> Explanation:
    """The copies are scored in batches, and the lime package fits the explanation."""
    from lime.lime_base import LimeBase

    ids, column = np.unique(document.terms.ids, return_inverse=True)
    batches = np.array_split(kept, min(len(kept), 1 + len(kept) * len(column) // TERMS_AT_ONCE))
    scores = np.concatenate([model.scores(_copies(document, batch[:, column])) for batch in batches])
    _, found, rsquared, _ = LimeBase(_kernel).explain_instance_with_data(
        kept.astype(float), calibration(scores)[:, None], _distances(kept), 0, words, "highest_weights"
    )
    columns, influences = map(np.array, zip(*found, strict=True))
    return Explanation(ids[columns], influences, float(rsquared))


def contributions(model: Logit, document: Documents) -> tuple[np.ndarray, np.ndarray]:
    """A document's distinct terms, and the exact part of each in its uncalibrated log odds."""
    ids, counts = np.unique(document.terms.ids, return_counts=True)
    return ids, counts / counts.max(initial=1) * model.weights_of(ids)


def _kept(document: Documents, samples: int, seed: int) -> np.ndarray:
    return perturb(len(np.unique(document.terms.ids)), samples, np.random.default_rng(seed))


def _copies(document: Documents, stays: np.ndarray) -> Documents:
    """A copy of the document for each row of `stays`, which has a column for each word of the text."""
    ids = np.broadcast_to(document.terms.ids, stays.shape)[stays]
    terms = replace(document.terms, ids=ids, offsets=np.append(0, stays.sum(axis=1).cumsum()))
    return Documents(terms, document.prices.repeat(len(stays), axis=0), document.periods.repeat(len(stays)))


def _distances(kept: np.ndarray) -> np.ndarray:
    """100 x the cosine distance from the original."""
    return 100 * (1 - np.sqrt(kept.mean(axis=1)))


def _kernel(distances: np.ndarray) -> np.ndarray:
    return np.exp(-((distances / KERNEL_WIDTH) ** 2) / 2)


def _ridge(x: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    """By the smaller of the two equivalent systems."""
    rows, columns = x.shape
    if columns > rows:
        return x.T @ np.linalg.solve(x @ x.T + penalty * np.eye(rows), y)
    return np.linalg.solve(x.T @ x + penalty * np.eye(columns), x.T @ y)


def _largest_first(values: np.ndarray) -> np.ndarray:
    return np.argsort(-np.abs(values), kind="stable")
