"""The engines, behind one interface.

A fit repeats exactly for its seed, and a story's shares depend on that story alone.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from newsvol.models.topics.corpus import Corpus
from newsvol.models.topics.doc2vec import fit_mixture
from newsvol.models.topics.gibbs import sample_counts
from newsvol.models.topics.lda import Lda

# gensim's passes cost far more than a sweep, and far fewer are needed.
SWEEPS_PER_ONLINE_PASS, SWEEPS_PER_EPOCH = 100, 20
FEWEST_ONLINE_UPDATES, LARGEST_CHUNK = 20, 2000


class TopicModel(Protocol):
    @property
    def word_weights(self) -> np.ndarray:
        """The chance of each word (a column) in each topic (a row)."""

    def shares(self, corpus: Corpus) -> np.ndarray:
        """Each story's (a row's) share of each topic. They sum to one, or to zero where it has no word."""


@dataclass(frozen=True)
class Design:
    """`alpha` is the prior on a story's topics and `beta` that on a topic's words."""

    engine: str = "gibbs"
    topics: int = 20
    alpha: float = 0.1
    beta: float = 0.01
    sweeps: int = 300
    seed: int = 0


def fit_topics(corpus: Corpus, design: Design) -> TopicModel:
    return _ENGINES[design.engine](corpus, design)


def _gibbs(corpus: Corpus, design: Design) -> TopicModel:
    counts = sample_counts(corpus, design.topics, design.alpha, design.beta, design.sweeps, design.seed)
    counts += design.beta
    return Lda(counts / counts.sum(axis=1, keepdims=True), design.alpha)


def _online(corpus: Corpus, design: Design) -> TopicModel:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel
    from scipy.sparse import csr_matrix

    # Online updates forget, so stories in time order would leave the topics of the last months.
    order = np.random.default_rng(design.seed).permutation(np.flatnonzero(corpus.lengths))
    model = LdaModel(
        Sparse2Corpus(csr_matrix(corpus.counts()[order]), documents_columns=False),
        design.topics,
        {word: str(word) for word in range(corpus.size)},
        chunksize=int(np.clip(len(order) // FEWEST_ONLINE_UPDATES, 1, LARGEST_CHUNK)),
        passes=-(-design.sweeps // SWEEPS_PER_ONLINE_PASS),
        alpha=design.alpha,
        eta=design.beta,
        eval_every=None,
        random_state=design.seed,
    )
    return Lda(model.get_topics().astype(float), design.alpha)


def _doc2vec(corpus: Corpus, design: Design) -> TopicModel:
    return fit_mixture(corpus, design.topics, design.beta, -(-design.sweeps // SWEEPS_PER_EPOCH), design.seed)


_ENGINES = {"gibbs": _gibbs, "online": _online, "doc2vec": _doc2vec}
