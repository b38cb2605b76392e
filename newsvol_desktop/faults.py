"""What the window does about an error that nobody expected: one dialog, with details to copy."""

import logging
import traceback
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from newsvol.errors import describe, explain
from newsvol.log import Notices, installation, log_path, whereabouts
from newsvol_desktop.watching import ProjectWatch
from newsvol_desktop.widgets.parts import button, column, label, row
from newsvol_desktop.window import Window

MOST_FAULTS = 20


def guard(window: Window) -> "Faults":
    """Show the errors that are logged, and follow the project's file.

    Only the application calls this: in a test or the self-test such an error must stay a failure.
    """
    ProjectWatch(window)
    return Faults(window)


class FaultDialog(QDialog):
    """It is not modal, so work goes on behind it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected error – NewsVol")
        self.gist, self.place = label(wrap=True), label(role="muted", wrap=True)
        self.place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Details")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = button(
            "Copy details", lambda: QGuiApplication.clipboard().setText(self.details.toPlainText())
        )
        folder = QUrl.fromLocalFile(log_path().parent)
        self.folder = button("Open the log's folder", lambda: QDesktopServices.openUrl(folder))
        close = button("Close", self.reject, "primary")
        close.setDefault(True)
        self.setLayout(
            column(
                label("Something went wrong", "title"),
                self.gist,
                self.details,
                self.place,
                row(self.copy, self.folder, None, close),
                spacing=10,
                margins=16,
                grow=self.details,
            )
        )
        close.setFocus()
        self.resize(760, 480)


class Faults(QObject):
    """Errors logged on any thread come here. Each place in the code opens the dialog once."""

    _logged = Signal(object)
    _noticed = Signal(str)

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._places: set[object] = set()
        self._notice = ""
        self.dialog: FaultDialog | None = None
        self._logged.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._noticed.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        window.workspace.opened.connect(self._tell_again, Qt.ConnectionType.QueuedConnection)
        for handler in (_Errors(self._logged.emit), Notices(self._noticed.emit)):
            logging.getLogger().addHandler(handler)
            self.destroyed.connect(lambda _=None, handler=handler: logging.getLogger().removeHandler(handler))

    def _tell(self, notice: str) -> None:
        self._notice = notice
        self._window.message.say(notice, "warning")

    def _tell_again(self) -> None:
        """Entering a project clears the message that opening it gave rise to."""
        notice, self._notice = self._notice, ""
        project = self._window.workspace.project
        if project and project.path.name in notice:
            self._window.message.say(notice, "warning")

    def _show(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        if error is None or not self._window.isVisible():
            return
        uncaught = record.name == "newsvol.log"
        place = (type(error), *((at.f_code, line) for at, line in traceback.walk_tb(error.__traceback__)))
        if explain(error) or place in self._places or len(self._places) >= MOST_FAULTS:
            # A read or a job says by itself that it failed.
            if uncaught and describe(error) != self._window.message.text():
                self._window.workspace.complain(error)
            return
        self._places.add(place)
        dialog = self.dialog = self.dialog or FaultDialog(self._window)
        if dialog.isHidden():
            dialog.gist.setText(f"{describe(error)} All that was saved is safe, and you can go on working.")
            dialog.details.setPlainText(installation())
        dialog.details.appendPlainText(f"\n{logging.Formatter().format(record)}")
        dialog.place.setText(whereabouts())
        dialog.show()


class _Errors(logging.Handler):
    def __init__(self, show: Callable[[logging.LogRecord], object]) -> None:
        super().__init__(logging.ERROR)
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        self._show(record)
