"""A run as it is shown: the verdict, the key figures, and tabs that each study extends."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QTabWidget, QWidget

from newsvol.store.runs import RunRecord
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.runs import Run, outdated
from newsvol_desktop.background import Answer
from newsvol_desktop.panes import run_words
from newsvol_desktop.panes.challenge import ChallengeTab
from newsvol_desktop.panes.handover import HandOverButton
from newsvol_desktop.panes.runs.lines import LedgerLine
from newsvol_desktop.widgets.figures import figure_cards
from newsvol_desktop.widgets.funnel import FunnelView
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import (
    Part,
    button,
    column,
    frame,
    label,
    row,
    scrolled,
)
from newsvol_desktop.workspace import Workspace


class ResultView(QWidget):
    """Shows one run for as long as it lives. A study's view puts its own tabs first, and its controls in `corner`."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        super().__init__()
        self.run = run
        record, result = run.record, run.result
        self.verdict = label(result.verdict, "verdict", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        notes = [label(note, "muted", wrap=True) for note in result.notes]
        heading: list[Part] = [10, label("Notes", "heading")] if notes else []
        self.account = column(FunnelView(result.funnel), *heading, *notes, 10)
        self.tabs = QTabWidget()
        self.corner = row(spacing=12, margins=(0, 0, 0, 3))
        controls = frame(self.corner)
        self.tabs.setCornerWidget(controls)
        if STUDIES[record.study].forecasts:
            challenge = ChallengeTab(workspace, run)
            self.tabs.addTab(challenge, "Challenge")
            # A challenge is of the whole run, whatever model or target the other tabs show.
            challenge.in_view.connect(controls.setDisabled)
        page = scrolled(column(self.account, None, margins=(0, 12, 8, 0)))
        self.tabs.addTab(page, "Funnel")
        origin = label(f"Run {record.id} · {run_words.duration(record)}", "small")
        origin.setToolTip(f"Finished {run_words.finished(record)}")
        self.hand_over = HandOverButton(workspace, lambda: record)
        self.ledger = LedgerLine(workspace, record)
        middle = frame(row(self.ledger))
        byline = row(origin, middle, self.hand_over, spacing=12, grow=middle)
        if notes:
            count = f"{len(notes)} note{'s' * (len(notes) > 1)}"
            byline.insertWidget(1, button(count, lambda: self.tabs.setCurrentWidget(page), "link"))
        figures = figure_cards(result.figures)
        self.setLayout(column(self.verdict, byline, figures, self.tabs, spacing=4, grow=self.tabs))

    def add_places(self, titles: Iterable[str], top: int = 0) -> dict[str, QBoxLayout]:
        """An empty tab for each title, before the others, to be filled when it is first shown."""
        places: dict[str, QBoxLayout] = {title: column(margins=(0, top, 0, 0)) for title in titles}
        for position, (title, place) in enumerate(places.items()):
            self.tabs.insertTab(position, frame(place), title)
        return places


class ReviewTab(QWidget):
    """A tab that puts questions to a run in the background, and shows a failure in its `message`."""

    def __init__(self, workspace: Workspace, message: Message) -> None:
        super().__init__()
        self.workspace, self.message = workspace, message

    def load(self) -> None:
        """Ask the review for what the controls now say, and draw it."""
        raise NotImplementedError

    def ask(self, key: str, work: Callable[[], Answer], done: Callable[[Answer], object]) -> None:
        self.workspace.read(self, work, done, self.message.show_error, key)


class DataChanged(Message):
    """Says so if the project no longer holds the data that a run was made on."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

    def check(self, record: RunRecord | None) -> None:
        self.clear()
        self._workspace.forget(self)
        if record and (project := self._workspace.project):
            work = partial(outdated, project, [record])
            text = "The project's data has changed since this run."
            self._workspace.read(self, work, lambda changed: self.say(text * bool(changed), "warning"))
