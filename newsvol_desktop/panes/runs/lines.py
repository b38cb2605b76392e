"""Lines that stand beside a run wherever it is shown, and keep up with the project."""

from functools import partial

from PySide6.QtWidgets import QWidget

from newsvol.desk.ledger import in_brief, ledger
from newsvol.store.runs import RunRecord
from newsvol.studies.result import Result
from newsvol_desktop.panes.runs.parcels import ShowLedger
from newsvol_desktop.widgets.parts import button, label, row, set_tip
from newsvol_desktop.workspace import Workspace


class LedgerLine(QWidget):
    """The run's corrected figures. It takes no room while the run is its study's only variant."""

    def __init__(self, workspace: Workspace, record: RunRecord | None = None) -> None:
        super().__init__()
        self._workspace = workspace
        self.text = label(role="muted", wrap=True)
        self.link = button("Ledger", self._open, "link")
        self.setLayout(row(self.link, self.text, grow=self.text))
        self.hide()
        self.follow(record)
        workspace.changed.connect(self._read)

    def follow(self, record: RunRecord | None) -> None:
        self._record = record
        self.text.setText("")
        self._read()

    def _read(self) -> None:
        if self._record and (project := self._workspace.project):
            self._workspace.read(self, partial(ledger, project, self._record.id), self._draw)

    def _draw(self, found: Result) -> None:
        assert self._record is not None
        overturned = bool(self._record.summary["news_helped"]) and found.news_helped is False
        brief = in_brief(found)
        self.text.setText("After correction, chance could explain this · " * overturned + brief)
        self.text.setProperty("role", "error" if overturned else "muted")
        self.text.style().polish(self.text)
        set_tip(self.text, found.verdict)
        self.setVisible(bool(brief))

    def _open(self) -> None:
        if self._record:
            self._workspace.go("runs", ShowLedger(self._record.id))
