"""The panes that work on a project, in the order of the sidebar. A study's pane has the study's name."""

from newsvol_desktop.panes import (
    headlines,
    health,
    importing,
    news,
    polarity,
    prices,
    runs,
    topics,
    vix,
    volatility,
)

PANES = tuple(
    pane.ENTRY
    for pane in (importing, news, prices, health, topics, volatility, vix, polarity, headlines, runs)
)
