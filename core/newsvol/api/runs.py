"""A stored run, as the Python interface gives it."""

import os
from pathlib import Path
from typing import Any

from newsvol.api.findings import Finding
from newsvol.api.session import Session
from newsvol.desk import audit, exhibits, ledger, placebo
from newsvol.desk.report import write_report
from newsvol.store.runs import annotate
from newsvol.studies import runs
from newsvol.studies.folders import write_run


class Run(Finding):
    def __init__(self, session: Session, run: runs.Run) -> None:
        super().__init__(run.result, lambda _: exhibits.study_plots(run))
        self._session, self._run = session, run
        self.id, self.study = run.record.id, run.record.study
        self.name, self.note = run.record.name, run.record.note
        self.settings = run.settings.model_dump()

    def __repr__(self) -> str:
        return f"Run {self.id}, {self.study}: {super().__repr__()}"

    def annotate(self, name: str | None = None, note: str | None = None) -> None:
        """None leaves the name or the note as it is, and "" removes it."""
        record = annotate(self._session.file, self.id, name, note)
        self.name, self.note = record.name, record.note

    def rerun(self, **changes: Any) -> "Run":
        """A new run on the project's present data, with these settings changed."""
        return Run(self._session, self._session.work(runs.rerun, self.id, changes=as_settings(changes)))

    def audit(self, cuts: int = audit.CUTS) -> Finding:
        """Rerun on data cut at several dates, and check that no earlier forecast changes."""
        made = self._session.work(audit.audit_run, self.id, cuts=cuts)
        return Finding(made.result, facts=audit.facts(made))

    def placebo(self, method: str = "shift", draws: int = placebo.DRAWS, seed: int | None = None) -> Finding:
        """Rerun with the news shifted in time ("shift") or shuffled across tickers ("shuffle")."""
        made = self._session.work(placebo.placebo_run, self.id, method=method, draws=draws, seed=seed)
        return Finding(made.result, placebo.plots, placebo.facts(made))

    def ledger(self) -> Finding:
        """The run's test, corrected for every variant that was tried in its study."""
        return Finding(ledger.ledger(self._session.file, self.id))

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write a self-contained report, as HTML or PDF by the path's suffix."""
        write_report(self._session.file, self.id, Path(path).expanduser())

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the files of `newsvol run --out`."""
        write_run(self._run, Path(folder).expanduser())


def as_settings(keywords: dict[str, Any]) -> dict[str, Any]:
    return {key: as_plain(value) for key, value in keywords.items()}


def as_plain(value: Any) -> Any:
    """An array, index, range or set as a list, and a NumPy number as Python's own."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value)
    return list(value) if isinstance(value, range) else value
