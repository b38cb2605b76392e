"""What a pane is, and how the window learns of one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from newsvol_desktop.workspace import Workspace

if TYPE_CHECKING:
    from newsvol.store.project import Project


class Pane(QWidget):
    """A page of the window. It is built when first shown, and deleted when another project opens."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._stale = True
        workspace.changed.connect(self._outdate)

    @property
    def project(self) -> "Project":
        """Take it on the GUI thread and hand it to background work, which may outlive the pane."""
        assert self.workspace.project is not None
        return self.workspace.project

    def refresh(self) -> None:
        """Show what the project now holds. Called when first shown and after a change, never while hidden."""

    def receive(self, parcel: Any) -> None:
        """Take what `Workspace.go` brought. The pane named "import" gets dropped files as a list of paths."""

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._stale = False
            self.refresh()

    def _outdate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()


PaneMaker = Callable[[Workspace], Pane]


@dataclass(frozen=True)
class PaneEntry:
    """A line of the sidebar, where a gap parts the groups. `load` imports the pane, off the GUI thread."""

    name: str
    title: str
    icon: str
    group: str
    load: Callable[[], PaneMaker]
