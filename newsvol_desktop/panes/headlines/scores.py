"""How each model did out of sample: its scores, ROC curve, calibration, and AUC period by period."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from newsvol.studies.headlines.settings import MODELS, NULL
from newsvol.studies.result import Table
from newsvol_desktop.panes.headlines.tab import PAGE_MARGINS, Tab
from newsvol_desktop.plots.curve_plot import Axis, CurvePlot
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Line, Panel
from newsvol_desktop.widgets.parts import column, label, row, scrolled
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

if TYPE_CHECKING:
    from newsvol.studies.headlines.review import Review

PLOT_HEIGHT = 320
# The null classifier is the grey of chance; the others keep their colour from run to run.
_COLOURS = {model: None if model == NULL else number - 1 for number, model in enumerate(MODELS)}


class ScoresTab(Tab):
    period_chosen = Signal(object)

    def __init__(self, workspace: Workspace, review: "Review") -> None:
        super().__init__(workspace, review)
        self.scores, self.tests = TableStack(workspace), TableStack(workspace)
        self.roc, self.calibration, self.by_period = (
            CurvePlot(workspace),
            CurvePlot(workspace),
            TimePlot(workspace),
        )
        for plot in (self.roc, self.calibration, self.by_period):
            plot.setFixedHeight(PLOT_HEIGHT)
        guide = label("An AUC of 0.5 is chance. Click a period to open its screen.", "small")
        parts = (
            self.scores,
            row(self.roc, self.calibration, spacing=18),
            column(self.by_period, guide),
            self.tests,
        )
        self.setLayout(column(scrolled(column(self.message, *parts, None, spacing=18, margins=PAGE_MARGINS))))
        self.by_period.span_buttons["3M"].hide()
        self.by_period.day_clicked.connect(self.period_chosen)

    def load(self) -> None:
        self.ask("scores", partial(self._gather, self.target), self._show)

    def _gather(self, target: str) -> tuple[dict[str, Table], dict[str, list[Line]]]:
        lines = {
            name: [
                Line(MODELS[model], curve, _COLOURS[model])
                for model, curve in self.review.curves(name, target).items()
                if model != NULL or name == "auc_by_period"
            ]
            for name in ("roc", "calibration", "auc_by_period")
        }
        return self.review.scores(target), lines

    def _show(self, found: tuple[dict[str, Table], dict[str, list[Line]]]) -> None:
        tables, lines = found
        scores = {name: tables.pop(name) for name in ("accuracy", "intervals")}
        roc = ("ROC curves", lines["roc"], Axis("False positives"), Axis("True positives"))
        calibration = (
            "Calibration",
            lines["calibration"],
            Axis("Forecast chance"),
            Axis("How often it came"),
        )
        by_period = [Panel("AUC", lines["auc_by_period"], ".3f")]
        self.workspace.in_turns(
            self,
            partial(self.scores.set_tables, scores),
            partial(self.roc.draw, *roc, diagonal=True),
            partial(self.calibration.draw, *calibration, diagonal=True),
            partial(self.by_period.draw, f"AUC by {self.review.settings.period}", by_period),
            partial(self.tests.set_tables, tables),
        )
