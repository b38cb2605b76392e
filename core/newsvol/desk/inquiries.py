"""Keeping the desk's findings. Each is a `Result`, so it is printed, shown and exported as a run is."""

from dataclasses import dataclass
from typing import Any

from newsvol.jobs.progress import Progress
from newsvol.store import inquiries
from newsvol.store.inquiries import InquiryRecord
from newsvol.store.project import Project
from newsvol.studies.result import Result


@dataclass(frozen=True)
class Inquiry:
    record: InquiryRecord
    result: Result


def keep(
    project: Project,
    kind: str,
    result: Result,
    *,
    run: int | None,
    fingerprint: str,
    asked: dict[str, Any],
    progress: Progress | None = None,
) -> Inquiry:
    record = inquiries.save(
        project,
        kind,
        run=run,
        fingerprint=fingerprint,
        asked=asked,
        summary=result.summary(),
        frames=result.frames(),
        progress=progress,
    )
    return Inquiry(record, result)


def reopen(project: Project, record: InquiryRecord) -> Inquiry:
    return Inquiry(record, Result.restore(record.summary, inquiries.tables(project, record.id)))


def latest(project: Project, kind: str, run: int | None = None) -> Inquiry | None:
    records = inquiries.history(project, kind, run)
    return reopen(project, records[0]) if records else None
