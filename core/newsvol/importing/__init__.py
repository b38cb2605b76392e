"""Importing: file, to table, to recognised columns, to clean rows."""

from collections.abc import Iterable
from pathlib import Path

from newsvol.importing.draft import Finding
from newsvol.importing.options import ImportOptions
from newsvol.importing.previewing import Preview, preview
from newsvol.importing.reading import Reading, read_files
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.imports import ImportRecord
from newsvol.store.project import Project

__all__ = ["Finding", "ImportOptions", "Preview", "Reading", "import_files", "preview", "read_files"]


def import_files(
    project: Project,
    paths: Iterable[str | Path],
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> ImportRecord:
    """Read the files and add their rows to the project: all of them or, on any error, none."""
    options, progress = options or ImportOptions(), progress or Progress()
    project.require_writable()
    return add_reading(project, read_files(paths, options, progress), options, progress)


def add_reading(
    project: Project, reading: Reading, options: ImportOptions, progress: Progress
) -> ImportRecord:
    return imports.add(
        project,
        reading.kind,
        reading.rows,
        files=reading.files,
        rejected=reading.rejected,
        funnel=reading.funnel,
        notes=reading.notes,
        exchange=options.exchange,
        progress=progress,
    )
