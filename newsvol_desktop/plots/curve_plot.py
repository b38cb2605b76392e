"""Curves over a numeric axis, such as ROC curves and distributions, with a legend and a crosshair."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtWidgets import QLabel

from newsvol_desktop import theme
from newsvol_desktop.plots.axes import AXIS_WIDTH, Ticks, ValueAxis, style_axis
from newsvol_desktop.plots.canvas import Canvas
from newsvol_desktop.plots.legend import Key, Legend
from newsvol_desktop.plots.panel_item import LINE_WIDTH, colour_of
from newsvol_desktop.plots.traces import Line
from newsvol_desktop.workspace import Workspace

# A label lying along an axis needs about twice the room of one stacked on it.
_LABEL_ASPECT = 2.2
_MOST_DOTTED = 12


@dataclass(frozen=True)
class Axis:
    unit: str
    format: str = ".0%"


class CurvePlot(Canvas):
    """Each line's values are indexed by their ascending place on the horizontal axis."""

    legend: Legend

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.lines: Sequence[Line] = ()
        self._axes, self._diagonal = (Axis(""), Axis("")), False
        self._hidden: set[str] = set()
        self.legend = Legend()
        self.legend.clicked.connect(self._toggle)
        self.item = pg.PlotItem(axisItems={"left": ValueAxis(), "bottom": _AcrossAxis()}, enableMenu=False)
        self.item.hideButtons()
        self.item.setMouseEnabled(x=False, y=False)
        self.item.getAxis("left").setWidth(AXIS_WIDTH)
        self.view.ci.addItem(self.legend, 0, 0)
        self.view.ci.addItem(self.item, 1, 0)
        self._crosshair = pg.InfiniteLine()
        self.readout = QLabel(self.view, textFormat=Qt.TextFormat.RichText)
        self.readout.setProperty("role", "readout")
        self.readout.setFont(theme.figures_font())
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self.view.scene().sigMouseMoved.connect(self._hover)

    def draw(
        self, title: str, lines: Sequence[Line], across: Axis, up: Axis, *, diagonal: bool = False
    ) -> None:
        """With `diagonal`, both axes run from 0 to 1, and a dashed line joins those corners."""
        self.title.setText(title)
        self.lines, self._axes, self._diagonal = lines, (across, up), diagonal
        self.redraw()

    def redraw(self) -> None:
        colours = theme.colours()
        self.item.clear()
        for side, axis in zip(("bottom", "left"), self._axes, strict=True):
            self.item.getAxis(side).describe(axis.unit, axis.format)
            style_axis(self.item.getAxis(side), grid=side == "left")
        if self._diagonal:
            self.item.plot([0, 1], [0, 1], pen=pg.mkPen(colours.faint, style=Qt.PenStyle.DashLine))
        for line in self._shown():
            colour, dotted = colour_of(line), len(line.values) <= _MOST_DOTTED
            dots = (
                {"symbol": "o", "symbolSize": 5, "symbolBrush": colour, "symbolPen": None} if dotted else {}
            )
            pen = pg.mkPen(colour, width=LINE_WIDTH * self.devicePixelRatioF())
            self.item.plot(
                line.values.index.to_numpy(), line.values.to_numpy(), pen=pen, antialias=True, **dots
            )
        self._crosshair.setPen(pg.mkPen(colours.muted, style=Qt.PenStyle.DotLine))
        self._crosshair.hide()
        self.item.addItem(self._crosshair, ignoreBounds=True)
        self.legend.set_keys(
            [Key(line.name, colour_of(line), False, line.name not in self._hidden) for line in self.lines]
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._crosshair.hide()
        self.readout.hide()

    def _shown(self) -> list[Line]:
        return [line for line in self.lines if line.name not in self._hidden]

    def _toggle(self, name: str) -> None:
        self._hidden ^= {name}
        self.redraw()

    def _hover(self, position: QPointF) -> None:
        area, (across, up) = self.item.vb.sceneBoundingRect(), self._axes
        place = self.item.vb.mapSceneToView(position).x()
        self._crosshair.setPos(place)
        values = [
            f"{html.escape(line.name)}: {np.interp(place, line.values.index, line.values):{up.format}}"
            for line in self._shown()
            if line.values.index[0] <= place <= line.values.index[-1]
        ]
        self.readout.setText("<br>".join([f"<b>At {place:{across.format}}</b>", *values]))
        self.readout.adjustSize()
        left = area.left() if position.x() > area.center().x() else area.right() - self.readout.width()
        self.readout.move(int(left), int(area.top()))
        for part in (self._crosshair, self.readout):
            part.setVisible(area.contains(position))


class _AcrossAxis(ValueAxis):
    def __init__(self) -> None:
        pg.AxisItem.__init__(self, "bottom")
        self.enableAutoSIPrefix(False)
        self.describe("", "")

    def tickValues(self, low: float, high: float, size: float) -> Ticks:
        return super().tickValues(low, high, size / _LABEL_ASPECT)
