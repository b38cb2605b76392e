"""Texts as the terms that text models count: Porter stems of English words, and the nouns, verbs and
adjectives of Japanese. Stop words, numbers, single letters and the names of companies are left out.

A text's terms depend on that text and the list of companies alone. Frequency limits and idf belong to a fit.
"""

import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from Stemmer import Stemmer

from newsvol.jobs.progress import Progress
from newsvol.text.japanese import content_words
from newsvol.text.names import CompanyFinder
from newsvol.text.tokens import UNSPACED, Tokens, in_chunks, tokenize

STOP_WORDS = frozenset(
    " ".join(
        tomllib.loads((files("newsvol_resources") / "stop_words.toml").read_text("utf-8")).values()
    ).split()
)


@dataclass(frozen=True, eq=False)
class Terms:
    """Text i holds the terms `vocabulary[ids[offsets[i]:offsets[i + 1]]]`, in reading order.

    The vocabulary is sorted (words, then pairs), so the terms that some texts use keep their order whatever
    other texts are present. `spellings` holds the ways in which each term was written, commonest first and
    joined by "|"; it looks at all the texts, and is for display.
    """

    ids: np.ndarray
    offsets: np.ndarray
    vocabulary: np.ndarray
    spellings: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def readable(self) -> np.ndarray:
        """The word to show for each term."""
        return np.array([spellings.partition("|")[0] for spellings in self.spellings], object)

    def counts(self) -> csr_matrix:
        """Occurrences, a row for each text and a column for each term."""
        ones = np.ones(len(self.ids), np.float32)
        shape = len(self), len(self.vocabulary)
        counts = csr_matrix((ones, self.ids.copy(), self.offsets.copy()), shape)
        counts.sum_duplicates()
        return counts

    def take(self, rows: np.ndarray | slice) -> Self:
        """Those texts, chosen by position, mask or slice, over the same vocabulary."""
        starts, lengths = self.offsets[:-1][rows], np.diff(self.offsets)[rows]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        places = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
        return type(self)(self.ids[places], offsets, self.vocabulary, self.spellings)

    def compact(self) -> Self:
        """Over only the terms that these texts use, so that no other text has a part in their numbers."""
        used = np.bincount(self.ids, minlength=len(self.vocabulary)) > 0
        numbers = np.cumsum(used, dtype=self.ids.dtype) - 1
        return type(self)(numbers[self.ids], self.offsets, self.vocabulary[used], self.spellings[used])

    def with_pairs(self) -> Self:
        """With a term "first second" for each two that follow one another in a text, placed between them."""
        size, lengths = len(self.vocabulary), np.diff(self.offsets)
        continues = np.ones(len(self.ids), bool)
        continues[self.offsets[1:][lengths > 0] - 1] = False
        leads = np.flatnonzero(continues)
        pairs, pair_ids = np.unique(
            self.ids[leads] * np.int64(size) + self.ids[leads + 1], return_inverse=True
        )
        first, second = np.divmod(pairs, max(size, 1))
        gap = np.array(["" if is_japanese(word) else " " for word in self.readable], object)
        return type(self)(
            np.insert(self.ids, leads + 1, size + pair_ids),
            np.concatenate([[0], np.cumsum(np.maximum(2 * lengths - 1, 0))]),
            np.concatenate([self.vocabulary, (self.vocabulary + " ")[first] + self.vocabulary[second]]),
            np.concatenate([self.spellings, (self.readable + gap)[first] + self.readable[second]]),
        )


def split_terms(
    texts: pd.Series,
    *,
    companies: pd.DataFrame | None = None,
    stem: bool = True,
    stop_words: Collection[str] = STOP_WORDS,
    progress: Progress | None = None,
) -> Terms:
    """The terms of each text; a missing text has none. `companies` has `ticker`, `name` and `aliases`."""
    progress = progress or Progress()
    reader = _Reader(companies, stem, stop_words, progress)
    forms, lengths = [np.empty(0, np.int32)], [np.zeros(1, int)]
    for _, (tokens,) in in_chunks(progress, "Reading words", texts):
        text, _, _, form = reader.read(tokens).T
        forms.append(form.astype(np.int32))
        lengths.append(np.bincount(text, minlength=len(tokens.texts)))
    written = np.concatenate(forms)

    uses = np.bincount(written, minlength=len(reader.forms)).tolist()
    spellings: dict[str, list[str]] = {}
    for term, _, form in sorted(
        (term, -uses[number], form) for (term, form), number in reader.forms.items() if uses[number]
    ):
        spellings.setdefault(term, []).append(form)
    id_of = {term: number for number, term in enumerate(spellings)}
    return Terms(
        np.array([id_of.get(term, -1) for term, _ in reader.forms], np.int32)[written],
        np.cumsum(np.concatenate(lengths)),
        np.array(list(spellings), object),
        np.array(["|".join(forms) for forms in spellings.values()], object),
    )


def term_spans(
    text: str,
    *,
    companies: pd.DataFrame | None = None,
    stem: bool = True,
    stop_words: Collection[str] = STOP_WORDS,
) -> list[tuple[int, int, str]]:
    """(start, end, term) for each term that `split_terms` finds; `text[start:end]` is the word."""
    return spans_of([text], companies=companies, stem=stem, stop_words=stop_words)[0]


def spans_of(
    texts: Sequence[str],
    *,
    companies: pd.DataFrame | None = None,
    stem: bool = True,
    stop_words: Collection[str] = STOP_WORDS,
) -> list[list[tuple[int, int, str]]]:
    """`term_spans` of many texts, for which the companies are prepared once."""
    reader = _Reader(companies, stem, stop_words, Progress())
    found = reader.read(tokenize(texts)).tolist()
    terms = [term for term, _ in reader.forms]
    spans: list[list[tuple[int, int, str]]] = [[] for _ in texts]
    for text, start, end, form in found:
        spans[text].append((start, end, terms[form]))
    return spans


def is_japanese(word: str) -> bool:
    return word[-1:] >= "\u3000"


class _Reader:
    """Numbers each (term, written form) as it first meets it, so that a distinct word is stemmed once."""

    def __init__(
        self, companies: pd.DataFrame | None, stem: bool, stop_words: Collection[str], progress: Progress
    ) -> None:
        self.forms: dict[tuple[str, str], int] = {}
        self._finder = None if companies is None or companies.empty else CompanyFinder(companies)
        self._stem = Stemmer("porter", 0).stemWord if stem else str
        self._stop_words = frozenset(stop_words)
        self._progress = progress
        self._english: dict[str, int] = {}

    def read(self, tokens: Tokens) -> np.ndarray:
        """A row (text, start, end, form) for each term, in reading order."""
        masked = self._masked(tokens)
        unspaced = tokens.traits & UNSPACED != 0
        japanese = np.bincount(tokens.text, np.where(unspaced, 1, -1), len(tokens.texts)) > 0

        form = np.array([self._english_form(word) for word in tokens.words], int)[tokens.codes]
        kept = np.flatnonzero((form >= 0) & ~masked & ~japanese[tokens.text])
        found = np.column_stack([tokens.text[kept], tokens.starts[kept], tokens.ends[kept], form[kept]])
        if not japanese.any():
            return found
        found = np.concatenate([found, self._japanese(tokens, np.flatnonzero(japanese), masked)])
        return found[np.argsort(found[:, 0], kind="stable")]

    def _masked(self, tokens: Tokens) -> np.ndarray:
        depth = np.zeros(len(tokens) + 1, int)
        if self._finder:
            names = self._finder.mentions(tokens)
            np.add.at(depth, names.first, 1)
            np.add.at(depth, names.last + 1, -1)
        return np.cumsum(depth[:-1]) > 0

    def _english_form(self, word: str) -> int:
        if word not in self._english:
            counts = len(word) > 1 and not word[0].isdigit() and word not in self._stop_words
            self._english[word] = self._number(self._stem(word), word) if counts else -1
        return self._english[word]

    def _japanese(self, tokens: Tokens, texts: np.ndarray, masked: np.ndarray) -> np.ndarray:
        blanked: dict[int, list[str]] = {}
        for text, start, end in np.column_stack([tokens.text, tokens.starts, tokens.ends])[masked].tolist():
            blanked.setdefault(text, list(tokens.texts[text]))[start:end] = " " * (end - start)
        analysed: dict[str, list[tuple[int, int, int]]] = {}
        found = []
        for text in texts.tolist():
            self._progress.check()
            written = "".join(blanked[text]) if text in blanked else tokens.texts[text]
            if written not in analysed:
                analysed[written] = [
                    (word.start, word.end, self._number(word.term, word.form))
                    for word in content_words(written)
                    if self._stop_words.isdisjoint((word.term, word.form))
                    and word.term.isalnum()
                    and not (word.term.isascii() and (len(word.term) == 1 or word.term[0].isdigit()))
                ]
            found += [(text, *word) for word in analysed[written]]
        return np.array(found, int).reshape(-1, 4)

    def _number(self, term: str, form: str) -> int:
        return self.forms.setdefault((term, form), len(self.forms))
