"""Tickers in one spelling."""

import re
import unicodedata
from functools import lru_cache

from newsvol.importing.headings import shows
from newsvol.importing.sources import stem

_US_MARKER = re.compile(
    r"([.:]US| U[SNWQ]( EQUITY)?| EQUITY| INDEX)$|^(NYSE|NASDAQ|AMEX|NYSEARCA|BATS): ?|^\$"
)
_SHARE_CLASS = re.compile(r"^([A-Z]+)[-/ ]([A-Z](\.[A-Z]+)?)$")
_TICKER = re.compile(
    r"[$^.]?([A-Z]{1,5}|\d{3}[\dA-Z]\d{0,2})([-./=][A-Za-z]{1,3}){0,2}( [A-Z]{2})?( (?i:equity|index))?"
)
_NO_TICKER = {"", "-", "--", "N/A", "#N/A", "nan", "NaN", "null", "NULL", "None", "none", "<NA>", "\\N"}


@lru_cache(maxsize=65_536)
def clean_ticker(text: str) -> str:
    """Upper case, a dot before a share class, and no US marker; "" where the cell names no ticker."""
    text = " ".join(unicodedata.normalize("NFKC", text).split()).removeprefix("=").strip("\"'").rstrip(".")
    if text in _NO_TICKER:
        return ""
    text = _US_MARKER.sub("", re.sub(r"^(\d+)\.0$", r"\1", text).upper())
    return _SHARE_CLASS.sub(r"\1.\2", text).replace(" ", ".")


def clean_tickers(text: str) -> str:
    """A list of tickers in any notation, as the sorted tickers joined by spaces."""
    tickers: set[str] = set()
    for item in re.split(r"[,;|、\[\]{}'\"\n]", text):
        whole = re.search(r"(?i)\S (equity|index)\s*$|^\s*\S+ US\s*$|: ", item)
        tickers.update(map(clean_ticker, [item] if whole else item.split()))
    return " ".join(sorted(tickers - {""}))


def looks_like_ticker(text: str) -> bool:
    return _TICKER.fullmatch(text.strip()) is not None


def subject_of(name: str) -> set[str]:
    """The words of a file's name, after the first, that do more than date or describe its data."""
    tail = re.split(r"[_ ]", stem(name).lower())[1:]
    return {word for word in tail if word.isalpha() and not shows("file_words", word)}


def ticker_in_name(name: str, loosely: bool) -> str | None:
    """The ticker that a file's name plainly is. Taken `loosely`, it may be in lower case or have a tail.

    With both, it is only the first word of a phrase, unless the tail merely dates or describes the data.
    """
    text = stem(name)
    if loosely or text.lower().endswith(".us"):
        first = re.split(r"[_ ]", text)[0]
        if first != first.upper() and subject_of(name):
            return None
        text = first.upper()
    dated = re.fullmatch(r"(19|20)\d\d(\d\d)?|0\d{4,}", text)
    return (
        clean_ticker(text)
        if looks_like_ticker(text) and not dated and not shows("not_tickers", text)
        else None
    )
