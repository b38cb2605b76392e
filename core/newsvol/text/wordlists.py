"""Lists of positive and negative words: the one that ships with NewsVol, and imported ones."""

import datetime
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError

# A list learned from prices has one row in this category, whose word is the last day that it learned from.
LEARNED_TO = "learned_to"


@dataclass(frozen=True)
class WordList:
    """An entry is a word or a phrase. One that is on both sides counts for neither.

    A list that was learned from prices up to the day `learned_to` says nothing of a story until that is over.
    """

    name: str
    positive: frozenset[str]
    negative: frozenset[str]
    learned_to: datetime.date | None = None

    def may_read(self, news: pd.DataFrame) -> np.ndarray:
        """Which stories came after all that the list knows. Every exchange has closed by midnight UTC."""
        if self.learned_to is None:
            return np.ones(len(news), bool)
        stamps = news["date"].fillna(news["time"].dt.tz_convert(None))
        return (stamps >= pd.Timestamp(self.learned_to) + pd.Timedelta(days=1)).to_numpy()

    def rows(self) -> pd.DataFrame:
        """The list as rows of the kind `wordlist`."""
        span = [self.learned_to.isoformat()] if self.learned_to else []
        sides = {"positive": sorted(self.positive), "negative": sorted(self.negative), LEARNED_TO: span}
        rows = [(self.name, word, category) for category, words in sides.items() for word in words]
        return pd.DataFrame(rows, columns=["name", "word", "category"], dtype="str")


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
    try:
        spans = [datetime.date.fromisoformat(day) for day in listed.loc[category == LEARNED_TO, "word"]]
    except ValueError:
        raise NewsVolError(
            f"In the word list '{name}', {LEARNED_TO} must be a day such as 2010-12-31."
        ) from None
    return WordList(name, positive, negative, max(spans, default=None))
