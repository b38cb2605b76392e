"""Asking for files from any pane, and taking them to be imported."""

from pathlib import Path

from newsvol_desktop import projects
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.widgets import dialogs


def choose_files(pane: Pane, title: str = "Import files") -> None:
    _send(pane, dialogs.choose_files(pane, title, several=True))


def choose_folder(pane: Pane) -> None:
    folder = dialogs.choose_folder(pane, "Import a folder")
    _send(pane, [folder] if folder else [])


def _send(pane: Pane, paths: list[Path]) -> None:
    if paths and pane.workspace.contents.simulated:
        # Real data must not be mixed into the simulated market.
        projects.new_project(pane, pane.workspace, paths)
    elif paths:
        pane.workspace.go("import", paths)
