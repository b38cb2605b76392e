"""The panes that work on a project, in the order of the sidebar. A study's pane has the study's name."""

from functools import partial

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _volatility() -> PaneMaker:
    from newsvol.studies.volatility import STUDY
    from newsvol_desktop.panes.study import StudyPane
    from newsvol_desktop.panes.volatility.view import VolatilityView

    return partial(StudyPane, study=STUDY, view=VolatilityView)


def _runs() -> PaneMaker:
    from newsvol_desktop.panes.runs import RunsPane

    return RunsPane


PANES = (
    PaneEntry("volatility", "Volatility", "volatility", "studies", _volatility),
    PaneEntry("runs", "Runs", "runs", "results", _runs),
)
