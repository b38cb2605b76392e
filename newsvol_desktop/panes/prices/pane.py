"""The chart and the coverage map, each on a tab."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QTabWidget

from newsvol_desktop.panes.importing.choosing import choose_files
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.prices.chart import ChartTab
from newsvol_desktop.panes.prices.coverage import CoverageTab
from newsvol_desktop.panes.prices.place import Place
from newsvol_desktop.widgets.message import EmptyState
from newsvol_desktop.widgets.parts import button, column
from newsvol_desktop.workspace import Workspace


class PricesPane(Pane):
    """Receives a `Place` to chart."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart, self.coverage = ChartTab(self), CoverageTab(self)
        self.load = button("Import prices…", partial(choose_files, self, "Import prices"), "primary")
        need = "Daily prices, intraday bars or realized measures, in one file or one for each ticker."
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("prices", "No prices yet", need, self.load))
        self._pages.addWidget(self.chart)
        self.tabs = QTabWidget()
        self.tabs.addTab(self._pages, "Chart")
        self.tabs.addTab(self.coverage, "Coverage")
        self.tabs.currentChanged.connect(lambda: workspace.withdraw_stories(self))
        self.setLayout(column(self.tabs, margins=(16, 6, 16, 12)))

    def refresh(self) -> None:
        contents = self.workspace.contents
        self._pages.setCurrentIndex(
            bool(contents.tickers or contents.names["series"] or contents.names["trends"])
        )
        self.tabs.setTabEnabled(1, any(contents.counts.values()))
        self.chart.refresh()
        self.coverage.refresh()

    def receive(self, parcel: Place) -> None:
        self.tabs.setCurrentWidget(self._pages)
        self.chart.show_place(parcel)
