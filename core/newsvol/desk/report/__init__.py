"""A run as one file to send. `content` says what is in it, and `html` and `pdf` set it in type."""

import os
from pathlib import Path

from newsvol.desk.report.content import describe
from newsvol.jobs.progress import Progress
from newsvol.store.project import Project
from newsvol.studies.files import by_suffix, write_bytes
from newsvol.studies.study import deferred

_FORMATS = {suffix: deferred(f"{__name__}.{suffix[1:]}", "render") for suffix in (".html", ".pdf")}


def write_report(
    project: Project, run: int, path: str | os.PathLike[str], progress: Progress | None = None
) -> None:
    """Write a self-contained report, as HTML or PDF by the path's suffix."""
    path, progress = Path(path), progress or Progress()
    render = by_suffix(path, _FORMATS)
    progress.begin("Reading the run")
    report = describe(project, run)
    progress.begin("Drawing the report")
    (rendered,) = progress.map(render, [report])
    write_bytes(rendered, path)
