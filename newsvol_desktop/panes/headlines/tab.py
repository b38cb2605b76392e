"""What the tabs of a headlines run share."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from newsvol_desktop.background import Answer
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.workspace import Workspace

if TYPE_CHECKING:
    from newsvol.studies.headlines.review import Review

MARGINS = (0, 8, 0, 0)
PAGE_MARGINS = (0, 8, 8, 8)


class Tab(QWidget):
    def __init__(self, workspace: Workspace, review: "Review") -> None:
        super().__init__()
        self.workspace, self.review = workspace, review
        self.target = ""
        self.message, self.caution = Message(), Message()

    def load(self) -> None:
        """Draw what the review says of `target`."""
        raise NotImplementedError

    def ask(self, key: str, work: Callable[[], Answer], done: Callable[[Answer], object]) -> None:
        self.workspace.read(self, work, done, self.message.show_error, key)


def named_choice(name: str, options: dict, chosen: object = None) -> Choice:
    choice = Choice(options)
    choice.setAccessibleName(name)
    choice.set_value(chosen)
    return choice
