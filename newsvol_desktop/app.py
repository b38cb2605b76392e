"""Starting the application."""

import gc
import locale
import signal
import sys
from pathlib import Path
from typing import cast

from PySide6.QtCore import QLocale, QTimer
from PySide6.QtWidgets import QApplication

from newsvol_desktop import faults, theme
from newsvol_desktop.collector import Collector
from newsvol_desktop.opening import join_desktop
from newsvol_desktop.preferences import Preferences
from newsvol_desktop.window import Window
from newsvol_desktop.workspace import Workspace

# Drawing takes the GIL back hundreds of times a frame, and waits this long each time while a job holds it.
SWITCH_INTERVAL_SECONDS = 0.0002


def run(project_path: Path | None) -> int:
    """Show the window until it is closed, and return the exit status."""
    window = open_window(Preferences.of_user())
    faults.guard(window)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window.close))
    if project_path is not None:
        window.workspace.open_project(project_path)
    return QApplication.exec()


def open_window(preferences: Preferences, workers: int | None = None) -> Window:
    application = cast(QApplication, QApplication.instance() or QApplication(["NewsVol"]))
    # Qt adopts the system's locale for the C library too, which would change how dates and numbers are read.
    for category in (locale.LC_NUMERIC, locale.LC_TIME, locale.LC_COLLATE):
        locale.setlocale(category, "C")
    QLocale.setDefault(QLocale(QLocale.Language.English, QLocale.Country.UnitedStates))
    # Python's own collector may run on any thread, and a Qt object destroyed on the wrong one crashes.
    gc.disable()
    if is_first := application.findChild(Collector) is None:
        Collector(application)
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    theme.apply(preferences.theme)
    window = Window(Workspace(preferences, workers))
    jobs = window.workspace.jobs
    cast(Collector, application.findChild(Collector)).working = lambda: jobs.waiting
    join_desktop(window)
    window.show()
    if is_first:
        application.processEvents()
        # After the first paint, and on this thread: pyqtgraph makes Qt objects as it loads.
        import pyqtgraph  # noqa: F401
    window.workspace.load_engine()
    return window
