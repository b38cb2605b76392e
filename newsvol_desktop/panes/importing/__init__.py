"""The Import pane: a queue of files, what was recognised in each, and the history of imports."""

from newsvol_desktop.panes.pane import PaneEntry, PaneMaker


def _load() -> PaneMaker:
    from newsvol_desktop.panes.importing.pane import ImportPane

    return ImportPane


ENTRY = PaneEntry("import", "Import", "import", "data", _load)
