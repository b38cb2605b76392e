"""Companies found in text by name, alias or ticker: to tag stories, and to hide them from text models.

What is found in a text depends on that text and the list of companies alone, never on other stories.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from newsvol.jobs.progress import Progress
from newsvol.text.phrases import Matches, Phrases
from newsvol.text.tokens import COLON, DOLLAR, KANJI, KATAKANA, LOWER, UNSPACED, UPPER, Tokens, in_chunks

MASK = "[company]"
SHORTEST_BARE_TICKER = 3
LONGEST_INITIALS = 3
# Title case leaves words such as "of" and "the" in lower case, but none as long as this.
SHORTEST_TITLE_WORD = 5


def tag_stories(texts: pd.Series, companies: pd.DataFrame, progress: Progress | None = None) -> pd.Series:
    """The tickers of the companies that each text mentions, sorted and joined by spaces."""
    finder = CompanyFinder(companies)
    tags: list[str] = []
    for _, (tokens,) in in_chunks(progress, "Finding companies", texts):
        tags += finder.find(tokens).labels(tokens, finder.tickers, " ")
    return pd.Series(tags, texts.index, "str")


def mask_names(texts: pd.Series, companies: pd.DataFrame, progress: Progress | None = None) -> pd.Series:
    """The texts with "[company]" for each mention, legal form included. A missing text stays missing."""
    finder = CompanyFinder(companies)
    masked: list[str] = []
    for _, (tokens,) in in_chunks(progress, "Masking companies", texts):
        masked += _masked(tokens, finder.mentions(tokens))
    return pd.Series(masked, texts.index, "str").where(texts.notna().to_numpy())


class CompanyFinder:
    """Every way to write each company, as phrases, with what a match of each must look like."""

    def __init__(self, companies: pd.DataFrame) -> None:
        companies = companies[companies["ticker"].fillna("") != ""].fillna("")
        names = _spellings(companies)
        symbols = companies["ticker"].tolist()
        phrases = [*(name for name, _ in names), *symbols]
        self.tickers = np.array([*(ticker for _, ticker in names), *symbols], object)
        self._phrases = Phrases(phrases)
        self._is_ticker = np.arange(len(phrases)) >= len(names)
        ordinary = set(_words()["ordinary"].split())
        self._ordinary = np.array([phrase.lower() in ordinary for phrase in phrases], bool)
        self._length = np.array([len(phrase) for phrase in phrases], int)
        self._capitals = np.array([phrase.isupper() for phrase in phrases], bool)
        self._numeric = np.array([phrase[:1].isdigit() and "." not in phrase for phrase in phrases], bool)
        own = self._phrases.tokens
        self._first_traits, self._last_traits = np.zeros((2, len(phrases)), int)
        closes_text = np.roll(own.opens_text, -1)
        self._first_traits[own.text[own.opens_text]] = own.traits[own.opens_text]
        self._last_traits[own.text[closes_text]] = own.traits[closes_text]

    def find(self, tokens: Tokens) -> Matches:
        found = self._phrases.find(tokens, across_sentences=True)
        is_ticker = self._is_ticker[found.phrase]
        # In "(NASDAQ: MSFT)" the exchange is no company.
        listing = _is_one_of(tokens, "exchanges") & _of_next(tokens, tokens.gap_before & COLON != 0)
        named = ~is_ticker & self._written_as_name(tokens, found) & _stands_alone(tokens, found)
        named &= ~(
            listing[found.first] & _of_next(tokens, tokens.traits & (UPPER | LOWER) == UPPER)[found.first]
        )
        cited = is_ticker & self._written_as_ticker(tokens, found, listing, found[named])
        return found[named | cited].outermost()

    def mentions(self, tokens: Tokens) -> Matches:
        """What `find` gives, each running on through its legal form."""
        found = self.find(tokens)
        return Matches(found.first, _through_legal_form(tokens, found.last), found.phrase)

    def _written_as_name(self, tokens: Tokens, found: Matches) -> np.ndarray:
        """A name keeps its capitals. One that is an ordinary word also needs its setting to speak for it."""
        first, last = tokens.traits[found.first], tokens.traits[found.last]
        lost_capital = (self._first_traits[found.phrase] & ~first) | (self._last_traits[found.phrase] & ~last)
        ordinary = self._ordinary[found.phrase]
        initials = self._capitals[found.phrase] & (self._length[found.phrase] <= LONGEST_INITIALS) & ~ordinary
        amount = tokens.gap_before[found.first] & DOLLAR != 0
        cased = (lost_capital & UPPER == 0) & ~(initials & (first & LOWER != 0)) & ~amount

        lower_case = (tokens.traits & (UPPER | LOWER) == LOWER) & (
            tokens.ends - tokens.starts >= SHORTEST_TITLE_WORD
        )
        opens = (tokens.opens_sentence | (tokens.gap_before & COLON != 0))[found.first]
        before_ordinary = _of_next(tokens, _is_one_of(tokens, "ordinary_cues"))[found.last]
        before_company = _of_next(tokens, _is_one_of(tokens, "company_cues"))[found.last]
        capital_tells = _in_text_with(tokens, lower_case)[found.first]
        meant = before_company | np.where(opens, ~before_ordinary, capital_tells) & (first & UPPER != 0)
        return cased & (meant | ~ordinary)

    def _written_as_ticker(
        self, tokens: Tokens, found: Matches, listing: np.ndarray, names: Matches
    ) -> np.ndarray:
        """A short, numeric or wordlike ticker counts only as in "$F", "NYSE: F" or "Ford (F)"."""
        numeric = self._numeric[found.phrase]
        after_name = np.full(len(tokens) + 1, None)
        after_name[_through_legal_form(tokens, names.last) + 1] = self.tickers[names.phrase]
        marked = (after_name[found.first] == self.tickers[found.phrase]) | np.roll(listing, 1)[found.first]
        marked &= ~tokens.opens_text[found.first]
        marked |= (tokens.gap_before[found.first] & DOLLAR != 0) & ~numeric
        distinct = (
            (self._length[found.phrase] >= SHORTEST_BARE_TICKER) & ~self._ordinary[found.phrase] & ~numeric
        )
        capitals_tell = _in_text_with(tokens, tokens.traits & (LOWER | UNSPACED) != 0)[found.first]
        in_capitals = (tokens.traits[found.first] | tokens.traits[found.last]) & LOWER == 0
        return in_capitals & (marked | distinct & capitals_tell)


def _spellings(companies: pd.DataFrame) -> list[tuple[str, str]]:
    """(spelling, ticker) for every name and alias. A shortened one yields to a company of just that name."""
    exact, shortened = set(), set()
    for ticker, name, aliases in companies[["ticker", "name", "aliases"]].to_numpy():
        for given in filter(None, map(str.strip, (name, *aliases.split(";")))):
            core = _without(unicodedata.normalize("NFKC", given), "legal_forms")
            exact |= {(spelling, ticker) for spelling in (given, *_variants(core))}
            # A Japanese name without its "Holdings" is too often a plain noun.
            if (short := _without(core, "group_words")).isascii():
                shortened |= {(spelling, ticker) for spelling in _variants(short)}
    taken = {spelling.lower() for spelling, _ in exact}
    shortened = {(spelling, ticker) for spelling, ticker in shortened if spelling.lower() not in taken}
    return sorted((spelling, ticker) for spelling, ticker in exact | shortened if len(spelling) > 1)


def _variants(name: str) -> Iterator[str]:
    yield from (re.sub(" & | and ", written, name) for written in (" & ", " and ", "&"))
    if not name.isascii():
        yield from (f"株式会社{name}", f"{name}株式会社", name.replace("ホールディングス", "HD"))


def _without(name: str, affixes: str) -> str:
    return _affix_pattern(affixes).sub("", name).strip(" ,・") or name


@cache
def _affix_pattern(affixes: str) -> re.Pattern[str]:
    words = sorted(_words()[affixes], key=len, reverse=True)
    latin = "|".join(re.escape(word) for word in words if word.isascii())
    japanese = "|".join(re.escape(word) for word in words if not word.isascii())
    suffix = rf"(?:(?:[\s,.(-]+|(?<=[\u3040-\u9fff]))(?:{latin})\b|\s*(?:{japanese}))"
    return re.compile(rf"^(?:the\s|{japanese})|{suffix}+[.)]*$", re.IGNORECASE)


def _stands_alone(tokens: Tokens, found: Matches) -> np.ndarray:
    """Japanese has no spaces: a name must not continue a katakana word, nor a two-kanji name a compound."""
    touches = ~tokens.opens_text & (tokens.starts == np.roll(tokens.ends, 1))
    script = np.where(touches, tokens.traits & np.roll(tokens.traits, 1), 0)
    in_katakana = script & KATAKANA != 0
    in_compound = (script & KANJI != 0)[found.first] & (found.last - found.first < 2)
    after_form = np.zeros(len(tokens) + 1, bool)
    after_form[_legal_forms().find(tokens).last + 1] = True
    cut_short = in_katakana[found.first] | _of_next(tokens, in_katakana)[found.last]
    return ~cut_short & (~in_compound | after_form[found.first])


def _through_legal_form(tokens: Tokens, last: np.ndarray) -> np.ndarray:
    """The last token of each name, with the legal form after it, such as "Inc" or "Co., Ltd"."""
    forms = _legal_forms().find(tokens).outermost()
    forms = forms[~tokens.opens_text[forms.first]]
    reach = np.arange(len(tokens))
    reach[forms.first - 1] = forms.last
    return reach[reach[last]]


def _masked(tokens: Tokens, found: Matches) -> list[str]:
    texts = list(tokens.texts)
    starts, ends = tokens.starts[found.first], tokens.ends[found.last]
    pieces: dict[int, list[str]] = {}
    read_to: dict[int, int] = {}
    for text, start, end in np.column_stack([tokens.text[found.first], starts, ends]).tolist():
        resume = read_to.get(text, 0)
        if start >= resume:
            pieces.setdefault(text, []).append(texts[text][resume:start])
        read_to[text] = max(resume, end)
    for text, kept in pieces.items():
        texts[text] = MASK.join([*kept, texts[text][read_to[text] :]])
    return texts


def _of_next(tokens: Tokens, flags: np.ndarray) -> np.ndarray:
    """Whether the token after each, in the same text, is flagged."""
    return np.roll(flags & ~tokens.opens_text, -1)


def _in_text_with(tokens: Tokens, flags: np.ndarray) -> np.ndarray:
    return np.bincount(tokens.text[flags], minlength=len(tokens.texts))[tokens.text] > 0


def _is_one_of(tokens: Tokens, words: str) -> np.ndarray:
    flags = np.zeros(len(tokens), bool)
    flags[_listed(words).find(tokens).first] = True
    return flags


@cache
def _listed(words: str) -> Phrases:
    return Phrases(_words()[words].split())


@cache
def _legal_forms() -> Phrases:
    return Phrases(_words()["trailing_forms"])


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads((files("newsvol_resources") / "company_words.toml").read_text("utf-8"))
