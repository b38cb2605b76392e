"""How good the forecasts were: losses and tests, ROC and calibration, and the trading test."""

import pandas as pd

from newsvol.studies.result import Table
from newsvol.studies.vix.settings import BASELINES, HORIZONS, MODELS, parts_of, target_of
from newsvol.studies.vix.tables import WORDS
from newsvol.studies.vix.trading import ALWAYS_SHORT
from newsvol_desktop.panes.vix.tab import Subject, Tab, rivals
from newsvol_desktop.plots.curve_plot import Axis, CurvePlot
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Line, Panel
from newsvol_desktop.widgets.parts import column, row, scrolled
from newsvol_desktop.widgets.table_stack import TableStack

PLOT_HEIGHT = 230


class _Ledger(Tab):
    """Tables, and a running total through time."""

    title = unit = ""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.tables, self.plot = TableStack(self.workspace), TimePlot(self.workspace)
        self.plot.setFixedHeight(PLOT_HEIGHT)
        self.setLayout(
            column(scrolled(column(self.tables, self.plot, None, spacing=18, margins=(0, 0, 8, 8))))
        )
        self.plot.day_clicked.connect(self.show_day)

    def draw(self, answer: tuple[dict[str, Table], pd.DataFrame]) -> None:
        tables, totals = answer
        self.tables.set_tables({name: table for name, table in tables.items() if len(table.frame)})
        lines = [Line(WORDS[model], totals[model], number) for number, model in enumerate(totals)]
        self.plot.setVisible(bool(lines))
        self.plot.draw(self.title, [Panel(self.unit, lines, "+.2%", baseline=True)])


class AccuracyTab(_Ledger):
    title, unit = "Squared error saved by topics so far", "Share of the twin's total"

    def gather(self, target: str, model: str) -> tuple[dict[str, Table], pd.DataFrame]:
        tables = {name: self.review.table(name, target=target) for name in ("accuracy", "tests")}
        return tables, self.review.cumulative_gain(target)


class TradingTab(_Ledger):
    title, unit = "Net returns, summed", "Return"

    def gather(self, target: str, model: str) -> tuple[dict[str, Table], pd.DataFrame]:
        change = target_of("change", parts_of(target)[1])
        days = self.review.table("trades", target=change).frame
        totals = days.pivot(index="date", columns="model", values="profit").cumsum()
        shown = [each for each in (*rivals(change, model), ALWAYS_SHORT) if each in totals]
        return {"trading": self.review.table("trading", target=change)}, totals[shown]


class DirectionTab(Tab):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.roc, self.calibration = CurvePlot(self.workspace), CurvePlot(self.workspace)
        beside = row(spacing=16)
        for plot in (self.roc, self.calibration):
            beside.addWidget(plot, 1)
        self.setLayout(beside)

    def gather(self, target: str, model: str) -> tuple[list[Line], list[Line]]:
        rise = target_of("rise", parts_of(target)[1])
        areas = self.review.table("accuracy", target=rise).frame.set_index("model")["auc"]
        shown = dict.fromkeys([*rivals(rise, model if model in areas else BASELINES["rise"]), "har"])
        curves, bins = [], []
        for number, each in enumerate(each for each in shown if each in areas):
            roc = self.review.table("roc", target=rise, model=each).frame.set_index("false_rate")
            binned = self.review.table("calibration", target=rise, model=each).frame.set_index("chance")
            curves.append(Line(f"{MODELS[each]}, AUC {areas[each]:.3f}", roc["true_rate"], number))
            bins.append(Line(MODELS[each], binned["rose"], number))
        return curves, bins

    def draw(self, answer: tuple[list[Line], list[Line]]) -> None:
        curves, bins = answer
        over = f"a rise over {HORIZONS[parts_of(self.target)[1]]}"
        self.roc.draw(
            f"ROC for {over}", curves, Axis("Falls called a rise"), Axis("Rises caught"), diagonal=True
        )
        self.calibration.draw(
            f"Calibration for {over}", bins, Axis("Forecast chance"), Axis("Rose"), diagonal=True
        )
