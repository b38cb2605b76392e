"""Latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths and Steyvers 2004).

A word w of story d takes topic k with chance proportional to (n_dk + alpha) (n_wk + beta) / (n_k + V beta),
where the counts leave that word out. One draw must wait for the last, which idles the processor. So the
stories go in groups, and a round takes one word from each story of a group, draws them all and puts them
back. The few words of a round do not see one another; in a small corpus a group is one story, and the sampler
is exact.
"""

from dataclasses import dataclass

import numpy as np

from newsvol.jobs.kernels import compiled
from newsvol.models.topics.corpus import Corpus
from newsvol.models.topics.draw import LANES, columns_for, depth_for, draw_topic

LARGEST_GROUP = 32
# A round holds at most one word for every so many of the corpus.
WORDS_PER_PLACE = 2000
# The topics are the mean of the counts after each of this last share of the sweeps.
AVERAGED_SHARE = 0.05
# Knuth's 64-bit congruential generator, of which only the top bits are used.
MULTIPLIER, INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
_ONE = np.float32(1)


@dataclass(frozen=True, eq=False)
class Schedule:
    """The words in the order of their draws. `rounds` are offsets into them, and `groups` into the rounds."""

    words: np.ndarray
    rounds: np.ndarray
    groups: np.ndarray


def schedule(corpus: Corpus, random: np.random.Generator) -> Schedule:
    """Group the stories longest first, so that story i of a group has word i of each of its rounds.

    Ties are shuffled, because neighbours in time repeat one another's words.
    """
    size = int(np.clip(len(corpus.words) // WORDS_PER_PLACE, 1, LARGEST_GROUP))
    lengths = corpus.lengths
    shuffled = random.permutation(len(corpus))
    order = shuffled[np.argsort(-lengths[shuffled], kind="stable")]
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    group, place = np.divmod(rank, size)
    groups = np.append(0, np.cumsum(lengths[order[::size]]))
    round_of = np.repeat(groups[group], lengths) + corpus.position
    rounds = np.append(0, np.cumsum(np.bincount(round_of)))
    words = np.empty(len(corpus.words), np.uint32)
    words[rounds[round_of] + np.repeat(place, lengths)] = corpus.words
    return Schedule(words, rounds.astype(np.uint64), groups.astype(np.uint64))


def sample_counts(
    corpus: Corpus, topics: int, alpha: float, beta: float, sweeps: int, seed: int
) -> np.ndarray:
    """How many of each word (a column) each topic (a row) holds, averaged over the last sweeps."""
    random = np.random.default_rng(seed)
    plan = schedule(corpus, random)
    columns, depth = columns_for(topics), depth_for(topics)
    assigned = columns[random.integers(topics, size=len(plan.words), dtype=np.uint8)]
    by_word = np.zeros((corpus.size, depth * LANES), np.float32)
    np.add.at(by_word.ravel(), plan.words.astype(np.intp) * by_word.shape[1] + assigned, _ONE)
    totals = np.bincount(assigned, minlength=depth * LANES).astype(np.int32)
    in_use = np.isin(np.arange(depth * LANES), columns).astype(np.float32)
    priors = np.float32(alpha), np.float32(beta)

    averaged = max(1, round(AVERAGED_SHARE * sweeps))
    summed = np.zeros(by_word.shape)
    layout = (plan.words, plan.rounds, plan.groups, columns, in_use, (0,) * depth)
    for sweep, state in enumerate(random.integers(2**64, size=sweeps, dtype=np.uint64)):
        _sweep(assigned, by_word, totals, priors, state, *layout)
        if sweep >= sweeps - averaged:
            summed += by_word
    return summed[:, columns[:topics]].T / averaged


@compiled(error_model="numpy")
def _sweep(
    assigned: np.ndarray,
    by_word: np.ndarray,
    totals: np.ndarray,
    priors: tuple[np.float32, np.float32],
    state: np.uint64,
    words: np.ndarray,
    rounds: np.ndarray,
    groups: np.ndarray,
    columns: np.ndarray,
    in_use: np.ndarray,
    depth: tuple[int, ...],
) -> None:
    """Draw every word's topic again. Indices are unsigned, which spares numba its test for negative ones."""
    width = len(depth) * LANES
    by_story, scales = np.empty((LARGEST_GROUP, width), np.float32), np.empty(width, np.float32)
    smoothing = np.float32(len(by_word)) * priors[1]
    for group in range(len(groups) - 1):
        bounds = rounds[groups[group] : groups[group + 1] + np.uint64(1)]
        by_story.fill(0)
        for turn in range(len(bounds) - 1):
            for i in range(bounds[turn], bounds[turn + 1]):
                by_story[i - bounds[turn], assigned[i]] += _ONE
        for turn in range(len(bounds) - 1):
            first, end = bounds[turn], bounds[turn + 1]
            for i in range(first, end):
                topic = assigned[i]
                by_story[i - first, topic] -= _ONE
                by_word[words[i], topic] -= _ONE
                totals[topic] -= 1
            for column in range(width):
                scales[column] = in_use[column] / (np.float32(totals[column]) + smoothing)
            for i in range(first, end):
                state = state * MULTIPLIER + INCREMENT
                u = np.float32(np.int32(state >> np.uint64(40))) * np.float32(2.0**-24)
                assigned[i] = columns[
                    draw_topic(by_story, i - first, by_word, words[i], scales, priors, u, depth)
                ]
            for i in range(first, end):
                topic = assigned[i]
                by_story[i - first, topic] += _ONE
                by_word[words[i], topic] += _ONE
                totals[topic] += 1
