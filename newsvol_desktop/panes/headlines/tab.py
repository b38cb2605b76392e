"""What the tabs of a headlines run share."""

from typing import TYPE_CHECKING

from newsvol_desktop.panes.result import ReviewTab
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.workspace import Workspace

if TYPE_CHECKING:
    from newsvol.studies.headlines.review import Review

MARGINS = (0, 8, 0, 0)
PAGE_MARGINS = (0, 8, 8, 8)


class Tab(ReviewTab):
    def __init__(self, workspace: Workspace, review: "Review") -> None:
        super().__init__(workspace, Message())
        self.review = review
        self.target = ""
        self.caution = Message()


def named_choice(name: str, options: dict, chosen: object = None) -> Choice:
    choice = Choice(options)
    choice.setAccessibleName(name)
    choice.set_value(chosen)
    return choice
