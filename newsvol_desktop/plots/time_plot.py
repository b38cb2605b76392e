"""Panels over one zoomable time axis, with a legend and a crosshair that reads off the values."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtWidgets import QLabel

from newsvol_desktop import theme
from newsvol_desktop.plots.canvas import Canvas
from newsvol_desktop.plots.legend import Key, Legend
from newsvol_desktop.plots.panel_item import PanelItem, colour_of
from newsvol_desktop.plots.traces import DAY, Band, Line, Panel, Trace, points
from newsvol_desktop.widgets.parts import row, scroller_of, text_tool
from newsvol_desktop.workspace import Workspace

FEWEST_DAYS_IN_VIEW = 10
_SPANS = {"3M": ("three months", 92), "1Y": ("one year", 366), "All": ("the whole period", 1e6)}
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: 0.5, Qt.Key.Key_Equal: 0.5, Qt.Key.Key_Minus: 2}


class TimePlot(Canvas):
    """The wheel zooms, a drag pans and a double click shows all. A click or an arrow key picks a day.

    `day_clicked` gives a `pd.Timestamp` that is in one of the traces.
    """

    day_clicked = Signal(object)
    legend: Legend

    def __init__(self, workspace: Workspace, *, log: bool = False) -> None:
        log_button = text_tool("Log", "Logarithmic scale")
        log_button.setCheckable(True)
        log_button.setChecked(log)
        spans = {name: text_tool(name, f"Show {words}") for name, (words, _) in _SPANS.items()}
        super().__init__(workspace, row(*spans.values(), 6, log_button, spacing=0))
        self.span_buttons = spans
        for name, span in spans.items():
            span.clicked.connect(lambda _=False, name=name: self.show_days(_SPANS[name][1]))
        self.log_button = log_button
        log_button.toggled.connect(self.redraw)
        self.panels: Sequence[Panel] = ()
        self.items: list[PanelItem] = []
        self.selected: pd.Timestamp | None = None
        self._days = np.empty(0)
        self._toggled: set[str] = set()
        self.legend = Legend()
        self.legend.clicked.connect(self._toggle)
        self.view.ci.addItem(self.legend, 0, 0)
        self.view.ci.setSpacing(6)
        self.readout = QLabel(self.view, textFormat=Qt.TextFormat.RichText)
        self.readout.setProperty("role", "readout")
        self.readout.setFont(theme.figures_font())
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self.view.scene().sigMouseMoved.connect(self._hover)
        self.view.scene().sigMouseClicked.connect(self._click)
        self.view.installEventFilter(self)
        self.view.viewport().installEventFilter(self)

    def draw(self, title: str, panels: Sequence[Panel], *, keep_zoom: bool = False) -> None:
        """With `keep_zoom`, a period that the user zoomed to stays in view if the new traces reach it."""
        zoom = self.period() if keep_zoom and self._zoomed() else None
        self.title.setText(title)
        self.panels = panels
        self._days = np.unique(np.concatenate([[], *(points(trace)[0] for trace in self._traces())]))
        self.log_button.setVisible(any(panel.can_log for panel in panels))
        self._make_items()
        self.redraw()
        if len(self._days):
            start, end = self._extent()
            for item in self.items:
                item.setLimits(xMin=start, xMax=end, minXRange=min(FEWEST_DAYS_IN_VIEW * DAY, end - start))
            self.show_all()
            if zoom and zoom[0].timestamp() < end and zoom[1].timestamp() > start:
                self.show_period(*zoom)

    def redraw(self) -> None:
        for item, panel in zip(self.items, self.panels, strict=True):
            shown = [trace for trace in panel.traces if self.is_shown(trace)]
            item.draw(panel, shown, log=self.log_button.isChecked(), dated=item is self.items[-1])
        # A trace that has a panel to itself is named by the axis.
        named = [
            t for panel in self.panels for t in panel.traces if (t.name, 1) != (panel.unit, len(panel.traces))
        ]
        keys = {t.name: Key(t.name, colour_of(t), not isinstance(t, Line), self.is_shown(t)) for t in named}
        self.legend.set_keys(list(keys.values()))
        self.select(self.selected)

    def is_shown(self, trace: Trace) -> bool:
        return trace.hidden == (trace.name in self._toggled)

    def select(self, day: pd.Timestamp | None) -> None:
        """Mark a day, without emitting `day_clicked`."""
        self.selected = day
        for item in self.items:
            item.marker.setVisible(day is not None)
            item.marker.setPos(0 if day is None else day.timestamp())

    def period(self) -> tuple[pd.Timestamp, pd.Timestamp]:
        start, end = self.items[0].vb.viewRange()[0]
        return _day(start), _day(end)

    def show_period(self, start: pd.Timestamp, end: pd.Timestamp) -> None:
        if self.items:
            self.items[0].setXRange(start.timestamp(), end.timestamp(), padding=0)

    def show_days(self, days: float) -> None:
        """Show so many days, around the picked one or else up to the last."""
        if len(self._days):
            first, last = self._extent()
            middle = self.selected.timestamp() if self.selected else last
            end = min(max(middle + days * DAY / 2, first + days * DAY), last)
            self.items[0].setXRange(max(end - days * DAY, first), end, padding=0)

    def show_all(self) -> None:
        if len(self._days):
            self.items[0].setXRange(*self._extent(), padding=0)

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.Resize):
            self._hover(None)
        elif event.type() == QEvent.Type.Wheel and not self.view.hasFocus() and scroller_of(self):
            # On a page that scrolls, the wheel zooms only a plot that has been clicked.
            event.ignore()
            return True
        return False

    def take_key(self, key: int) -> bool:
        if key in _STEPS and len(self._days):
            now = np.searchsorted(self._days, self.selected.timestamp()) if self.selected else len(self._days)
            self._pick(self._days[np.clip(now + _STEPS[key], 0, len(self._days) - 1)])
        elif key in _ZOOMS and len(self._days):
            days = np.ptp(self.items[0].vb.viewRange()[0]) / DAY
            self.show_days(max(days * _ZOOMS[key], FEWEST_DAYS_IN_VIEW))
        else:
            return super().take_key(key)
        return True

    def _traces(self) -> list[Trace]:
        return [trace for panel in self.panels for trace in panel.traces]

    def _extent(self) -> tuple[float, float]:
        return self._days[0] - DAY, self._days[-1] + DAY

    def _zoomed(self) -> bool:
        return len(self._days) > 0 and np.ptp(self.items[0].vb.viewRange()[0]) < np.ptp(self._days)

    def _make_items(self) -> None:
        layout = self.view.ci.layout
        while len(self.items) > len(self.panels):
            layout.setRowStretchFactor(len(self.items), 0)
            self.items[-1].setXLink(None)
            self.view.ci.removeItem(self.items.pop())
        while len(self.items) < len(self.panels):
            self.items.append(PanelItem())
            self.view.ci.addItem(self.items[-1], len(self.items), 0)
            if len(self.items) > 1:
                self.items[-1].setXLink(self.items[0])
        for position, (item, panel) in enumerate(zip(self.items, self.panels, strict=True), 1):
            item.setMinimumHeight(62 if item is self.items[-1] else 44)
            item.setPreferredHeight(0)
            layout.setRowStretchFactor(position, panel.height)
        # With only the legend in it the layout could not fill the view, and it does not grow by itself.
        self.view.resizeEvent(None)

    def _toggle(self, name: str) -> None:
        self._toggled ^= {name}
        self.redraw()

    def _day_under(self, position: QPointF | None) -> float | None:
        if position is None or not len(self._days):
            return None
        top, bottom = self.items[0].vb, self.items[-1].vb
        if not top.sceneBoundingRect().united(bottom.sceneBoundingRect()).contains(position):
            return None
        pointed = top.mapSceneToView(position).x()
        after = int(np.searchsorted(self._days, pointed))
        return float(min(self._days[max(after - 1, 0) : after + 1], key=lambda day: abs(day - pointed)))

    def _click(self, event: Any) -> None:
        seconds = self._day_under(event.scenePos())
        if seconds is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if event.double():
            self.show_all()
        else:
            self._pick(seconds)

    def _pick(self, seconds: float) -> None:
        start, end = self.items[0].vb.viewRange()[0]
        if not start <= seconds <= end:
            self.items[0].vb.translateBy(x=seconds - (start + end) / 2)
        self.select(_day(seconds))
        self.day_clicked.emit(self.selected)

    def _hover(self, position: QPointF | None) -> None:
        seconds = self._day_under(position)
        self.readout.setVisible(seconds is not None)
        for item in self.items:
            item.crosshair.setVisible(seconds is not None)
            item.crosshair.setPos(seconds or 0)
        if seconds is None or position is None:
            return
        self.readout.setText(self._values_on(_day(seconds)))
        self.readout.adjustSize()
        right = position.x() + 16
        fits = right + self.readout.width() < self.view.width()
        left = right if fits else position.x() - 16 - self.readout.width()
        self.readout.move(int(left), int(self.items[0].vb.sceneBoundingRect().top()))

    def _values_on(self, day: pd.Timestamp) -> str:
        lines = {}
        for panel in self.panels:
            for trace in filter(self.is_shown, panel.traces):
                sides = (trace.lower, trace.upper) if isinstance(trace, Band) else (trace.values,)
                values = [format(side[day], panel.format) for side in sides if pd.notna(side.get(day))]
                if values:
                    lines[panel.unit, trace.name] = (
                        f'<tr><td style="color:{colour_of(trace).name()}">■&nbsp;</td>'
                        f"<td>{html.escape(trace.name)}&nbsp;&nbsp;&nbsp;</td>"
                        f'<td align="right">{" to ".join(values)}</td></tr>'
                    )
        return f"<b>{day:%a %d %b %Y}</b><table>{''.join(lines.values())}</table>"


def _day(seconds: float) -> pd.Timestamp:
    return pd.Timestamp(round(seconds), unit="s")
