"""One panel of a time plot, drawn."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from newsvol_desktop import theme
from newsvol_desktop.plots.axes import AXIS_WIDTH, DayAxis, ValueAxis, style_axis
from newsvol_desktop.plots.traces import DAY, Band, Bars, Line, Panel, Trace, points

BAND_TINT = 0.15
LINE_WIDTH = 1.4
# Smoothing more points than this makes panning stutter.
MOST_SMOOTHED = 2500
# A longer curve is drawn only where it is in view, and no finer than a screen can show.
MOST_DRAWN = 4000


def colour_of(trace: Trace) -> QColor:
    """A band's colour is blended into the background, because its days overlap when zoomed out."""
    colours = theme.colours()
    colour = colours.of_series(trace.colour)
    if not isinstance(trace, Band):
        return colour
    front, back = (np.array(pg.colorTuple(each)) for each in (colour, QColor(colours.surface)))
    return pg.mkColor(*(BAND_TINT * front + (1 - BAND_TINT) * back).astype(int))


def outline(
    seconds: np.ndarray, values: np.ndarray, start: float, end: float
) -> tuple[np.ndarray, np.ndarray]:
    """The points from `start` to `end` and one beyond each; of too many, the lowest and highest of each run."""
    first, last = np.searchsorted(seconds, [start, end])
    first, last = max(first - 1, 0), min(last + 1, len(seconds))
    if last - first <= MOST_DRAWN:
        return seconds[first:last], values[first:last]
    # Runs that keep their bounds while the view moves do not shimmer.
    length = 1 << int(np.log2(4 * (last - first) / MOST_DRAWN))
    starts = np.arange(first - first % length, last, length)
    extremes = [extreme.reduceat(values[:last], starts) for extreme in (np.fmin, np.fmax)]
    return seconds[starts].repeat(2), np.column_stack(extremes).ravel()


class PanelItem(pg.PlotItem):
    """Pans and zooms in time only; the vertical range follows what is in view."""

    def __init__(self) -> None:
        super().__init__(axisItems={"left": ValueAxis(), "bottom": DayAxis()}, enableMenu=False)
        self.hideButtons()
        self.setMouseEnabled(x=True, y=False)
        self.disableAutoRange()
        self.getAxis("left").setWidth(AXIS_WIDTH)
        self.panel = Panel("", [])
        self._drawn: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._curves: list[Any] = []
        self._long: dict[Any, tuple[np.ndarray, np.ndarray]] = {}
        self.crosshair, self.marker = pg.InfiniteLine(), pg.InfiniteLine()
        self.vb.sigXRangeChanged.connect(self._fit_height)

    def draw(self, panel: Panel, shown: list[Trace], *, log: bool, dated: bool) -> None:
        self.clear()
        self.panel, self._drawn, self._curves, self._long = panel, [], [], {}
        log = log and panel.can_log
        self.getAxis("left").describe(panel.unit, panel.format, logarithmic=log)
        style_axis(self.getAxis("left"), grid=True)
        style_axis(self.getAxis("bottom"), grid=False)
        self.getAxis("bottom").setStyle(showValues=dated)
        self.getAxis("bottom").setHeight(22 if dated else 4)
        for trace in shown:
            self._add(trace, log)
        colours = theme.colours()
        if panel.baseline:
            self.addItem(pg.InfiniteLine(0, 0, pg.mkPen(colours.faint)))
        self.crosshair.setPen(pg.mkPen(colours.muted, style=Qt.PenStyle.DotLine))
        self.marker.setPen(pg.mkPen(colours.text))
        for line in (self.crosshair, self.marker):
            line.hide()
            line.setZValue(10)
            self.addItem(line)
        self._fit_height()

    def _add(self, trace: Trace, log: bool) -> None:
        seconds, low, high = points(trace)
        if log:
            low, high = (np.log10(np.where(values > 0, values, np.nan)) for values in (low, high))
        if isinstance(trace, Bars):
            low = np.zeros(len(high))
        known = np.isfinite(low) & np.isfinite(high)
        if not known.any():
            return
        self._drawn.append((seconds[known], low[known], high[known]))
        colour = colour_of(trace)
        if isinstance(trace, Line):
            thin = trace.colour is None or len(seconds) > MOST_SMOOTHED
            # These pens are measured in the screen's own pixels.
            width = (1 if thin else LINE_WIDTH) * self.getViewWidget().devicePixelRatioF()
            item = pg.PlotCurveItem(pen=pg.mkPen(colour, width=width), connect="finite")
            if len(seconds) > MOST_DRAWN:
                self._long[item] = seconds, high
            else:
                item.setData(seconds, high)
            # A wide pen is slow along one path, but not over separate segments.
            item.setSegmentedLineMode("on")
            self._curves.append(item)
            # What happened lies beneath the forecasts, and the first of those on top.
            item.setZValue(0 if trace.colour is None else 1 / (1 + trace.colour))
        else:
            # A band runs on over weekends, but not over a hole in the data.
            reach = (
                np.minimum(np.diff(seconds, prepend=seconds[0] - DAY, append=seconds[-1] + DAY), 5 * DAY) / 2
            )
            before, after = (reach[:-1], reach[1:]) if isinstance(trace, Band) else (0.35 * DAY, 0.35 * DAY)
            left, right = (seconds - before)[known], (seconds + after)[known]
            item = pg.BarGraphItem(x0=left, x1=right, y0=low[known], y1=high[known], pen=colour, brush=colour)
            item.setZValue(-1)
        self.addItem(item)

    def _fit_height(self) -> None:
        start, end = self.vb.viewRange()[0]
        edges, most = [0.0] if self.panel.baseline else [], 0
        for seconds, low, high in self._drawn:
            first, last = np.searchsorted(seconds, [start, end])
            most = max(most, int(last - first))
            if last > first:
                edges += [extreme(side[first:last]) for side in (low, high) for extreme in (np.min, np.max)]
        for curve, whole in self._long.items():
            curve.setData(*outline(*whole, start, end))
        for curve in self._curves:
            curve.opts["antialias"] = most <= MOST_SMOOTHED
        if edges:
            bottom, top = min(edges), max(edges)
            margin = 0.06 * (top - bottom) or 0.5
            self.setYRange(bottom - (margin if bottom else 0), top + margin, padding=0)
