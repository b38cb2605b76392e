"""A volatility run: Forecasts, Accuracy and Drivers, each built when first shown."""

from functools import partial
from typing import cast

import pandas as pd

from newsvol.store.project import Project
from newsvol.studies.runs import Run
from newsvol.studies.volatility.review import Review
from newsvol.studies.volatility.settings import VolatilitySettings
from newsvol_desktop.panes.result import ResultView
from newsvol_desktop.panes.volatility.accuracy import AccuracyTab
from newsvol_desktop.panes.volatility.drivers import DriversTab
from newsvol_desktop.panes.volatility.forecasts import ForecastsTab
from newsvol_desktop.panes.volatility.tab import Subject, Tab
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

_TABS: dict[str, type[Tab]] = {"Forecasts": ForecastsTab, "Accuracy": AccuracyTab, "Drivers": DriversTab}


class VolatilityView(ResultView):
    def __init__(self, workspace: Workspace, run: Run) -> None:
        super().__init__(workspace, run)
        self._workspace = workspace
        self.pages: dict[str, Tab] = {}
        self._places = self.add_places(_TABS)
        self.target = Choice()
        self.target.setAccessibleName("Horizon")
        self.corner.insertWidget(0, self.target)
        self.target.hide()
        self._stocks = TableStack(workspace)
        self.account.addWidget(self._stocks)
        assert workspace.project is not None
        workspace.read(self, partial(_subject, workspace.project, run), self._begin)

    def _begin(self, subject: Subject) -> None:
        self._subject = subject
        targets = subject.review.targets
        self.target.set_options({target: f"Horizon: {words}" for target, words in targets.items()})
        self.target.setVisible(len(targets) > 1)
        self.target.currentIndexChanged.connect(self._show_tab)
        self.tabs.currentChanged.connect(self._show_tab)
        self._show_tab()

    def _show_tab(self) -> None:
        title = self.tabs.tabText(self.tabs.currentIndex())
        if title not in _TABS:
            tables = self.run.result.tables
            self._stocks.set_tables({name: tables[name] for name in ("stocks", "pending") if name in tables})
            return
        if title not in self.pages:
            self.pages[title] = _TABS[title](self._workspace, self._subject)
            self.pages[title].stock_chosen.connect(self._show_stock)
            self.pages[title].moment_chosen.connect(self._show_moment)
            self._places[title].addWidget(self.pages[title])
        self.pages[title].set_target(self.target.value())

    def _forecasts(self) -> ForecastsTab:
        self.tabs.setCurrentIndex(0)
        return cast(ForecastsTab, self.pages["Forecasts"])

    def _show_stock(self, line: pd.Series) -> None:
        self._forecasts().show_stock(line["ticker"], line["model"])

    def _show_moment(self, line: pd.Series) -> None:
        self._forecasts().show_moment(line["ticker"], line["model"], line["date"], line["measure"])


def _subject(project: Project, run: Run) -> Subject:
    settings = cast(VolatilitySettings, run.settings)
    return Subject(project, run, settings, Review(run.result, settings))
