"""What was found by questioning a project or one of its runs: audits, placebos, sweeps and outlooks."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.store.blobs import from_blob, to_blob
from newsvol.store.project import Project


@dataclass(frozen=True)
class InquiryRecord:
    """An inquiry without its tables. It goes when its `run` is deleted; `asked` holds its own settings."""

    id: int
    kind: str
    run: int | None
    finished: datetime
    fingerprint: str
    asked: dict[str, Any]
    summary: dict[str, Any]


def save(
    project: Project,
    kind: str,
    *,
    run: int | None,
    fingerprint: str,
    asked: dict[str, Any],
    summary: dict[str, Any],
    frames: dict[str, pd.DataFrame],
    progress: Progress | None = None,
) -> InquiryRecord:
    blobs = {name: to_blob(frame) for name, frame in frames.items()}
    finished = datetime.now(UTC).replace(microsecond=0)
    with project.writing(progress) as db:
        if run is not None and not db.execute("SELECT 1 FROM runs WHERE id = ?", [run]).fetchone():
            raise NewsVolError(f"Run {run} was deleted meanwhile.")
        inquiry = db.execute(
            "INSERT INTO inquiries (kind, run, finished, fingerprint, asked, summary) VALUES (?, ?, ?, ?, ?, ?)",
            [kind, run, finished.isoformat(), fingerprint, json.dumps(asked), json.dumps(summary)],
        ).lastrowid
        for name, blob in blobs.items():
            db.execute("INSERT INTO inquiry_tables VALUES (?, ?, ?)", [inquiry, name, blob])
        return _record(next(db.query("SELECT * FROM inquiries WHERE id = ?", [inquiry])))


def history(project: Project, kind: str, run: int | None = None) -> list[InquiryRecord]:
    """The inquiries of a kind, or those into one run, newest first."""
    with project.reading() as db:
        rows = db.query(
            "SELECT * FROM inquiries WHERE kind = ? AND run IS coalesce(?, run) ORDER BY id DESC", [kind, run]
        )
        return [_record(row) for row in rows]


def tables(project: Project, inquiry: int) -> dict[str, pd.DataFrame]:
    with project.reading() as db:
        if not db.execute("SELECT 1 FROM inquiries WHERE id = ?", [inquiry]).fetchone():
            raise NewsVolError("That result was deleted meanwhile.")
        blobs = db.execute("SELECT name, parquet FROM inquiry_tables WHERE inquiry = ?", [inquiry]).fetchall()
    return {name: from_blob(blob) for name, blob in blobs}


def delete(project: Project, inquiry: int) -> None:
    with project.writing() as db:
        db.execute("DELETE FROM inquiries WHERE id = ?", [inquiry])


def _record(row: dict[str, Any]) -> InquiryRecord:
    row |= {column: json.loads(row[column]) for column in ("asked", "summary")}
    row["finished"] = datetime.fromisoformat(row["finished"])
    return InquiryRecord(**row)
