"""A grid of shaded cells with their values: blue above zero and orange below."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from newsvol.studies.plots import HeatMap
from newsvol_desktop import theme
from newsvol_desktop.plots.canvas import ARROWS, ENTER, Canvas
from newsvol_desktop.workspace import Workspace

LINE = 18
WIDEST_NAME, TALLEST_CELL = 170, 110
# Short of the full colour, so that the theme's text reads on every cell.
STRONGEST = 0.55
_CENTRE, _RIGHT = Qt.AlignmentFlag.AlignCenter, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class HeatMapPlot(Canvas):
    """The signals count cells by rows. The pointer or the arrow keys point at one, and a click or Enter opens it."""

    cell_pointed = Signal(int)
    cell_opened = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid = _Grid()
        self.view.ci.addItem(self.grid)
        self.view.scene().sigMouseMoved.connect(lambda at: self._point(self.grid.cell_at(at)))
        self.view.scene().sigMouseClicked.connect(self._click)
        self.view.installEventFilter(self)

    def draw(self, plot: HeatMap) -> None:
        self.title.setText(plot.title)
        self.grid.plot, self.grid.pointed = plot, -1
        self.redraw()

    def redraw(self) -> None:
        self.grid.update()

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point(-1)
        return False

    def take_key(self, key: int) -> bool:
        if self.grid.plot is None:
            return False
        cell, shape = self.grid.pointed, self.grid.plot.values.shape
        if key in ARROWS:
            moved = np.add(divmod(cell, shape[1]), ARROWS[key][::-1]) if cell >= 0 else (0, 0)
            self._point(int(np.ravel_multi_index(tuple(moved), shape, mode="clip")))
            return True
        if entered := key in ENTER and cell >= 0:
            self.cell_opened.emit(cell)
        return entered

    def _point(self, cell: int) -> None:
        if cell != self.grid.pointed:
            self.grid.pointed = cell
            self.redraw()
            self.cell_pointed.emit(cell)

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self.grid.cell_at(event.scenePos())) >= 0:
            self.cell_opened.emit(cell)


class _Grid(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot: HeatMap | None = None
        self.pointed = -1
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def boxes(self) -> list[QRectF]:
        """Each cell's place, by rows."""
        if self.plot is None:
            return []
        (rows, columns), metrics = self.plot.values.shape, QFontMetricsF(theme.figures_font())
        left = (
            min(max(map(metrics.horizontalAdvance, (self.plot.up, *self.plot.values.index))), WIDEST_NAME)
            + 12
        )
        width = (self.size().width() - left) / columns
        height = min((self.size().height() - 3 * LINE - 4) / rows, TALLEST_CELL)
        return [
            QRectF(left + column * width, 2 * LINE + row * height, width, height)
            for row, column in np.ndindex(rows, columns)
        ]

    def cell_at(self, position: QPointF) -> int:
        at = self.mapFromScene(position)
        return next((cell for cell, box in enumerate(self.boxes()) if box.contains(at)), -1)

    def paint(self, painter: QPainter, *_: Any) -> None:
        if (plot := self.plot) is None or plot.texts is None:
            return
        colours, boxes, values = theme.colours(), self.boxes(), plot.values.to_numpy(float).ravel()
        reach, width, left = np.abs(np.nan_to_num(values)).max() or 1, self.size().width(), boxes[0].left()
        painter.setFont(theme.figures_font())
        painter.setPen(QColor(colours.text))
        for box, value, text in zip(boxes, values, plot.texts.to_numpy().ravel(), strict=True):
            inside, shade = box.adjusted(1, 1, -1, -1), colours.of_series(int(value < 0))
            shade.setAlphaF(STRONGEST * abs(np.nan_to_num(value)) / reach)
            painter.fillRect(inside, QColor(colours.panel))
            painter.fillRect(inside, shade)
            _write(painter, box, text)
        for box, name in zip(boxes, plot.values.columns, strict=False):
            _write(painter, QRectF(box.left(), LINE, box.width(), LINE), name)
        for box, name in zip(boxes[:: plot.values.shape[1]], plot.values.index, strict=True):
            _write(painter, QRectF(0, box.top(), left - 8, box.height()), name, _RIGHT)
        if self.pointed >= 0:
            painter.setPen(QPen(QColor(colours.text), 1.5))
            painter.drawRect(boxes[self.pointed].adjusted(1, 1, -1, -1))
        painter.setPen(QColor(colours.muted))
        _write(painter, QRectF(left, 0, width - left, LINE), plot.across)
        _write(painter, QRectF(0, LINE, left - 8, LINE), plot.up, _RIGHT)
        painter.setFont(theme.small_font())
        _write(painter, QRectF(0, boxes[-1].bottom() + 2, width, LINE), plot.note, _RIGHT)


def _write(painter: QPainter, box: QRectF, text: str, side: Qt.AlignmentFlag = _CENTRE) -> None:
    painter.drawText(
        box, side, QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    )
