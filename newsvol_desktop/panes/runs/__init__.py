"""The project's runs: listed, compared, swept and counted."""

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol_desktop.panes.runs.pane import RunsPane

    return RunsPane


ENTRY = PaneEntry("runs", "Runs", "runs", "results", _load)
