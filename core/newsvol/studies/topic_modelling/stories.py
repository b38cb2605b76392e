"""Each story's two leading topics, kept with a run so that every number leads back to its headlines."""

import numpy as np
import pandas as pd

from newsvol.store import news
from newsvol.store.kinds import NEWS
from newsvol.store.project import Project
from newsvol.studies.result import Column

STORY_COLUMNS = {
    "session": Column("Session"),
    "share": Column("Share", ".0%"),
    "second_topic": Column("Second topic"),
    "second_share": Column("Its share", ".0%"),
}
_KEPT = ["time", "date", "tickers", "source", "headline"]
_MARGIN = pd.Timedelta(days=1)


def leading_topics(shares: np.ndarray) -> pd.DataFrame:
    """Topics count from 1; a story with no word in the vocabulary has topic 0."""
    columns: dict[str, np.ndarray] = {}
    rest, story = shares.copy(), np.arange(len(shares))
    for prefix in ("", "second_"):
        best = rest.argmax(axis=1)
        share = rest[story, best]
        columns |= {
            f"{prefix}topic": np.where(share > 0, best + 1, 0).astype(np.int16),
            f"{prefix}share": share,
        }
        rest[story, best] = 0
    return pd.DataFrame(columns)


def story_rows(stories: pd.DataFrame, dates: np.ndarray, leading: pd.DataFrame) -> pd.DataFrame:
    """`stories` have a `session` that numbers the `dates`."""
    rows = pd.concat([stories[_KEPT].reset_index(drop=True), leading], axis=1)
    rows.insert(0, "session", dates[stories["session"].to_numpy()])
    return rows


def on_topic(rows: pd.DataFrame, topic: int, least: float = 0.2) -> pd.DataFrame:
    """The stories with at least that share in the topic, the most first, as if it led in each."""
    share = rows["share"] * (rows["topic"] == topic) + rows["second_share"] * (rows["second_topic"] == topic)
    found = rows.assign(topic=topic, share=share)[(share >= least) | (rows["topic"] == topic)]
    return found.sort_values("share", ascending=False, kind="stable")


def as_news(project: Project, rows: pd.DataFrame, names: dict[int, str]) -> pd.DataFrame:
    """Rows of news with their topic in words. Those of one session get their bodies back from the project."""
    about = [
        f"{names[topic]} ({share:.0%})" if topic in names else "No word in the vocabulary"
        for topic, share in zip(rows["topic"], rows["share"], strict=True)
    ]
    found = NEWS.conform(rows.assign(topic=about))
    return with_bodies(project, found) if rows["session"].nunique() == 1 else found


def with_bodies(project: Project, found: pd.DataFrame) -> pd.DataFrame:
    """Rows of news from a short period, with the bodies that the project still holds."""
    days = found["time"].dt.tz_localize(None).fillna(found["date"])
    period = news.NewsFilter(after=days.min() - _MARGIN, until=days.max() + _MARGIN)
    bodies = news.search(project, period, limit=None)[[*NEWS.key, "body"]]
    return found.drop(columns="body").merge(bodies, "left", list(NEWS.key))
