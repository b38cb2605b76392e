"""A fitted LDA, whichever way it was fitted, and the shares that it gives a story."""

from dataclasses import dataclass

import numpy as np

from newsvol.jobs.kernels import compiled
from newsvol.models.topics.corpus import Corpus

PASSES = 10


@dataclass(frozen=True, eq=False)
class Lda:
    """`word_weights[k, w]` is the chance of word w in topic k, and `alpha` the prior on a story's topics."""

    word_weights: np.ndarray
    alpha: float

    def shares(self, corpus: Corpus) -> np.ndarray:
        """The expected part of each story's words that each topic holds; zeros for a story with no word.

        Word i's chances r_ik are taken to the fixed point of r_ik ∝ weight_k,w(i) (alpha + sum of r_jk over
        the story's other words), the CVB0 update of Asuncion and others (2009). Nothing is drawn.
        """
        by_word = np.ascontiguousarray(self.word_weights.T, np.float32)
        return _fold_in(
            corpus.words, corpus.offsets, by_word, np.float32(self.alpha), int(corpus.lengths.max())
        )


@compiled(error_model="numpy", fastmath={"reassoc", "nsz"})
def _fold_in(
    words: np.ndarray, offsets: np.ndarray, by_word: np.ndarray, alpha: np.float32, longest: int
) -> np.ndarray:
    topics = by_word.shape[1]
    shares = np.zeros((len(offsets) - 1, topics), np.float32)
    chances = np.empty((longest, topics), np.float32)
    held, summed = np.empty(topics, np.float32), np.empty(topics, np.float32)
    for story in range(len(shares)):
        own = words[offsets[story] : offsets[story + 1]]
        chances[: len(own)] = 0
        held[:] = 0
        for _ in range(PASSES):
            summed[:] = 0
            for i in range(len(own)):
                word, total = own[i], np.float32(0)
                for k in range(topics):
                    chances[i, k] = by_word[word, k] * (held[k] - chances[i, k] + alpha)
                    total += chances[i, k]
                scale = np.float32(1) / total
                for k in range(topics):
                    chances[i, k] *= scale
                    summed[k] += chances[i, k]
            held, summed = summed, held
        for k in range(topics):
            shares[story, k] = held[k] / max(len(own), 1)
    return shares
