"""Finding many phrases in many texts at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.text.tokens import Tokens, tokenize


@dataclass(frozen=True, eq=False)
class Matches:
    """Where phrases occur: the first and last token of each occurrence, and the phrase's number."""

    first: np.ndarray
    last: np.ndarray
    phrase: np.ndarray

    def __getitem__(self, kept: np.ndarray) -> "Matches":
        return Matches(self.first[kept], self.last[kept], self.phrase[kept])

    def outermost(self) -> "Matches":
        """In reading order, without the occurrences that lie inside a longer one."""
        found = self[np.lexsort((-self.last, self.first))]
        new_span = (np.diff(found.first, prepend=-1) != 0) | (np.diff(found.last, prepend=-1) != 0)
        reaches_further = np.diff(np.maximum.accumulate(found.last), prepend=-1) > 0
        return found[reaches_further[new_span][np.cumsum(new_span) - 1]]

    def labels(self, tokens: Tokens, label_of: np.ndarray, separator: str) -> list[str]:
        """For each text, the distinct labels of the phrases found in it, sorted and joined."""
        found: dict[int, set[str]] = {}
        for text, label in zip(tokens.text[self.first].tolist(), label_of[self.phrase].tolist(), strict=True):
            found.setdefault(text, set()).add(label)
        joined = [""] * len(tokens.texts)
        for text, labels in found.items():
            joined[text] = separator.join(sorted(labels))
        return joined


class Phrases:
    """A trie of phrases over tokens. With `prefixes`, a word followed by * stands for all that begin so."""

    def __init__(self, phrases: Sequence[str], *, prefixes: bool = False) -> None:
        self.tokens = tokens = tokenize(phrases)
        words = tokens.vocabulary.take(tokens.codes).to_pylist()
        symbols: dict[tuple[bytes, bool], int] = {}
        edges: dict[tuple[int, int], int] = {}
        final = np.zeros(len(phrases), int)
        for phrase, word, end in zip(tokens.text.tolist(), words, tokens.ends.tolist(), strict=True):
            open_ended = prefixes and phrases[phrase][end : end + 1] in ("*", "＊")
            symbol = symbols.setdefault((word, open_ended), len(symbols))
            final[phrase] = edges.setdefault((int(final[phrase]), symbol), len(edges) + 1)

        # Symbols by the number of bytes of a token that they compare; None compares all of it.
        self._symbols: dict[int | None, dict[bytes, int]] = {None: {}}
        for (word, open_ended), symbol in symbols.items():
            self._symbols.setdefault(len(word) if open_ended else None, {})[word] = symbol
        self._symbol_count = len(symbols)
        self._edges = pd.Index([node * len(symbols) + symbol for node, symbol in edges], dtype="int64")
        self._by_node = np.argsort(final, kind="stable")
        self._node_starts = np.searchsorted(final[self._by_node], np.arange(len(edges) + 2))
        self._stops = np.bincount(tokens.text[tokens.opens_sentence], minlength=len(phrases)) - 1

    def find(self, tokens: Tokens, *, across_sentences: bool = False) -> Matches:
        """Every occurrence, overlapping ones included. None spans more sentences than its phrase does."""
        symbols = self._symbols_of(tokens.vocabulary)
        first = np.flatnonzero(symbols.max(axis=1, initial=-1)[tokens.codes] >= 0)
        last, node = first, np.zeros(len(first), int)
        continues = np.append(~tokens.opens_text[1:], False)
        visits = [(first[:0], last[:0], node[:0])]
        while len(first):
            options = symbols[tokens.codes[last]]
            walk, option = np.nonzero(options >= 0)
            node = self._edges.get_indexer(node[walk] * self._symbol_count + options[walk, option]) + 1
            walk, node = walk[node > 0], node[node > 0]
            first, last = first[walk], last[walk]
            visits.append((first, last, node))
            onward = continues[last]
            first, last, node = first[onward], last[onward] + 1, node[onward]

        found = self._phrases_ending(*map(np.concatenate, zip(*visits, strict=True)))
        if across_sentences:
            return found
        sentence = np.cumsum(tokens.opens_sentence)
        return found[sentence[found.last] - sentence[found.first] <= self._stops[found.phrase]]

    def _symbols_of(self, vocabulary: pa.Array) -> np.ndarray:
        """The symbols that each word fits, a row for each word, padded with -1."""
        columns = []
        for size, symbols in self._symbols.items():
            compared = vocabulary if size is None else pc.binary_slice(vocabulary, 0, size)
            place = pc.index_in(compared, pa.array(symbols, pa.large_binary())).fill_null(-1).to_numpy()
            columns.append(np.array([*symbols.values(), -1])[place])
        table = np.sort(np.column_stack(columns), axis=1)
        return table[:, (table >= 0).any(axis=0)]

    def _phrases_ending(self, first: np.ndarray, last: np.ndarray, node: np.ndarray) -> Matches:
        """A match for each phrase that ends at each visited node; phrases that read alike share a node."""
        counts = self._node_starts[node + 1] - self._node_starts[node]
        visit = np.repeat(np.arange(len(node)), counts)
        rank = np.arange(len(visit)) - (np.cumsum(counts) - counts)[visit]
        return Matches(first[visit], last[visit], self._by_node[self._node_starts[node[visit]] + rank])
