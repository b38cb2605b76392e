"""Sentiment extraction by screening and topic modelling (Ke, Kelly and Xiu 2019).

1. Screen for the words that go most and least often with a positive label.
2. Regress each story's shares of those words on p and 1 - p, where p is its label's rank: topics O+ and O-.
3. Score a text by the p that maximises  mean ln(p O+ + (1 - p) O-) + penalty ln(p (1 - p)), less one half.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

from newsvol.market.splits import Split
from newsvol.models.word_scorers import Examples

WORDS_A_SIDE, PENALTIES = (25, 50, 100), (1.0, 5.0, 10.0)
# Only words at least this common, as a quantile of all words' counts, are screened.
COMMON = 0.75
BISECTIONS = 30


@dataclass(frozen=True, eq=False)
class TopicScorer:
    """`weights` are (O+ - O-) / 2 and `scales` (O+ + O-) / 2, both 0 outside the screen; `constant` is the penalty."""

    weights: np.ndarray
    scales: np.ndarray
    constant: float

    def score(self, counts: csr_matrix) -> np.ndarray:
        screened = np.flatnonzero(self.scales)
        found, texts = counts[:, screened].tocoo(), counts.shape[0]
        tone = (self.weights[screened] / self.scales[screened])[found.col]
        share = found.data / np.bincount(found.row, found.data, texts)[found.row]
        # With s = 2p - 1 the objective is  mean ln(1 + s tone) + penalty ln(1 - s^2), which is concave.
        s, step = np.zeros(texts), 0.5
        for _ in range(BISECTIONS):
            pull = np.bincount(found.row, share * tone / (1 + s[found.row] * tone), texts)
            s += step * np.sign(pull - 2 * self.constant * s / (1 - s**2))
            step /= 2
        return s / 2

    def effects(self, counts: csr_matrix) -> np.ndarray:
        """How far the score of one text would fall without each term."""
        without = csr_matrix(counts.toarray() * (1 - np.eye(counts.shape[1])))
        return self.score(counts)[0] - self.score(without)


def fit_sestm(examples: Examples, trial: Split | None) -> TopicScorer:
    """The number of words and the penalty give the least absolute error in ranks on `trial.test`.

    With no trial they are the middle of the grid.
    """
    words, penalty = WORDS_A_SIDE[1], PENALTIES[1]
    if trial:
        train, test = examples[trial.train], examples[trial.test]
        wanted, errors = _ranks(test.labels) - 0.5, {}
        for words in WORDS_A_SIDE:
            topics = fit_topics(train, words, penalty)
            for penalty in PENALTIES:
                scores = replace(topics, constant=penalty).score(test.counts)
                errors[words, penalty] = test.weights @ np.abs(scores - wanted)
        words, penalty = min(errors, key=errors.__getitem__)
    return fit_topics(examples, words, penalty)


def fit_topics(examples: Examples, words: int, penalty: float) -> TopicScorer:
    screened = _screen(examples, words)
    counts = examples.counts[:, screened]
    totals = counts @ np.ones(len(screened))
    rank = _ranks(examples.labels)
    mixture = np.column_stack([rank, 1 - rank])
    weighted = mixture * (examples.weights * (totals > 0))[:, None]
    moments = counts.T @ (weighted / np.maximum(totals, 1)[:, None])
    found = np.maximum(moments @ np.linalg.pinv(weighted.T @ mixture), 0)
    topics = np.zeros((examples.counts.shape[1], 2))
    topics[screened] = found / np.maximum(found.sum(axis=0), np.finfo(float).tiny)
    return TopicScorer((topics[:, 0] - topics[:, 1]) / 2, topics.mean(axis=1), penalty)


def _screen(examples: Examples, words: int) -> np.ndarray:
    holds = examples.counts.sign().T
    weight, positive = holds @ examples.weights, holds @ (examples.weights * (examples.labels > 0))
    common = np.flatnonzero((weight > 0) & (weight >= np.quantile(weight, COMMON)))
    order = common[np.argsort(positive[common] / weight[common], kind="stable")]
    # In a small vocabulary the two ends would meet, and screen nothing out.
    words = min(words, max(len(order) // 4, 1))
    return np.union1d(order[:words], order[-words:])


def _ranks(labels: np.ndarray) -> np.ndarray:
    return pd.Series(labels).rank(pct=True).to_numpy()
