"""The Data health pane: what could mislead a study, and the remedy for each thing."""

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol_desktop.panes.health.pane import HealthPane

    return HealthPane


ENTRY = PaneEntry("health", "Data health", "health", "data", _load)
