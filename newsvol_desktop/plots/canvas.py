"""What every plot has: a title, a toolbar, the theme's colours and export as a picture."""

from collections.abc import Callable
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from newsvol_desktop import theme
from newsvol_desktop.plots.exporting import PictureExport
from newsvol_desktop.plots.legend import Legend
from newsvol_desktop.widgets.parts import ElidedLabel, Part, column, row
from newsvol_desktop.workspace import Workspace

# Columns to the right and rows down.
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class _View(pg.GraphicsLayoutWidget):
    def __init__(self, take_key: Callable[[int], bool]) -> None:
        super().__init__()
        self._take_key = take_key

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._take_key(event.key()))


class Canvas(QWidget):
    """Subclasses fill `view` in `redraw`. Panes may add their own controls to `toolbar`."""

    legend: Legend | None = None

    def __init__(self, workspace: Workspace, *tools: Part) -> None:
        super().__init__()
        self._workspace = workspace
        self.title = ElidedLabel(role="heading")
        self.view = _View(self.take_key)
        self.view.setBackground(theme.colours().surface)
        self.view.ci.setContentsMargins(3, 0, 8, 0)
        self.view.setMinimumHeight(120)
        self._colours, self._stale_colours = theme.colours(), False
        self._picture = PictureExport(workspace, self.view, self.title.text)
        self.toolbar = row(self.title, *tools, self._picture.button, spacing=6, grow=self.title)
        self.setLayout(column(self.toolbar, self.view, spacing=4, grow=self.view))

    def redraw(self) -> None:
        raise NotImplementedError

    def take_key(self, key: int) -> bool:
        """Act on a key pressed on the plot, and say whether it meant anything. A digit is a name in the legend."""
        names, place = list(self.legend.places) if self.legend else [], key - Qt.Key.Key_1
        if self.legend and 0 <= place < min(len(names), 9):
            self.legend.clicked.emit(names[place])
            return True
        return False

    def export(self, path: Path) -> None:
        """Save what is in view, under its title, as SVG or PNG by the path's suffix."""
        self._picture.save(path)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._colours is not theme.colours():
            self._colours = theme.colours()
            self.view.setBackground(self._colours.surface)
            self._stale_colours = True
            if self.isVisible():
                self.showEvent(QShowEvent())

    def showEvent(self, event: QShowEvent) -> None:
        """After a change of theme, a plot is drawn again only when it is in view."""
        if self._stale_colours:
            self._stale_colours = False
            self._workspace.in_turns(self, self.redraw)
