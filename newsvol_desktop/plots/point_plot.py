"""Points that can be hovered and clicked, on two numeric axes: joined by lines, or as labelled bubbles."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor

from newsvol_desktop import theme
from newsvol_desktop.plots.axes import AXIS_WIDTH, ValueAxis, style_axis
from newsvol_desktop.plots.canvas import ARROWS, ENTER, Canvas
from newsvol_desktop.plots.legend import Key, Legend
from newsvol_desktop.widgets.parts import Part, set_tip
from newsvol_desktop.workspace import Workspace

REACH = 8
BUBBLE_ALPHA = 70


@dataclass(frozen=True)
class Scale:
    """An axis's name and the format of its values. One with no name is not drawn."""

    name: str = ""
    format: str = ".2f"


@dataclass(frozen=True, eq=False)
class Points:
    """Joined by a line, unless they have `labels`. `size` is in pixels: one for all, or one for each."""

    name: str
    x: np.ndarray
    y: np.ndarray
    colour: int
    size: float | np.ndarray
    labels: Sequence[str] = ()
    tips: Sequence[str] = ()


class PointPlot(Canvas):
    """`point_clicked` and `chosen` give a point as the position of its `Points` and its own among them."""

    point_clicked = Signal(int, int)
    legend: Legend

    def __init__(self, workspace: Workspace, *tools: Part) -> None:
        super().__init__(workspace, *tools)
        self.series: Sequence[Points] = ()
        self.chosen: tuple[int, int] | None = None
        self._scales = Scale(), Scale()
        self._hidden: set[str] = set()
        self._ring = pg.ScatterPlotItem()
        self.legend = Legend()
        self.legend.clicked.connect(self._toggle)
        self.item = pg.PlotItem(axisItems={"left": ValueAxis()}, enableMenu=False)
        self.item.hideButtons()
        self.item.getAxis("left").setWidth(AXIS_WIDTH)
        self.item.getAxis("bottom").enableAutoSIPrefix(False)
        self.view.ci.addItem(self.legend, 0, 0)
        self.view.ci.addItem(self.item, 1, 0)
        self.view.scene().sigMouseMoved.connect(self._hover)
        self.view.scene().sigMouseClicked.connect(self._click)

    def draw(self, title: str, series: Sequence[Points], across: Scale, up: Scale) -> None:
        self.title.setText(title)
        self.series, self._scales = series, (across, up)
        self.redraw()
        self._show_all()

    def choose(self, point: tuple[int, int] | None) -> None:
        """Ring a point, without emitting `point_clicked`."""
        self.chosen = point
        self._draw_ring()

    def redraw(self) -> None:
        colours, (across, up) = theme.colours(), self._scales
        self.item.clear()
        self.item.getAxis("left").describe(up.name, up.format)
        self.item.getAxis("bottom").setLabel(html.escape(across.name))
        for side, scale in (("bottom", across), ("left", up)):
            style_axis(self.item.getAxis(side), grid=side == "left")
            self.item.showAxis(side, bool(scale.name))
        for _, points in reversed(self._shown()):
            self._add(points)
        self.item.addItem(self._ring)
        self._draw_ring()
        named = [points for points in self.series if points.name]
        self.legend.set_keys(
            [
                Key(each.name, colours.of_series(each.colour), False, each.name not in self._hidden)
                for each in named
            ]
        )

    def take_key(self, key: int) -> bool:
        """The arrows ring each point in turn, and Enter clicks it."""
        points = [(number, point) for number, each in self._shown() for point in range(len(each.x))]
        if key in ENTER and self.chosen in points:
            self.point_clicked.emit(*self.chosen)
            return True
        if key not in ARROWS or not points:
            return super().take_key(key)
        following = points.index(self.chosen) + sum(ARROWS[key]) if self.chosen in points else 0
        self.choose(points[following % len(points)])
        return True

    def place_of(self, series: int, point: int) -> QPointF:
        """Where a point is in the scene."""
        points = self.series[series]
        return self.item.vb.mapViewToScene(QPointF(points.x[point], points.y[point]))

    def _shown(self) -> list[tuple[int, Points]]:
        return [(number, each) for number, each in enumerate(self.series) if each.name not in self._hidden]

    def _add(self, points: Points) -> None:
        colours = theme.colours()
        colour = colours.of_series(points.colour)
        fill = QColor(colour)
        if points.labels:
            fill.setAlpha(BUBBLE_ALPHA)
        else:
            self.item.addItem(
                pg.PlotCurveItem(
                    points.x,
                    points.y,
                    pen=pg.mkPen(colour, width=1.4 * self.devicePixelRatioF()),
                    antialias=True,
                )
            )
        marks = pg.ScatterPlotItem(
            points.x, points.y, size=points.size, pen=colour, brush=fill, antialias=True
        )
        self.item.addItem(marks)
        sizes = np.broadcast_to(points.size, len(points.x))
        for text, x, y, size in zip(points.labels, points.x, points.y, sizes, strict=False):
            written = pg.TextItem(text, colours.text)
            written.setFont(theme.small_font())
            written.setAnchor((0.5, -size / 2 / written.textItem.boundingRect().height()))
            written.setPos(x, y)
            self.item.addItem(written)

    def _draw_ring(self) -> None:
        if self.chosen is None or (points := dict(self._shown()).get(self.chosen[0])) is None:
            self._ring.setData([], [])
            return
        point = self.chosen[1]
        size = np.broadcast_to(points.size, len(points.x))[point] + 7
        pen = pg.mkPen(theme.colours().text, width=2 * self.devicePixelRatioF())
        place = [points.x[point]], [points.y[point]]
        self._ring.setData(*place, size=size, pen=pen, brush=None, antialias=True)

    def _show_all(self) -> None:
        if drawn := [points for points in self.series if len(points.x)]:
            x, y = (np.concatenate([getattr(points, side) for points in drawn]) for side in "xy")
            padding = 0.12 if drawn[0].labels else 0.06
            self.item.setRange(xRange=(x.min(), x.max()), yRange=(y.min(), y.max()), padding=padding)

    def _toggle(self, name: str) -> None:
        self._hidden ^= {name}
        self.redraw()

    def _under(self, position: QPointF) -> tuple[int, int] | None:
        at, (wide, high) = self.item.vb.mapSceneToView(position), self.item.vb.viewPixelSize()
        near = []
        for number, points in self._shown():
            pixels = np.hypot((points.x - at.x()) / wide, (points.y - at.y()) / high)
            near += [(pixels[i], number, int(i)) for i in np.flatnonzero(pixels <= points.size / 2 + REACH)]
        return min(near)[1:] if near else None

    def _hover(self, position: QPointF) -> None:
        lines = []
        if found := self._under(position):
            points, point = self.series[found[0]], found[1]
            lines = [points.tips[point] if points.tips else points.name]
            for scale, values in zip(self._scales, (points.x, points.y), strict=True):
                lines += [f"{scale.name}: {values[point]:{scale.format}}"] * bool(scale.name)
        set_tip(self.view, "\n".join(lines))

    def _click(self, event: Any) -> None:
        if event.double():
            self._show_all()
        elif event.button() == Qt.MouseButton.LeftButton and (found := self._under(event.scenePos())):
            self.point_clicked.emit(*found)
