"""Starting the application."""

import gc
import signal
import sys
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from newsvol_desktop import theme
from newsvol_desktop.preferences import Preferences
from newsvol_desktop.window import Window
from newsvol_desktop.workspace import Workspace

# Drawing takes the GIL back hundreds of times a frame, and waits this long each time while a job holds it.
SWITCH_INTERVAL_SECONDS = 0.0002
COLLECT_EVERY_SECONDS = 0.5


def run(project_path: Path | None) -> int:
    """Show the window until it is closed, and return the exit status."""
    window = open_window(Preferences.of_user())

    def show_fault(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        window.workspace.complain(error)

    sys.excepthook = show_fault
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window.close))
    if project_path is not None:
        window.workspace.open_project(project_path)
    return QApplication.exec()


def open_window(preferences: Preferences, workers: int | None = None) -> Window:
    application = cast(QApplication, QApplication.instance() or QApplication(["NewsVol"]))
    # Python's own collector may run on any thread, and a Qt object destroyed on the wrong one crashes.
    gc.disable()
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    theme.apply(preferences.theme)
    window = Window(Workspace(preferences, workers))
    window.show()
    if application.property("collector") is None:
        application.processEvents()
        # After the first paint, and on this thread: pyqtgraph makes Qt objects as it loads.
        from pyqtgraph.util.garbage_collector import GarbageCollector

        application.setProperty("collector", GarbageCollector(COLLECT_EVERY_SECONDS))
        # Once loaded, the libraries' own objects are most of what a full collection would have to visit.
        window.workspace.read(application, lambda: None, lambda _: gc.freeze())
    return window
