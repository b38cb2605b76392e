"""What the documents hold: the distributions of drift and volatility, and who published the headlines."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from newsvol_desktop.panes.headlines.tab import PAGE_MARGINS, Tab
from newsvol_desktop.plots.bar_plot import Bar, BarPlot
from newsvol_desktop.plots.curve_plot import Axis, CurvePlot
from newsvol_desktop.plots.traces import Line
from newsvol_desktop.widgets.parts import column, row, scrolled
from newsvol_desktop.workspace import StoryQuery, Workspace

if TYPE_CHECKING:
    from newsvol.studies.headlines.review import Review

PLOT_HEIGHT = 270
MOST_PUBLISHERS = 20


class SampleTab(Tab):
    def __init__(self, workspace: Workspace, review: "Review") -> None:
        super().__init__(workspace, review)
        self.plots: dict[str, CurvePlot] = {}
        self._row = row(spacing=12)
        self.publishers = BarPlot(workspace)
        self.publishers.view.setMinimumHeight(0)
        counts = review.publishers()
        bars = [Bar(*line) for line in counts.head(MOST_PUBLISHERS).items()]
        title = (
            "Publishers"
            if len(bars) == len(counts)
            else f"The {len(bars)} largest of {len(counts):,} publishers"
        )
        self.publishers.draw(title, bars, "Stories in the documents. Click a publisher to read them.", ",")
        page = column(self.message, self._row, self.publishers, None, spacing=18, margins=PAGE_MARGINS)
        self.setLayout(column(scrolled(page)))
        self.publishers.bar_clicked.connect(lambda position: self._follow(bars[position].name))

    def load(self) -> None:
        if not self.plots:
            self.ask("distributions", self.review.distributions, self._draw)

    def _draw(self, distributions: dict[str, dict[str, pd.Series]]) -> None:
        self.workspace.in_turns(self, *(partial(self._add_plot, *each) for each in distributions.items()))

    def _add_plot(self, title: str, groups: dict[str, pd.Series]) -> None:
        self.plots[title] = plot = CurvePlot(self.workspace)
        plot.setFixedHeight(PLOT_HEIGHT)
        lines = [Line(name, shares, number) for number, (name, shares) in enumerate(groups.items())]
        plot.draw(
            title,
            lines,
            Axis(f"Annualised, in the next {self.review.settings.period}"),
            Axis("Documents"),
        )
        self._row.addWidget(plot, 1)

    def _follow(self, source: str) -> None:
        find = partial(self.review.stories, source=source)
        self.workspace.show_stories(StoryQuery(source, "Once for each stock that a story names.", find))
