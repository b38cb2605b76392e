"""Finding stories: by words, tickers, source, topic and time.

The stories without their bodies are read into memory once and scanned there; bodies have a word index.
"""

import threading
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sqlite_utils import Database

from newsvol.errors import NewsVolError
from newsvol.funnel import Funnel
from newsvol.jobs.progress import Progress
from newsvol.store import bodies, imports, parts, rows, summaries, words
from newsvol.store.imports import ImportRecord
from newsvol.store.kinds import COMPANIES, NEWS
from newsvol.store.project import Project
from newsvol.text.topics import split_topics

MOST_WORDS = 200
REMEMBERED_FILTERS = 8


@dataclass(frozen=True)
class NewsFilter:
    """Stories that meet all that is given, and have any one of the tickers, sources and topics.

    `text` is words and "quoted phrases", each of which must be in the headline or the body. Times run from
    `after`, included, to `until`, excluded, in UTC unless they have a zone. A story with only a date counts
    as noon UTC, which is on that date from Honolulu to Sydney. The ticker "" stands for untagged stories.
    """

    text: str = ""
    tickers: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    after: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        for name in ("tickers", "sources", "topics"):
            object.__setattr__(self, name, tuple(getattr(self, name) or ()))


@dataclass(frozen=True)
class Facets:
    """The number of stories of each source and topic, the commonest first."""

    sources: dict[str, int]
    topics: dict[str, int]


@dataclass
class _Catalogue:
    """All stories in order, and the row numbers that the latest filters selected."""

    digest: str
    stories: pa.Table
    seconds: np.ndarray
    headlines: pa.Array | None = None
    selections: dict[NewsFilter, np.ndarray] = field(default_factory=dict)


EVERYTHING = NewsFilter()
_lock = threading.Lock()
_latest: list[_Catalogue] = []


def search(
    project: Project,
    filter: NewsFilter = EVERYTHING,
    *,
    offset: int = 0,
    limit: int | None = 200,
    newest_first: bool = True,
) -> pd.DataFrame:
    """A page of the matching stories, indexed by id."""
    with project.reading() as db:
        catalogue, selected = _select(db, filter)
        page = (selected[::-1] if newest_first else selected)[offset:][:limit]
        return rows.story_frame(db, catalogue.stories.take(page))


def count(project: Project, filter: NewsFilter = EVERYTHING) -> int:
    with project.reading() as db:
        return len(_select(db, filter)[1])


def timeline(project: Project, filter: NewsFilter = EVERYTHING, zone: str = "UTC") -> pd.DataFrame:
    """The `count` of matching stories on each `date` that has any, by the clocks of a time zone."""
    with project.reading() as db:
        catalogue, selected = _select(db, filter)
    local = pd.to_datetime(catalogue.seconds[selected], unit="s", utc=True).tz_convert(zone).tz_localize(None)
    days, counts = np.unique(local.as_unit("s").asi8 // parts.SECONDS_PER_DAY, return_counts=True)
    return pd.DataFrame({"date": days.astype("datetime64[D]").astype("datetime64[s]"), "count": counts})


def facets(project: Project, filter: NewsFilter = EVERYTHING) -> Facets:
    with project.reading() as db:
        catalogue, selected = _select(db, filter)
    sources, listings = (
        catalogue.stories[column].take(selected).to_pandas().value_counts().to_dict()
        for column in ("source", "topic")
    )
    topics: Counter[str] = Counter()
    for listing, stories in listings.items():
        topics.update(dict.fromkeys(split_topics(listing), stories))
    return Facets(sources, dict(topics.most_common()))


def by_ids(project: Project, ids: Iterable[int]) -> pd.DataFrame:
    """The stories in the order asked for, without those that have left the project since."""
    wanted = pa.array(np.fromiter(ids, np.int64))
    with project.reading() as db:
        stories = _select(db, EVERYTHING)[0].stories
        found = stories.filter(pc.is_in(stories["id"], wanted))
        return rows.story_frame(db, found.take(pc.index_in(wanted, found["id"]).drop_null()))


def headlines(project: Project) -> pd.DataFrame:
    """All stories in order, without their bodies."""
    with project.reading() as db:
        return parts.to_frame(NEWS, _select(db, EVERYTHING)[0].stories.drop_columns("body"))


def tagging_is_current(project: Project) -> bool:
    """Whether the stories have been tagged by company names since either last changed."""
    for record in imports.history(project):
        if record.action == "tag":
            return True
        if record.kind in (NEWS.name, COMPANIES.name) and record.added + record.updated:
            return False
    return False


def tag_untagged(project: Project, progress: Progress | None = None) -> ImportRecord:
    """Give each story without a ticker those of the companies that its headline, or else its body, names."""
    from newsvol.text.names import tag_stories

    companies = rows.read(project, COMPANIES.name)
    if companies.empty:
        raise NewsVolError("This project has no company names to tag by. Import or enter some first.")
    stories = rows.read(project, NEWS.name, "")
    tags = tag_stories(stories["headline"], companies, progress)
    unnamed = (tags == "") & stories["body"].notna()
    if unnamed.any():
        tags[unnamed] = tag_stories(stories.loc[unnamed, "body"], companies, progress)
    found = stories[list(NEWS.key)].assign(tickers=tags)[tags != ""]
    funnel = Funnel("stories", len(stories), "Untagged")
    funnel.keep("Name a company", len(found), "name none of the project's companies")
    label = ["Tagged by company names"]
    return imports.add(
        project, NEWS.name, found, files=label, funnel=funnel.steps, progress=progress, action="tag"
    )


def _select(db: Database, filter: NewsFilter) -> tuple[_Catalogue, np.ndarray]:
    digest = summaries.digest(db, NEWS)
    with _lock:
        if not _latest or _latest[0].digest != digest:
            _latest.clear()
            _latest.append(_read_catalogue(db, digest))
        catalogue = _latest[0]
        selected = catalogue.selections.pop(filter, None)
        catalogue.selections[filter] = selected = (
            _matching(db, catalogue, filter) if selected is None else selected
        )
        if len(catalogue.selections) > REMEMBERED_FILTERS:
            del catalogue.selections[next(iter(catalogue.selections))]
        return catalogue, selected


def _read_catalogue(db: Database, digest: str) -> _Catalogue:
    tables = [parts.load(db, part) for part in parts.current(db, NEWS).values()]
    if not tables:
        no_numbers = pa.array([], pa.int64())
        empty = parts.to_table(NEWS, NEWS.empty()).drop_columns("body")
        tables = [empty.append_column("body", no_numbers).append_column("id", no_numbers)]
    stories = pa.concat_tables(tables).combine_chunks()
    noons = pc.add(stories["date"], parts.SECONDS_PER_DAY // 2)
    return _Catalogue(digest, stories, pc.coalesce(stories["time"], noons).to_numpy())


def _matching(db: Database, catalogue: _Catalogue, filter: NewsFilter) -> np.ndarray:
    stories = catalogue.stories
    kept = np.ones(len(stories), bool)
    if filter.after is not None:
        kept &= catalogue.seconds >= pd.Timestamp(filter.after).timestamp()
    if filter.until is not None:
        kept &= catalogue.seconds < pd.Timestamp(filter.until).timestamp()
    if filter.sources:
        kept &= pc.is_in(stories["source"], pa.array(filter.sources, pa.large_string())).to_numpy()
    if filter.topics:
        numbers, listings = parts.numbered(stories["topic"])
        wanted = set(filter.topics)
        kept &= np.array([not wanted.isdisjoint(split_topics(listing)) for listing in listings], bool)[
            numbers
        ]
    selected = np.flatnonzero(kept)
    if filter.tickers and len(selected):
        tickers = stories["tickers"] if kept.all() else stories["tickers"].take(selected)
        selected = selected[rows.tagged(tickers, filter.tickers)]
    phrases = words.phrases(filter.text)
    if sum(map(len, phrases)) > MOST_WORDS:
        raise NewsVolError(f"A search can have at most {MOST_WORDS} words.")
    for phrase in phrases:
        if not len(selected):
            break
        if catalogue.headlines is None:
            catalogue.headlines = words.fold(stories["headline"].combine_chunks())
        headlines = catalogue.headlines
        found = words.contains(
            headlines if len(selected) == len(stories) else headlines.take(selected), phrase
        )
        if stories["body"].null_count < len(stories):
            found |= pc.is_in(stories["body"].take(selected), bodies.containing(db, phrase)).to_numpy()
        selected = selected[found]
    return selected
