"""A legend above the plot, in its scene so that it is exported with it."""

from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from newsvol_desktop import theme
from newsvol_desktop.plots.axes import AXIS_WIDTH

LINE_HEIGHT = 18
SWATCH_WIDTH = 12
GAP = 14


@dataclass(frozen=True)
class Key:
    name: str
    colour: QColor
    filled: bool
    shown: bool


class Legend(pg.GraphicsWidget):
    """Wraps to the width that it is given. A click on a key emits its name."""

    clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[Key] = []
        self.places: dict[str, QRectF] = {}
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click a name, or press its number, to hide or show it")

    def set_keys(self, keys: list[Key]) -> None:
        self._keys = keys
        self._flow()

    def resizeEvent(self, event: Any) -> None:
        self._flow()

    def paint(self, painter: QPainter, *_: Any) -> None:
        colours = theme.colours()
        painter.setFont(theme.small_font())
        for key in self._keys:
            place, thickness = self.places[key.name], 9 if key.filled else 3
            swatch = QRectF(place.left(), place.center().y() - thickness / 2, SWATCH_WIDTH, thickness)
            painter.fillRect(swatch, key.colour if key.shown else QColor(colours.border))
            painter.setPen(QColor(colours.text if key.shown else colours.faint))
            painter.drawText(
                place.adjusted(SWATCH_WIDTH + 5, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, key.name
            )

    def mouseClickEvent(self, event: Any) -> None:
        for name, place in self.places.items():
            if place.contains(event.pos()):
                event.accept()
                self.clicked.emit(name)
                return

    def _flow(self) -> None:
        metrics = QFontMetricsF(theme.small_font())
        left, top = float(AXIS_WIDTH), 0.0
        self.places = {}
        for key in self._keys:
            width = SWATCH_WIDTH + 5 + metrics.horizontalAdvance(key.name) + GAP
            if left > AXIS_WIDTH and left + width - GAP > self.size().width():
                left, top = AXIS_WIDTH, top + LINE_HEIGHT
            self.places[key.name] = QRectF(left, top, width, LINE_HEIGHT)
            left += width
        self.setFixedHeight(top + LINE_HEIGHT)
        self.update()
