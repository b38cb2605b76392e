import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.store.kinds import NEWS, WORDLIST
from newsvol.text import tokens
from newsvol.text.sentiment import NEGATIONS, marked_words, score_stories
from newsvol.text.wordlists import WordList, builtin_word_list, word_list_from

WORDS = WordList("test", frozenset({"good", "won", "増益", "loss narrows"}), frozenset({"bad", "loss"}))


def score(headlines, bodies=None, word_list=WORDS, progress=None):
    return score_stories(
        NEWS.conform(pd.DataFrame({"headline": headlines, "body": bodies})), word_list, progress
    )


def naive_signs(text):
    signs = []
    for sentence in re.split(r"[.!?]", text.lower()):
        words = re.findall(r"[a-z']+", sentence)
        for at, word in enumerate(words):
            negated = any(" ".join(words[start:at]) in NEGATIONS for start in range(at))
            if word in ("good", "won", "bad", "loss"):
                signs.append((1 if word in ("good", "won") else -1) * (-1 if negated else 1))
    return signs


def naive_label(text):
    signs = naive_signs(text)
    relative = sum(signs) / len(signs) if signs else 0
    return 1 if relative > 0.05 else -1 if relative < -0.05 else 0


def test_there_are_28_single_24_double_and_6_triple_negations():
    lengths = [len(phrase.split()) for phrase in set(NEGATIONS)]
    assert [lengths.count(n) for n in (1, 2, 3)] == [28, 24, 6]


def test_every_negation_inverts_the_next_word_once():
    assert set(score([f"It was {negation} good" for negation in NEGATIONS])["sentiment"]) == {-1}
    assert set(score([f"It was {negation.upper()} bad" for negation in NEGATIONS])["sentiment"]) == {1}


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("No. Good results", 1),
        ("not really good", 1),
        ("We don’t good", -1),
        ("They won't", 0),
        ("goodness", 0),
        ("ＧＯＯＤ", 1),
        ("good/bad/bad", -1),
        ("Loss narrows", 1),
        ("今期は増益の見通し", 1),
        ("good " * 21 + "bad " * 19, 0),
        ("good " * 21 + "bad " * 18, 1),
    ],
)
def test_labels(text, label):
    assert score([text])["sentiment"].tolist() == [label]


def test_a_negation_does_not_reach_into_the_next_story():
    assert score(["not", "good", "by no", "means good"])["sentiment"].tolist() == [0, 1, 0, 1]


def test_the_body_is_read_only_when_the_headline_is_neutral():
    scores = score(["good", "good bad", None, "plain"], ["bad bad", "bad", "good", None])
    assert scores["sentiment"].tolist() == [1, -1, 1, 0]
    assert scores["words"].tolist() == [3, 3, 1, 1]


def test_words_are_what_spaces_separate_and_two_japanese_characters():
    texts = [
        "U.S. firm's 3.5% year-end gain - Reuters",
        "業績予想の修正に関するお知らせ",
        "",
        "🙂",
        "ABC社の決算",
    ]
    assert score(texts)["words"].tolist() == [6, 8, 0, 0, 3]


PIECES = ["good", "Bad", "loss", "won", "won't", "not", "at", "all", "no", "way", "of", "out", "too", "firm"]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", ", ", ". ", "? "]))).map(
    lambda pairs: "".join(word + gap for word, gap in pairs)
)


@settings(max_examples=150)
@given(st.lists(TEXTS, min_size=1, max_size=5))
def test_labels_and_marks_agree_with_a_naive_reading(texts):
    assert score(texts)["sentiment"].tolist() == [naive_label(text) for text in texts]
    assert [sign for _, _, sign in marked_words(texts[0], WORDS)] == naive_signs(texts[0])


@given(st.text())
def test_marks_point_at_the_words_whatever_precedes_them(before):
    text = f"{before}. İ🙂 Good, not bad"
    assert [(text[start:end], sign) for start, end, sign in marked_words(text, WORDS)[-2:]] == [
        ("Good", 1),
        ("bad", 1),
    ]


def test_chunks_report_progress_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(tokens, "CHARACTERS_PER_CHUNK", 20)
    seen = []
    scores = score(["good", "not good", "plain"] * 10, progress=Progress(seen.append))
    assert scores["sentiment"].tolist() == [1, -1, 0] * 10
    assert len(seen) > 5
    assert seen[-1].done == 30
    progress = Progress(lambda status: progress.cancel())
    with pytest.raises(Cancelled):
        score(["good"] * 30, progress=progress)


def test_every_built_in_entry_is_found_with_its_own_sign():
    words = builtin_word_list()
    assert not words.positive & words.negative
    assert set(score(sorted(words.positive), word_list=words)["sentiment"]) == {1}
    assert set(score(sorted(words.negative), word_list=words)["sentiment"]) == {-1}


def test_an_imported_list_keeps_its_own_positive_and_negative_words():
    rows = [("a", "up", "positive"), ("a", "null", "negative"), ("a", "may", "modal"), ("b", "may", "modal")]
    rows = WORDLIST.conform(pd.DataFrame(rows, columns=["name", "word", "category"]))
    assert word_list_from(rows, "a") == WordList("a", frozenset({"up"}), frozenset({"null"}))
    with pytest.raises(NewsVolError, match="no words in the categories"):
        word_list_from(rows, "b")
    with pytest.raises(NewsVolError, match="Imported lists: a, b"):
        word_list_from(rows, "c")
