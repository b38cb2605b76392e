"""A headlines run: Screen, Scores, Words and Sample, each built when first shown."""

from functools import partial
from typing import TYPE_CHECKING, cast

from newsvol.studies.headlines.settings import HeadlinesSettings
from newsvol.studies.runs import Run
from newsvol_desktop.panes.headlines.sample import SampleTab
from newsvol_desktop.panes.headlines.scores import ScoresTab
from newsvol_desktop.panes.headlines.screen import ScreenTab
from newsvol_desktop.panes.headlines.tab import Tab, named_choice
from newsvol_desktop.panes.headlines.words import WordsTab
from newsvol_desktop.panes.result import ResultView
from newsvol_desktop.workspace import Workspace

if TYPE_CHECKING:
    from newsvol.studies.headlines.review import Review

_TABS: dict[str, type[Tab]] = {
    "Screen": ScreenTab,
    "Scores": ScoresTab,
    "Words": WordsTab,
    "Sample": SampleTab,
}


class HeadlinesView(ResultView):
    def __init__(self, workspace: Workspace, run: Run) -> None:
        super().__init__(workspace, run)
        self._workspace = workspace
        self.pages: dict[str, Tab] = {}
        self._places = self.add_places(_TABS)
        self.target = named_choice("Target", {})
        self.corner.insertWidget(0, self.target)
        workspace.read(self, partial(_review, run), self._begin)

    def _begin(self, review: "Review") -> None:
        self.review = review
        self.target.set_options(review.targets)
        for changed in (self.target.currentIndexChanged, self.tabs.currentChanged):
            changed.connect(self._show_tab)
        self._show_tab()

    def _show_tab(self) -> None:
        if (title := self.tabs.tabText(self.tabs.currentIndex())) not in _TABS:
            return
        if title not in self.pages:
            self.pages[title] = page = _TABS[title](self._workspace, self.review)
            self._places[title].addWidget(page)
            if isinstance(page, ScoresTab):
                page.period_chosen.connect(self._show_period)
        if (page := self.pages[title]).target != self.target.value():
            page.target = self.target.value()
            page.load()

    def _show_period(self, date: object) -> None:
        self.tabs.setCurrentIndex(0)
        cast(ScreenTab, self.pages["Screen"]).show_period(date)


def _review(run: Run) -> "Review":
    from newsvol.studies.headlines.review import Review

    return Review(run.result, cast(HeadlinesSettings, run.settings))
