"""The long-short backtest, under the run's trading rule or any other."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QGridLayout

from newsvol.errors import SettingError
from newsvol.evaluation.long_short import drawdown
from newsvol.studies.polarity.review import Review, for_model
from newsvol.studies.polarity.settings import MODEL_NAMES, TRADING, TWIN
from newsvol.studies.result import Table
from newsvol.studies.runs import Run
from newsvol_desktop.panes.polarity.tab import MARGINS, PAGE_MARGINS, Tab
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Line, Panel
from newsvol_desktop.widgets.form import Field
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import button, column, scrolled
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

PLOT_HEIGHT = 330
FIELDS_ACROSS = 4
_TRIED = "A trial on the same scores. The figures above are still the run's."


class StrategyTab(Tab):
    def __init__(self, workspace: Workspace, run: Run, review: Review) -> None:
        super().__init__(workspace, run, review)
        self.settings, self._backtest = review.settings, review.tables
        self.fields = {key: Field(self.settings.form_field(key)) for key in TRADING}
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        for position, (key, field) in enumerate(self.fields.items()):
            field.control.set_value(getattr(self.settings, key))
            field.changed.connect(self._try_rule)
            grid.addWidget(field, *divmod(position, FIELDS_ACROSS))
            grid.setColumnStretch(position % FIELDS_ACROSS, 1)
        self.keep = button("Keep as a run", self._keep, "link")
        self.trial = Message(self.keep)
        self.plot, self.tables = TimePlot(workspace), TableStack(workspace)
        self.plot.setFixedHeight(PLOT_HEIGHT)
        top = column(grid, self.trial, self.message, self.plot)
        page = scrolled(column(top, self.tables, None, spacing=18, margins=PAGE_MARGINS))
        self.setLayout(column(page, margins=MARGINS))
        self.plot.day_clicked.connect(self._show_day)
        self.tables.row_clicked.connect(self._show_row)
        self._enable()

    def load(self) -> None:
        self.workspace.in_turns(self, self._draw_plot, self._show_tables)

    def _draw_plot(self) -> None:
        daily, twin = (self._of(model, "equity").set_index("date") for model in (self.model, TWIN))
        curves = [
            Line("Net", daily["net"].cumsum(), 0),
            Line("Gross", daily["gross"].cumsum(), 4),
            Line("Long leg", daily["long"].cumsum(), 2),
            Line("Short leg", daily["short"].cumsum(), 1),
            Line("No news, net", twin["net"].cumsum()),
        ]
        lost = pd.Series(drawdown(daily["net"].to_numpy()), daily.index)
        panels = [
            Panel("Sum of returns", curves, "+.1%", baseline=True),
            Panel("Drawdown", [Line("Drawdown", lost, 0)], ".1%", height=2, baseline=True),
        ]
        self.plot.draw(f"Long-short: {MODEL_NAMES[self.model]}", panels, keep_zoom=True)

    def _show_tables(self) -> None:
        tables = self._backtest
        own = {key: for_model(tables[key], self.model) for key in ("alphas", "trades")}
        self.tables.set_tables({"performance": tables["performance"]} | own)

    def _of(self, model: str, name: str) -> pd.DataFrame:
        return for_model(self._backtest[name], model).frame

    def _enable(self) -> None:
        by_quantile = self.fields["rule"].control.value() == "quantile"
        self.fields["tail"].setEnabled(by_quantile)
        self.fields["threshold"].setEnabled(not by_quantile)

    def _try_rule(self) -> None:
        self._enable()
        for field in self.fields.values():
            field.complain("")
        typed = {key: field.control.value() for key, field in self.fields.items()}
        try:
            settings = self.settings.parse(dict(self.settings) | typed)
        except SettingError as error:
            self.workspace.forget(self, "backtest")
            self.fields[error.field].complain(error.message)
            return

        def show(tables: dict[str, Table]) -> None:
            self.settings, self._backtest = settings, tables
            self.trial.say(_TRIED * (settings != self.review.settings), "warning")
            self.load()

        self.ask("backtest", partial(self.review.backtest, settings), show)

    def _keep(self) -> None:
        self.rerun_wanted.emit({key: getattr(self.settings, key) for key in TRADING})

    def _show_trades(self, title: str, trades: pd.DataFrame, model: str) -> None:
        self.show_stories(title, partial(self.review.traded_on, trades, self.settings), model)

    def _show_day(self, day: pd.Timestamp) -> None:
        trades = self._of(self.model, "trades")
        self._show_trades(
            f"Held on {day:%d %b %Y}", trades[(trades["entry"] < day) & (day <= trades["exit"])], self.model
        )

    def _show_row(self, line: pd.Series) -> None:
        model = line.get("model", self.model)
        if "entry" in line:
            title = f"{line['side'].capitalize()} {line['ticker']} from {line['entry']:%d %b %Y}"
            self._show_trades(title, line.to_frame().T, model)
        elif line.get("year", "all") == "all":
            self._show_trades(f"All trades: {MODEL_NAMES[model]}", self._of(model, "trades"), model)
        else:
            trades = self._of(model, "trades")
            self._show_trades(
                f"Trades of {line['year']}", trades[trades["exit"].dt.year == int(line["year"])], model
            )
