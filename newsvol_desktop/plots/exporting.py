"""The button with which a plot is copied, or saved as PNG or SVG."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsView, QMenu, QWidget

from newsvol.errors import NewsVolError
from newsvol.studies.files import by_suffix, write_bytes
from newsvol_desktop import theme
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.parts import tool
from newsvol_desktop.workspace import Workspace

EXPORT_SCALE = 2
TITLE_HEIGHT = 28


class PictureExport:
    """What is in `view`, under its title. The owner keeps this and puts `button` in a toolbar."""

    def __init__(self, workspace: Workspace, view: QWidget, title: Callable[[], str]) -> None:
        self._workspace, self._view, self._title = workspace, view, title
        self.button = tool("export", "Copy or export the plot")
        menu = QMenu(self.button)
        menu.addAction("Copy picture", lambda: QApplication.clipboard().setImage(self._image()))
        menu.addAction("Export as PNG…", lambda: self._ask_where("PNG", ".png"))
        menu.addAction("Export as SVG…", lambda: self._ask_where("SVG", ".svg"))
        self.button.setMenu(menu)

    def save(self, path: Path) -> None:
        """As SVG or PNG, by the path's suffix."""
        drawn = QBuffer()
        drawn.open(QBuffer.OpenModeFlag.WriteOnly)
        if by_suffix(path, {".png": False, ".svg": True}):
            drawing = QSvgGenerator()
            drawing.setOutputDevice(drawn)
            drawing.setViewBox(self._page())
            drawing.setResolution(self._view.logicalDpiX())
            self._paint(drawing)
        else:
            QImageWriter(drawn, b"png").write(self._image())
        write_bytes(bytes(drawn.data().data()), path)

    def _page(self) -> QRect:
        return self._view.rect().adjusted(0, 0, 0, TITLE_HEIGHT)

    def _image(self) -> QImage:
        image = QImage(self._page().size() * EXPORT_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(EXPORT_SCALE)
        self._paint(image)
        return image

    def _paint(self, device: QPaintDevice) -> None:
        view, bold = self._view, self._view.font()
        bold.setWeight(bold.Weight.DemiBold)
        with QPainter(device) as painter:
            painter.fillRect(self._page(), QColor(theme.colours().surface))
            painter.setPen(QColor(theme.colours().text))
            painter.setFont(bold)
            painter.drawText(8, TITLE_HEIGHT - 10, self._title())
            if isinstance(view, QGraphicsView):
                area = QRectF(view.rect())
                view.scene().render(painter, area.translated(0, TITLE_HEIGHT), area)
            else:
                view.render(painter, QPoint(0, TITLE_HEIGHT))

    def _ask_where(self, kind: str, suffix: str) -> None:
        name = f"{self._title() or 'Plot'}{suffix}"
        if path := dialogs.choose_target(self._view, "Export the plot", name, f"{kind} (*{suffix})"):
            try:
                self.save(path)
                self._workspace.announce(f"Exported the plot to {path}.")
            except NewsVolError as error:
                self._workspace.complain(error)
