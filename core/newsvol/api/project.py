"""A project, as the Python interface gives it."""

import datetime
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from newsvol.api.findings import Finding
from newsvol.api.runs import Run, as_plain, as_settings
from newsvol.api.session import Session
from newsvol.desk import comparison, outlook, sweep
from newsvol.errors import SettingError
from newsvol.importing import ImportOptions, import_files
from newsvol.importing.frames import import_frame
from newsvol.store import imports, rows
from newsvol.store.imports import ImportRecord
from newsvol.store.runs import history
from newsvol.studies.catalogue import study_named
from newsvol.studies.runs import load_run, run_study
from newsvol.studies.settings import Settings, read_settings_file
from newsvol.studies.study import Study
from newsvol.studies.tabulating import funnel_table

FilePath = str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Imported:
    """What an import did. `rejected` has the `line`, `reason` and `text` of each row that was refused."""

    kind: str
    added: int
    updated: int
    funnel: pd.DataFrame
    rejected: pd.DataFrame
    notes: list[str]

    def __repr__(self) -> str:
        counts = f"{self.added:,} rows added, {self.updated:,} updated and {len(self.rejected):,} rejected"
        return "\n".join([f"Imported {self.kind}: {counts}.", *self.notes])


class Project:
    """It holds no connection and needs no closing. Each import and run is stored when it ends."""

    def __init__(self, session: Session) -> None:
        self._session, self._file = session, session.file
        self.path = session.file.path

    def __repr__(self) -> str:
        held = ", ".join(f"{count:,} {kind}" for kind, count in rows.counts(self._file).items() if count)
        return f"<NewsVol project {self._file.name}: {held or 'empty'}>"

    def import_frame(self, kind: str, frame: pd.DataFrame | pd.Series, **options: Any) -> Imported:
        """Add a frame's rows. The options are those of `newsvol import`, and `columns` maps field to heading."""
        return self._imported(import_frame(self._file, frame, _import_options(kind, options)))

    def import_files(self, kind: str, *paths: FilePath | Iterable[FilePath], **options: Any) -> Imported:
        """Add the rows of files, folders and archives: all of them or, on any error, none."""
        listed = [
            each for given in paths for each in ([given] if isinstance(given, str | os.PathLike) else given)
        ]
        files = [Path(path).expanduser() for path in listed]
        return self._imported(self._session.work(import_files, files, _import_options(kind, options)))

    def rows(self, kind: str, name: str | None = None) -> pd.DataFrame:
        """The stored rows of a kind, or those of one ticker, series, search term or word list."""
        return rows.read(self._file, kind, name)

    def run(self, study: str, settings: FilePath | None = None, **changes: Any) -> Run:
        """Run a study and store the run. Keywords apply over the settings file, if one is given."""
        return Run(self._session, self._session.work(run_study, *_chosen(study, settings, changes)))

    def runs(self) -> pd.DataFrame:
        """A row for each stored run, newest first, indexed by its number."""
        lines = [
            (run.id, run.study, run.name, run.finished, run.summary["news_helped"], run.summary["verdict"])
            for run in history(self._file)
        ]
        columns = ["run", "study", "name", "finished", "news_helped", "verdict"]
        return pd.DataFrame(lines, columns=columns).set_index("run")

    def load_run(self, run: int) -> Run:
        return Run(self._session, load_run(self._file, int(run)))

    def compare(self, *runs: Run | int, target: str | None = None, model: str | None = None) -> Finding:
        """The runs' differing settings, and a test on their common rows."""
        numbers = [run.id if isinstance(run, Run) else int(run) for run in runs]
        compared = comparison.compare(self._file, numbers, target, model)
        return Finding(compared, lambda _: comparison.plots(compared))

    def sweep(
        self, study: str, over: Mapping[str, Iterable[Any]], settings: FilePath | None = None, **changes: Any
    ) -> Finding:
        """The verdict's test at each value of one setting, or at each pair of values of two."""
        values = {key: as_plain(each) for key, each in over.items()}
        swept = self._session.work(sweep.sweep, *_chosen(study, settings, changes), values)
        return Finding(swept.result, sweep.plots)

    def outlook(self, *studies: str, as_of: str | datetime.date | None = None) -> Finding:
        """Forecasts from the latest origin that the data allows, by these studies or by all."""
        made = self._session.work(outlook.make_outlook, studies=studies, as_of=as_of)
        return Finding(made.result, facts=outlook.facts(made))

    def _imported(self, record: ImportRecord) -> Imported:
        funnel, rejected = funnel_table(record.funnel).frame, imports.rejected(self._file, record.id)
        return Imported(record.kind, record.added, record.updated, funnel, rejected, record.notes)


def _chosen(name: str, file: FilePath | None, changes: dict[str, Any]) -> tuple[Study, Settings]:
    study, values = study_named(name), read_settings_file(Path(file).expanduser()) if file else {}
    return study, study.settings.parse(values | as_settings(changes))


def _import_options(kind: str, options: dict[str, Any]) -> ImportOptions:
    try:
        return ImportOptions(kind=kind, **options)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        option = str(error["loc"][0])
        known = ", ".join(list(ImportOptions.model_fields)[1:])
        problem = f"Choose from: {known}" if error["type"] == "extra_forbidden" else error["msg"]
        raise SettingError(option, f"The option '{option}' cannot be used. {problem}.") from None
