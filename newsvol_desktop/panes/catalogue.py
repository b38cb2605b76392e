"""The panes that work on a project, in the order of the sidebar. A study's pane has the study's name."""

from functools import partial
from importlib import import_module
from importlib.util import find_spec

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _volatility() -> PaneMaker:
    from newsvol.studies.volatility import STUDY
    from newsvol_desktop.panes.study import StudyPane
    from newsvol_desktop.panes.volatility.view import VolatilityView

    return partial(StudyPane, study=STUDY, view=VolatilityView)


def _runs() -> PaneMaker:
    from newsvol_desktop.panes.runs import RunsPane

    return RunsPane


def _entries(*names: str) -> list[PaneEntry]:
    packages = (f"newsvol_desktop.panes.{name}" for name in names)
    found = (getattr(import_module(package), "ENTRY", None) for package in packages if find_spec(package))
    return [entry for entry in found if entry]


PANES = (
    *_entries("importing", "news", "prices", "health", "topics"),
    PaneEntry("volatility", "Volatility", "volatility", "studies", _volatility),
    *_entries("vix", "polarity", "headlines"),
    PaneEntry("runs", "Runs", "runs", "results", _runs),
)
