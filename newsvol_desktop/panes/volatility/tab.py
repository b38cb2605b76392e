"""What the tabs of a volatility run share."""

from dataclasses import dataclass

import pandas as pd
from PySide6.QtCore import Signal

from newsvol.store.project import Project
from newsvol.studies.runs import Run
from newsvol.studies.volatility.review import Review
from newsvol.studies.volatility.settings import VolatilitySettings
from newsvol_desktop.panes.result import ReviewTab
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.workspace import StoryQuery, Workspace

MARGINS = (0, 8, 0, 0)
PAGE_MARGINS = (0, 0, 8, 8)


@dataclass(frozen=True)
class Subject:
    """The run under review."""

    project: Project
    run: Run
    settings: VolatilitySettings
    review: Review


class Tab(ReviewTab):
    """`stock_chosen` gives a row with a ticker and model; `moment_chosen` adds a date and measure."""

    stock_chosen = Signal(object)
    moment_chosen = Signal(object)

    def __init__(self, workspace: Workspace, subject: Subject) -> None:
        super().__init__(workspace, Message())
        self.subject, self.review = subject, subject.review
        self.target = ""

    def set_target(self, target: str) -> None:
        if target != self.target:
            self.target = target
            self.load()

    def show_stories(self, ticker: str, day: pd.Timestamp, measure: str | None = None) -> None:
        subject = self.subject

        def find() -> pd.DataFrame:
            stories = subject.review.stories(subject.project, ticker, day, measure)
            return stories.assign(remark=stories["seen"].map({True: "", False: "After the forecast"}))

        subtitle = "This session and the one before"
        if self.review.is_news(measure):
            subtitle = f"Behind '{measure}'"
        elif measure:
            subtitle += f". '{measure}' reads no stories."
        query = StoryQuery(f"{ticker}, {day:%a %d %b %Y}", subtitle, find, subject.settings.word_list)
        self.workspace.show_stories(query)
