"""The panes that work on a project, in the order of the sidebar. A study's pane has the study's name."""

from newsvol_desktop.panes import (
    headlines,
    health,
    importing,
    news,
    polarity,
    prices,
    topics,
    vix,
    volatility,
)
from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _runs() -> PaneMaker:
    from newsvol_desktop.panes.runs import RunsPane

    return RunsPane


PANES = (
    *(pane.ENTRY for pane in (importing, news, prices, health, topics, volatility, vix, polarity, headlines)),
    PaneEntry("runs", "Runs", "runs", "results", _runs),
)
