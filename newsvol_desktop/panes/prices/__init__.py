"""The Prices pane: a chart of any ticker, series or search term, and a map of what the project covers."""

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol_desktop.panes.prices.pane import PricesPane

    return PricesPane


ENTRY = PaneEntry("prices", "Prices", "prices", "data", _load)
