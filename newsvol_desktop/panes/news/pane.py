"""The stories and the company names, each on a tab."""

from functools import partial
from typing import Literal

from PySide6.QtWidgets import QStackedWidget, QTabWidget

from newsvol.store.news import NewsFilter
from newsvol_desktop.panes.importing.choosing import choose_files
from newsvol_desktop.panes.news.companies import CompaniesTab
from newsvol_desktop.panes.news.stories import StoriesTab
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.widgets.message import EmptyState
from newsvol_desktop.widgets.parts import button, column
from newsvol_desktop.workspace import Workspace


class NewsPane(Pane):
    """Receives a filter to show the stories of, or "companies"."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.stories, self.companies = StoriesTab(self), CompaniesTab(self)
        self.load = button("Import news…", partial(choose_files, self, "Import news"), "primary")
        need = "A file needs only a date or time and a headline. Tickers, bodies and sources are welcome."
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("news", "No news yet", need, self.load))
        self._pages.addWidget(self.stories)
        self.tabs = QTabWidget()
        self.tabs.addTab(self._pages, "Stories")
        self.tabs.addTab(self.companies, "Company names")
        self.setLayout(column(self.tabs, margins=(16, 6, 16, 12)))

    def refresh(self) -> None:
        held = bool(self.workspace.contents.counts["news"])
        self._pages.setCurrentIndex(held)
        if held:
            self.stories.refresh()
            if self.stories.isVisible():
                self.stories.setFocus()
        self.companies.refresh()

    def receive(self, parcel: NewsFilter | Literal["companies"]) -> None:
        if isinstance(parcel, NewsFilter):
            self.tabs.setCurrentWidget(self._pages)
            self.stories.set_filter(parcel)
        else:
            self.tabs.setCurrentWidget(self.companies)
