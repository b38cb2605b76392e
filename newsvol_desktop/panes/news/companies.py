"""The Company names tab: the names and aliases by which stories are tagged and masked."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QWidget

from newsvol.desk.coverage import company_stories
from newsvol.desk.findings import counted
from newsvol.store import companies, news
from newsvol.store.imports import ImportRecord
from newsvol.store.news import NewsFilter
from newsvol.studies.result import Table
from newsvol_desktop.panes.importing.choosing import choose_files
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.widgets.controls import Entry
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import button, column, frame, label, row
from newsvol_desktop.widgets.table import TableView

_FIELDS = {"ticker": "Ticker", "name": "Name", "aliases": "Other names, parted by semicolons"}


def tag_untagged(pane: Pane, message: Message) -> None:
    def tell(record: ImportRecord) -> None:
        tagged = counted(record.updated, "story", "stories")
        message.say(f"Tagged {tagged} of {record.funnel[0].kept:,} that had no ticker. Import can undo it.")

    work = partial(news.tag_untagged, pane.project)
    pane.workspace.submit(pane, "Tagging stories", work, tell, message.show_error, writes=True)


class CompaniesTab(QWidget):
    def __init__(self, pane: Pane) -> None:
        super().__init__()
        self._pane, self._workspace = pane, pane.workspace
        self.message, self.untagged = Message(closable=True), label(role="muted", wrap=True)
        self.tag = button("Tag untagged stories", partial(tag_untagged, pane, self.message), "primary")
        self.load = button(
            "Import names…", partial(choose_files, pane, "Import company names"), icon="import"
        )
        self.table = TableView(self._workspace)
        self.entries = {name: Entry() for name in _FIELDS}
        self.save, self.remove = button("Save", self._save), button("Remove", self._remove)
        self.new = button("New", self._begin)
        editor = row(margins=(12, 8, 12, 12))
        for (name, entry), share in zip(self.entries.items(), (1, 3, 5), strict=True):
            entry.setAccessibleName(_FIELDS[name])
            entry.returnPressed.connect(self.save.click)
            entry.textChanged.connect(self._enable)
            editor.addLayout(column(label(_FIELDS[name]), entry, spacing=2), share)
        editor.addLayout(column(None, row(self.save, self.remove, self.new)))
        heading = row(self.untagged, self.load, self.tag, grow=self.untagged)
        parts = (heading, self.message, self.table, frame(editor, "card"))
        self.setLayout(column(*parts, margins=(0, 10, 0, 0), grow=self.table))
        self.table.row_selected.connect(self._edit)
        self.table.row_opened.connect(
            lambda line: self._workspace.go("news", NewsFilter(tickers=(line["ticker"],)))
        )
        self._enable()

    def refresh(self) -> None:
        self._workspace.read(
            self, partial(company_stories, self._pane.project), self._show, self.message.show_error
        )

    def _show(self, found: tuple[pd.DataFrame, int]) -> None:
        listed, untagged = found
        self.table.set_table(
            Table("Companies", listed), "No names yet. Import a file of tickers and names, or type one below."
        )
        self.untagged.setText(
            f"Stories without a ticker: {untagged:,}. Names tag them, and are hidden from text models."
        )
        self.tag.setEnabled(bool(untagged and self._workspace.contents.counts["companies"]))

    def _edit(self, line: pd.Series) -> None:
        for name, entry in self.entries.items():
            entry.set_value(line[name])

    def _begin(self) -> None:
        self.table.grid.selectionModel().clear()
        for entry in self.entries.values():
            entry.clear()
        self.entries["ticker"].setFocus()

    def _enable(self) -> None:
        ticker, name, aliases = (entry.value() for entry in self.entries.values())
        self.save.setEnabled(bool(ticker and (name or aliases)))
        self.remove.setEnabled(bool(ticker))

    def _save(self) -> None:
        self._write({name: entry.value() for name, entry in self.entries.items()}, "Saved")

    def _remove(self) -> None:
        self._write({"ticker": self.entries["ticker"].value()}, "Removed")
        self._begin()

    def _write(self, company: dict[str, str], verb: str) -> None:
        project = self._pane.project
        self.message.clear()
        self._workspace.submit(
            self,
            "Saving company names",
            lambda _: companies.save(project, pd.DataFrame([company])),
            lambda _: self._workspace.announce(
                f"{verb} the names of {company['ticker']}. Import can undo it."
            ),
            self.message.show_error,
            writes=True,
        )
