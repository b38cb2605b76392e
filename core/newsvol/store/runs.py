"""Finished runs: what was asked, on which data and versions, and what came out."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import pandas as pd
from sqlite_utils import Database

from newsvol.errors import NewsVolError, SettingError
from newsvol.jobs.progress import Progress
from newsvol.store import trials
from newsvol.store.blobs import Damaged, from_blob, to_blob
from newsvol.store.project import Project

_JSON_COLUMNS = ("settings", "versions", "summary")
# As bytes, since a text that is no longer UTF-8 would fail the whole query.
_SELECT = "SELECT id, study, finished, seconds, fingerprint, name, note, {} FROM runs".format(
    ", ".join(f"CAST({column} AS BLOB) AS {column}" for column in _JSON_COLUMNS)
)
_DAMAGED = "This run is damaged and cannot be opened. Delete it, or restore the project from a copy."
LONGEST_NAME = 80


@dataclass(frozen=True)
class RunRecord:
    """A run without its tables. `summary` holds `verdict` and `news_helped`, among the rest of the result.

    A `damaged` one can only be listed and deleted, and its verdict says so.
    """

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
    damaged: bool = False

    @property
    def title(self) -> str:
        return title_of(self.id, self.name)


def title_of(run: int, name: str) -> str:
    return f"Run {run} · {name}" if name else f"Run {run}"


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
    outcome: dict[str, Any] | None = None,
    progress: Progress | None = None,
) -> RunRecord:
    """Store the run, and with it the trial that outlasts it."""
    blobs = {name: to_blob(frame) for name, frame in frames.items()}
    finished = datetime.now(UTC).replace(microsecond=0)
    documents = [json.dumps(document) for document in (settings, versions, summary)]
    with project.writing(progress) as db:
        run = db.execute(
            "INSERT INTO runs (study, finished, seconds, fingerprint, settings, versions, summary) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            [study, finished.isoformat(), seconds, fingerprint, *documents],
        ).lastrowid
        for name, blob in blobs.items():
            db.execute("INSERT INTO run_tables (run, name, parquet) VALUES (?, ?, ?)", [run, name, blob])
        trials.add(db, study, run, fingerprint, settings, outcome or {})
        return _find(db, run)


def history(project: Project, study: str | None = None) -> list[RunRecord]:
    """The project's runs, or one study's, newest first."""
    with project.reading() as db:
        rows = db.query(f"{_SELECT} WHERE study = coalesce(?, study) ORDER BY id DESC", [study])
        return [_record(row) for row in rows]


def find(project: Project, run: int) -> RunRecord:
    with project.reading() as db:
        return _find(db, run)


def load(project: Project, run: int) -> tuple[RunRecord, dict[str, pd.DataFrame]]:
    with project.reading() as db:
        record = _find(db, run)
        blobs = {}
        for name, row in db.execute("SELECT name, rowid FROM run_tables WHERE run = ?", [run]).fetchall():
            # Unlike a query, this copies the bytes without holding the GIL.
            with db.conn.blobopen("run_tables", "parquet", row, readonly=True) as blob:
                blobs[name] = blob.read()
    return record, {name: from_blob(blobs.pop(name)) for name in list(blobs)}


def annotate(project: Project, run: int, name: str | None = None, note: str | None = None) -> RunRecord:
    """None leaves the name or note as it is, and a blank removes it. A name is one line."""
    name = name and " ".join(name.split())
    if name and len(name) > LONGEST_NAME:
        raise SettingError("name", f"A name may have {LONGEST_NAME} characters. Put the rest in the note.")
    with project.writing() as db:
        _find(db, run)
        db.execute(
            "UPDATE runs SET name = coalesce(?, name), note = coalesce(?, note) WHERE id = ?",
            [name, note and note.strip(), run],
        )
        return _find(db, run)


def delete(project: Project, *runs: int) -> None:
    """Delete all of these, with their audits and placebos, or none if one is unknown. Their trials stay."""
    with project.writing() as db:
        for run in set(runs):
            _listed(db, run)
            db.execute("DELETE FROM runs WHERE id = ?", [run])


def _find(db: Database, run: int | None) -> RunRecord:
    if (record := _listed(db, run)).damaged:
        raise Damaged(f"{record.title}: {_DAMAGED}")
    return record


def _listed(db: Database, run: int | None) -> RunRecord:
    # As text, a number too large for SQLite is merely not found.
    for row in db.query(f"{_SELECT} WHERE id = ?", [str(run)]):
        return _record(row)
    raise NewsVolError(f"This project has no run {run}.")


def _record(row: dict[str, Any]) -> RunRecord:
    for column in _JSON_COLUMNS:
        try:
            row[column] = json.loads(row[column])
        except ValueError:
            row |= {column: {}, "damaged": True}
    stand_in = {"verdict": _DAMAGED, "news_helped": None}
    if "damaged" in row or not all(key in row["summary"] for key in stand_in):
        row |= {"summary": stand_in, "damaged": True}
    row["finished"] = datetime.fromisoformat(row["finished"])
    return RunRecord(**row)
