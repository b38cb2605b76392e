"""A run among all the variants tried in its study."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QStackedLayout

from newsvol.desk.ledger import Ledger, ledger
from newsvol_desktop.panes import run_words
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.runs.heading import Heading
from newsvol_desktop.panes.runs.parcels import ShowLedger
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import button, column, frame, label, row
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace


class LedgerTab(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.run, self.heading, self.message = Choice(), Heading(), Message()
        self.run.setAccessibleName("Run")
        self.run.setMaximumWidth(480)
        self.variants = TableView(workspace)
        back = button("Open the run", self._open, "link")
        hint = label("A double click or Enter on a variant puts its settings in the study's form.", "small")
        parts = (row(self.run, back, None), self.message, self.heading, self.variants, hint)
        self._pages = QStackedLayout(self)
        text = "It counts every variant tried in a study, and corrects a run's p-value for them."
        self._pages.addWidget(EmptyState("runs", "The ledger needs a run", text))
        self._pages.addWidget(frame(column(*parts, margins=(0, 10, 0, 0), grow=self.variants)))
        self.run.activated.connect(self._read)
        self.variants.row_opened.connect(self._clone)

    def refresh(self) -> None:
        records = self.workspace.contents.runs
        self._pages.setCurrentIndex(bool(records))
        self.run.set_options({record.id: run_words.in_study(record) for record in records})
        self._read()

    def receive(self, parcel: ShowLedger) -> None:
        self.run.set_value(parcel.run)
        self._read()

    def _read(self) -> None:
        if run := self.run.value():
            self.workspace.read(self, partial(ledger, self.project, run), self._draw, self.message.show_error)

    def _draw(self, found: Ledger) -> None:
        self._found = found
        self.message.clear()
        self.heading.show_result(found)
        self.variants.set_table(found.tables["variants"])

    def _open(self) -> None:
        for record in self.workspace.contents.runs:
            if record.id == self.run.value():
                self.workspace.go(record.study, record)

    def _clone(self, line: pd.Series) -> None:
        self.workspace.go(self._found.study, self._found.settings[line["variant"] - 1])
