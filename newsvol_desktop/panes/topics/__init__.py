"""The topic workbench: prepare, tune and explore."""

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol_desktop.panes.topics.pane import TopicsPane

    return TopicsPane


ENTRY = PaneEntry("topics", "Topics", "topics", "studies", _load)
