"""A result as a folder of files."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from newsvol.errors import NewsVolError
from newsvol.studies.files import replacing
from newsvol.studies.repeating import SETTINGS_FILE
from newsvol.studies.result import Result
from newsvol.studies.runs import Run
from newsvol.studies.spreadsheets import stream_csv


def write_run(run: Run, folder: Path) -> None:
    """Write the run's result, and the `settings.toml` that repeats it."""
    record = run.record
    origin = {"study": record.study, "fingerprint": record.fingerprint, "versions": record.versions}
    try:
        write_result(run.result, folder, origin, {SETTINGS_FILE: run.settings.to_toml()})
    except NewsVolError as error:
        raise NewsVolError(f"{error} The run is saved in the project.") from None


def write_run_beneath(run: Run, parent: Path, project: str) -> Path:
    """Write the run to a new folder of its own, so that no file of the user's is replaced."""
    name = f"{project} {run.record.study} run {run.record.id}"
    folder, copy = parent / name, 1
    while folder.exists():
        copy += 1
        folder = parent / f"{name} ({copy})"
    write_run(run, folder)
    return folder


def write_result(
    result: Result, folder: Path, origin: dict[str, Any] | None = None, texts: dict[str, str] | None = None
) -> None:
    """Write `summary.json`, a CSV file for each table and any other `texts`, in place of an earlier result's."""
    summary = json.dumps(result.summary() | (origin or {}), indent=2, ensure_ascii=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stale = [path for path in _earlier_tables(folder) if path.stem not in result.tables]
        # No file is replaced until all are written, so that a full disk leaves the earlier result whole.
        with ExitStack() as drafts:
            for name, text in ({"summary.json": summary} | (texts or {})).items():
                (file := drafts.enter_context(replacing(folder / name))).write(text.encode())
                file.flush()
            for name, frame in result.frames().items():
                stream_csv(frame, file := drafts.enter_context(replacing(folder / f"{name}.csv")))
                file.flush()
        for path in stale:
            path.unlink()
    except OSError as error:
        raise NewsVolError(f"Cannot write to {folder}: {error.strerror}.") from None


def _earlier_tables(folder: Path) -> list[Path]:
    """The files that an earlier result's summary lists, which would pass for the new one's."""
    try:
        names = set(json.loads((folder / "summary.json").read_bytes())["tables"])
    except (OSError, ValueError, LookupError, TypeError):
        return []
    return [path for path in folder.glob("*.csv") if path.stem in names]
