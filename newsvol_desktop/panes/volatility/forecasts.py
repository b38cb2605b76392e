"""Forecast against actual for one stock, and what moved the forecast of a day."""

from dataclasses import replace
from functools import partial

import pandas as pd

from newsvol.studies.result import Table
from newsvol_desktop.panes.volatility.tab import MARGINS, Subject, Tab
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Band, Bars, Line, Panel, Trace
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.parts import column, frame, set_tip, split
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

DAYS_AT_FIRST = 366


class ForecastsTab(Tab):
    def __init__(self, workspace: Workspace, subject: Subject) -> None:
        super().__init__(workspace, subject)
        self._twins = dict(self.review.pairs)
        self.ticker = Choice({ticker: ticker for ticker in self.review.tickers})
        self.model = Choice(self.review.models)
        self.model.set_value(next(iter(self._twins), None))
        self.plot = TimePlot(workspace, log=True)
        for position, (choice, name) in enumerate(((self.ticker, "Ticker"), (self.model, "Model"))):
            choice.setAccessibleName(name)
            choice.currentIndexChanged.connect(lambda: self.load())
            self.plot.toolbar.insertWidget(position, choice)
        self.plot.title.setProperty("role", "small")
        self.measures = TableView(workspace, filterable=False)
        above, below = (
            frame(column(self.plot, margins=(0, 0, 0, 4))),
            frame(column(self.measures, margins=(0, 3, 0, 0))),
        )
        parts = split(above, below, (320, 152), vertical=True)
        parts.setStretchFactor(1, 1)
        self.setLayout(column(self.message, parts, margins=MARGINS, grow=parts))
        self.plot.day_clicked.connect(self._pick_day)
        self.measures.row_clicked.connect(lambda line: self._show_stories(line["measure"]))

    def show_stock(self, ticker: str, model: str) -> None:
        self.ticker.set_value(ticker)
        self.model.set_value(model)

    def show_moment(self, ticker: str, model: str, day: pd.Timestamp, measure: str) -> None:
        self.show_stock(ticker, model)
        self.load((day, measure))

    def load(self, moment: tuple[pd.Timestamp, str] | None = None) -> None:
        ticker, model = self.ticker.value(), self.model.value()
        self.message.clear()
        self.ask(
            "series", partial(self._panels, ticker, self.target, model), partial(self._draw, ticker, moment)
        )

    def _panels(self, ticker: str, target: str, model: str) -> tuple[pd.Index, list[Panel]]:
        """Off the GUI thread. The model is blue and its twin orange; the others wait in the legend."""
        review = self.review
        series, interval = review.series(ticker, target), review.interval(ticker, target, model)
        shown = [model, self._twins[model]] if model in self._twins else [model]
        models = dict.fromkeys([*shown, *review.models])
        lines = [
            Line(review.models[each], series[each], number, hidden=each not in shown)
            for number, each in enumerate(models)
        ]
        band = Band(f"{self.subject.settings.interval:.0%} interval", interval["lower"], interval["upper"], 0)
        variance: list[Trace] = [
            Line("Actual", series["actual"]),
            *lines[: len(shown)],
            band,
            *lines[len(shown) :],
        ]
        stories = review.news_days(ticker).reindex(series.index).dropna()
        return series.index, [
            Panel("Variance, %²", variance, ",.3f", height=5, can_log=True),
            Panel("Stories", [Bars("Stories", stories)], ",.0f", height=1),
        ]

    def _draw(
        self, ticker: str, moment: tuple[pd.Timestamp, str] | None, drawn: tuple[pd.Index, list[Panel]]
    ) -> None:
        days, panels = drawn
        fresh = not self.plot.panels
        title = f"{ticker}, {self.review.targets[self.target]}: {self.review.source(ticker)}"
        self.plot.draw(title, panels, keep_zoom=True)
        if moment:
            self.plot.select(moment[0])
        elif self.plot.selected not in days:
            self.plot.select(days[-1] if len(days) else None)
        if fresh or moment:
            self.plot.show_days(DAYS_AT_FIRST)
        self._shown = ticker
        self._explain()
        if self.isVisible() and (moment or self.workspace.showing_stories):
            self._show_stories(moment[1] if moment else None)

    def _pick_day(self) -> None:
        self._explain()
        self._show_stories(None)

    def _explain(self) -> None:
        ticker, day, model = self._shown, self.plot.selected, self.model.value()
        if day is None:
            self.workspace.forget(self, "measures")
            self.measures.set_table(Table(f"{ticker} has no forecast at this horizon", pd.DataFrame()))
            return

        def show(table: Table) -> None:
            own = table.frame[table.frame["model"] == model].drop(columns="model")
            name = self.review.models[model]
            title = f"What moved the forecast for {day:%a %d %b %Y}"
            lacking = (
                "has no news measure that moved this forecast" if model in self._twins else "reads no news"
            )
            self.measures.set_table(replace(table, title=title, frame=own, note=""), f"{name} {lacking}.")
            set_tip(self.measures.title, f"{table.note} Click a measure to read its stories.")

        self.ask("measures", partial(self.review.explain, ticker, day, self.target), show)

    def _show_stories(self, measure: str | None) -> None:
        if self.plot.selected is not None:
            self.show_stories(self._shown, self.plot.selected, measure)
