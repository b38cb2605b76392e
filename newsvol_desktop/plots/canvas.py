"""What every plot has: a title, a toolbar, the theme's colours and export as a picture."""

from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from newsvol_desktop import theme
from newsvol_desktop.plots.exporting import PictureExport
from newsvol_desktop.widgets.parts import ElidedLabel, Part, column, row
from newsvol_desktop.workspace import Workspace


class Canvas(QWidget):
    """Subclasses fill `view` in `redraw`. Panes may add their own controls to `toolbar`."""

    def __init__(self, workspace: Workspace, *tools: Part) -> None:
        super().__init__()
        self.title = ElidedLabel(role="heading")
        self.view = pg.GraphicsLayoutWidget()
        self.view.setBackground(theme.colours().surface)
        self.view.ci.setContentsMargins(3, 0, 8, 0)
        self.view.setMinimumHeight(120)
        self._colours, self._stale_colours = theme.colours(), False
        self._picture = PictureExport(workspace, self.view, self.title.text)
        self.toolbar = row(self.title, *tools, self._picture.button, spacing=6, grow=self.title)
        self.setLayout(column(self.toolbar, self.view, spacing=4, grow=self.view))

    def redraw(self) -> None:
        raise NotImplementedError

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
            QTimer.singleShot(0, self, self.redraw)
