"""The volatility study as it is shown."""

from functools import partial

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol.studies.volatility import STUDY
    from newsvol_desktop.panes.study import StudyPane
    from newsvol_desktop.panes.volatility.view import VolatilityView

    return partial(StudyPane, study=STUDY, view=VolatilityView)


ENTRY = PaneEntry("volatility", "Volatility", "volatility", "studies", _load)
