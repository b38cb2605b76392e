"""Axes that read as an analyst writes: whole days, and plain numbers on a log scale too."""

import html
import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from newsvol_desktop import theme
from newsvol_desktop.plots.traces import DAY

AXIS_WIDTH = 58
_PIXELS_PER_TICK = 24
_PIXELS_PER_DATE = 72
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Ticks = list[tuple[float, list[float]]]


class DayAxis(pg.AxisItem):
    """Seconds since 1970 as days in UTC, so that a session keeps its date in every time zone."""

    def __init__(self) -> None:
        super().__init__("bottom")

    def tickValues(self, low: float, high: float, size: float) -> Ticks:
        days = (high - low) / DAY * _PIXELS_PER_DATE / max(size, 1)
        if days <= 14:
            step = next(step for step in (1, 2, 7, 14) if step >= days)
            # The fourth day after the epoch is a Monday.
            first = math.ceil((low / DAY - 4) / step) * step + 4
            return [(step * DAY, [day * DAY for day in range(first, math.floor(high / DAY) + 1, step)])]
        step = next((step for step in (1, 2, 3, 6, 12, 24, 60, 120) if step * 30.4 >= days), 600)
        months = range(_moment(low).year * 12 // step * step, _moment(high).year * 12 + 12, step)
        starts = [datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC).timestamp() for month in months]
        return [(step * 30.4 * DAY, [start for start in starts if low <= start <= high])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        pattern = "%Y" if spacing > 300 * DAY else "%b %Y" if spacing > 20 * DAY else "%d %b %y"
        return [_moment(value).strftime(pattern) for value in values]


class ValueAxis(pg.AxisItem):
    """When `logarithmic`, positions are base-10 logarithms and labels are the values themselves."""

    def __init__(self) -> None:
        super().__init__("left")
        self.enableAutoSIPrefix(False)
        self.describe("", "")

    def describe(self, unit: str, specification: str, *, logarithmic: bool = False) -> None:
        self.logarithmic = logarithmic
        self._percent, self._whole = specification.endswith("%"), specification.endswith((".0f", "d"))
        self.setLabel(html.escape(unit))

    def boundingRect(self) -> QRectF:
        # A label that reaches beyond this is not drawn, which would lose those at either end.
        return super().boundingRect().adjusted(0, -8, 0, 8)

    def tickValues(self, low: float, high: float, size: float) -> Ticks:
        room = max(size / _PIXELS_PER_TICK, 2.2)
        if not self.logarithmic:
            return [(1, _round_numbers(low, high, room, 1 if self._whole else 0))]
        if high - low < 1:
            return [
                (1, [math.log10(value) for value in _round_numbers(10**low, 10**high, room, 0) if value > 0])
            ]
        per_decade = room / (high - low)
        digits = (1, 2, 5) if per_decade >= 3 else (1, 3) if per_decade >= 2 else (1,)
        powers = range(math.floor(low), math.ceil(high) + 1, math.ceil(1 / per_decade))
        ticks = [power + math.log10(digit) for power in powers for digit in digits]
        return [(1, [tick for tick in ticks if low <= tick <= high])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        numbers = [10**value if self.logarithmic else value for value in values]
        return [f"{100 * number:,.6g}%" if self._percent else _short(number) for number in numbers]


def style_axis(axis: Any, *, grid: bool) -> None:
    colours = theme.colours()
    axis.setPen(QColor(colours.border))
    axis.setTickPen(QColor(colours.grid if grid else colours.border))
    axis.setTextPen(QColor(colours.muted))
    axis.label.setFont(theme.small_font())
    axis.setStyle(tickFont=theme.small_font(), tickLength=0 if grid else 4, tickAlpha=255, maxTickLevel=0)
    axis.setGrid(255 if grid else False)
    axis.setZValue(-1000)


def _round_numbers(low: float, high: float, room: float, least_step: float) -> list[float]:
    rough = max((high - low) / room, least_step, 1e-12)
    power = 10 ** math.floor(math.log10(rough))
    step = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= rough * 0.999)
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _short(number: float) -> str:
    for size, suffix in ((1e9, "bn"), (1e6, "m"), (1e4, "k")):
        if abs(number) >= size * 0.9999:
            return f"{number / (1e3 if suffix == 'k' else size):.4g}{suffix}"
    return f"{number:,.6g}"


def _moment(seconds: float) -> datetime:
    # `fromtimestamp` refuses days before 1970 on Windows.
    return _EPOCH + timedelta(seconds=seconds)
