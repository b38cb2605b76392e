"""The sentence and the notes that open a ledger, a comparison or a sweep."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from newsvol.studies.result import Result
from newsvol_desktop.widgets.parts import column, label


class Heading(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.notes = label(role="verdict", wrap=True), label(role="small", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(self.verdict, self.notes, spacing=4))

    def show_result(self, result: Result) -> None:
        self.verdict.setText(result.verdict)
        self.notes.setText(" ".join(result.notes))
        self.notes.setVisible(bool(result.notes))
