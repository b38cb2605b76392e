"""Lists of positive and negative words: the one that ships with NewsVol, and imported ones."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import pandas as pd

from newsvol.errors import NewsVolError


@dataclass(frozen=True)
class WordList:
    """An entry is a word or a phrase. One that is on both sides counts for neither."""

    name: str
    positive: frozenset[str]
    negative: frozenset[str]


@cache
def builtin_word_list() -> WordList:
    """NewsVol's own model-labelled list for financial headlines."""
    lists = tomllib.loads((files("newsvol_resources") / "finance_words.toml").read_text("utf-8"))
    positive, negative = (
        frozenset(lists[side]["words"].split() + lists[side]["phrases"]) for side in ("positive", "negative")
    )
    return WordList(lists["name"], positive, negative)


def word_list_from(rows: pd.DataFrame, name: str) -> WordList:
    """The list called `name` among imported word-list rows. Its other categories are not used."""
    listed = rows[rows["name"] == name]
    if listed.empty:
        held = ", ".join(sorted(rows["name"].dropna().unique())) or "none"
        raise NewsVolError(f"The project has no word list named '{name}'. Imported lists: {held}.")
    category = listed["category"].str.lower()
    positive, negative = (
        frozenset(listed.loc[category == side, "word"].dropna().str.lower())
        for side in ("positive", "negative")
    )
    if not positive | negative:
        raise NewsVolError(f"The word list '{name}' has no words in the categories positive or negative.")
    return WordList(name, positive, negative)
