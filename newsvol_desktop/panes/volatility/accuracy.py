"""How well each model forecast, and whether and when news helped, in any sub-period."""

from functools import partial

import pandas as pd

from newsvol.studies.result import Table
from newsvol_desktop.panes.volatility.tab import MARGINS, PAGE_MARGINS, Subject, Tab
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Line, Panel
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.parts import column, frame, label, scrolled
from newsvol_desktop.widgets.period import PeriodEntry
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

PLOT_HEIGHT = 350


class AccuracyTab(Tab):
    def __init__(self, workspace: Workspace, subject: Subject) -> None:
        super().__init__(workspace, subject)
        self.period = PeriodEntry(subject.review.first.date(), subject.review.last.date())
        self.losses, self.tests = TableStack(workspace), TableStack(workspace)
        self.plot = TimePlot(workspace)
        self.plot.setFixedHeight(PLOT_HEIGHT)
        self.loss = Choice({name: f"Test by {words}" for name, words in self.review.losses.items()})
        self.loss.set_value("qlike")
        self.plot.toolbar.insertWidget(1, self.loss)
        guide = label(
            "Above: each twin's QLIKE less its model's, summed from the start of the run; it rises while "
            "news helps. Below: the share of stocks on which a rolling test finds news better or worse. "
            "Click a day for the stories of the stock on which news mattered most.",
            "small",
            wrap=True,
        )
        over_time = frame(column(self.plot, guide, spacing=4))
        page = scrolled(column(self.losses, over_time, self.tests, None, spacing=18, margins=PAGE_MARGINS))
        self.setLayout(column(self.period, self.message, page, margins=MARGINS, grow=page))
        over_time.setVisible(bool(self.review.pairs))
        self.period.changed.connect(self.load)
        self.loss.currentIndexChanged.connect(self._load_plot)
        self.tests.row_clicked.connect(self._follow)
        self.plot.day_clicked.connect(self._follow_day)

    def load(self) -> None:
        self._grey_out(True)
        work = partial(self.review.accuracy, self.target, self.period.start, self.period.end)
        self.ask("tables", work, self._show_tables)
        self._load_plot()

    def _follow(self, line: pd.Series) -> None:
        if "ticker" in line:
            self.stock_chosen.emit(line)

    def _follow_day(self, day: pd.Timestamp) -> None:
        work = partial(self.review.most_moved, day, self.target)
        self.ask("day", work, lambda ticker: self.show_stories(ticker, day) if ticker else None)

    def _grey_out(self, waiting: bool) -> None:
        for tables in (self.losses, self.tests):
            tables.setEnabled(not waiting)

    def _show_tables(self, tables: dict[str, Table]) -> None:
        self._grey_out(False)
        self.message.say("" if tables else "The run has no forecast in this period.", "warning")
        self.losses.set_tables({name: table for name, table in tables.items() if name == "accuracy"})
        self.tests.set_tables({name: table for name, table in tables.items() if name != "accuracy"})

    def _load_plot(self) -> None:
        if self.review.pairs:
            self.ask("plot", partial(self._panels, self.target, self.loss.value()), self._draw)

    def _panels(self, target: str, loss: str) -> list[Panel]:
        review = self.review
        gain, rolling = review.cumulative_gain(target), review.rolling_test(target, loss)
        gains = [Line(review.models[model], gain[model], 2 + n) for n, (model, _) in enumerate(review.pairs)]
        tested = review.models[review.pairs[0][0]]
        shares = [Line(f"{tested} {side}", rolling[side], n) for n, side in enumerate(("better", "worse"))]
        panels = [Panel("Gain in QLIKE", gains, ",.3f", height=3, baseline=True)]
        return panels + [Panel("Stocks", shares, ".0%", height=2, baseline=True)] * bool(len(rolling))

    def _draw(self, panels: list[Panel]) -> None:
        self.plot.draw("Gain from news over time", panels)
        start, end = self.period.start, self.period.end
        if start or end:
            first, last = self.subject.review.first, self.subject.review.last
            self.plot.show_period(
                *(min(max(pd.Timestamp(day), first), last) for day in (start or first, end or last))
            )
