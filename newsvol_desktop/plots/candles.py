"""A time plot whose first panel may hold candles, and marks on single days."""

import html
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtGui import QColor

from newsvol_desktop import theme
from newsvol_desktop.plots.panel_item import PanelItem, colour_of
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import DAY, Band, Line, Trace, points
from newsvol_desktop.workspace import Workspace

# Beyond so many days in view, candles are thinner than a pixel or two and give way to a line of closes.
MOST_CANDLES = 420
MOST_MARKS = 60
# A mark stands this share of the panel's height above its value.
CLEARANCE = 0.03


@dataclass(frozen=True, eq=False)
class Candles(Line):
    """The line of closes, with each day's open, high and low."""

    opens: pd.Series = field(kw_only=True)
    highs: pd.Series = field(kw_only=True)
    lows: pd.Series = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class Marks(Line):
    """A sign over each of the `values`, one of pyqtgraph's symbols.

    With `counts`, a sign grows with its count, and of too many in view only the largest are drawn.
    """

    symbol: str = "o"
    counts: pd.Series | None = None


class CandlePanel(PanelItem):
    def __init__(self) -> None:
        super().__init__()
        self._days = np.empty(0)
        self.candles: list[pg.GraphicsObject] = []
        self._closes: list[pg.GraphicsObject] = []
        self.marks: dict[Marks, pg.ScatterPlotItem] = {}
        self.vb.sigRangeChanged.connect(self._thin)

    def clear(self) -> None:
        super().clear()
        self.candles, self._closes, self.marks = [], [], {}

    def _add(self, trace: Trace, log: bool) -> None:
        if isinstance(trace, Candles):
            self._add_candles(trace)
        elif isinstance(trace, Marks):
            pen = pg.mkPen(theme.colours().surface)
            self.marks[trace] = pg.ScatterPlotItem(symbol=trace.symbol, pen=pen, brush=colour_of(trace))
            self.marks[trace].setZValue(5 if trace.counts is not None else 6)
            self.addItem(self.marks[trace])
        else:
            super()._add(trace, log)
        self._thin()

    def _add_candles(self, trace: Candles) -> None:
        (self._days, _, closes), colours = points(trace), theme.colours()
        opens, highs, lows = (side.to_numpy() for side in (trace.opens, trace.highs, trace.lows))
        self._drawn.append((self._days, lows, highs))
        for colour, hollow, kept in (
            (colours.positive, True, closes >= opens),
            (colours.negative, False, closes < opens),
        ):
            days, pen = self._days[kept], pg.mkPen(colour)
            if len(days):
                ends = np.column_stack([lows[kept], highs[kept]]).ravel()
                brush = QColor(colours.positive_tint if hollow else colour)
                self.candles += [
                    pg.PlotCurveItem(days.repeat(2), ends, connect="pairs", pen=pen),
                    pg.BarGraphItem(
                        x=days, width=0.6 * DAY, y0=opens[kept], y1=closes[kept], pen=pen, brush=brush
                    ),
                ]
        self._closes = [pg.PlotCurveItem(self._days, closes, pen=pg.mkPen(colour_of(trace)), antialias=True)]
        for item in self.candles + self._closes:
            self.addItem(item)

    def _thin(self, *ranges: object) -> None:
        span, height = self.vb.viewRange()
        crowded = np.ptp(np.searchsorted(self._days, span)) > MOST_CANDLES
        for item in self.candles + self._closes:
            item.setVisible(bool(crowded) == (item in self._closes))
        for marks, scatter in self.marks.items():
            seconds, _, heights = points(marks)
            shown, sizes = np.arange(*np.searchsorted(seconds, span)), np.full(len(seconds), 13)
            if marks.counts is not None and len(shown):
                counts = marks.counts.to_numpy()
                shown = shown[np.argsort(-counts[shown], kind="stable")[:MOST_MARKS]]
                sizes = np.round(5 + 6 * (counts - 1) / max(counts[shown].max() - 1, 3))
            scatter.setData(seconds[shown], heights[shown] + CLEARANCE * np.ptp(height), size=sizes[shown])


class CandlePlot(TimePlot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, log=True)
        self.log_button.setToolTip("Variance on a logarithmic scale")
        self.prices = CandlePanel()
        self.items.append(self.prices)
        self.view.ci.addItem(self.prices, 1, 0)
        self.panels = [self.prices.panel]

    def _values_on(self, day: pd.Timestamp) -> str:
        lines = []
        for panel in self.panels:
            for trace in filter(self.is_shown, panel.traces):
                for name, value in _readings(trace, day, panel.format).items():
                    lines.append(
                        f'<tr><td style="color:{colour_of(trace).name()}">■&nbsp;</td>'
                        f'<td>{html.escape(name)}&nbsp;&nbsp;&nbsp;</td><td align="right">{value}</td></tr>'
                    )
        return f"<b>{day:%a %d %b %Y}</b><table>{''.join(lines)}</table>"


def _readings(trace: Trace, day: pd.Timestamp, specification: str) -> dict[str, str]:
    if isinstance(trace, Marks):
        return {trace.name: ""} if trace.counts is None and day in trace.values.index else {}
    if isinstance(trace, Candles):
        sides = {"Open": trace.opens, "High": trace.highs, "Low": trace.lows, "Close": trace.values}
    else:
        sides = {} if isinstance(trace, Band) else {trace.name: trace.values}
    return {name: format(side[day], specification) for name, side in sides.items() if pd.notna(side.get(day))}
