"""The Runs pane, with a tab for each thing that is done with runs."""

from PySide6.QtWidgets import QTabWidget

from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.runs.comparison import ComparisonTab
from newsvol_desktop.panes.runs.ledger import LedgerTab
from newsvol_desktop.panes.runs.listing import ListingTab
from newsvol_desktop.panes.runs.parcels import CompareRuns, ShowLedger, StartSweep
from newsvol_desktop.panes.runs.sweep import SweepTab
from newsvol_desktop.widgets.parts import column
from newsvol_desktop.workspace import Workspace


class RunsPane(Pane):
    """Each tab is a pane too, so that it reads the project only while in view."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.listing, self.comparison = ListingTab(workspace), ComparisonTab(workspace)
        self.sweep, self.ledger = SweepTab(workspace), LedgerTab(workspace)
        self.tabs = QTabWidget()
        pages = {"Runs": self.listing, "Compare": self.comparison, "Sweep": self.sweep, "Ledger": self.ledger}
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        self.setLayout(column(self.tabs, margins=(16, 4, 16, 12)))

    def receive(self, parcel: CompareRuns | ShowLedger | StartSweep) -> None:
        page = {CompareRuns: self.comparison, ShowLedger: self.ledger, StartSweep: self.sweep}[type(parcel)]
        self.tabs.setCurrentWidget(page)
        page.receive(parcel)
