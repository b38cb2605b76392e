"""The Headlines pane: next quarter's screen, the models' scores, and the words behind them."""

from functools import partial

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol.studies.headlines import STUDY
    from newsvol_desktop.panes.headlines.view import HeadlinesView
    from newsvol_desktop.panes.study import StudyPane

    return partial(StudyPane, study=STUDY, view=HeadlinesView)


ENTRY = PaneEntry("headlines", "Headlines", "headlines", "studies", _load)
