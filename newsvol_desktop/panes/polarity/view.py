"""A polarity run: its words, a headline to try, its accuracy and its strategy, each built when first shown."""

from functools import partial
from typing import Any, cast

from PySide6.QtCore import Signal

from newsvol.studies.polarity import STUDY
from newsvol.studies.polarity.review import Review
from newsvol.studies.polarity.settings import MODELS, PolaritySettings
from newsvol.studies.runs import Run
from newsvol_desktop.panes.polarity.accuracy import AccuracyTab
from newsvol_desktop.panes.polarity.headline import HeadlineTab
from newsvol_desktop.panes.polarity.strategy import StrategyTab
from newsvol_desktop.panes.polarity.tab import Tab
from newsvol_desktop.panes.polarity.words import WordsTab
from newsvol_desktop.panes.result import ResultView
from newsvol_desktop.panes.study import StudyPane
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

_TABS: dict[str, type[Tab]] = {
    "Words": WordsTab,
    "Headline": HeadlineTab,
    "Accuracy": AccuracyTab,
    "Strategy": StrategyTab,
}


class PolarityPane(StudyPane):
    """Its tabs can ask for another run, without a word or under another trading rule."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, STUDY, self._view_of)

    def _view_of(self, workspace: Workspace, run: Run) -> ResultView:
        view = PolarityView(workspace, run)
        view.rerun_wanted.connect(self._rerun)
        return view

    def _rerun(self, settings: dict[str, Any]) -> None:
        self.form.set_values(settings)
        self.run_button.click()


class PolarityView(ResultView):
    rerun_wanted = Signal(object)

    def __init__(self, workspace: Workspace, run: Run) -> None:
        super().__init__(workspace, run)
        self._workspace = workspace
        self.pages: dict[str, Tab] = {}
        self._places = self.add_places(_TABS)
        settings = cast(PolaritySettings, run.settings)
        self.model = Choice({model: MODELS[model] for model in settings.scorers})
        self.model.setAccessibleName("Scorer")
        self.model.setToolTip("The scorer that the tabs show")
        self.corner.insertWidget(0, self.model)
        self._details = TableStack(workspace)
        self.account.addWidget(self._details)
        assert workspace.project is not None
        workspace.read(self, partial(Review, workspace.project, run.result, settings), self._begin)

    def _begin(self, review: Review) -> None:
        self._review = review
        self.model.currentIndexChanged.connect(self._show_tab)
        self.tabs.currentChanged.connect(self._show_tab)
        self._show_tab()

    def _show_tab(self) -> None:
        title = self.tabs.tabText(self.tabs.currentIndex())
        if title not in _TABS:
            tables = {name: self.run.result.tables[name] for name in ("names", "fits", "pending")}
            self._details.set_tables({name: table for name, table in tables.items() if len(table.frame)})
            return
        if title not in self.pages:
            self.pages[title] = _TABS[title](self._workspace, self.run, self._review)
            self.pages[title].rerun_wanted.connect(self._rerun)
            self._places[title].addWidget(self.pages[title])
        self.pages[title].set_model(self.model.value())

    def _rerun(self, changes: dict[str, Any]) -> None:
        self.rerun_wanted.emit(self.run.record.settings | changes)
