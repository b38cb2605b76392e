"""A VIX run. Each tab is built when first shown, and follows the target and model chosen above it."""

from functools import partial

import pandas as pd

from newsvol.studies.runs import Run
from newsvol.studies.vix.review import Review
from newsvol_desktop.panes.result import ResultView
from newsvol_desktop.panes.topics.names import TopicNames
from newsvol_desktop.panes.vix.accuracy import AccuracyTab, DirectionTab, TradingTab
from newsvol_desktop.panes.vix.drivers import DriversTab
from newsvol_desktop.panes.vix.forecasts import ForecastsTab
from newsvol_desktop.panes.vix.tab import Subject, Tab
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.parts import frame, row
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace


class VixView(ResultView):
    def __init__(self, workspace: Workspace, run: Run) -> None:
        super().__init__(workspace, run)
        tables, review = run.result.tables, Review(run.result)
        self.names = TopicNames(self, workspace, tables["topics"].frame, tables["words"].frame)
        self._subject = Subject(workspace, review, self.names, run.record.settings["word_list"])
        self._kinds: dict[str, type[Tab]] = {
            "Forecasts": ForecastsTab,
            "Accuracy": AccuracyTab,
            "Direction": DirectionTab,
            "Drivers": DriversTab,
        }
        if "trading" in tables:
            self._kinds["Trading"] = TradingTab
        self.pages: dict[str, Tab] = {}
        self._places = self.add_places(self._kinds, top=8)
        self.target, self.model = Choice(review.targets), Choice(review.models(next(iter(review.targets))))
        for choice, name in ((self.target, "Target"), (self.model, "Model")):
            choice.setAccessibleName(name)
        self._choices = frame(row(self.target, self.model, None))
        self.tables = TableStack(workspace)
        self.account.addWidget(self.tables)
        self.tables.row_clicked.connect(self._show_row)
        self.target.activated.connect(self._retarget)
        for signal in (self.model.activated, self.tabs.currentChanged, self.names.changed):
            signal.connect(self._show_tab)
        self.tabs.setCurrentIndex(0)

    def _show_row(self, line: pd.Series) -> None:
        review = self._subject.review
        if "topic" in line:
            title, subtitle = line["name"], "Representative stories"
            find = partial(review.examples, line["topic"])
        else:
            title, subtitle = f"{line['date']:%a %d %b %Y}", "All that was new at this close"
            find = partial(review.stories_on, line["date"])
        self.names.show_stories(title, subtitle, find, self._subject.word_list)

    def _retarget(self) -> None:
        self.model.set_options(self._subject.review.models(self.target.value()))
        self._show_tab()

    def _show_tab(self) -> None:
        title = self.tabs.tabText(self.tabs.currentIndex())
        if title not in self._kinds:
            tables = self.run.result.tables
            self.tables.set_tables(
                {name: self.names.put_in(tables[name]) for name in ("topics", "fits", "pending")}
            )
            return
        if title not in self.pages:
            self.pages[title] = self._kinds[title](self._subject)
            self._places[title].addWidget(self.pages[title], 1)
        self._places[title].insertWidget(0, self._choices)
        self.pages[title].show_for(self.target.value(), self.model.value())
