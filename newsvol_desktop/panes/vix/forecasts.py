"""Forecasts against what VIX did, and each topic's part in the forecast of a day."""

from functools import partial

import pandas as pd

from newsvol.studies.vix.settings import MODELS, parts_of
from newsvol_desktop.panes.vix.tab import Subject, Tab, rivals, why_no_effect
from newsvol_desktop.plots.bar_plot import Bar, BarPlot
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Bars, Line, Panel, Trace
from newsvol_desktop.widgets.parts import column, label

MOST_BARS = 4
DAYS_AT_FIRST = 366


class ForecastsTab(Tab):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.plot, self.bars = TimePlot(self.workspace), BarPlot(self.workspace)
        self.bars.view.setMinimumHeight(0)
        self.nothing = label(role="muted", wrap=True)
        self._topics: list[int] = []
        self.setLayout(column(self.plot, self.bars, self.nothing, spacing=4, grow=self.plot))
        self.plot.day_clicked.connect(self._pick_day)
        self.bars.bar_clicked.connect(self._pick_topic)

    def gather(self, target: str, model: str) -> list[Panel]:
        series, shown = self.review.series(target), rivals(target, model)
        lines: list[Trace] = [
            Line(MODELS[each], series[each], number, hidden=each not in shown)
            for number, each in enumerate(dict.fromkeys([*shown, "har"]))
            if each in series
        ]
        vix = Panel("VIX", [Line("VIX", self.review.vix)], height=2)
        if parts_of(target)[0] == "change":
            return [
                Panel(
                    "Change in ln VIX", [Line("Actual", series["actual"]), *lines], "+.1%", 5, baseline=True
                ),
                vix,
            ]
        return [
            Panel("Chance of a rise", lines, ".1%", 5),
            Panel("Rose", [Bars("Rose", series["actual"])], ".0f", 1),
            vix,
        ]

    def draw(self, answer: list[Panel]) -> None:
        fresh = not self.plot.panels
        self.plot.draw("Forecasts made at each close. Click a day for its topics.", answer, keep_zoom=True)
        if fresh:
            self.plot.select(self.review.vix.index[-1])
            self.plot.show_days(DAYS_AT_FIRST)
        self._explain()

    def _pick_day(self, day: pd.Timestamp) -> None:
        self._explain()
        self.show_day(day)

    def _pick_topic(self, position: int) -> None:
        self.show_day(self.plot.selected, self._topics[position])

    def _explain(self) -> None:
        day = self.plot.selected
        work = partial(self.review.explain, self.target, self.model, day)
        self.workspace.read(self, work, partial(self._draw_bars, day), key="day")

    def _draw_bars(self, day: pd.Timestamp, effects: pd.DataFrame) -> None:
        leading, names = effects.head(MOST_BARS), self.subject.names.of
        self._topics = leading["topic"].tolist()
        bars = [Bar(names[line.topic], line.effect) for line in leading.itertuples()]
        unit = f"All {len(effects)} together: {effects['effect'].sum():+.2%}. Click a topic for its stories."
        self.bars.draw(f"What topics added to the forecast of {day:%a %d %b %Y}", bars, unit, "+.2%")
        self.bars.setVisible(bool(bars))
        self.nothing.setText(why_no_effect(self.model, f"in the forecast of {day:%a %d %b %Y}"))
        self.nothing.setVisible(not bars)
