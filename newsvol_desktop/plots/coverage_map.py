"""A line for each name and a cell for each month, shaded by how many rows it holds."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from newsvol.desk.coverage import CoverageGrid
from newsvol.desk.findings import counted
from newsvol.store.kinds import KINDS
from newsvol_desktop import theme
from newsvol_desktop.plots.canvas import ARROWS, ENTER

LINE_HEIGHT = 18
HEADER_HEIGHT = 24
NAME_WIDTH, KIND_WIDTH, FIGURE_WIDTH = 130, 112, 72
PIXELS_PER_DATE = 64
FAINTEST, STRONGEST = 0.2, 0.8
# Prices and news have the colours that they have on a chart. All else is grey.
_COLOURS = {"prices": 0, "bars": 4, "realized": 4, "news": 2}
_UNNAMED = {"news": "No ticker", "surprises": "Macro", "factors": "Factors"}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class CoverageMap(QAbstractScrollArea):
    """Paints only the lines in view. Each is shaded against its own fullest month.

    `cell_clicked` gives a row of the grid's `lines` and a month, or None beside the cells. `pointed` gives a
    sentence on what is under the pointer. The arrow keys point too, and Enter clicks.
    """

    cell_clicked = Signal(object, object)
    pointed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.set_grid(CoverageGrid(pd.DataFrame(), pd.DatetimeIndex([]), np.zeros((0, 0), int)))

    def set_grid(self, grid: CoverageGrid) -> None:
        self.grid, self._hovered = grid, -1
        self._month: int | None = None
        self.verticalScrollBar().setValue(0)
        self._fit()
        self.viewport().update()

    def place_of(self, line: int, month: int) -> QPoint:
        """Where a cell is in the viewport."""
        top = HEADER_HEIGHT + (line - self.verticalScrollBar().value()) * LINE_HEIGHT
        return QPoint(self._edge(month + 0.5), top + LINE_HEIGHT // 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(*self._cell(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._point(*self._cell(event))
        if event.button() == Qt.MouseButton.LeftButton:
            self._open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and len(self.grid.lines):
            right, down = ARROWS[event.key()]
            line = min(max(self._hovered + down, 0), len(self.grid.lines) - 1)
            month = (-1 if self._month is None else self._month) + right
            self._point(line, min(month, len(self.grid.months) - 1) if month >= 0 else None)
            bar = self.verticalScrollBar()
            bar.setValue(min(max(bar.value(), line - self._lines_in_view() + 1), line))
        elif event.key() in ENTER:
            self._open()
        else:
            super().keyPressEvent(event)

    def _point(self, number: int, month: int | None) -> None:
        self._hovered, self._month = number, month
        self.viewport().update()
        if self._hovered < 0:
            self.pointed.emit("")
            return
        line = self.grid.lines.iloc[self._hovered]
        span = f"{line['first']:%b %Y} to {line['last']:%b %Y}"
        text = f"{_name(line)}, {KINDS[line['kind']].label.lower()}, {span}"
        if month is not None:
            held = counted(self.grid.counts[self._hovered, month], "row")
            text += f" · {self.grid.months[month]:%b %Y}: {held}"
        self.pointed.emit(text)

    def _open(self) -> None:
        if self._hovered >= 0:
            month = None if self._month is None else self.grid.months[self._month]
            self.cell_clicked.emit(self.grid.lines.iloc[self._hovered], month)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, first = theme.colours(), self.verticalScrollBar().value()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(colours.surface))
            painter.setPen(QColor(colours.muted))
            if self.grid.lines.empty:
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, "No name matches.")
                return
            self._paint_header(painter)
            lines = self.grid.lines.iloc[first : first + self._lines_in_view() + 1]
            for offset, line in enumerate(lines.to_dict("records")):
                self._paint_line(painter, first + offset, line, HEADER_HEIGHT + offset * LINE_HEIGHT)

    def _paint_header(self, painter: QPainter) -> None:
        colours, months = theme.colours(), self.grid.months
        painter.setFont(theme.small_font())
        self._write(painter, 0, ("Name", "Kind", "Rows", "Gaps"))
        wanted = PIXELS_PER_DATE * len(months) / self._width()
        step = next((step for step in (1, 2, 3, 6, 12, 24, 60, 120) if step >= wanted), 600)
        for month in np.flatnonzero((months.year * 12 + months.month - 1) % step == 0).tolist():
            left = self._edge(month)
            painter.fillRect(left, 4, 1, self.viewport().height(), QColor(colours.grid))
            if left + PIXELS_PER_DATE // 2 < self._edge(len(months)):
                text = f"{months[month]:%Y}" if step >= 12 else f"{months[month]:%b %Y}"
                painter.drawText(QRect(left + 4, 0, PIXELS_PER_DATE, LINE_HEIGHT), _LEFT, text)
        painter.fillRect(0, HEADER_HEIGHT - 3, self.viewport().width(), 1, QColor(colours.border))

    def _paint_line(self, painter: QPainter, number: int, line: dict, top: int) -> None:
        colours, counts = theme.colours(), self.grid.counts[number]
        if number == self._hovered:
            painter.fillRect(0, top, self.viewport().width(), LINE_HEIGHT, QColor(colours.hover))
        font = theme.figures_font()
        font.setWeight(QFont.Weight.DemiBold if line["whole"] else QFont.Weight.Normal)
        painter.setFont(font)
        painter.setPen(QColor(colours.text))
        gaps = f"{line['gaps']:,}" if line["gaps"] else ""
        self._write(painter, top, (_name(line), KINDS[line["kind"]].label, f"{line['rows']:,}", gaps))
        pixels = np.empty((len(counts), 4), np.uint8)
        colour = colours.of_series(_COLOURS.get(line["kind"]))
        pixels[:, :3] = colour.red(), colour.green(), colour.blue()
        pixels[:, 3] = (
            255 * (counts > 0) * (FAINTEST + (STRONGEST - FAINTEST) * counts / max(counts.max(), 1))
        )
        cells = QImage(pixels.data, len(counts), 1, QImage.Format.Format_RGBA8888)
        painter.drawImage(QRect(self._edge(0), top + 3, self._width(), LINE_HEIGHT - 6), cells)
        if number == self._hovered and self._month is not None:
            left, right = self._edge(self._month), self._edge(self._month + 1)
            painter.drawRect(left, top + 1, right - left, LINE_HEIGHT - 3)

    def _write(self, painter: QPainter, top: int, texts: tuple[str, str, str, str]) -> None:
        right = self._edge(len(self.grid.months))
        places = (
            (4, NAME_WIDTH, _LEFT),
            (NAME_WIDTH, KIND_WIDTH, _LEFT),
            (right, FIGURE_WIDTH, _RIGHT),
            (right + FIGURE_WIDTH, FIGURE_WIDTH - 20, _RIGHT),
        )
        for text, (left, width, side) in zip(texts, places, strict=True):
            fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width - 6)
            painter.drawText(QRect(left, top, width, LINE_HEIGHT), side, fitting)

    def _width(self) -> int:
        return max(self.viewport().width() - NAME_WIDTH - KIND_WIDTH - 2 * FIGURE_WIDTH + 12, 1)

    def _edge(self, month: float) -> int:
        return NAME_WIDTH + KIND_WIDTH + round(month * self._width() / len(self.grid.months))

    def _lines_in_view(self) -> int:
        return max((self.viewport().height() - HEADER_HEIGHT) // LINE_HEIGHT, 1)

    def _fit(self) -> None:
        self.verticalScrollBar().setRange(0, max(len(self.grid.lines) - self._lines_in_view(), 0))
        self.verticalScrollBar().setPageStep(self._lines_in_view())

    def _cell(self, event: QMouseEvent) -> tuple[int, int | None]:
        """The line under the pointer, or -1, and the month."""
        at, months = event.position(), len(self.grid.months)
        line = self.verticalScrollBar().value() + int((at.y() - HEADER_HEIGHT) // LINE_HEIGHT)
        if at.y() < HEADER_HEIGHT or line >= len(self.grid.lines):
            return -1, None
        month = int((at.x() - self._edge(0)) * months // self._width())
        return line, month if 0 <= month < months else None


def _name(line: pd.Series | dict) -> str:
    return "All" if line["whole"] else str(line["name"] or _UNNAMED.get(line["kind"], ""))
