"""Many texts cut into tokens at once, as arrays.

A token is a run of letters and digits, or one Japanese or Chinese character, so that a phrase of tokens is
whole words in English and any stretch of text in Japanese. Tokens are compared without regard to case,
character width or Latin accents. "can't" and "AT&T" are one token each; "Apple's" is two.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from newsvol.jobs.progress import Progress

# What a character is. A token's or a gap's traits are the union of its characters'.
WORD, UPPER, LOWER, UNSPACED, KATAKANA, KANJI, SPACE, STOP, COLON, DOLLAR = (1 << bit for bit in range(10))
CHARACTERS_PER_CHUNK = 1_000_000
CHARACTERS_PER_JAPANESE_WORD = 2
_BYTES_PER_CHARACTER = 2
_SCRIPTS = {
    "CJK": KANJI,
    "IDEOGRAPHIC": KANJI,
    "HIRAGANA": 0,
    "KATAKANA": KATAKANA,
    "KATAKANA-HIRAGANA": KATAKANA,
}
_SIGNS = dict.fromkeys(".!?。…", STOP) | {":": COLON, "$": DOLLAR}
_END_OF_LATIN = "\u024f"


@dataclass(frozen=True, eq=False)
class Tokens:
    """The tokens of `texts`, in order. `starts` and `ends` count characters within the token's own text."""

    texts: Sequence[str]
    text: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    traits: np.ndarray
    gap_before: np.ndarray
    codes: np.ndarray
    vocabulary: pa.Array

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def opens_text(self) -> np.ndarray:
        return np.diff(self.text, prepend=-1) != 0

    @cached_property
    def opens_sentence(self) -> np.ndarray:
        return self.opens_text | (self.gap_before & STOP != 0)

    @cached_property
    def words(self) -> list[str]:
        """The vocabulary as text, folded to lower case."""
        return [word.decode("utf-16-le") for word in self.vocabulary.to_pylist()]

    def word_counts(self) -> np.ndarray:
        """Words in each text: what spaces separate, and one for every two Japanese characters."""
        unspaced = self.traits & UNSPACED != 0
        opens_word = self.opens_text | (self.gap_before & SPACE != 0) | np.roll(unspaced, 1)
        spaced = np.bincount(self.text[opens_word & ~unspaced], minlength=len(self.texts))
        characters = np.bincount(self.text[unspaced], minlength=len(self.texts))
        return spaced - (-characters // CHARACTERS_PER_JAPANESE_WORD)


def tokenize(texts: Sequence[str]) -> Tokens:
    folding, traits_of = _character_tables()
    joined = "\n".join(["", *texts, "\n"]).encode("utf-32-le", "surrogatepass")
    characters = np.frombuffer(joined, np.uint32)
    folded, traits = folding.take(characters, mode="clip"), traits_of.take(characters, mode="clip")
    _read_punctuation(folded, traits)

    in_word, alone = traits & WORD != 0, traits & UNSPACED != 0
    cut = (in_word[1:] != in_word[:-1]) | alone[1:] | alone[:-1]
    text_starts = np.cumsum([1, *(len(text) + 1 for text in texts)])
    cut[text_starts - 1] = True
    edges = np.concatenate([[0], np.flatnonzero(cut) + 1, [len(folded)]])
    piece_traits = np.bitwise_or.reduceat(traits, edges[:-1])
    pieces = np.flatnonzero(piece_traits & WORD)
    before = piece_traits[pieces - 1]

    buffers = [None, pa.py_buffer(edges * _BYTES_PER_CHARACTER), pa.py_buffer(folded)]
    words = pa.Array.from_buffers(pa.large_binary(), len(edges) - 1, buffers).take(pieces).dictionary_encode()
    starts = edges[pieces]
    text = np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(starts, text_starts)))
    return Tokens(
        texts,
        text,
        starts - text_starts[text],
        edges[pieces + 1] - text_starts[text],
        piece_traits[pieces],
        np.where((before & WORD == 0) & (starts > text_starts[text]), before, 0),
        words.indices.to_numpy(),
        words.dictionary,
    )


def in_chunks(
    progress: Progress | None, stage: str, *columns: pd.Series
) -> Iterator[tuple[slice, list[Tokens]]]:
    """The columns' tokens, a run of rows at a time, reporting after each. A missing text is an empty one."""
    progress = progress or Progress()
    texts = [column.astype("str").fillna("") for column in columns]
    sizes = np.cumsum(np.sum([column.str.len().to_numpy(int) + 1 for column in texts], axis=0))
    firsts = np.flatnonzero(np.diff(sizes // CHARACTERS_PER_CHUNK, prepend=-1))
    progress.begin(stage, len(sizes), "stories")
    for first, last in pairwise([*firsts.tolist(), len(sizes)]):
        yield (
            slice(first, last),
            [tokenize(column.iloc[first:last].to_numpy(object).tolist()) for column in texts],
        )
        progress.advance(last - first)


def _read_punctuation(folded: np.ndarray, traits: np.ndarray) -> None:
    """Mark in `traits` the signs that join a word, and unmark the points that end no sentence."""

    def letter(at: np.ndarray) -> np.ndarray:
        return traits[at] & (WORD | UNSPACED) == WORD

    signs = np.flatnonzero((folded == ord("'")) | (folded == ord("&")))
    possessive = (folded[signs] == ord("'")) & (folded[signs + 1] == ord("s")) & ~letter(signs + 2)
    traits[signs[letter(signs - 1) & letter(signs + 1) & ~possessive]] = WORD

    points = np.flatnonzero(folded == ord("."))
    decimal = (folded[points + 1] >= ord("0")) & (folded[points + 1] <= ord("9"))
    initial = (traits[points - 1] & (UPPER | LOWER) != 0) & ~letter(points - 2)
    traits[points[decimal | initial]] = 0


@cache
def _character_tables() -> tuple[np.ndarray, np.ndarray]:
    """Each basic-plane character's folded form and traits. Any higher one is read as the last, a gap."""
    described = [_describe(chr(code)) for code in range(0x10000)]
    folded, traits = zip(*described, strict=True)
    return np.array(folded, np.uint16), np.array(traits, np.uint16)


def _describe(character: str) -> tuple[int, int]:
    plain = unicodedata.normalize("NFKD" if character <= _END_OF_LATIN else "NFKC", character)
    if len(plain) > 1 and not character.isalpha():
        plain = character
    plain = "'" if character in "’‘´`" else plain[0]
    if not plain.isalnum() or ord(plain) > 0xFFFF:
        return ord(plain) & 0xFFFF, SPACE if plain.isspace() else _SIGNS.get(plain, 0)
    script = _SCRIPTS.get(unicodedata.name(plain, "").partition(" ")[0])
    if script is not None:
        return ord(plain), WORD | UNSPACED | script
    return ord(plain.lower()[0]), WORD | (UPPER if plain.isupper() else LOWER if plain.islower() else 0)
