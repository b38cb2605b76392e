"""Opening a project from the system's file manager."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent, QGuiApplication

from newsvol_desktop.window import Window


class FinderRequests(QObject):
    """Finder sends a double-clicked file as an event, where other systems pass it as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return False
        self._window.take_files([Path(event.file())])
        return True


def join_desktop(window: Window) -> None:
    """Call it before the first event is handled: the file that launched the application is among them."""
    # Wayland finds the window's icon through the menu entry of this name.
    QGuiApplication.setDesktopFileName("newsvol")
    # A filter sees every event of the application, which is too dear where it is not needed.
    if sys.platform == "darwin" and (application := QGuiApplication.instance()):
        application.installEventFilter(FinderRequests(window))
