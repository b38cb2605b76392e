"""What counts as a match when stories are searched, alike for headlines and bodies.

Text is compared in lower case with full-width forms made plain. A word is a run of letters and digits, and
each Japanese or Chinese character is a word of its own, so that any run of them is found as a phrase.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

UNSPACED = "\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_TERM = re.compile(r'["“”]([^"“”]*)["“”]?|([^\s"“”]+)')
_SEPARATOR = r"[^\pL\pN]"

Phrase = tuple[str, ...]


def fold(texts: pa.Array) -> pa.Array:
    wide = pc.invert(pc.string_is_ascii(texts))
    plain, folded = pc.ascii_lower(texts), pc.utf8_lower(pc.utf8_normalize(texts.filter(wide), "NFKC"))
    return pc.replace_with_mask(plain, wide, folded) if len(folded) else plain


def for_index(texts: list[str]) -> list[str]:
    """Texts as SQLite's tokenizer must see them."""
    folded = fold(pa.array(texts, pa.large_string()))
    return list(pc.replace_substring_regex(folded, f"[{UNSPACED}]", r" \0 ").to_pylist())


def phrases(query: str) -> list[Phrase]:
    """What a story must all contain. Quotes make a phrase; any other sign only separates words."""
    folded = fold(pa.array([query.encode(errors="replace")], pa.string()))[0].as_py()
    terms = (tuple(_WORD.findall(quoted or bare)) for quoted, bare in _TERM.findall(folded))
    return [term for term in dict.fromkeys(terms) if term]


def contains(folded: pa.Array, phrase: Phrase) -> np.ndarray:
    """Which of the folded texts hold the phrase's words in a row."""
    # A plain scan for one word is much faster than the pattern, and leaves it few texts to check.
    found = pc.match_substring_regex(folded, max(phrase, key=len)).to_numpy(zero_copy_only=False)
    candidates = np.flatnonzero(found)
    matches = pc.match_substring_regex(folded.take(candidates), _pattern(phrase))
    found[candidates] = matches.to_numpy(zero_copy_only=False)
    return found


def _pattern(phrase: Phrase) -> str:
    spaced = [not re.match(f"[{UNSPACED}]", word) for word in phrase]
    edge = f"{_SEPARATOR}|[{UNSPACED}]"
    pattern = f"(?:^|{edge}){phrase[0]}" if spaced[0] else phrase[0]
    for place, word in enumerate(phrase[1:]):
        pattern += _SEPARATOR + ("+" if spaced[place] and spaced[place + 1] else "*") + word
    return f"{pattern}(?:$|{edge})" if spaced[-1] else pattern
