"""What every plot has: a title, a toolbar, the theme's colours and export as a picture."""

from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QRectF, QTimer
from PySide6.QtGui import QColor, QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from newsvol.errors import NewsVolError
from newsvol.studies.files import by_suffix, write_bytes
from newsvol_desktop import theme
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.parts import ElidedLabel, Part, column, row, tool
from newsvol_desktop.workspace import Workspace

EXPORT_SCALE = 2
TITLE_HEIGHT = 28


class Canvas(QWidget):
    """Subclasses fill `view` in `redraw`. Panes may add their own controls to `toolbar`."""

    def __init__(self, workspace: Workspace, *tools: Part) -> None:
        super().__init__()
        self._workspace = workspace
        self.title = ElidedLabel(role="heading")
        self.view = pg.GraphicsLayoutWidget()
        self.view.setBackground(theme.colours().surface)
        self.view.ci.setContentsMargins(3, 0, 8, 0)
        self.view.setMinimumHeight(120)
        self._colours = theme.colours()
        export = tool("export", "Copy or export the plot")
        menu = QMenu(export)
        menu.addAction("Copy picture", lambda: QApplication.clipboard().setImage(self._image()))
        menu.addAction("Export as PNG…", lambda: self._ask_where("PNG", ".png"))
        menu.addAction("Export as SVG…", lambda: self._ask_where("SVG", ".svg"))
        export.setMenu(menu)
        self.toolbar = row(self.title, *tools, export, spacing=6, grow=self.title)
        self.setLayout(column(self.toolbar, self.view, spacing=4, grow=self.view))

    def redraw(self) -> None:
        raise NotImplementedError

    def export(self, path: Path) -> None:
        """Save what is in view, under its title, as SVG or PNG by the path's suffix."""
        drawn = QBuffer()
        drawn.open(QBuffer.OpenModeFlag.WriteOnly)
        if by_suffix(path, {".png": False, ".svg": True}):
            drawing = QSvgGenerator()
            drawing.setOutputDevice(drawn)
            drawing.setViewBox(self._page())
            drawing.setResolution(self.logicalDpiX())
            self._paint(drawing)
        else:
            QImageWriter(drawn, b"png").write(self._image())
        write_bytes(bytes(drawn.data().data()), path)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._colours is not theme.colours():
            self._colours = theme.colours()
            self.view.setBackground(self._colours.surface)
            QTimer.singleShot(0, self, self.redraw)

    def _page(self) -> QRectF:
        return QRectF(0, 0, self.view.width(), self.view.height() + TITLE_HEIGHT)

    def _image(self) -> QImage:
        image = QImage(self._page().size().toSize() * EXPORT_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(EXPORT_SCALE)
        self._paint(image)
        return image

    def _paint(self, device: QPaintDevice) -> None:
        painter, page = QPainter(device), self._page()
        painter.fillRect(page, QColor(self._colours.surface))
        painter.setPen(QColor(self._colours.text))
        painter.setFont(self.title.font())
        painter.drawText(8, TITLE_HEIGHT - 10, self.title.text())
        self.view.scene().render(painter, page.adjusted(0, TITLE_HEIGHT, 0, 0), QRectF(self.view.rect()))
        painter.end()

    def _ask_where(self, kind: str, suffix: str) -> None:
        name = f"{self.title.text() or 'Plot'}{suffix}"
        if path := dialogs.choose_target(self, "Export the plot", name, f"{kind} (*{suffix})"):
            try:
                self.export(path)
                self._workspace.announce(f"Exported the plot to {path}.")
            except NewsVolError as error:
                self._workspace.complain(error)
