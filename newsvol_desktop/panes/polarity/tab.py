"""What the tabs of a polarity run share."""

from collections.abc import Callable

import pandas as pd
from PySide6.QtCore import Signal

from newsvol.studies.polarity.review import Review
from newsvol.studies.runs import Run
from newsvol.text.wordlists import WordList, builtin_word_list
from newsvol_desktop.panes.result import ReviewTab
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.workspace import StoryQuery, Workspace

MARGINS = (0, 8, 0, 0)
PAGE_MARGINS = (0, 0, 8, 8)
RETURNS = "Abnormal returns on day 0, and then on the first session that could be traded."


class Tab(ReviewTab):
    """`rerun_wanted` gives the settings in which the next run is to differ from this one."""

    rerun_wanted = Signal(object)

    def __init__(self, workspace: Workspace, run: Run, review: Review) -> None:
        super().__init__(workspace, Message(closable=True))
        self.run, self.review = run, review
        self.model = ""

    def set_model(self, model: str) -> None:
        if model != self.model:
            self.model = model
            self.load()

    def show_stories(
        self, title: str, mentions: Callable[[], pd.DataFrame], model: str = "", words: WordList | None = None
    ) -> None:
        review, model = self.review, model or self.model
        listed = review.word_list if review.word_list != builtin_word_list().name else "builtin"
        self.workspace.show_stories(
            StoryQuery(title, RETURNS, lambda: review.stories(mentions(), model), listed, words)
        )
