"""What can be asked of the Runs pane through `Workspace.go`."""

from dataclasses import dataclass

from newsvol.studies.settings import Settings
from newsvol.studies.study import Study


@dataclass(frozen=True)
class ShowLedger:
    run: int


@dataclass(frozen=True)
class CompareRuns:
    runs: list[int]


@dataclass(frozen=True)
class StartSweep:
    study: Study
    settings: Settings
