import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvol.errors import NewsVolError
from newsvol.text import japanese
from newsvol.text.terms import split_terms, term_spans

COMPANIES = pd.DataFrame(
    {"ticker": ["KLN", "7001"], "name": ["Kiln Works Inc", "青葉製作所"], "aliases": ["", ""]}
)
TEXTS = st.lists(
    st.lists(
        st.sampled_from(
            ["profit", "Profits", "fell", "the", "12", "Kiln Works", "業績の下方修正", ",", "🙂"]
        ),
        max_size=6,
    ).map(" ".join),
    max_size=6,
)


def listed(terms):
    return [list(terms.vocabulary[terms.take([row]).ids]) for row in range(len(terms))]


def split(*texts, **options):
    return split_terms(pd.Series(texts, dtype="str"), **options)


def test_english_is_stemmed_without_stop_words_numbers_or_names():
    terms = split("Kiln Works Inc's shares are down 12% as KLN warns", None, companies=COMPANIES)
    assert listed(terms) == [["share", "down", "warn"], []]


def test_stems_are_porters_and_show_as_their_commonest_word():
    terms = split("generalizations ponies", "pony ponies")
    assert dict(zip(terms.vocabulary, terms.readable, strict=True)) == {
        "gener": "generalizations",
        "poni": "ponies",
    }
    assert listed(split("the ponies", stem=False, stop_words=())) == [["the", "ponies"]]


def test_japanese_keeps_nouns_verbs_and_adjectives_with_their_affixes():
    text = "青葉製作所、２０２６年３月期の不適切な会計に関するお知らせ 赤字が大きく膨らんだ"
    assert listed(split(text, "Profits fall", companies=COMPANIES)) == [
        ["不適切", "会計", "赤字", "大きい", "膨らむ"],
        ["profit", "fall"],
    ]
    assert [text[start:end] for start, end, _ in term_spans(text, companies=COMPANIES)][-2:] == [
        "大きく",
        "膨らん",
    ]


def test_a_long_japanese_body_is_read_to_its_end():
    assert len(split("赤字。" * 20_000).ids) > 19_990


def test_japanese_without_its_extra_says_what_to_install(monkeypatch):
    japanese._dictionary.cache_clear()
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    with pytest.raises(NewsVolError, match="'ja' extra"):
        split("業績の下方修正")


def test_pairs_stay_within_their_text():
    terms = split("profits fall short", "", "warning", "業績の下方修正").with_pairs()
    assert listed(terms)[:3] == [["profit", "profit fall", "fall", "fall short", "short"], [], ["warn"]]
    assert {"profits fall", "下方修正"} <= set(terms.readable)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(TEXTS)
def test_a_texts_terms_do_not_depend_on_the_other_texts(texts):
    terms = split(*texts, companies=COMPANIES)
    alone = [[term for _, _, term in term_spans(text, companies=COMPANIES)] for text in texts]
    assert listed(terms) == alone
    assert list(terms.vocabulary) == sorted({term for own in alone for term in own})
    paired = terms.with_pairs()
    for row, own in zip(paired.counts().toarray(), alone, strict=True):
        expected = Counter(own + [" ".join(own[at : at + 2]) for at in range(len(own) - 1)])
        assert {paired.vocabulary[at]: row[at] for at in np.flatnonzero(row)} == expected
