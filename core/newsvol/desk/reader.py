"""Stories as they are read: a page of the list with each one's tone, and one story with its words marked."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd

from newsvol.desk.charts import clock_of
from newsvol.store import news, words
from newsvol.store.news import NewsFilter
from newsvol.store.project import Project
from newsvol.text.sentiment import marked_words, score_stories
from newsvol.text.wordlists import WordList

MOST_CHARACTERS = 50_000
_SPACED = rf"[^\W_{words.UNSPACED}]"


@dataclass(frozen=True)
class Passage:
    """A run of text. `sign` is its sentiment after negation, and `sought` whether the search matched it."""

    text: str
    sign: int
    sought: bool


@dataclass(frozen=True)
class OpenStory:
    """`local_time` and `session` are on the `exchange` of the story's first ticker; either may be None."""

    headline: list[Passage]
    body: list[Passage]
    exchange: str
    local_time: pd.Timestamp | None
    session: pd.Timestamp | None


def scored_page(
    project: Project, filter: NewsFilter, word_list: WordList, offset: int, limit: int, newest_first: bool
) -> pd.DataFrame:
    """A page of the matching stories, with their `sentiment`."""
    page = news.search(project, filter, offset=offset, limit=limit, newest_first=newest_first)
    return page.assign(sentiment=score_stories(page, word_list)["sentiment"])


def open_story(project: Project, story: pd.DataFrame, word_list: WordList, query: str) -> OpenStory:
    """`story` is a frame of one row of news."""
    tickers, headline, body = story[["tickers", "headline", "body"]].fillna("").iloc[0]
    clock = clock_of(project, next(iter(tickers.split()), None))
    time, session = story["time"].iloc[0], clock.session_of(clock.known_at(story))[0]
    return OpenStory(
        passages(headline, word_list, query),
        passages(body, word_list, query),
        clock.exchange,
        time.tz_convert(clock.zone) if pd.notna(time) else None,
        pd.Timestamp(clock.dates[session]) if session < len(clock) else None,
    )


def passages(text: str, word_list: WordList, query: str) -> list[Passage]:
    """The text, cut wherever its sentiment or its matching of the query changes."""
    text = text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…"
    signs = np.zeros(len(text), int)
    for start, end, sign in marked_words(text, word_list):
        signs[start:end] = sign
    runs = groupby(zip(text, signs.tolist(), _sought(text, query).tolist(), strict=True), lambda at: at[1:])
    return [Passage("".join(at[0] for at in run), *marks) for marks, run in runs]


def _sought(text: str, query: str) -> np.ndarray:
    """Which characters belong to a phrase of the query. Each is folded alone, so that it keeps its place."""
    folds = [unicodedata.normalize("NFKC", character).lower() for character in text]
    places = np.repeat(np.arange(len(text)), [len(fold) for fold in folds])
    sought = np.zeros(len(text), bool)
    for phrase in words.phrases(query):
        whole = (f"(?<!{_SPACED}){word}(?!{_SPACED})" if re.match(_SPACED, word) else word for word in phrase)
        for match in re.finditer(r"[\W_]*".join(whole), "".join(folds)):
            sought[places[match.start()] : places[match.end() - 1] + 1] = True
    return sought
