"""The bar along the bottom: the running job, the queue behind it, and how the last one ended."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QMenu, QProgressBar, QToolButton

from newsvol.jobs.runner import Job, State
from newsvol_desktop.widgets.parts import ElidedLabel, button, label, row, without_mnemonic
from newsvol_desktop.workspace import Workspace

READY = "Ready"
NOTE_MILLISECONDS = 20_000
_ENDINGS = {State.FINISHED: "finished", State.FAILED: "failed", State.CANCELLED: "cancelled"}


class JobsBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "jobs")
        self.setFixedHeight(34)
        self._jobs = workspace.jobs
        self._note, self._reading = READY, False
        self.expiry = QTimer(self, singleShot=True, interval=NOTE_MILLISECONDS)
        self.expiry.timeout.connect(self._drop_note)
        self.title, self.status = label(role="heading"), ElidedLabel(role="muted")
        self._meter = QProgressBar(textVisible=False)
        self._meter.setFixedWidth(160)
        self.queue = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.queue.setMenu(QMenu(self.queue))
        self.queue.menu().aboutToShow.connect(self._list_queue)
        self.cancel = button("Cancel", self.cancel_running)
        parts = (self.title, self.status, self.queue, self._meter, self.cancel)
        self.setLayout(row(*parts, spacing=10, margins=(14, 1, 8, 0), grow=self.status))
        self._jobs.changed.connect(self._draw)
        self._jobs.ended.connect(self._note_ending)
        workspace.announced.connect(self._announce)
        workspace.reading_slowly.connect(self._note_reading)
        workspace.opened.connect(self._drop_note)
        self._draw()

    def cancel_running(self) -> None:
        for job in self._jobs.waiting[:1]:
            self._jobs.cancel(job)

    def _note_ending(self, job: Job) -> None:
        self._announce(f"{job.title}: {_ENDINGS[job.state]}.")

    def _announce(self, text: str) -> None:
        self._note = text
        self.expiry.start()
        self._draw()

    def _note_reading(self, reading: bool) -> None:
        if reading != self._reading:
            self._reading = reading
            self._draw()

    def _drop_note(self) -> None:
        self._note = READY
        self._draw()

    def _draw(self) -> None:
        jobs = self._jobs.waiting
        for part in (self.title, self._meter, self.cancel):
            part.setVisible(bool(jobs))
        self.queue.setVisible(len(jobs) > 1)
        if not jobs:
            self.status.setText("Reading the project…" if self._reading else self._note)
            return
        status = jobs[0].progress.status
        self.title.setText(jobs[0].title[:80])
        self.status.setText(str(status))
        self.queue.setText(f"{len(jobs) - 1} waiting")
        self._meter.setMaximum(1000 if status.total else 0)
        self._meter.setValue(1000 * status.done // max(status.total, 1))

    def _list_queue(self) -> None:
        self.queue.menu().clear()
        for job in self._jobs.waiting[1:]:
            self.queue.menu().addAction(
                f"Cancel: {without_mnemonic(job.title)}", partial(self._jobs.cancel, job)
            )
