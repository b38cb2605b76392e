"""Running a study on a project, and finding the run again. Window, command line and Python all come here."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.jobs.version import library_versions
from newsvol.store import rows, runs, trials
from newsvol.store.blobs import Damaged, decoding
from newsvol.store.project import Project
from newsvol.store.runs import RunRecord
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.dataset import Dataset
from newsvol.studies.result import Result
from newsvol.studies.settings import Settings
from newsvol.studies.study import Need, Study
from newsvol.studies.trials import Outcome


@dataclass(frozen=True)
class Run:
    record: RunRecord
    result: Result

    @property
    def settings(self) -> Settings:
        return settings_of(self.record)

    @property
    def outcome(self) -> Outcome:
        return Outcome.of(STUDIES[self.record.study], self.result, self.settings)


def settings_of(record: RunRecord, changes: Mapping[str, Any] | None = None) -> Settings:
    """A run's settings, with any changes. A `preset` among them applies over the run's own values."""
    kind, changes = STUDIES[record.study].settings, dict(changes or {})
    return kind.parse(record.settings | kind.presets.get(str(changes.get("preset")), {}) | changes)


def needs_met(project: Project, study: Study) -> dict[Need, bool]:
    counts = rows.counts(project)
    return {need: any(counts[kind] for kind in need.kinds) for need in study.needs}


def check_needs(project: Project, study: Study) -> None:
    missing = [
        need.label.lower() for need, met in needs_met(project, study).items() if need.required and not met
    ]
    if missing:
        raise NewsVolError(f"The {study.name} study needs {' and '.join(missing)}. Import them first.")


def run_study(project: Project, study: Study, settings: Settings, progress: Progress) -> Run:
    """Run the study on the project's data and store the result."""
    project.require_writable()
    check_needs(project, study)
    began = time.monotonic()
    fingerprint = rows.fingerprint(project, study.kinds)
    versions = library_versions()
    foundations = (
        record
        for record in runs.history(project, study.name)
        if (record.fingerprint, record.versions, record.damaged) == (fingerprint, versions, False)
        and settings.builds_on(study.settings.parse(record.settings))
    )
    if study.amend and (earlier := next(foundations, None)):
        result = study.amend(load_run(project, earlier.id).result, settings, progress)
    else:
        result = study.run(Dataset.from_project(project), settings, progress)
    if rows.fingerprint(project, study.kinds) != fingerprint:
        raise NewsVolError("The project's data changed while the study ran. Run it again.")
    progress.begin("Saving the run")
    record = runs.save(
        project,
        study.name,
        seconds=time.monotonic() - began,
        fingerprint=fingerprint,
        settings=settings.model_dump(mode="json"),
        versions=versions,
        summary=result.summary(),
        frames=result.frames(),
        outcome=Outcome.of(study, result, settings).stored(),
        progress=progress,
    )
    return Run(record, study.relabel(project, result))


def rerun(project: Project, run: int, progress: Progress, changes: Mapping[str, Any] | None = None) -> Run:
    """A new run with an earlier one's settings, or with some of them changed, on the data as it now is."""
    record = runs.find(project, run)
    return run_study(project, STUDIES[record.study], settings_of(record, changes), progress)


def delete_runs(project: Project, numbers: Iterable[int]) -> None:
    """Delete runs. The ledger goes on counting them, with their outcomes."""
    doomed = set(numbers)
    for trial in trials.history(project):
        if trial.run in doomed and trial.outcome is None and trial.name is not None:
            trials.set_outcome(project, trial.run, outcome_of(project, trial.run).stored())
    runs.delete(project, *doomed)


def outdated(project: Project, records: Iterable[RunRecord]) -> set[int]:
    """The numbers of those runs whose data the project no longer holds just as it was."""
    records = list(records)
    studies = {record.study for record in records}
    now = {study: rows.fingerprint(project, STUDIES[study].kinds) for study in studies}
    return {record.id for record in records if record.fingerprint != now[record.study]}


def load_run(project: Project, run: int) -> Run:
    record, frames = runs.load(project, run)
    with decoding():
        result = Result.restore(record.summary, frames)
    return Run(record, STUDIES[record.study].relabel(project, result))


def outcome_of(project: Project, run: int) -> Outcome:
    """From the run's tables. A damaged run is still a variant, though its test is lost."""
    try:
        return load_run(project, run).outcome
    except Damaged as error:
        return Outcome(problem=str(error))


def data_of(project: Project, run: Run) -> Dataset:
    """The data that a run was made on, if the project still holds just that."""
    if outdated(project, [run.record]):
        raise NewsVolError("The project's data has changed since this run. Run the study again first.")
    return Dataset.from_project(project)
