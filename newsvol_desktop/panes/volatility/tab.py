"""What the tabs of a volatility run share."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from newsvol.store.project import Project
from newsvol.studies.runs import Run
from newsvol.studies.volatility.review import Review
from newsvol.studies.volatility.settings import VolatilitySettings
from newsvol_desktop.background import Answer
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.workspace import Workspace

MARGINS = (0, 8, 0, 0)
PAGE_MARGINS = (0, 0, 8, 8)


@dataclass(frozen=True)
class Subject:
    """The run under review."""

    project: Project
    run: Run
    settings: VolatilitySettings
    review: Review


class Tab(QWidget):
    """`stock_chosen` gives a row with a ticker and model; `moment_chosen` adds a date and measure."""

    stock_chosen = Signal(object)
    moment_chosen = Signal(object)

    def __init__(self, workspace: Workspace, subject: Subject) -> None:
        super().__init__()
        self.workspace, self.subject, self.review = workspace, subject, subject.review
        self.target = ""
        self.message = Message()

    def set_target(self, target: str) -> None:
        if target != self.target:
            self.target = target
            self.load()

    def load(self) -> None:
        """Ask the review for what the controls now say, and draw it."""
        raise NotImplementedError

    def ask(self, key: str, work: Callable[[], Answer], done: Callable[[Answer], object]) -> None:
        self.workspace.read(self, work, done, self.message.show_error, key)
