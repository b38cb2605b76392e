"""Finished runs: what was asked, on which data and versions, and what came out."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.store.blobs import from_blob, to_blob
from newsvol.store.project import Project

_JSON_COLUMNS = ("settings", "versions", "summary")


@dataclass(frozen=True)
class RunRecord:
    """A run without its tables. `summary` holds `verdict` and `news_helped`, among the rest of the result."""

    id: int
    study: str
    finished: datetime
    seconds: float
    fingerprint: str
    settings: dict[str, Any]
    versions: dict[str, str]
    summary: dict[str, Any]
    name: str = ""
    note: str = ""


def save(
    project: Project,
    study: str,
    *,
    seconds: float,
    fingerprint: str,
    settings: dict[str, Any],
    versions: dict[str, str],
    summary: dict[str, Any],
    frames: dict[str, pd.DataFrame],
) -> RunRecord:
    blobs = {name: to_blob(frame) for name, frame in frames.items()}
    finished = datetime.now(UTC).replace(microsecond=0)
    documents = [json.dumps(document) for document in (settings, versions, summary)]
    with project.writing() as db:
        run = db.execute(
            "INSERT INTO runs (study, finished, seconds, fingerprint, settings, versions, summary) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            [study, finished.isoformat(), seconds, fingerprint, *documents],
        ).lastrowid
        for name, blob in blobs.items():
            db.execute("INSERT INTO run_tables (run, name, parquet) VALUES (?, ?, ?)", [run, name, blob])
        return _record(next(db.query("SELECT * FROM runs WHERE id = ?", [run])))


def history(project: Project, study: str | None = None) -> list[RunRecord]:
    """The project's runs, or one study's, newest first."""
    with project.reading() as db:
        rows = db.query("SELECT * FROM runs WHERE study = coalesce(?, study) ORDER BY id DESC", [study])
        return [_record(row) for row in rows]


def load(project: Project, run: int) -> tuple[RunRecord, dict[str, pd.DataFrame]]:
    with project.reading() as db:
        rows = list(db.query("SELECT * FROM runs WHERE id = ?", [run]))
        blobs = db.execute("SELECT name, parquet FROM run_tables WHERE run = ?", [run]).fetchall()
    if not rows:
        raise NewsVolError(f"This project has no run {run}.")
    return _record(rows[0]), {name: from_blob(blob) for name, blob in blobs}


def delete(project: Project, run: int) -> None:
    with project.writing() as db:
        db.execute("DELETE FROM runs WHERE id = ?", [run])


def _record(row: dict[str, Any]) -> RunRecord:
    row |= {column: json.loads(row[column]) for column in _JSON_COLUMNS}
    row["finished"] = datetime.fromisoformat(row["finished"])
    return RunRecord(**row)
