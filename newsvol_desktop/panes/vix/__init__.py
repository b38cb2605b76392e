"""The VIX study as it is shown."""

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol_desktop.panes.vix.pane import VixPane

    return VixPane


ENTRY = PaneEntry("vix", "VIX", "vix", "studies", _load)
