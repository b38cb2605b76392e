"""Collecting Python's garbage on the GUI thread, in pauses too short to notice."""

import gc
import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

EVERY_MILLISECONDS = 100


class Collector(QTimer):
    """Stands in for Python's own collector, which must be switched off.

    While `working()`, it leaves the oldest objects alone: a large job holds so many that a visit would stall.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=EVERY_MILLISECONDS)
        self._modules = 0
        self.working: Callable[[], object] = lambda: False
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        due = [count > most for count, most in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        due[2] = due[2] and not self.working()
        if len(sys.modules) > self._modules + 50:
            # A library's objects last for ever, and visiting them would be most of every later collection.
            self._modules = len(sys.modules)
            gc.freeze()
        elif due[0]:
            gc.collect(max(generation for generation, is_due in enumerate(due) if is_due))


def discard(widget: QWidget) -> None:
    """Delete a widget, and free what it and its children hold.

    They refer to one another, so a run of a gigabyte would wait for a full collection, or for ever if frozen.
    """
    parts = [widget, *widget.findChildren(QWidget)]
    ours = [part for part in parts if type(part).__module__.startswith("newsvol_desktop")]

    def empty() -> None:
        while ours:
            vars(ours.pop()).clear()

    # The children are still alive when `destroyed` is emitted.
    widget.destroyed.connect(lambda: QTimer.singleShot(0, empty))
    widget.hide()
    widget.deleteLater()
