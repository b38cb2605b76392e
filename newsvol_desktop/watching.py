"""Noticing what other windows, commands and file managers do to the open project and the preferences."""

from PySide6.QtCore import QObject, QTimer

from newsvol_desktop.window import Window

LOOK_EVERY_MILLISECONDS = 1000


class ProjectWatch(QObject):
    """It polls, off the GUI thread, because network drives send no notice of a change and can be slow."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._looking = self._warned = False
        self._complaint = ""
        self._workspace.opened.connect(self._warn_if_read_only)
        timer = QTimer(self, interval=LOOK_EVERY_MILLISECONDS)
        timer.timeout.connect(self._look)
        timer.timeout.connect(self._warn_of_lost_preferences)
        timer.start()

    def _look(self) -> None:
        project = self._workspace.project
        if project and not self._looking and self._window.isVisible():
            self._looking = True
            self._workspace.read(self, project.changed_elsewhere, self._follow, self._miss)

    def _follow(self, changed: bool) -> None:
        if self._complaint and self._complaint == self._window.message.text():
            self._window.message.clear()
        if changed or self._complaint:
            self._workspace.refresh()
        self._looking, self._complaint = False, ""

    def _miss(self, error: BaseException) -> None:
        if not self._complaint:
            self._workspace.complain(error)
        self._looking, self._complaint = False, str(error)

    def _warn_of_lost_preferences(self) -> None:
        preferences = self._workspace.preferences
        if preferences.status() == preferences.Status.AccessError and not self._warned:
            self._warned = True
            self._window.message.say(
                f"Preferences cannot be saved in {preferences.fileName()}: its disk is full or read-only.",
                "warning",
            )

    def _warn_if_read_only(self) -> None:
        assert self._workspace.project is not None
        self._workspace.read(
            self, self._workspace.project.require_writable, lambda _: None, self._mark_read_only, "writable"
        )

    def _mark_read_only(self, error: BaseException) -> None:
        self._window.setWindowTitle(
            self._window.windowTitle().replace(" – NewsVol", " (read-only) – NewsVol")
        )
        self._window.message.say(str(error), "warning")
