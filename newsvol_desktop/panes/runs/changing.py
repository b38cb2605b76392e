"""Naming and deleting runs, from any list that shows them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from newsvol.store import runs
from newsvol.store.runs import RunRecord
from newsvol.studies.runs import delete_runs
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import button, column, label, row
from newsvol_desktop.workspace import Workspace


class NameDialog(QDialog):
    """It stays open until the name and note are saved, so that a failure loses nothing typed."""

    def __init__(self, parent: QWidget, workspace: Workspace, record: RunRecord) -> None:
        super().__init__(parent)
        self._workspace, self._project, self._run = workspace, workspace.project, record.id
        self.setWindowTitle(f"Run {record.id}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name = QLineEdit(record.name, maxLength=runs.LONGEST_NAME)
        self.note = QPlainTextEdit(record.note, tabChangesFocus=True)
        self.name.setAccessibleName("Name")
        self.note.setAccessibleName("Note")
        self.message = Message()
        save = button("Save", self._save, "primary")
        save.setDefault(True)
        answers = row(None, button("Cancel", self.reject), save)
        fields = (label("Name", "muted"), self.name, 4, label("Note", "muted"), self.note)
        self.setLayout(column(*fields, self.message, 4, answers, spacing=4, margins=14, grow=self.note))
        self.resize(460, 280)

    def _save(self) -> None:
        project, run, name, note = self._project, self._run, self.name.text(), self.note.toPlainText()
        assert project is not None
        # In the queue of jobs, a name would wait for any study that is running.
        self._workspace.read(
            self, lambda: runs.annotate(project, run, name, note), self._saved, self.message.show_error
        )

    def _saved(self, _: RunRecord) -> None:
        self._workspace.refresh()
        self.accept()


def delete(parent: QWidget, workspace: Workspace, records: Sequence[RunRecord]) -> None:
    project, numbers = workspace.project, [record.id for record in records]
    assert project is not None
    what = f"{len(numbers)} runs" if len(numbers) > 1 else records[0].title.replace("Run", "run", 1)
    consequence = "Forecasts, tables, audits and placebos cannot be brought back. The ledger keeps its count."
    if dialogs.confirm(parent, f"Delete {what}?", consequence, "Delete"):
        workspace.submit(
            workspace,
            f"Deleting {what}",
            lambda _: delete_runs(project, numbers),
            lambda _: workspace.announce(f"Deleted {what}."),
            writes=True,
        )
