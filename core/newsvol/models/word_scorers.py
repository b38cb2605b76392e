"""Linear scorers of text: a weight for each term, applied to tf-idf with cosine normalisation.

x(j) = count(j) ln(N / df(j)), scaled to unit length;   score = intercept + w'x
"""

import warnings
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix, hstack

from newsvol.market.splits import Split

SVR_COSTS, SVR_MARGINS = (0.01, 0.1, 1.0), (0.1, 0.5, 1.0)
RIDGE_PENALTY, LABEL_LIMIT = 10.0, 1.5
# A word list's column is stretched by this, so that its weight is penalised less than a term's.
PRIOR_STRETCH = 3.0


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled stories in time order, a row for each story and stock.

    `shares` add up to 1 over the rows that have one label, and `relevance` is 1 for a story's subject.
    """

    counts: csr_matrix
    labels: np.ndarray
    shares: np.ndarray
    relevance: np.ndarray

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(self.counts[rows], self.labels[rows], self.shares[rows], self.relevance[rows])

    @property
    def weights(self) -> np.ndarray:
        return self.shares * self.relevance


@dataclass(frozen=True, eq=False)
class LinearScorer:
    """`scales` are the terms' idf, and `constant` is the intercept."""

    weights: np.ndarray
    scales: np.ndarray
    constant: float

    def score(self, counts: csr_matrix) -> np.ndarray:
        return self.constant + tf_idf(counts, self.scales) @ self.weights

    def effects(self, counts: csr_matrix) -> np.ndarray:
        """What each term adds to the score of one text."""
        return tf_idf(counts, self.scales).toarray()[0] * self.weights


def tf_idf(counts: csr_matrix, idf: np.ndarray) -> csr_matrix:
    values = counts.data * idf[counts.indices]
    row = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(row, values**2))
    return csr_matrix(
        (values / np.where(lengths > 0, lengths, 1)[row], counts.indices, counts.indptr), counts.shape
    )


def fit_svr(examples: Examples, idf: np.ndarray, trial: Split | None, seed: int) -> LinearScorer:
    """Linear support vector regression, with the C and epsilon of least squared error on `trial.test`.

    With no trial they are the middle of the grid.
    """
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVR

    x, y, weights = tf_idf(examples.counts, idf), examples.labels, examples.weights

    def fit(rows: slice, cost: float, margin: float) -> tuple[np.ndarray, float]:
        svr = LinearSVR(C=cost, epsilon=margin, tol=1e-3, random_state=seed)
        with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
            # Coordinate descent that runs out of passes is by then far closer than the labels' noise.
            warnings.simplefilter("ignore", ConvergenceWarning)
            svr.fit(x[rows], y[rows], sample_weight=weights[rows])
        return svr.coef_, float(svr.intercept_[0])

    def error(trial: Split, choice: tuple[float, float]) -> float:
        slopes, intercept = fit(trial.train, *choice)
        return float(weights[trial.test] @ (y[trial.test] - intercept - x[trial.test] @ slopes) ** 2)

    grid = list(product(SVR_COSTS, SVR_MARGINS))
    choice = min(grid, key=lambda choice: error(trial, choice)) if trial else grid[len(grid) // 2]
    slopes, intercept = fit(slice(None), *choice)
    return LinearScorer(slopes, idf, intercept)


def fit_ridge(examples: Examples, idf: np.ndarray, priors: np.ndarray) -> LinearScorer:
    """Ridge regression of clipped labels on relevance x (intercept + w'x), with w = priors @ b + d.

    `priors` has a column of signs for each word list. Shrinking d draws each term towards what the lists say
    of it, and b, how far they are believed, is learned with it.
    """
    from scipy.sparse.linalg import lsqr

    x = tf_idf(examples.counts, idf)
    stretched, roots = PRIOR_STRETCH * priors, np.sqrt(examples.shares)
    design = hstack([x, csr_matrix(x @ stretched), csr_matrix(np.ones((len(roots), 1)))], "csr")
    design.data *= np.repeat(roots * examples.relevance, np.diff(design.indptr))
    labels = roots * np.clip(examples.labels, -LABEL_LIMIT, LABEL_LIMIT)
    solution = lsqr(design, labels, damp=np.sqrt(RIDGE_PENALTY), atol=1e-7, btol=1e-7)[0]
    own, believed = solution[: len(idf)], solution[len(idf) : -1]
    return LinearScorer(own + stretched @ believed, idf, float(solution[-1]))
