"""The sample's stories as terms, with all that a fit may know of a term before it sees a price."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from newsvol.features.subjects import places_of_listed
from newsvol.jobs.progress import Progress
from newsvol.studies.polarity.sample import Sample
from newsvol.studies.polarity.settings import PolaritySettings
from newsvol.text.sentiment import net_counts
from newsvol.text.terms import Terms, spans_of, split_terms
from newsvol.text.tokens import tokenize
from newsvol.text.wordlists import WordList, builtin_word_list


@dataclass(frozen=True, eq=False)
class Texts:
    """`headlines`, `words` and `terms` (words and pairs) have a row for each story.

    For each of `terms`, `parts` gives its first and last word, `allowed` says that it is not excluded, `listed`
    is its sign in the word list, and `priors` its sign in each list that a fit may lean on. `tone` is each
    story's net count of listed words, and `places` is where each mention's company is named. `never_met`
    are the excluded words that are no term of any story.
    """

    headlines: Terms
    words: Terms
    terms: Terms
    parts: np.ndarray
    allowed: np.ndarray
    listed: np.ndarray
    priors: np.ndarray
    tone: np.ndarray
    places: np.ndarray
    never_met: list[str]


def read_texts(
    sample: Sample,
    companies: pd.DataFrame,
    word_list: WordList,
    settings: PolaritySettings,
    progress: Progress,
) -> Texts:
    news, mentions = sample.news, sample.mentions
    text = news["headline"]
    headlines = words = progress.cached(split_terms, text, companies=companies)
    if settings.bodies and news["body"].notna().any():
        text = text.fillna("") + ".\n" + news["body"].fillna("")
        words = progress.cached(split_terms, text, companies=companies)
    terms = words.with_pairs() if "combined" in settings.models else words
    vocabulary = pd.Index(terms.vocabulary, dtype=object)
    parts = _parts(words, terms)

    excluded = excluded_terms(settings.exclude)
    barred = vocabulary.isin(excluded)
    allowed = ~barred & ~barred[parts].any(axis=1)
    word_list = without(word_list, excluded)
    listed = _signs(word_list, vocabulary)
    priors = [_signs(builtin_word_list(), vocabulary)]
    # A learned list already fits its own span, and would be believed too much.
    if word_list.name != builtin_word_list().name and not word_list.learned_to:
        priors.append(listed)
    tone = progress.cached(net_counts, text, word_list) * word_list.may_read(news)
    tickers = sample.returns.tickers[mentions["stock"]]
    places = progress.cached(
        places_of_listed, news["headline"], mentions["story"].to_numpy(), tickers, companies
    )
    met = set(vocabulary[barred])
    never_met = [word for word in settings.exclude if met.isdisjoint(excluded_terms([word]))]
    return Texts(
        headlines, words, terms, parts, allowed, listed, np.column_stack(priors), tone, places, never_met
    )


def terms_of(entries: Iterable[str]) -> list[str]:
    """Each word or phrase as a term: its stems, joined by spaces."""
    return [" ".join(term for _, _, term in spans) for spans in spans_of(list(entries))]


def without(word_list: WordList, excluded: set[str]) -> WordList:
    """The list, less the entries that are or hold an excluded term."""

    def kept(side: frozenset[str]) -> frozenset[str]:
        pairs = zip(side, terms_of(side), strict=True)
        return frozenset(entry for entry, term in pairs if excluded.isdisjoint([term, *term.split()]))

    return (
        replace(word_list, positive=kept(word_list.positive), negative=kept(word_list.negative))
        if excluded
        else word_list
    )


def excluded_terms(words: Sequence[str]) -> set[str]:
    """The terms that these words are, or stem to."""
    return {*terms_of(words), *(word.lower().replace("+", " ") for word in words)} - {""}


def _parts(words: Terms, terms: Terms) -> np.ndarray:
    """A pair stands in a text between its two words."""
    parts = np.repeat(np.arange(len(terms.vocabulary))[:, None], 2, axis=1)
    at = np.flatnonzero(terms.ids >= len(words.vocabulary))
    parts[terms.ids[at]] = np.column_stack([terms.ids[at - 1], terms.ids[at + 1]])
    return parts


def _signs(word_list: WordList, vocabulary: pd.Index) -> np.ndarray:
    """A phrase that loses a stop word, as "in the red" does, says nothing of the term that is left."""
    signs = np.zeros(len(vocabulary))
    for side, sign in ((word_list.positive, 1), (word_list.negative, -1)):
        entries = list(side)
        lengths = tokenize(entries).word_counts()
        whole = {
            term
            for entry, term, length in zip(entries, terms_of(entries), lengths, strict=True)
            if not entry.isascii() or len(term.split()) >= length
        }
        signs += sign * vocabulary.isin(whole)
    return signs
