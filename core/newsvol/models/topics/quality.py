"""How good a set of topics is. `weights` always has a row for each topic and a column for each word."""

import numpy as np

from newsvol.jobs.kernels import compiled
from newsvol.models.topics.corpus import Corpus
from newsvol.models.topics.engines import TopicModel

TOP_WORDS = 10
WINDOW = 10
EPSILON = 1e-12
# A story's shares are smoothed by one word's worth of even shares before its other words are scored.
SMOOTHING_WORDS = 1.0
MAP_STEPS = 200
_CHUNK = 100_000


def top_words(weights: np.ndarray, count: int = TOP_WORDS) -> np.ndarray:
    return np.argsort(-weights, axis=1, kind="stable")[:, :count]


def coherence(corpus: Corpus, top: np.ndarray) -> np.ndarray:
    """Each topic's mean NPMI over the pairs of its `top` words: from -1 (never together) to 1 (always).

    NPMI = ln(P(a, b) / (P(a) P(b))) / -ln P(a, b), over sliding windows of ten words: gensim's `c_npmi`.
    """
    listed, places = np.unique(top, return_inverse=True)
    place_of = np.full(corpus.size, -1, np.int32)
    place_of[listed] = np.arange(len(listed))
    together = _windows_with_both(corpus.words, corpus.offsets, place_of, len(listed))
    chance = together / np.maximum(corpus.lengths - WINDOW + 1, 1).sum()
    a, b = (places[:, side] for side in np.triu_indices(top.shape[1], 1))
    joint = chance[a, b] + chance[b, a] + EPSILON
    return (np.log(joint / (chance[a, a] * chance[b, b])) / -np.log(joint)).mean(axis=1)


def diversity(top: np.ndarray) -> float:
    """The share of the topics' top words that are distinct."""
    return len(np.unique(top)) / top.size


def held_out_likelihood(model: TopicModel, corpus: Corpus) -> float:
    """The mean log chance of every second word of unseen stories, given shares from their other words."""
    even = corpus.position % 2 == 0
    given, scored = corpus.only(even), corpus.only(~even)
    by_word, lengths = model.word_weights.T, given.lengths[:, None]
    shares = (model.shares(given) * lengths + SMOOTHING_WORDS / by_word.shape[1]) / (
        lengths + SMOOTHING_WORDS
    )
    story, total = scored.story, 0.0
    for start in range(0, len(story), _CHUNK):
        part = slice(start, start + _CHUNK)
        total += np.log(np.vecdot(shares[story[part]], by_word[scored.words[part]])).sum()
    return total / len(story) if len(story) else np.nan


def likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The cosine between the square roots of two topics' weights, for every pair: 1 if alike, 0 if disjoint.

    Without the roots, one shared leading word would make two topics the same.
    """
    first, second = (np.sqrt(each / each.sum(axis=1, keepdims=True)) for each in (first, second))
    return first @ second.T


def match(alike: np.ndarray, least: float = 0.0) -> np.ndarray:
    """Each row's column in the one-to-one pairing of most likeness; -1 where none is `least` alike."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(np.where(alike >= least, alike, 0), maximize=True)
    partner = np.full(len(alike), -1)
    partner[rows] = np.where(alike[rows, columns] >= least, columns, -1)
    return partner


def stability(weights: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Each topic's likeness to its partner in another fit of as many topics to the same words."""
    alike = likeness(weights, other)
    return alike[np.arange(len(alike)), match(alike)]


def map_places(weights: np.ndarray) -> np.ndarray:
    """Two coordinates for each topic, whose distances are as near as may be to the topics' Hellinger
    distances.

    Classical scaling gives the start; by itself it heaps up all the topics that its two axes do not describe.
    """
    from scipy.spatial.distance import cdist

    roots = np.sqrt(weights)
    roots -= roots.mean(axis=0)
    spreads, axes = np.linalg.eigh(roots @ roots.T)
    places, wanted = axes[:, :-3:-1] * np.sqrt(np.maximum(spreads[:-3:-1], 0)), cdist(roots, roots)
    # Guttman's transform, which never raises the sum of squared misfits.
    for _ in range(MAP_STEPS):
        apart = cdist(places, places)
        pull = np.divide(wanted, apart, out=np.zeros_like(apart), where=apart > 1e-12)
        places = (pull.sum(axis=1, keepdims=True) * places - pull @ places) / len(places)
    return places * np.where(places[0] > 0, -1, 1)


@compiled()
def _windows_with_both(words: np.ndarray, offsets: np.ndarray, place_of: np.ndarray, size: int) -> np.ndarray:
    """Windows by pair of listed words, each pair in one order or the other; the diagonal counts single words.

    As in gensim, a word that slides out of the window is absent until it next slides in, even if the window
    holds it twice.
    """
    together = np.zeros((size, size), np.int64)
    present = np.empty(WINDOW + 1, np.int32)
    for story in range(len(offsets) - 1):
        start, end, held = offsets[story], offsets[story + 1], 0
        for i in range(start, end):
            entering = place_of[words[i]]
            leaving = place_of[words[i - WINDOW]] if i - WINDOW >= start else -1
            if entering >= 0 or leaving >= 0:
                kept = 0
                for j in range(held):
                    present[kept] = present[j]
                    kept += present[j] != entering and present[j] != leaving
                present[kept] = entering
                held = kept + (entering >= 0)
            if i - start >= WINDOW - 1 or i == end - 1:
                for j in range(held):
                    for other in range(j + 1):
                        together[present[j], present[other]] += 1
    return together
