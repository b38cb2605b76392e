"""An import after it was made: its funnel, notes and rejected rows, and Undo."""

from functools import partial

from PySide6.QtWidgets import QWidget

from newsvol.store import imports
from newsvol.store.imports import ImportRecord
from newsvol.store.kinds import KINDS
from newsvol.studies.result import Table
from newsvol_desktop.panes.importing import words
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.funnel import FunnelView
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import (
    PAGE_MARGINS,
    ElidedLabel,
    button,
    column,
    frame,
    label,
    row,
    scrolled,
)
from newsvol_desktop.widgets.table import TableView

REJECTED_IN_VIEW = 12
_SHOWN_IN = dict.fromkeys(("prices", "bars", "realized", "series", "trends"), "prices") | {"news": "news"}


def undo_import(pane: Pane, number: int, message: Message) -> None:
    """Ask, then undo. Any error goes to `message`."""
    consequence = "The project will hold what the other imports alone gave it. Your files and runs stay."
    if dialogs.confirm(pane, f"Undo import {number}?", consequence, "Undo the import"):
        pane.workspace.submit(
            pane,
            f"Undoing import {number}",
            partial(imports.undo, pane.project, number),
            lambda _: pane.workspace.announce(f"Undid import {number}."),
            message.show_error,
            writes=True,
        )


class ImportReport(QWidget):
    def __init__(self, pane: Pane) -> None:
        super().__init__()
        self._pane, workspace = pane, pane.workspace
        self.title, self._about = ElidedLabel(role="title"), label(role="muted")
        self.message = Message(closable=True)
        self.look = button("Look at the data", lambda: workspace.go(_SHOWN_IN[self.record.kind]))
        self.undo = button("Undo…", lambda: undo_import(pane, self.record.id, self.message))
        self.figures = {name: label(role="figure") for name in ("Added", "Changed", "Rejected")}
        cards = row()
        for name, figure in self.figures.items():
            cards.addWidget(
                frame(column(label(name, "small"), figure, spacing=0, margins=(10, 6, 4, 6)), "card"), 1
            )
        self.funnel, self.notes = FunnelView(), label(role="muted", wrap=True)
        self._notes = frame(column(label("Notes", "heading"), self.notes, spacing=6))
        self.rejected = TableView(workspace)
        self.rejected.fit_rows(REJECTED_IN_VIEW)
        self.study = button("Go to the volatility study", partial(workspace.go, "volatility"), "primary")
        self._health = button("Check the data's health", partial(workspace.go, "health"))
        self.next = Message(self._health, self.study)
        heading = row(column(self.title, self._about, spacing=2), self.look, self.undo)
        heading.setStretch(0, 1)
        parts = (self.next, heading, self.message, cards, self.funnel, self._notes, self.rejected, None)
        self.setLayout(column(scrolled(column(*parts, spacing=14, margins=PAGE_MARGINS))))

    def show_record(self, record: ImportRecord) -> None:
        workspace = self._pane.workspace
        self.record = record
        self.message.clear()
        self.title.setText(words.files(record))
        when = f"{record.when.astimezone():%d %b %Y, %H:%M}"
        self._about.setText(f"Import {record.id} · {KINDS[record.kind].label} · {when}")
        self.look.setVisible(record.kind in _SHOWN_IN)
        for figure, count in zip(
            self.figures.values(), (record.added, record.updated, record.rejected), strict=True
        ):
            figure.setText(f"{count:,}")
        self.funnel.set_steps(record.funnel)
        self.notes.setText("\n".join(record.notes))
        self._notes.setVisible(bool(record.notes))
        self._suggest()
        self.rejected.hide()
        workspace.forget(self)
        if record.rejected:
            work = partial(imports.rejected, self._pane.project, record.id)
            workspace.read(self, lambda: words.rejected_table(work(), "Rejected rows"), self._show_rejected)

    def _show_rejected(self, table: Table) -> None:
        self.rejected.set_table(table)
        self.rejected.show()

    def _suggest(self) -> None:
        """Until the first run, say what comes next."""
        contents = self._pane.workspace.contents
        held = {"news": contents.counts.get("news"), "prices": contents.tickers}
        lacking = " and ".join(name for name, some in held.items() if not some)
        advice = f"A study also needs {lacking}." if lacking else "The project has news and prices."
        self.next.say("" if contents.runs else advice)
        self.study.setVisible(not lacking)
        self._health.setVisible(not lacking)
