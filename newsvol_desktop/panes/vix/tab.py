"""What the tabs of a VIX run share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtWidgets import QWidget

from newsvol.studies.vix.review import Review
from newsvol.studies.vix.settings import BASELINES, TWINS, parts_of
from newsvol_desktop.panes.topics.names import TopicNames
from newsvol_desktop.workspace import Workspace


@dataclass(frozen=True)
class Subject:
    workspace: Workspace
    review: Review
    names: TopicNames
    word_list: str


class Tab(QWidget):
    """`gather` asks the review, off the GUI thread, and `draw` shows its answer."""

    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self.subject, self.workspace, self.review = subject, subject.workspace, subject.review
        self.target = self.model = ""

    def show_for(self, target: str, model: str) -> None:
        def show(answer: object) -> None:
            self.target, self.model = target, model
            self.draw(answer)

        self.workspace.read(self, partial(self.gather, target, model), show)

    def gather(self, target: str, model: str) -> Any:
        raise NotImplementedError

    def draw(self, answer: Any) -> None:
        raise NotImplementedError

    def show_day(self, day: pd.Timestamp, topic: int = 0) -> None:
        subtitle = self.subject.names.of[topic] if topic else "All that was new at this close"
        self.show_stories(f"{day:%a %d %b %Y}", subtitle, partial(self.review.stories_on, day, topic))

    def show_stories(self, title: str, subtitle: str, find: Callable[[], pd.DataFrame]) -> None:
        self.subject.names.show_stories(title, subtitle, find, self.subject.word_list)


def rivals(target: str, model: str) -> list[str]:
    """The model, and its twin or else the baseline. They take the first two colours."""
    return list(dict.fromkeys([model, TWINS.get(model, BASELINES[parts_of(target)[0]])]))


def why_no_effect(model: str, when: str) -> str:
    if model not in TWINS:
        return "This model reads no topics."
    return f"Topics had no weight {when}: they did not hold up on the validation blocks."
