"""The names that the analyst has given to topics. A name is kept with its topic's words, not with a run."""

import json
from dataclasses import dataclass

from newsvol.store.project import Project


@dataclass(frozen=True)
class TopicName:
    """`terms` gives the weight of each of the topic's leading terms."""

    id: int
    name: str
    terms: dict[str, float]


def read(project: Project) -> list[TopicName]:
    with project.reading() as db:
        rows = db.execute("SELECT id, name, terms FROM topic_names ORDER BY id").fetchall()
    return [TopicName(number, name, json.loads(terms)) for number, name, terms in rows]


def add(project: Project, name: str, terms: dict[str, float]) -> None:
    with project.writing() as db:
        db.execute("INSERT INTO topic_names (name, terms) VALUES (?, ?)", [name, json.dumps(terms)])


def change(project: Project, number: int, name: str) -> None:
    with project.writing() as db:
        db.execute("UPDATE topic_names SET name = ? WHERE id = ?", [name, number])


def remove(project: Project, number: int) -> None:
    with project.writing() as db:
        db.execute("DELETE FROM topic_names WHERE id = ?", [number])
