"""A topic is known by its words: that is how it is found again in another fit, and how it keeps its name.

A frame of words has a row for each `topic` and `term`, with the `word` to show and its `weight` in the topic.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.models.topics.quality import likeness, match, top_words
from newsvol.store import topic_names
from newsvol.store.project import Project
from newsvol.store.topic_names import TopicName
from newsvol.studies.result import Result, Table

LEADING_WORDS, LABEL_WORDS = 30, 3
# Two topics are the same one if their leading words are this alike.
SAME_TOPIC = 0.45
LONGEST_NAME = 80

Signature = dict[str, float]


def word_rows(weights: np.ndarray, described: pd.DataFrame, listed: np.ndarray | None = None) -> pd.DataFrame:
    """The frame of words for the (topic, column) pairs in `listed`, by default the leading ones of each
    topic.
    """
    if listed is None:
        top = top_words(weights, LEADING_WORDS)
        listed = np.column_stack([np.arange(len(top)).repeat(top.shape[1]), top.ravel()])
    topic, column = listed.T
    rows = described.iloc[column].drop(columns="stories").assign(weight=weights[topic, column])
    rows.insert(0, "topic", topic + 1)
    return rows.sort_values(["topic", "weight"], ascending=[True, False], ignore_index=True)


def signatures(words: pd.DataFrame) -> dict[int, Signature]:
    leading = words.groupby("topic").head(LEADING_WORDS).groupby("topic")
    return {int(topic): dict(zip(own["term"], own["weight"], strict=True)) for topic, own in leading}


def partners(topics: list[Signature], known: list[Signature]) -> np.ndarray:
    """Each topic's position among the known ones, one to one; -1 for a new topic."""
    if not topics or not known:
        return np.full(len(topics), -1)
    weights = pd.DataFrame([*topics, *known]).fillna(0).to_numpy(float)
    return match(likeness(weights[: len(topics)], weights[len(topics) :]), SAME_TOPIC)


def labels(words: pd.DataFrame) -> dict[int, str]:
    """What each topic is called until it is named: its first words."""
    return words.groupby("topic").head(LABEL_WORDS).groupby("topic")["word"].agg(", ".join).to_dict()


def given_names(words: pd.DataFrame, saved: Sequence[TopicName]) -> dict[int, TopicName]:
    own = signatures(words)
    found = partners(list(own.values()), [name.terms for name in saved])
    return {topic: saved[position] for topic, position in zip(own, found, strict=True) if position >= 0}


def names_among(words: pd.DataFrame, saved: Sequence[TopicName]) -> dict[int, str]:
    """What each topic is called: the saved name that it matches, or else its label."""
    return labels(words) | {topic: given.name for topic, given in given_names(words, saved).items()}


def names_in(project: Project, words: pd.DataFrame) -> dict[int, str]:
    """What each topic is called in the project now."""
    return names_among(words, topic_names.read(project))


def rename(project: Project, words: pd.DataFrame, topic: int, name: str) -> None:
    """Name a topic in every run that has it, past or to come. A blank takes its name away."""
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME:
        raise NewsVolError(f"A topic's name has at most {LONGEST_NAME} characters.")
    saved = given_names(words, topic_names.read(project)).get(topic)
    if saved and name:
        topic_names.change(project, saved.id, name)
    elif saved:
        topic_names.remove(project, saved.id)
    elif name:
        topic_names.add(project, name, signatures(words)[topic])


def with_names(table: Table, names: dict[int, str]) -> Table:
    """The table with these names in its column `name`, if it names topics."""
    frame = table.frame
    if not {"topic", "name"} <= set(frame):
        return table
    return replace(table, frame=frame.assign(name=frame["topic"].map(names).fillna(frame["name"])))


def named(project: Project, result: Result) -> Result:
    """A result of a study that fits topics, with the names that they have in the project now."""
    names = names_in(project, result.tables["words"].frame)
    return replace(result, tables={key: with_names(table, names) for key, table in result.tables.items()})
