"""What the audit and the placebo share: the run under challenge, and all that a worker needs to repeat it."""

from dataclasses import dataclass
from typing import Self

from newsvol.desk.hindsight import Snapshot
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.result import Result
from newsvol.studies.runs import Run, data_of
from newsvol.studies.settings import Settings
from newsvol.studies.study import Study

WORKING_COPIES = 20


@dataclass(frozen=True, eq=False)
class Claim:
    """A study's result, with the settings and the data that gave it."""

    study: Study
    settings: Settings
    data: Snapshot
    result: Result

    @classmethod
    def of(cls, project: Project, run: Run, progress: Progress) -> Self:
        study = STUDIES[run.record.study]
        if not study.forecasts:
            raise NewsVolError(
                f"Run {run.record.id} is of the {study.name} study, which makes no forecasts, so there is "
                "nothing to audit or to set against placebos."
            )
        progress.begin("Reading the data")
        data = Snapshot.of(data_of(project, run), study.kinds)
        # An import may have ended while the rows were read.
        data_of(project, run)
        return cls(study, run.settings, data, run.result)

    @property
    def rerun_bytes(self) -> int:
        """About the most memory that one rerun takes."""
        return WORKING_COPIES * sum(int(rows.memory_usage().sum()) for rows in self.data.frames.values())
