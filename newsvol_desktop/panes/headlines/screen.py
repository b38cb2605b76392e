"""A period's stocks, ranked, beside the explanation of the one that is chosen."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from newsvol.jobs.runner import Job, State
from newsvol.studies.headlines.settings import NULL, TWIN, WITH_NEWS
from newsvol.studies.result import Table
from newsvol_desktop.panes.headlines.explanation import ExplanationView
from newsvol_desktop.panes.headlines.tab import MARGINS, Tab, named_choice
from newsvol_desktop.widgets.parts import column, frame, row, split
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

if TYPE_CHECKING:
    from newsvol.studies.headlines.review import Explained, Review

# These explain a forecast in a moment, so the screen opens with one explained.
_QUICK = (WITH_NEWS, "logit", TWIN)


class ScreenTab(Tab):
    def __init__(self, workspace: Workspace, review: "Review") -> None:
        super().__init__(workspace, review)
        models = {model: words for model, words in review.models.items() if model != NULL} or review.models
        self.period, self.model = named_choice("Period", {}), named_choice("Model", models, WITH_NEWS)
        self.table, self.explanation = TableView(workspace), ExplanationView(workspace)
        self.table.filter.setFixedWidth(100)
        self._job: Job | None = None
        self._ticker, self._slow = "", False
        left = column(row(self.period, self.model, None), self.table, margins=(0, 0, 12, 0), grow=self.table)
        sides = split(frame(left), self.explanation, (440, 500))
        self.setLayout(column(self.caution, self.message, sides, margins=MARGINS, grow=sides))
        for choice in (self.period, self.model):
            choice.activated.connect(self._load_screen)
        self.table.row_clicked.connect(lambda line: self._explain(line["ticker"]))
        workspace.jobs.ended.connect(self._release)

    def load(self) -> None:
        self.period.set_options(self.review.periods(self.target))
        self._load_screen()

    def show_period(self, date: object) -> None:
        self.period.set_value(date)
        self._load_screen()

    def _question(self) -> tuple[pd.Timestamp, str, str]:
        return self.period.value(), self.target, self.model.value()

    def _load_screen(self) -> None:
        self._drop_job()
        self.caution.say(self.review.caution(self.target, self.model.value()), "warning")
        self.table.setEnabled(False)
        self.explanation.say("")
        self.ask("screen", partial(self.review.screen, *self._question()), self._show_screen)

    def _show_screen(self, table: Table) -> None:
        self.table.setEnabled(True)
        self.table.set_table(table)
        tickers = table.frame["ticker"].tolist()
        if self.model.value() in _QUICK and not self.workspace.jobs.waiting:
            chosen = tickers.index(self._ticker) if self._ticker in tickers else 0
            self.table.grid.selectRow(chosen)
            self._explain(tickers[chosen])
        else:
            self.explanation.say("Click a stock to see which words moved its forecast.")

    def _explain(self, ticker: str) -> None:
        self._drop_job()
        self._ticker = ticker
        title = f"{ticker}, {self.period.currentText()}"
        self.explanation.say(f"Explaining {ticker}…")
        work = partial(self.review.explain, ticker, *self._question())

        def show(explained: "Explained") -> None:
            if job is self._job:
                self.explanation.show_forecast(title, explained)

        self._job = job = self.workspace.submit(
            self, f"Explaining {ticker}", work, show, self.message.show_error
        )

    def _drop_job(self) -> None:
        job, self._job = self._job, None
        self.message.clear()
        # Cancel costs the workers their warm start, so a quick explanation is left to finish unseen.
        if job and (job.state is not State.RUNNING or self._slow):
            self.workspace.jobs.cancel(job)
        self._slow = self.model.value() not in _QUICK

    def _release(self, job: Job) -> None:
        if job is self._job and job.state is not State.FINISHED:
            self.explanation.say("Click a stock to see which words moved its forecast.")
