"""The nouns, verbs and adjectives of Japanese text, by SudachiPy."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from newsvol.errors import NewsVolError

# Nouns, verbs, adjectives and adjectival nouns.
CONTENT_PARTS = frozenset({"名詞", "動詞", "形容詞", "形状詞"})
# Sudachi refuses more than 49,149 bytes at a time.
CHARACTERS_PER_PIECE = 4_000
HONORIFIC = "御"
# Nouns that belong to the word after them, as in 連結子会社.
LEADING = ("子", "親", "孫")


class Word(NamedTuple):
    """`text[start:end]` is the word; `term` unites its spellings and `form` is this one's dictionary form."""

    start: int
    end: int
    term: str
    form: str


def content_words(text: str) -> list[Word]:
    """Numbers, their counters and auxiliary verbs are left out. Affixes stay on their word, as in 不適切."""
    words: list[Word] = []
    prefix, before, after_number = None, "", False
    for word, (part, kind, usage) in _morphemes(text):
        counter = after_number and (part == "接尾辞" or "助数詞" in usage)
        content = part in CONTENT_PARTS and kind not in ("数詞", "非自立可能") and not counter
        touches = bool(words) and words[-1].end == word.start and word.term not in LEADING
        # The small dictionary cuts 子会社 and 四半期 in two, and a lone kanji means little.
        fragment = (
            touches and content and part == before == "名詞" and 1 in (len(word.term), len(words[-1].term))
        )
        if fragment or (touches and (part, kind) == ("接尾辞", "名詞的")):
            words[-1] = _joined(words[-1], word)
        elif content:
            words.append(_joined(prefix, word) if prefix else word)
        prefix = word if part == "接頭辞" and word.term != HONORIFIC else None
        before, after_number = part, kind == "数詞" or counter
    return words


def _joined(first: Word, second: Word) -> Word:
    return Word(first.start, second.end, first.term + second.term, first.form + second.form)


def _morphemes(text: str) -> Iterator[tuple[Word, tuple[str, str, str]]]:
    # A tokenizer may be used by one thread only, and costs next to nothing to make.
    tokenizer = _dictionary().tokenizer(fields={"pos", "normalized_form", "dictionary_form"})
    for offset in range(0, len(text), CHARACTERS_PER_PIECE):
        for morpheme in tokenizer.tokenize(text[offset : offset + CHARACTERS_PER_PIECE]):
            term, form = morpheme.normalized_form().lower(), morpheme.dictionary_form()
            word = Word(offset + morpheme.begin(), offset + morpheme.end(), term, form)
            yield word, morpheme.part_of_speech()[:3]


@cache
def _dictionary() -> Any:
    try:
        from sudachipy import Dictionary

        return Dictionary(dict="small")
    except ImportError:
        raise NewsVolError(
            "Some stories are in Japanese, which needs the 'ja' extra: pip install \"newsvol[ja]\"."
        ) from None
