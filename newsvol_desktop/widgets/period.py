"""The two dates of a sub-period."""

import datetime

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from newsvol_desktop.widgets.controls import DateEntry
from newsvol_desktop.widgets.parts import ElidedLabel, button, label, row, set_tone

Day = datetime.date | None


class PeriodEntry(QWidget):
    """A blank date stands for `first` or `last`. `start` and `end` change only to a period that can be."""

    changed = Signal()

    def __init__(self, first: datetime.date, last: datetime.date) -> None:
        super().__init__()
        self.start: Day = None
        self.end: Day = None
        self.entries = [DateEntry(day.isoformat()) for day in (first, last)]
        for entry, day, name in zip(self.entries, (first, last), ("From", "To"), strict=True):
            entry.near = day
            entry.setAccessibleName(name)
            entry.setFixedWidth(116)
            entry.editingFinished.connect(self._read)
        self.error = ElidedLabel(role="error")
        self.reset = button("Whole period", self._clear, "link")
        self.reset.hide()
        dates = (label("From", "muted"), self.entries[0], label("to", "muted"), self.entries[1])
        self.setLayout(row(*dates, self.reset, self.error, grow=self.error))

    def _clear(self) -> None:
        for entry in self.entries:
            entry.clear()
        self._read()

    def _read(self) -> None:
        days: list[Day] = []
        for entry in self.entries:
            try:
                days.append(datetime.date.fromisoformat(entry.value()) if entry.value() else None)
            except ValueError:
                self._complain(entry, "Write a day as YYYY-MM-DD.")
                return
        start, end = days
        if start and end and end < start:
            self._complain(self.entries[1], "The end is before the start.")
            return
        self._complain(None, "")
        self.reset.setVisible(any(days))
        if (start, end) != (self.start, self.end):
            self.start, self.end = start, end
            self.changed.emit()

    def _complain(self, wrong: DateEntry | None, text: str) -> None:
        self.error.setText(text)
        for entry in self.entries:
            set_tone(entry, "error" if entry is wrong else "")
