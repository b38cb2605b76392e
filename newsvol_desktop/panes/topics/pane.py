"""The topic workbench: a study's pane whose right side also prepares and tunes."""

from collections.abc import Mapping
from functools import partial
from typing import cast

from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from newsvol.store import news
from newsvol.store.runs import RunRecord
from newsvol.studies.settings import Settings
from newsvol.studies.topics import STUDY
from newsvol_desktop.panes.study import SETTINGS_WIDTH, StudyPane
from newsvol_desktop.panes.topics.prepare import PrepareTab
from newsvol_desktop.panes.topics.tune import TuneTab
from newsvol_desktop.panes.topics.view import TopicsView
from newsvol_desktop.widgets.parts import column, frame
from newsvol_desktop.workspace import Workspace


class TopicModelPane(StudyPane):
    """The pane of a study that fits topics, whose form also offers the project's sources and tradable series."""

    def refresh(self) -> None:
        super().refresh()
        self.workspace.read(self, partial(news.facets, self.project), self._suggest, key="sources")

    def _suggest(self, facets: news.Facets) -> None:
        contents = self.workspace.contents
        series = [name for name in contents.names.get("series", []) if name.upper() != "VIX"]
        own: Mapping[str, list[str]] = {
            "tickers": contents.tickers,
            "sources": list(facets.sources),
            "tradable": [*series, *contents.names.get("prices", [])],
        }
        self.form.suggest({**contents.names, **own})


class TopicsPane(TopicModelPane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, STUDY, TopicsView)
        self.prepare, self.tune = PrepareTab(workspace, self.form), TuneTab(workspace, self.form)
        self.steps = QTabWidget()
        self._explore = cast(QWidget, self._stage.parentWidget())
        halves = cast(QSplitter, self._explore.parentWidget())
        self._stage.setContentsMargins(0, 8, 0, 0)
        for page, title in ((self.prepare, "Prepare"), (self.tune, "Tune"), (self._explore, "Explore")):
            self.steps.addTab(page, title)
        self.steps.setCurrentWidget(self._explore)
        halves.addWidget(frame(column(self.steps, margins=(16, 4, 16, 12))))
        halves.setStretchFactor(1, 1)
        halves.setSizes([SETTINGS_WIDTH, 900])
        self.tune.chosen.connect(self._open_point)

    def refresh(self) -> None:
        super().refresh()
        for page in (self.prepare, self.tune):
            self.steps.setTabEnabled(
                self.steps.indexOf(page), bool(self.workspace.contents.counts.get("news"))
            )

    def receive(self, parcel: RunRecord | Settings) -> None:
        self.steps.setCurrentWidget(self._explore)
        super().receive(parcel)

    def run(self) -> None:
        self.steps.setCurrentWidget(self._explore)
        super().run()

    def _open_point(self, settings: Settings) -> None:
        self.form.set_values(dict(settings))
        self.run()
