from collections import Counter
from itertools import product

import numpy as np
import pytest
from numba import njit
from scipy.special import gammaln

from newsvol.models.topics import gibbs, quality
from newsvol.models.topics.corpus import Corpus
from newsvol.models.topics.draw import LANES, columns_for, depth_for, draw_topic
from newsvol.models.topics.engines import Design, fit_topics
from newsvol.models.topics.lda import PASSES, Lda

TOPICS, WORDS_EACH = 4, 15


def corpus_of(stories, size):
    words = np.array([word for story in stories for word in story], np.int32)
    return Corpus(words, np.cumsum([0, *map(len, stories)]), size)


def stories_of(corpus):
    return np.split(corpus.words, corpus.offsets[1:-1])


def planted(stories=1000, longest=12, seed=0):
    """Each story is on one topic, whose words are its own but for one in ten. Some stories are empty."""
    random, size = np.random.default_rng(seed), TOPICS * WORDS_EACH
    topic = random.integers(TOPICS, size=stories)
    texts = [
        np.where(
            random.random(n) < 0.9,
            k * WORDS_EACH + random.integers(WORDS_EACH, size=n),
            random.integers(size, size=n),
        )
        for k, n in zip(topic, random.integers(longest, size=stories), strict=True)
    ]
    return corpus_of(texts, size), topic


@njit
def drawn(by_story, by_word, scales, priors, shares, depth):
    return [draw_topic(by_story, 1, by_word, 2, scales, priors, u, depth) for u in shares]


@pytest.mark.parametrize("topics", [3, 20])
def test_the_vector_draw_is_a_search_of_the_running_sum(topics):
    random, width = np.random.default_rng(topics), depth_for(topics) * LANES
    by_story, by_word = random.integers(5, size=(2, 3, width)).astype(np.float32)
    columns, scales = columns_for(topics)[:topics], np.zeros(width, np.float32)
    scales[columns] = random.random(topics)
    shares, priors = random.random(2000, np.float32), (np.float32(0.1), np.float32(0.01))
    running = np.cumsum(((by_story[1] + 0.1) * (by_word[2] + 0.01) * scales)[columns], dtype=float)
    found = drawn(by_story, by_word, scales, priors, shares, (0,) * depth_for(topics))
    assert found == np.searchsorted(running, shares * running[-1]).tolist()


def test_the_sampler_draws_from_the_exact_posterior():
    corpus, alpha, beta = corpus_of([[0, 0, 1], [1, 2]], 3), 0.3, 0.2
    exact = Counter()
    for assigned in product(range(2), repeat=5):
        by_word, by_story = np.zeros((2, 3)), np.zeros((2, 2))
        np.add.at(by_word, (assigned, corpus.words), 1)
        np.add.at(by_story, (assigned, corpus.story), 1)
        log = gammaln(by_story + alpha).sum() + gammaln(by_word + beta).sum()
        exact[tuple(by_word[0])] += np.exp(log - gammaln(by_word.sum(axis=1) + 3 * beta).sum())
    seen = Counter(tuple(gibbs.sample_counts(corpus, 2, alpha, beta, 15, seed)[0]) for seed in range(2000))
    assert sum(abs(seen[key] / 2000 - chance / exact.total()) for key, chance in exact.items()) / 2 < 0.05


def test_rounds_of_many_stories_keep_every_word_and_find_what_the_exact_sampler_does(monkeypatch):
    corpus, _ = planted(13_000)
    grouped = gibbs.sample_counts(corpus, TOPICS, 0.1, 0.01, 60, 0)
    assert np.diff(gibbs.schedule(corpus, np.random.default_rng(0)).rounds).max() == gibbs.LARGEST_GROUP
    assert grouped.sum(axis=0) == pytest.approx(np.bincount(corpus.words))
    monkeypatch.setattr(gibbs, "LARGEST_GROUP", 1)
    assert quality.stability(grouped, gibbs.sample_counts(corpus, TOPICS, 0.1, 0.01, 60, 1)).min() > 0.99


@pytest.mark.parametrize("engine", ["gibbs", "online", "doc2vec"])
def test_an_engine_finds_planted_topics_repeats_itself_and_ignores_the_batch(engine):
    corpus, topic = planted(400, 40)
    design = Design(engine, TOPICS, sweeps=200, seed=1)
    model, again = fit_topics(corpus, design), fit_topics(corpus, design)
    shares, has_words = model.shares(corpus), corpus.lengths > 0
    found = np.array(
        [np.bincount(top // WORDS_EACH).argmax() for top in quality.top_words(model.word_weights)]
    )
    assert (found[shares.argmax(axis=1)] == topic)[has_words].mean() > 0.93
    assert shares.sum(axis=1) == pytest.approx(has_words * 1.0, abs=1e-4)
    assert np.array_equal(model.word_weights, again.word_weights)
    assert np.array_equal(shares, again.shares(corpus))
    for few in ([300, 7, 8], [5]):
        alone = corpus_of([stories_of(corpus)[row] for row in few], corpus.size)
        assert np.array_equal(model.shares(alone), shares[few])


def test_shares_are_the_fixed_point_of_a_plain_loop():
    corpus, _ = planted(20)
    weights = np.random.default_rng(0).dirichlet(np.full(corpus.size, 0.3), 5)
    for story, shares in zip(stories_of(corpus), Lda(weights, 0.1).shares(corpus), strict=True):
        chances = np.zeros((len(story), 5))
        for _ in range(PASSES):
            chances = weights.T[story] * (chances.sum(axis=0) - chances + 0.1)
            chances /= chances.sum(axis=1, keepdims=True)
        assert shares == pytest.approx(chances.sum(axis=0) / max(len(story), 1), abs=1e-4)


@pytest.mark.parametrize("longest", [8, 60])
def test_coherence_equals_gensims(longest):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    corpus, _ = planted(200, longest)
    top, texts = np.array([range(10), range(10, 20), range(5, 55, 5)]), corpus.texts()
    peer = CoherenceModel(
        topics=top.astype(str).tolist(),
        texts=texts,
        dictionary=Dictionary(texts),
        coherence="c_npmi",
        processes=1,
    )
    assert quality.coherence(corpus, top) == pytest.approx(peer.get_coherence_per_topic(), abs=1e-12)


def test_held_out_likelihood_rewards_the_true_number_of_topics():
    (corpus, _), (unseen, _) = planted(), planted(seed=1)
    even = Lda(np.full((2, corpus.size), 1 / corpus.size), 0.1)
    fits = [even, *(fit_topics(corpus, Design(topics=topics, sweeps=50)) for topics in (2, TOPICS))]
    scores = [quality.held_out_likelihood(model, unseen) for model in fits]
    assert scores[0] == pytest.approx(-np.log(corpus.size), abs=1e-5)
    assert scores[0] < scores[1] < scores[2]


def test_diversity_stability_and_the_map_on_known_topics():
    weights = np.array([[0.5, 0.5, 0, 0], [0.4, 0.6, 0, 0], [0, 0, 0.5, 0.5]])
    assert quality.diversity(quality.top_words(weights, 2)) == pytest.approx(4 / 6)
    assert quality.stability(weights, weights[::-1]) == pytest.approx([1, 1, 1])
    assert quality.match(quality.likeness(weights, weights[:2]), 0.5).tolist() == [0, 1, -1]
    places = quality.map_places(weights)
    assert np.linalg.norm(places[0] - places[2]) == pytest.approx(np.sqrt(2))
