"""One run beneath the list: its verdict and ledger, its note, and what it was made from."""

import pandas as pd
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from newsvol.store.runs import RunRecord
from newsvol.studies.result import Table
from newsvol.studies.runs import settings_of
from newsvol.studies.setting_words import settings_table
from newsvol_desktop.panes import run_words
from newsvol_desktop.panes.result import DataChanged
from newsvol_desktop.panes.runs.lines import LedgerLine
from newsvol_desktop.widgets.parts import column, frame, label, row
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace


class RunDetails(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.verdict = label(role="verdict", wrap=True)
        self.ledger, self.data_changed = LedgerLine(workspace), DataChanged(workspace)
        self.settings, self.origin = (TableView(workspace, filterable=False) for _ in range(2))
        self.note = QPlainTextEdit(readOnly=True)
        self.note.setAccessibleName("Note")
        self._noted = frame(column(label("Note", "heading"), self.note, spacing=13, margins=(0, 4, 0, 0)))
        tables = row(spacing=16)
        for part in (self._noted, self.settings, self.origin):
            tables.addWidget(part, 1)
        below = frame(tables)
        self.setLayout(
            column(
                self.verdict,
                self.ledger,
                self.data_changed,
                below,
                spacing=4,
                margins=(0, 10, 0, 0),
                grow=below,
            )
        )

    def show_run(self, record: RunRecord) -> None:
        self.verdict.setText(record.summary["verdict"])
        self.ledger.follow(record)
        self.data_changed.check(record)
        self.note.setPlainText(record.note)
        self._noted.setVisible(bool(record.note))
        self.settings.set_table(settings_table(settings_of(record), f"Settings of run {record.id}"))
        lines = [
            ("Data fingerprint", record.fingerprint),
            ("Took", run_words.duration(record)),
            *record.versions.items(),
        ]
        self.origin.set_table(Table("Data and versions", pd.DataFrame(lines, columns=["item", "value"])))
