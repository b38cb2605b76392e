"""A result as a folder of files."""

import json
from pathlib import Path
from typing import Any

from newsvol.errors import NewsVolError
from newsvol.studies.result import Result
from newsvol.studies.runs import Run
from newsvol.studies.spreadsheets import write_csv


def write_run(run: Run, folder: Path) -> None:
    """Write the run's result, and the `settings.toml` that repeats it."""
    record = run.record
    origin = {"study": record.study, "fingerprint": record.fingerprint, "versions": record.versions}
    try:
        write_result(run.result, folder, origin, {"settings.toml": run.settings.to_toml()})
    except NewsVolError as error:
        raise NewsVolError(f"{error} The run is saved in the project.") from None


def write_result(
    result: Result, folder: Path, origin: dict[str, Any] | None = None, texts: dict[str, str] | None = None
) -> None:
    """Write `summary.json`, a CSV file for each table and any other `texts`, in place of an earlier result's."""
    summary = json.dumps(result.summary() | (origin or {}), indent=2, ensure_ascii=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for stale in _earlier_tables(folder):
            stale.unlink()
        for name, text in ({"summary.json": summary} | (texts or {})).items():
            (folder / name).write_text(text, "utf-8")
        for name, frame in result.frames().items():
            write_csv(frame, folder / f"{name}.csv")
    except OSError as error:
        raise NewsVolError(f"Cannot write to {folder}: {error.strerror}.") from None


def _earlier_tables(folder: Path) -> list[Path]:
    """The files that an earlier result's summary lists, which would pass for the new one's."""
    try:
        names = set(json.loads((folder / "summary.json").read_bytes())["tables"])
    except (OSError, ValueError, LookupError, TypeError):
        return []
    return [path for path in folder.glob("*.csv") if path.stem in names]
