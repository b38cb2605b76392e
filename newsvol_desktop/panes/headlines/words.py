"""The words that LIME finds most influential over a model's surest correct forecasts."""

from functools import partial
from typing import TYPE_CHECKING

from newsvol.jobs.runner import Job
from newsvol_desktop.panes.headlines.tab import MARGINS, Tab, named_choice
from newsvol_desktop.plots.bar_plot import Bar, BarPlot
from newsvol_desktop.widgets.message import EmptyState
from newsvol_desktop.widgets.parts import button, column, frame, row, scrolled, split
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import StoryQuery, Workspace

if TYPE_CHECKING:
    from newsvol.studies.headlines.review import Review

MOST_BARS = 16
_RANKINGS = {"summed_influence": "By summed influence", "mean_influence": "By mean influence"}


class WordsTab(Tab):
    def __init__(self, workspace: Workspace, review: "Review") -> None:
        super().__init__(workspace, review)
        self.model = named_choice("Model", review.text_models, review.settings.explained_model)
        self.ranking = named_choice("Ranking", _RANKINGS)
        self.bars, self.table = BarPlot(workspace), TableView(workspace)
        self.bars.view.setMinimumHeight(0)
        self.table.filter.setFixedWidth(100)
        self.start = button("Explain this model", self._rank, "primary")
        self.empty = EmptyState("headlines", "", "", self.start)
        self._jobs: dict[tuple[str, str], Job] = {}
        self._body = split(
            scrolled(column(self.bars, None, margins=(0, 0, 12, 0))),
            frame(column(self.table, margins=(12, 0, 0, 0))),
            (440, 500),
        )
        self._body.setStretchFactor(0, 1)
        choices = frame(row(self.model, self.ranking, None))
        layout = column(self.caution, choices, self.message, self._body, margins=MARGINS, grow=self._body)
        layout.addWidget(self.empty, 1)
        self.setLayout(layout)
        choices.setHidden(not review.text_models)
        for choice in (self.model, self.ranking):
            choice.activated.connect(self.load)
        self.bars.bar_clicked.connect(lambda position: self._follow(self.bars.rows.bars[position].name))
        self.table.row_clicked.connect(lambda line: self._follow(line["word"]))
        workspace.jobs.ended.connect(self._release)

    def load(self) -> None:
        table, settings = self.review.words(*self._question()), self.review.settings
        self.caution.say(self.review.caution(*self._question()), "warning")
        self._body.setHidden(table is None)
        self.empty.setHidden(table is not None)
        self.start.setHidden(not self.review.text_models or self._question() in self._jobs)
        if not self.review.text_models:
            self.empty.say("No model that reads news was run", "Choose one under Models.")
        elif table is None:
            self.empty.say(
                "Explaining…" if self._question() in self._jobs else "This model is not yet explained",
                f"LIME reads up to {2 * settings.lime_documents:,} of its surest correct forecasts. "
                "For the slower models that takes minutes.",
            )
        else:
            ranking = self.ranking.value()
            top = table.frame.sort_values(ranking, key=abs, ascending=False).head(MOST_BARS)
            bars = [Bar(*line) for line in top[["word", ranking]].to_numpy()]
            unit = "Click a word for its headlines."
            self.bars.draw(self.review.meaning(self.target), bars, unit, table.column(ranking).format)
            self.table.set_table(table, f"No word is in {settings.lime_floor} explanations or more.")

    def _question(self) -> tuple[str, str]:
        return self.target, self.model.value()

    def _rank(self) -> None:
        self.message.clear()
        work = partial(self.review.rank_words, *self._question())
        title = f"Explaining: {self.model.currentText()}"
        self._jobs[self._question()] = self.workspace.submit(
            self, title, work, lambda _: None, self.message.show_error
        )
        self.load()

    def _release(self, job: Job) -> None:
        if job in self._jobs.values():
            self._jobs = {question: other for question, other in self._jobs.items() if other is not job}
            self.load()

    def _follow(self, word: str) -> None:
        find = partial(self.review.stories_with, word, *self._question())
        self.workspace.show_stories(
            StoryQuery(f"“{word}”", "In the forecasts that it helped to explain.", find)
        )
