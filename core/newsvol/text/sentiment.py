"""Sentiment from a word list, with negations.

A positive word counts 1 and a negative one -1, inverted once if a negation ends right before it in the same
sentence. A text is positive if the mean of these exceeds 0.05 and negative if it is below -0.05.
"""

from functools import cache, lru_cache

import numpy as np
import pandas as pd

from newsvol.jobs.progress import Progress
from newsvol.text.phrases import Matches, Phrases
from newsvol.text.tokens import Tokens, in_chunks, tokenize
from newsvol.text.wordlists import WordList

NEUTRAL_BAND = 0.05
NEGATIONS = (
    *("no", "not", "none", "never", "nothing", "nobody", "nowhere", "neither", "nor", "hardly", "scarcely"),
    *("seldom", "barely", "few", "little", "rarely", "instead", "can't", "cannot", "don't", "doesn't"),
    *("didn't", "mustn't", "won't", "despite", "overly", "too", "less"),
    *("can not", "do not", "did not", "short of", "not every", "not all", "not much", "not many"),
    *("not always", "not so", "instead of", "far from", "not to", "never to", "no way", "out of", "not very"),
    *("not enough", "too few", "too little", "no big", "not big", "no significant", "not significant"),
    *("not at all", "by no means", "in no way", "in place of", "in spite of", "in lieu of"),
)


def score_stories(news: pd.DataFrame, word_list: WordList, progress: Progress | None = None) -> pd.DataFrame:
    """Each story's `sentiment` (-1, 0 or 1) and its `words`, headline and body together.

    The headline decides unless it is neutral; then the body does. A story that a learned list may not read
    is neutral.
    """
    sentiment, words = np.zeros(len(news), np.int8), np.zeros(len(news), np.int64)
    for rows, (headlines, bodies) in in_chunks(progress, "Reading sentiment", news["headline"], news["body"]):
        by_headline = _labels(headlines, word_list)
        sentiment[rows] = np.where(by_headline != 0, by_headline, _labels(bodies, word_list))
        words[rows] = headlines.word_counts() + bodies.word_counts()
    return pd.DataFrame({"sentiment": sentiment * word_list.may_read(news), "words": words}, index=news.index)


def net_counts(texts: pd.Series, word_list: WordList, progress: Progress | None = None) -> np.ndarray:
    """Each text's positive words less its negative ones, after negation."""
    counts = np.zeros(len(texts))
    for rows, (tokens,) in in_chunks(progress, "Counting listed words", texts):
        found, signs = _signed_words(tokens, word_list)
        counts[rows] = np.bincount(tokens.text[found.first], signs, len(tokens.texts))
    return counts


def marked_words(text: str, word_list: WordList) -> list[tuple[int, int, int]]:
    """(start, end, sign) of each word that counts, after negation; `text[start:end]` is the word."""
    tokens = tokenize([text])
    found, signs = _signed_words(tokens, word_list)
    starts, ends = tokens.starts[found.first].tolist(), tokens.ends[found.last].tolist()
    return list(zip(starts, ends, signs.tolist(), strict=True))


def _labels(tokens: Tokens, word_list: WordList) -> np.ndarray:
    found, signs = _signed_words(tokens, word_list)
    text, size = tokens.text[found.first], len(tokens.texts)
    relative = np.bincount(text, signs, size) / np.maximum(np.bincount(text, minlength=size), 1)
    return np.sign(relative) * (np.abs(relative) > NEUTRAL_BAND)


def _signed_words(tokens: Tokens, word_list: WordList) -> tuple[Matches, np.ndarray]:
    entries, signs = _entries(word_list)
    found = entries.find(tokens).outermost()
    # Entries that differ only in case or accents match the same place, and count once.
    found = found[np.diff(found.first, prepend=-1) != 0]
    follows_negation = np.zeros(len(tokens) + 1, bool)
    follows_negation[_negations().find(tokens).last + 1] = True
    negated = follows_negation[found.first] & ~tokens.opens_sentence[found.first]
    return found, np.where(negated, -signs[found.phrase], signs[found.phrase])


@lru_cache(maxsize=4)
def _entries(word_list: WordList) -> tuple[Phrases, np.ndarray]:
    entries = sorted(word_list.positive ^ word_list.negative)
    return Phrases(entries), np.array([1 if entry in word_list.positive else -1 for entry in entries], int)


@cache
def _negations() -> Phrases:
    return Phrases(NEGATIONS)
