"""Which news measures the models took up, in any sub-period."""

from functools import partial

import pandas as pd

from newsvol.studies.result import Table
from newsvol.studies.volatility.review import refit_period
from newsvol_desktop.panes.volatility.tab import MARGINS, PAGE_MARGINS, Subject, Tab
from newsvol_desktop.plots.bar_plot import Bar, BarPlot
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import button, column, scrolled
from newsvol_desktop.widgets.period import Day, PeriodEntry
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

MOST_BARS = 10
_HINT = "Click a measure for the forecast that it moved most."
_WALKING_FORWARD = ("news_weights", "selected_rolling")


class DriversTab(Tab):
    """The walk-forward tables follow the period at once. The in-sample ones must be fitted again for it."""

    def __init__(self, workspace: Workspace, subject: Subject) -> None:
        super().__init__(workspace, subject)
        self.period = PeriodEntry(subject.review.first.date(), subject.review.last.date())
        self.bars = BarPlot(workspace)
        self.bars.hide()
        self.walking, self.in_sample = TableStack(workspace), TableStack(workspace)
        self.refit = button("Fit them to this period", self._refit, "link")
        self.whole_run = Message(self.refit)
        parts = (self.bars, self.walking, self.whole_run, self.in_sample, None)
        page = scrolled(column(*parts, spacing=18, margins=PAGE_MARGINS))
        self.setLayout(column(self.period, self.message, page, margins=MARGINS, grow=page))
        self.period.changed.connect(self.load)
        self.bars.bar_clicked.connect(lambda position: self._follow(self.bars.rows.bars[position].name))
        self.walking.row_clicked.connect(lambda line: self._follow(line["measure"]))

    def load(self) -> None:
        self.ask("tables", partial(self.review.drivers, *self._question()), self._show)

    def _question(self) -> tuple[str, Day, Day]:
        return self.target, self.period.start, self.period.end

    def _show(self, tables: dict[str, Table]) -> None:
        tables = {name: table for name, table in tables.items() if len(table.frame)}
        walking = {name: tables.pop(name) for name in _WALKING_FORWARD if name in tables}
        self.message.say("" if walking else "No fit made in this period gave weight to a news measure.")
        self._draw_bars(walking)
        self.walking.set_tables(walking)
        self.in_sample.set_tables(tables)
        partial_period = tables and (self.period.start or self.period.end)
        self.whole_run.say("The tables below are for the whole run." if partial_period else "", "warning")

    def _draw_bars(self, walking: dict[str, Table]) -> None:
        self.bars.setVisible(bool(walking))
        if table := walking.get("news_weights"):
            bars = [Bar(line.measure, line.weight) for line in table.frame.head(MOST_BARS).itertuples()]
            self.bars.draw(
                "The news measures with most weight", bars, f"Mean weight on log variance. {_HINT}", "+.3f"
            )
        elif table := walking.get("selected_rolling"):
            bars = [
                Bar(line.measure, line.selected, int(line.negative > line.positive))
                for line in table.frame.head(MOST_BARS).itertuples()
            ]
            unit = f"Share of fits; orange if mostly negative. {_HINT}"
            self.bars.draw("The news measures most often selected", bars, unit, ".1%")

    def _follow(self, measure: str) -> None:
        def show(moments: pd.DataFrame) -> None:
            if len(moments):
                self.moment_chosen.emit(moments.iloc[0])
            else:
                self.workspace.announce(f"'{measure}' was not among the leading measures of any forecast.")

        self.ask("moment", partial(self.review.strongest_moment, measure, *self._question()), show)

    def _refit(self) -> None:
        question = self._question()

        def show(tables: dict[str, Table]) -> None:
            if question == self._question():
                self.whole_run.clear()
                self.in_sample.set_tables(tables)

        work = partial(refit_period, self.subject.project, self.subject.run, *question)
        self.workspace.submit(self, "In-sample tables", work, show, self.message.show_error)
