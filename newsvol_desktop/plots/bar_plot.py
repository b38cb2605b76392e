"""Named values as horizontal bars: blue above zero and orange below."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from newsvol_desktop import theme
from newsvol_desktop.plots.canvas import ARROWS, ENTER, Canvas
from newsvol_desktop.widgets.parts import as_tip
from newsvol_desktop.workspace import Workspace

ROW_HEIGHT = 21


@dataclass(frozen=True)
class Bar:
    """With no `colour`, the number of a series colour, the bar takes that of its sign."""

    name: str
    value: float
    colour: int | None = None


class BarPlot(Canvas):
    """As tall as its bars need. `bar_clicked` gives a bar's position in the list, for a click or Enter."""

    bar_clicked = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.rows = _Rows()
        self.rows.clicked.connect(self.bar_clicked)
        self.view.ci.addItem(self.rows)

    def draw(self, title: str, bars: Sequence[Bar], unit: str, format: str = ",.2f") -> None:
        self.title.setText(title)
        self.rows.bars, self.rows.unit, self.rows.format, self.rows.chosen = bars, unit, format, None
        self.view.setFixedHeight((len(bars) + 1) * ROW_HEIGHT + 4)
        self.redraw()

    def redraw(self) -> None:
        self.rows.update()

    def take_key(self, key: int) -> bool:
        rows, down = self.rows, ARROWS.get(key, (0, 0))[1]
        if down and rows.bars:
            rows.chosen = 0 if rows.chosen is None else (rows.chosen + down) % len(rows.bars)
            self.redraw()
        elif key in ENTER and rows.chosen is not None:
            self.bar_clicked.emit(rows.chosen)
        else:
            return False
        return True


class _Rows(pg.GraphicsWidget):
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self.unit, self.format = "", ""
        self.chosen: int | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paint(self, painter: QPainter, *_: Any) -> None:
        colours, font, width = theme.colours(), theme.figures_font(), self.size().width()
        metrics, middle = QFontMetricsF(font), Qt.AlignmentFlag.AlignVCenter
        names = min(
            max((metrics.horizontalAdvance(bar.name) for bar in self.bars), default=0) + 18, 0.62 * width
        )
        low, high = (extreme([0.0, *(bar.value for bar in self.bars)]) for extreme in (min, max))
        values = [format(bar.value, self.format) for bar in self.bars]
        figures = max(map(metrics.horizontalAdvance, values), default=0) + 14
        scale = (width - names - figures) / (high - low or 1)
        zero = names - low * scale
        painter.setFont(font)
        for position, (bar, value) in enumerate(zip(self.bars, values, strict=True)):
            line = QRectF(0, position * ROW_HEIGHT, width, ROW_HEIGHT)
            if position == self.chosen:
                painter.fillRect(line, QColor(colours.selection))
            colour = colours.of_series(int(bar.value < 0) if bar.colour is None else bar.colour)
            painter.fillRect(
                QRectF(zero, line.top() + 5, bar.value * scale, ROW_HEIGHT - 10).normalized(), colour
            )
            painter.setPen(QColor(colours.text))
            name = metrics.elidedText(bar.name, Qt.TextElideMode.ElideRight, names - 14)
            painter.drawText(line.adjusted(4, 0, 0, 0), middle, name)
            painter.drawText(line.adjusted(0, 0, -4, 0), middle | Qt.AlignmentFlag.AlignRight, value)
        bottom = len(self.bars) * ROW_HEIGHT
        painter.fillRect(QRectF(zero - 0.5, 0, 1, bottom), QColor(colours.outline))
        painter.setFont(theme.small_font())
        painter.setPen(QColor(colours.muted))
        painter.drawText(
            QRectF(0, bottom, width - 4, ROW_HEIGHT), middle | Qt.AlignmentFlag.AlignRight, self.unit
        )

    def hoverEvent(self, event: Any) -> None:
        if not event.isExit() and (position := self._under(event)) is not None:
            self.setToolTip(as_tip(self.bars[position].name))

    def mouseClickEvent(self, event: Any) -> None:
        if (position := self._under(event)) is not None:
            event.accept()
            self.chosen = position
            self.update()
            self.clicked.emit(position)

    def _under(self, event: Any) -> int | None:
        position = int(event.pos().y() // ROW_HEIGHT)
        return position if 0 <= position < len(self.bars) else None
