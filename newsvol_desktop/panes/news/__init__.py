"""The News pane: search, a timeline, a reader, and the company names by which stories are tagged."""

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol_desktop.panes.news.pane import NewsPane

    return NewsPane


ENTRY = PaneEntry("news", "News", "news", "data", _load)
