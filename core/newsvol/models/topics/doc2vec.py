"""Topics as a Gaussian mixture over gensim's paragraph vectors (PV-DBOW; Le and Mikolov 2014)."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from newsvol.jobs.kernels import compiled
from newsvol.models.topics.corpus import Corpus
from newsvol.models.topics.gibbs import INCREMENT, MULTIPLIER

if TYPE_CHECKING:
    from sklearn.mixture import GaussianMixture

DIMENSIONS = 48
NEGATIVES = 5
PASSES, FIRST_RATE = 8, 0.1
NOISE_BITS = 18
MOST_MIXTURE_STORIES = 30_000


@dataclass(frozen=True, eq=False)
class Embedding:
    """`outputs` has a row for each word, and `noise` lists words as often as they are drawn as negatives."""

    outputs: np.ndarray
    noise: np.ndarray

    def vectors(self, corpus: Corpus) -> np.ndarray:
        """A unit vector for each story. gensim's own inference differs from call to call; here every story
        starts from zero and meets the same negatives.
        """
        vectors = _infer(corpus.words, corpus.offsets, self.outputs, self.noise).astype(float)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


@dataclass(frozen=True, eq=False)
class VectorMixture:
    word_weights: np.ndarray
    embedding: Embedding
    mixture: "GaussianMixture"

    def shares(self, corpus: Corpus) -> np.ndarray:
        """The chance that each story comes from each component; zeros for a story with no word."""
        return _chances(self.mixture, self.embedding.vectors(corpus), corpus)


def fit_mixture(corpus: Corpus, topics: int, beta: float, epochs: int, seed: int) -> VectorMixture:
    """A topic's words are those of its stories, each counted by the story's share, and smoothed by `beta`."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    embedding = _embed(corpus, epochs, seed)
    vectors = embedding.vectors(corpus)
    sample = np.random.default_rng(seed).permutation(np.flatnonzero(corpus.lengths))[:MOST_MIXTURE_STORIES]
    mixture = GaussianMixture(topics, covariance_type="diag", reg_covar=1e-3, random_state=seed)
    # A mixture that is still creeping after its last iteration is as usable as one that has stopped.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(vectors[sample])
    counts = (corpus.counts().T @ _chances(mixture, vectors, corpus)).T.astype(float) + beta
    return VectorMixture(counts / counts.sum(axis=1, keepdims=True), embedding, mixture)


def _chances(mixture: "GaussianMixture", vectors: np.ndarray, corpus: Corpus) -> np.ndarray:
    return (mixture.predict_proba(vectors) * (corpus.lengths > 0)[:, None]).astype(np.float32)


def _embed(corpus: Corpus, epochs: int, seed: int) -> Embedding:
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    stories = [TaggedDocument(text, [number]) for number, text in enumerate(corpus.texts())]
    model = Doc2Vec(
        stories,
        dm=0,
        vector_size=DIMENSIONS,
        negative=NEGATIVES,
        min_count=1,
        sample=0,
        alpha=0.05,
        epochs=epochs,
        seed=seed,
        workers=1,
    )
    outputs = np.zeros((corpus.size, DIMENSIONS), np.float32)
    outputs[np.array(model.wv.index_to_key, int)] = model.syn1neg
    running = np.cumsum(np.bincount(corpus.words, minlength=corpus.size) ** model.ns_exponent)
    return Embedding(
        outputs, np.searchsorted(running / running[-1], np.arange(2**NOISE_BITS) / 2**NOISE_BITS)
    )


@compiled(error_model="numpy", fastmath={"reassoc", "nsz"})
def _infer(words: np.ndarray, offsets: np.ndarray, outputs: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Gradient steps on the negative-sampling loss, with the words' vectors held still."""
    vectors = np.zeros((len(offsets) - 1, DIMENSIONS), np.float32)
    for story in range(len(vectors)):
        state = INCREMENT
        for done in range(PASSES):
            rate = FIRST_RATE * (1 - done / PASSES)
            for word in words[offsets[story] : offsets[story + 1]]:
                for draw in range(NEGATIVES + 1):
                    state = state * MULTIPLIER + INCREMENT
                    target = noise[state >> np.uint64(64 - NOISE_BITS)] if draw else word
                    score = np.float32(0)
                    for j in range(DIMENSIONS):
                        score += vectors[story, j] * outputs[target, j]
                    step = np.float32(rate * ((draw == 0) - 1 / (1 + np.exp(-score))))
                    for j in range(DIMENSIONS):
                        vectors[story, j] += step * outputs[target, j]
    return vectors
