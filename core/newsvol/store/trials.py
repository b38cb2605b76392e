"""Every run and every cell of a sweep that was ever made. Nothing deletes a trial."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlite_utils import Database

from newsvol.jobs.progress import Progress
from newsvol.store.project import Project


@dataclass(frozen=True)
class Trial:
    """`run` is None for a cell of a sweep, and `name` is None unless the project still holds the run.

    `outcome` is None for a run of format 1 until that is deleted, since its tables say it all.
    """

    study: str
    run: int | None
    name: str | None
    finished: datetime
    fingerprint: str
    settings: dict[str, Any]
    outcome: dict[str, Any] | None


def add(
    db: Database,
    study: str,
    run: int | None,
    fingerprint: str,
    settings: dict[str, Any],
    outcome: dict[str, Any],
) -> None:
    finished = datetime.now(UTC).replace(microsecond=0).isoformat()
    db.execute(
        "INSERT INTO trials (study, run, finished, fingerprint, settings, outcome) VALUES (?, ?, ?, ?, ?, ?)",
        [study, run, finished, fingerprint, json.dumps(settings), json.dumps(outcome)],
    )


def add_cells(
    project: Project,
    study: str,
    fingerprint: str,
    cells: list[tuple[dict[str, Any], dict[str, Any]]],
    progress: Progress,
) -> None:
    """Each cell is its settings and its outcome."""
    with project.writing(progress) as db:
        for settings, outcome in cells:
            add(db, study, None, fingerprint, settings, outcome)


def set_outcome(project: Project, run: int, outcome: dict[str, Any]) -> None:
    with project.writing() as db:
        db.execute("UPDATE trials SET outcome = ? WHERE run = ?", [json.dumps(outcome), run])


def history(project: Project, study: str | None = None) -> list[Trial]:
    """The project's trials, or one study's, oldest first."""
    with project.reading() as db:
        rows = db.execute(
            "SELECT t.study, t.run, runs.name, t.finished, t.fingerprint, t.settings, t.outcome "
            "FROM trials t LEFT JOIN runs ON runs.id = t.run WHERE t.study = coalesce(?, t.study) ORDER BY t.id",
            [study],
        ).fetchall()
        return [
            Trial(
                of,
                run,
                name,
                datetime.fromisoformat(at),
                data,
                json.loads(settings),
                json.loads(outcome or "null"),
            )
            for of, run, name, at, data, settings, outcome in rows
        ]
