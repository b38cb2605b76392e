"""The polarity study as it is shown."""

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol_desktop.panes.polarity.view import PolarityPane

    return PolarityPane


ENTRY = PaneEntry("polarity", "Polarity", "polarity", "studies", _load)
