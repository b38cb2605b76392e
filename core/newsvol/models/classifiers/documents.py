"""What the classifiers read: documents, the vocabulary that a fit chooses from them, and their tf-idf."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from scipy.sparse import csr_matrix

from newsvol.text.terms import Terms

FEWEST_DOCUMENTS = 3
MOST_TERMS = 4000
HELD_OUT_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Documents:
    """In time order: each document's terms, its row of numbers from `prices`, and its period."""

    terms: Terms
    prices: np.ndarray
    periods: np.ndarray

    @classmethod
    def of(cls, terms: Terms, prices: np.ndarray, periods: np.ndarray) -> Self:
        """Models need only the terms' numbers, which reach a worker far sooner than their spellings."""
        numbers = np.arange(len(terms.vocabulary), dtype=np.int32)
        return cls(replace(terms, vocabulary=numbers, spellings=numbers), prices, periods)

    def __len__(self) -> int:
        return len(self.periods)

    @cached_property
    def tf(self) -> csr_matrix:
        """Each term's count over the largest count in its document."""
        counts = self.terms.counts().astype(float)
        lengths = np.diff(counts.indptr)
        largest = np.maximum.reduceat(counts.data, counts.indptr[:-1][lengths > 0])
        counts.data /= largest.repeat(lengths[lengths > 0])
        return counts

    def take(self, rows: np.ndarray | slice) -> Self:
        return type(self)(self.terms.take(rows), self.prices[rows], self.periods[rows])

    def held_out(self, labels: np.ndarray) -> np.ndarray | None:
        """The latest quarter of the periods, for tuning; None unless those before them hold both classes."""
        periods = np.unique(self.periods)
        late = self.periods >= periods[-max(1, round(HELD_OUT_SHARE * len(periods)))]
        return late if len(np.unique(labels[~late])) == 2 else None


class Classifier(Protocol):
    def scores(self, documents: Documents) -> np.ndarray:
        """Higher where class 1 is likelier: log odds or a margin, not yet calibrated."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The terms in `FEWEST_DOCUMENTS` or more of a fit's documents, up to the `MOST_TERMS` commonest.

    `places` gives each term of the corpus its number in the fit, or -1. Those numbers follow the alphabet, and
    so owe nothing to later documents. `idf` is ln(N / documents with the term).
    """

    places: np.ndarray
    idf: np.ndarray

    @classmethod
    def learn(cls, documents: Documents) -> Self:
        spread = np.bincount(documents.tf.indices, minlength=documents.tf.shape[1])
        commonest = np.argsort(-spread, kind="stable")[:MOST_TERMS]
        kept = np.sort(commonest[spread[commonest] >= FEWEST_DOCUMENTS])
        places = np.full(len(spread), -1, np.int32)
        places[kept] = np.arange(len(kept))
        return cls(places, np.log(len(documents) / spread[kept]))

    def known(self, terms: Terms) -> Terms:
        """The texts with only the fit's terms, under the fit's numbers, in a vocabulary of `MOST_TERMS`."""
        places, numbers = self.places[terms.ids], np.arange(MOST_TERMS)
        before = np.append(0, np.cumsum(places >= 0))
        return Terms(places[places >= 0], before[terms.offsets], numbers, numbers)

    def tf_idf(self, documents: Documents) -> csr_matrix:
        """A column for each term of the fit."""
        features = documents.tf[:, self.places >= 0]
        features.data *= self.idf[features.indices]
        return features


def unit_scale(features: csr_matrix) -> float:
    """The one factor that gives the rows a mean squared length of 1, so that penalties suit any corpus."""
    return float(np.sqrt(features.shape[0] / (features.data @ features.data or 1)))
