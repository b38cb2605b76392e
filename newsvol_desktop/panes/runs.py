"""Every run of the project: open, export or delete one, and see all that is needed to repeat it."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtWidgets import QStackedLayout

from newsvol.store import runs
from newsvol.store.project import Project
from newsvol.store.runs import RunRecord
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.folders import write_run
from newsvol.studies.result import Column, Table
from newsvol.studies.runs import load_run
from newsvol.studies.settings import FormField
from newsvol_desktop.panes import run_words
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.result import DataChanged
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import PAGE_MARGINS, button, column, frame, label, row, split
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace


class RunsPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.list = TableView(workspace)
        self.list.title.setProperty("role", "title")
        self.settings, self.origin = (TableView(workspace, filterable=False) for _ in range(2))
        self.verdict, self.message = label(role="verdict", wrap=True), Message(closable=True)
        self.data_changed = DataChanged(workspace)
        self.open = button("Open", self._open, "primary")
        self.export = button("Export…", self._export, icon="export")
        self.delete = button("Delete…", self._delete)
        heading = row(self.verdict, 12, self.open, self.export, self.delete, grow=self.verdict)
        tables = frame(row(self.settings, self.origin, spacing=16))
        details = column(heading, self.message, self.data_changed, tables, margins=PAGE_MARGINS, grow=tables)
        start = button("Go to the volatility study", partial(workspace.go, "volatility"), "primary")
        self._pages = QStackedLayout(self)
        self._pages.addWidget(EmptyState("runs", "No runs yet", "Each finished run is kept here.", start))
        above = frame(column(self.list, margins=PAGE_MARGINS))
        self._pages.addWidget(split(above, frame(details), (270, 420), vertical=True))
        self.list.row_selected.connect(lambda line: self._choose(line["run"]))
        self.list.row_opened.connect(self._open)

    def refresh(self) -> None:
        self._records = {record.id: record for record in self.workspace.contents.runs}
        self._pages.setCurrentIndex(bool(self._records))
        if self._records:
            self.list.set_table(_listing(list(self._records.values())))
            self.list.grid.selectRow(0)

    def _choose(self, run: int) -> None:
        self._chosen = record = self._records[run]
        self.verdict.setText(record.summary["verdict"])
        self.settings.set_table(_settings(record))
        self.origin.set_table(_origin(record))
        self.data_changed.check(record)

    def _open(self) -> None:
        self.workspace.go(self._chosen.study, self._chosen)

    def _export(self) -> None:
        project, record = self.project, self._chosen
        if parent := dialogs.choose_folder(self, "Export into a new folder in"):
            self.workspace.submit(
                self,
                f"Exporting run {record.id}",
                lambda _: _export(project, record, parent),
                lambda folder: self.workspace.announce(f"Exported run {record.id} to {folder}."),
                self.message.show_error,
            )

    def _delete(self) -> None:
        project, run = self.project, self._chosen.id
        if dialogs.confirm(
            self, f"Delete run {run}?", "Its forecasts and tables cannot be brought back.", "Delete"
        ):
            self.workspace.submit(
                self,
                f"Deleting run {run}",
                lambda _: runs.delete(project, run),
                lambda _: self.workspace.announce(f"Deleted run {run}."),
                self.message.show_error,
                writes=True,
            )


def _export(project: Project, record: RunRecord, parent: Path) -> Path:
    """Write the run to a folder of its own, so that no file of the user's is replaced."""
    name = f"{project.name} {record.study} run {record.id}"
    folder, copy = parent / name, 1
    while folder.exists():
        copy += 1
        folder = parent / f"{name} ({copy})"
    write_run(load_run(project, record.id), folder)
    return folder


def _listing(records: list[RunRecord]) -> Table:
    lines = [
        {
            "run": record.id,
            "study": STUDIES[record.study].title,
            "finished": record.finished.astimezone().replace(tzinfo=None),
            "seconds": record.seconds,
            "tickers": run_words.tickers(record),
            "verdict": record.summary["verdict"],
        }
        for record in records
    ]
    columns = {"finished": Column("Finished", "%Y-%m-%d %H:%M"), "seconds": Column("Seconds", ",.1f")}
    return Table("Runs", pd.DataFrame(lines), columns)


def _settings(record: RunRecord) -> Table:
    fields = [field for field in STUDIES[record.study].settings.form() if field.key in record.settings]
    lines = [(field.setting.label, _in_words(field, record.settings[field.key])) for field in fields]
    return Table(f"Settings of run {record.id}", pd.DataFrame(lines, columns=["setting", "value"]))


def _in_words(field: FormField, value: Any) -> str:
    setting = field.setting
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, dict):
        return "; ".join(f"{name}: {rule}" for name, rule in value.items())
    values = value if isinstance(value, list) else [] if value in (None, "") else [value]
    words = ", ".join(str(setting.options.get(each, each)) for each in values)
    return f"{words} {setting.unit}".strip() or setting.blank


def _origin(record: RunRecord) -> Table:
    lines = [("Data fingerprint", record.fingerprint), *record.versions.items()]
    return Table("Data and versions", pd.DataFrame(lines, columns=["item", "value"]))
