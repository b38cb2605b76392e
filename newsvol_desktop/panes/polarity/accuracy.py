"""What the scores explain, and what they predict."""

from functools import partial

import pandas as pd

from newsvol.studies.polarity.review import Review, for_model
from newsvol.studies.polarity.settings import MODELS
from newsvol.studies.runs import Run
from newsvol_desktop.panes.polarity.event_plot import EventPlot
from newsvol_desktop.panes.polarity.tab import MARGINS, PAGE_MARGINS, Tab
from newsvol_desktop.widgets.parts import column, scrolled
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

PLOT_HEIGHT = 270


class AccuracyTab(Tab):
    def __init__(self, workspace: Workspace, run: Run, review: Review) -> None:
        super().__init__(workspace, run, review)
        self.plot, self.tables = EventPlot(workspace), TableStack(workspace)
        self.plot.setFixedHeight(PLOT_HEIGHT)
        page = scrolled(column(self.plot, self.tables, None, spacing=18, margins=PAGE_MARGINS))
        self.setLayout(column(self.message, page, margins=MARGINS, grow=page))
        self.plot.path_clicked.connect(self._show_behind)
        self.tables.row_clicked.connect(self._show_behind)

    def load(self) -> None:
        tables = self.review.tables
        paths = for_model(tables["paths"], self.model)
        shown = {
            name: tables[name] for name in ("correlations", "tests", "quantiles", "correlations_by_year")
        }
        shown["quantiles"] = for_model(tables["quantiles"], self.model)
        self.workspace.in_turns(
            self, partial(self.plot.draw, paths.title, paths.frame), partial(self.tables.set_tables, shown)
        )

    def _show_behind(self, line: pd.Series) -> None:
        model = line.get("model", self.model)
        title = f"Fifth {line['quantile']} of 5" if "quantile" in line else "The strongest scores"
        self.show_stories(f"{title}: {MODELS[model]}", partial(self.review.behind, model, line), model)
