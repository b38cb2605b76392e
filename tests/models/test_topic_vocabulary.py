import numpy as np
import pandas as pd
import pytest

from newsvol.models.topics.vocabulary import Limits, learn_vocabulary
from newsvol.text.terms import split_terms


def read(texts, learn_from=None, **limits):
    terms = split_terms(pd.Series(texts))
    vocabulary = learn_vocabulary(
        terms.take(slice(learn_from)), Limits(**{"min_stories": 1, "max_share": 1} | limits)
    )
    corpus, words = vocabulary.encode(terms), vocabulary.describe(terms)["word"].to_numpy()
    return [list(story) for story in np.split(words[corpus.words], corpus.offsets[1:-1])], vocabulary


def test_each_limit_leaves_out_its_words_and_counts_them():
    texts = ["oil bank rare", "oil bank gold", "oil gold loan", "oil loan banks", "oil zinc", "zinc"]
    stories, vocabulary = read(texts, stop_words=("Loans",), min_stories=2, max_share=0.7, max_words=2)
    assert stories == [["bank"], ["bank", "gold"], ["gold"], ["bank"], [], []]
    assert [step.lost for step in vocabulary.funnel] == [0, 1, 1, 1, 1]


def test_a_phrase_is_joined_within_a_story_and_can_be_stopped():
    texts = ["Wall Street rallies"] * 20 + ["wall", "street"]
    assert read(texts)[0][-3:] == [["wall street", "rallies"], ["wall"], ["street"]]
    assert read(texts, phrases=False)[0][0] == ["wall", "street", "rallies"]
    assert read(texts, stop_words=("wall_street",))[0][-3:] == [["rallies"], ["wall"], ["street"]]


def test_later_stories_change_neither_the_words_nor_their_numbers():
    early = ["zinc price war"] * 25 + ["copper war"]
    corpora = []
    for later in ([], ["aluminium copper war"] * 50):
        terms = split_terms(pd.Series(early + later)).take(slice(len(early)))
        corpora.append(learn_vocabulary(terms, Limits(min_stories=1, max_share=1)).encode(terms))
    assert corpora[0].size == corpora[1].size == 3
    assert np.array_equal(corpora[0].words, corpora[1].words)


def test_japanese_words_are_read_and_stopped():
    pytest.importorskip("sudachipy")
    assert "配当" in read(["配当予想の修正"])[0][0]
    assert read(["配当予想の修正"], stop_words=("配当",))[0] == [["予想", "修正"]]


def test_stories_without_words_give_an_empty_vocabulary():
    assert read(["", "the of 12"])[0] == [[], []]
