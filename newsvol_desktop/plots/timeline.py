"""Stories over time, where a click or a drag picks a period."""

from typing import Any

import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QColor

from newsvol.desk.coverage import Timeline
from newsvol.desk.findings import counted
from newsvol_desktop import theme
from newsvol_desktop.plots.canvas import Canvas
from newsvol_desktop.plots.panel_item import PanelItem
from newsvol_desktop.plots.traces import DAY, Bars, Panel, points
from newsvol_desktop.workspace import Workspace

HEIGHT = 92
FEWEST_DAYS_IN_VIEW = 7
_SHADE_ALPHA = 45


class TimelinePlot(Canvas):
    """`period_picked` gives the first and the last day of the bars that were clicked or dragged over."""

    period_picked = Signal(object, object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.title.setProperty("role", "small")
        self.timeline = Timeline("day", pd.DataFrame(columns=["first", "last", "count"]))
        self.item = PanelItem()
        self.item.setMouseEnabled(x=False, y=False)
        self._shade = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self._pressed: int | None = None
        self.view.ci.addItem(self.item)
        self.view.ci.setContentsMargins(0, 4, 8, 0)
        self.view.setFixedHeight(HEIGHT)
        # By keyboard, a period is typed.
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.view.viewport().installEventFilter(self)

    def draw(self, timeline: Timeline) -> None:
        self.timeline, self._pressed = timeline, None
        self.redraw()

    def redraw(self) -> None:
        periods, colours = self.timeline.periods, theme.colours()
        self.item.draw(Panel("Stories", [], ",.0f"), [], log=False, dated=True)
        # A hidden item would lose its place in the layout.
        self.item.setOpacity(1 if len(periods) else 0)
        if len(periods):
            # A day's bar stands over its tick.
            self._left, self._right = (
                points(Bars("", periods.set_index(edge)["count"]))[0] + side * DAY / 2
                for edge, side in (("first", -1), ("last", 1))
            )
            gap, counts = 0.1 * (self._right - self._left), periods["count"].to_numpy()
            self.item.addItem(
                pg.BarGraphItem(
                    x0=self._left + gap,
                    x1=self._right - gap,
                    height=counts,
                    pen=pg.mkPen(None),
                    brush=colours.of_series(0),
                )
            )
            shade = QColor(colours.accent)
            shade.setAlpha(_SHADE_ALPHA)
            self._shade.setBrush(shade)
            self.item.addItem(self._shade)
            spare = max(FEWEST_DAYS_IN_VIEW * DAY - (self._right[-1] - self._left[0]), 0) / 2
            self.item.setXRange(self._left[0] - spare, self._right[-1] + spare, padding=0.005)
            self.item.setYRange(0, 1.05 * counts.max(), padding=0)
        self._point_at(None)

    def place_of(self, bar: int) -> QPoint:
        """Where a bar is in the view."""
        middle = pg.Point((self._left[bar] + self._right[bar]) / 2, self.item.vb.viewRect().center().y())
        return QPoint(self.view.mapFromScene(self.item.vb.mapViewToScene(middle)))

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Leave and self._pressed is None:
            self._point_at(None)
        mouse = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease)
        if kind not in mouse or self.timeline.periods.empty:
            return False
        seconds = self.item.vb.mapSceneToView(self.view.mapToScene(event.position().toPoint())).x()
        bar = int(abs((self._left + self._right) / 2 - seconds).argmin())
        if kind == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = bar
        bars = (bar, bar) if self._pressed is None else (min(bar, self._pressed), max(bar, self._pressed))
        self._point_at(bars)
        if kind == QEvent.Type.MouseButtonRelease and self._pressed is not None:
            self._pressed, periods = None, self.timeline.periods
            self.period_picked.emit(periods["first"].iloc[bars[0]], periods["last"].iloc[bars[1]])
        return True

    def _point_at(self, bars: tuple[int, int] | None) -> None:
        self._shade.setVisible(bars is not None)
        if bars is None:
            hint = f"Stories by {self.timeline.unit}. Click or drag to narrow the period."
            self.title.setText(hint if len(self.timeline.periods) else "")
            return
        self._shade.setRegion((self._left[bars[0]], self._right[bars[1]]))
        periods = self.timeline.periods.iloc[bars[0] : bars[1] + 1]
        days = dict.fromkeys(
            f"{day:%d %b %Y}" for day in (periods["first"].iloc[0], periods["last"].iloc[-1])
        )
        self.title.setText(f"{' to '.join(days)}: {counted(periods['count'].sum(), 'story', 'stories')}")
