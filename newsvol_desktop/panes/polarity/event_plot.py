"""Mean cumulative abnormal return by the day, around the most positive and the most negative stories."""

from typing import Any

import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

from newsvol_desktop import theme
from newsvol_desktop.plots.axes import AXIS_WIDTH, ValueAxis, style_axis
from newsvol_desktop.plots.canvas import ARROWS, Canvas
from newsvol_desktop.plots.legend import Key, Legend
from newsvol_desktop.plots.panel_item import BAND_TINT, LINE_WIDTH
from newsvol_desktop.widgets.parts import label
from newsvol_desktop.workspace import Workspace

SIDES = {"positive": "Highest fifth of scores", "negative": "Lowest fifth"}


class EventPlot(Canvas):
    """`path_clicked` gives the row of the point nearest to a click. Up and Down give a side's day 0."""

    path_clicked = Signal(object)
    legend: Legend

    def __init__(self, workspace: Workspace) -> None:
        self.readout = label(role="small")
        super().__init__(workspace, self.readout)
        self.paths = pd.DataFrame()
        self._hidden: set[str] = set()
        self.legend = Legend()
        self.item = pg.PlotItem(axisItems={"left": ValueAxis()}, enableMenu=False)
        self.item.hideButtons()
        self.item.setMouseEnabled(x=False, y=False)
        self.item.getAxis("left").setWidth(AXIS_WIDTH)
        self._crosshair = pg.InfiniteLine()
        self.view.ci.addItem(self.legend, 0, 0)
        self.view.ci.addItem(self.item, 1, 0)
        self.legend.clicked.connect(self._toggle)
        self.view.scene().sigMouseMoved.connect(self._hover)
        self.view.scene().sigMouseClicked.connect(self._click)

    def draw(self, title: str, paths: pd.DataFrame) -> None:
        """`paths` has a `car` and its `error`, in percent, for each `side` and `day`."""
        self.title.setText(title)
        self.paths = paths
        self.redraw()

    def redraw(self) -> None:
        colours, keys = theme.colours(), []
        self.item.clear()
        if self.paths.empty:
            return
        self.item.getAxis("left").describe("Percent", ".2f")
        days = self.item.getAxis("bottom")
        days.setLabel("Sessions from day 0; bands are two standard errors")
        days.setTicks([[(day, str(day)) for day in self.paths["day"].unique()]])
        style_axis(self.item.getAxis("left"), grid=True)
        style_axis(days, grid=False)
        for angle in (0, 90):
            self.item.addItem(pg.InfiniteLine(0, angle, pg.mkPen(colours.faint)))
        for number, (side, words) in enumerate(SIDES.items()):
            path, colour = self.paths[self.paths["side"] == side].dropna(), colours.of_series(number)
            keys.append(Key(words, colour, False, words not in self._hidden))
            if len(path) and words not in self._hidden:
                day, car, error = (path[name].to_numpy(float) for name in ("day", "car", "error"))
                tint = pg.mkColor(colour)
                tint.setAlphaF(BAND_TINT)
                self.item.addItem(
                    pg.FillBetweenItem(
                        *(pg.PlotCurveItem(day, car + reach * error) for reach in (-2, 2)), tint
                    )
                )
                self.item.addItem(
                    pg.PlotCurveItem(
                        day,
                        car,
                        pen=pg.mkPen(colour, width=LINE_WIDTH * self.devicePixelRatioF()),
                        antialias=True,
                    )
                )
        self._crosshair.setPen(pg.mkPen(colours.muted, style=Qt.PenStyle.DotLine))
        self._crosshair.hide()
        self.item.addItem(self._crosshair, ignoreBounds=True)
        self.legend.set_keys(keys)

    def take_key(self, key: int) -> bool:
        down = ARROWS.get(key, (0, 0))[1]
        if not down or self.paths.empty:
            return super().take_key(key)
        side = self.paths[self.paths["side"] == list(SIDES)[down > 0]]
        for _, point in side[side["day"] == 0].iterrows():
            self.path_clicked.emit(point)
        return True

    def _toggle(self, name: str) -> None:
        self._hidden ^= {name}
        self.redraw()

    def _under(self, position: QPointF) -> pd.DataFrame:
        """The points of the day under a place in the scene, the nearest first."""
        if self.paths.empty or not self.item.vb.sceneBoundingRect().contains(position):
            return pd.DataFrame()
        at = self.item.vb.mapSceneToView(position)
        points = self.paths[self.paths["day"] == round(at.x())].dropna(subset="car")
        return points.sort_values("car", key=lambda car: abs(car - at.y()))

    def _hover(self, position: QPointF) -> None:
        points = self._under(position)
        self._crosshair.setVisible(len(points) > 0)
        self.readout.clear()
        if len(points):
            self._crosshair.setPos(day := points["day"].iloc[0])
            values = (f"{line.side} {line.car:+.2f}%" for line in points.sort_index().itertuples())
            self.readout.setText(f"Day {day}: {', '.join(values)}")

    def _click(self, event: Any) -> None:
        if len(points := self._under(event.scenePos())):
            self.path_clicked.emit(points.iloc[0])
