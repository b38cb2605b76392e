"""A batch before it is imported: its options over a live preview."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from newsvol.desk.intake import Batch
from newsvol.importing import ImportOptions
from newsvol.importing.previewing import SHOWN_ROWS
from newsvol_desktop.panes.importing import words
from newsvol_desktop.panes.importing.form import OptionsForm
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import (
    PAGE_MARGINS,
    ElidedLabel,
    button,
    column,
    frame,
    label,
    row,
    set_tip,
)
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

FILES_IN_A_TIP = 30


class BatchReview(QWidget):
    """Only shows: the pane acts on the signals."""

    saving = Signal()
    forgetting = Signal()
    parting = Signal()
    removing = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.title = ElidedLabel(role="title")
        self.apart = button("Take each file separately", self.parting.emit, "link")
        self.save = button("Save the mapping", self.saving.emit)
        set_tip(
            self.save, "Apply these corrections to every file of this layout, but for its ticker and name."
        )
        self.remove = button("Remove", self.removing.emit)
        self.forget = button("Forget it", self.forgetting.emit, "link")
        self.mapping, self.problem = Message(self.forget), Message()
        self.form = OptionsForm()
        self.notes = label(role="small", wrap=True)
        self.cleaned, self.raw, self.rejected = (TableView(workspace, filterable=False) for _ in range(3))
        self.tabs = QTabWidget()
        for table, title in ((self.cleaned, "Cleaned rows"), (self.raw, "Raw rows"), (self.rejected, "")):
            table.title.setProperty("role", "small")
            self.tabs.addTab(frame(column(table, margins=(0, 4, 0, 0))), title)
        self._had_rows = True
        heading = row(self.title, self.apart, 6, self.save, self.remove, grow=self.title)
        parts = (heading, self.mapping, self.problem, self.form, self.notes, self.tabs)
        self.setLayout(column(*parts, margins=PAGE_MARGINS, grow=self.tabs))

    def show_batch(self, batch: Batch, options: ImportOptions) -> None:
        """`options` are ahead of the batch's own while its preview is being made again."""
        seen = batch.seen
        self.title.setText(batch.name)
        set_tip(self.title, "\n".join(map(str, batch.paths[:FILES_IN_A_TIP])))
        self.apart.setVisible(len(batch.paths) > 1)
        corrected = batch.mapping not in (ImportOptions(), batch.saved)
        self.save.setEnabled(bool(batch.layout) and corrected)
        applied = batch.saved if batch.saved == batch.mapping else None
        self.mapping.say(
            f"The mapping saved for this layout applies. {words.mapping(applied)}." if applied else ""
        )
        self.problem.say(seen.problem, "error")
        self.form.show_preview(seen, options)
        self.notes.setText("\n".join(seen.notes))
        self.notes.setVisible(bool(seen.notes))
        exchange = seen.findings["exchange"].value if "exchange" in seen.findings else ""
        waiting = "Answer the question above to see the rows." if seen.question else "No row could be read."
        self.cleaned.set_table(words.cleaned_table(seen.rows, exchange), waiting)
        self.raw.set_table(words.raw_table(seen.raw))
        rejected = words.rejected_table(seen.rejected, "Rejected near the top of the file")
        self.rejected.set_table(rejected, "None so far. The import lists any in the rest of the file.")
        count = f"{len(seen.rejected)}{'+' * (len(seen.rejected) == SHOWN_ROWS)}"
        self.tabs.setTabText(2, f"Rejected ({count})" if len(seen.rejected) else "Rejected")
        # The raw rows are what an analyst answers a question from.
        if self._had_rows != (has_rows := bool(len(seen.rows))):
            self.tabs.setCurrentIndex(0 if has_rows else 1)
        self._had_rows = has_rows
