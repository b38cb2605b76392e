"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from newsvol_desktop import projects, theme
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.parts import without_mnemonic

if TYPE_CHECKING:
    from newsvol_desktop.manual import ManualWindow
    from newsvol_desktop.window import Window

_GESTURES = """\
Ctrl+R\tRun the study in view
Ctrl+.\tCancel the running job
Ctrl+1 to 0\tGo to a pane
Tab\tGo to the next control
Down\tOpen a field's list or calendar
Ctrl+C\tCopy a table's selected rows
F1\tHelp on this pane

On a plot
Click\tPick a day and read its stories
Arrow keys\tPick another day, bar or point
1 to 9\tHide or show a series
+, -\tZoom in or out
Wheel\tZoom
Drag\tPan
Double click\tShow the whole period"""


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_view(bar.addMenu("&View"))
        guide = bar.addMenu("&Help")
        _add(guide, "&Help on this pane", lambda: self.manual.open_for(window.current), "F1")
        _add(guide, "&Manual", lambda: self.manual.open_for("index"))
        _add(guide, "&Keys and gestures", lambda: QMessageBox.about(window, "Keys and gestures", _GESTURES))
        _add(guide, "&About NewsVol", self._about)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    @cached_property
    def manual(self) -> "ManualWindow":
        from newsvol_desktop.manual import ManualWindow

        return ManualWindow(self._window)

    def _fill_file(self, menu: QMenu) -> None:
        window, workspace = self._window, self._workspace
        _add(menu, "&New project…", partial(projects.new_project, window, workspace), "Ctrl+N")
        _add(menu, "&Open project…", partial(projects.open_project, window, workspace), "Ctrl+O")
        self.recent = menu.addMenu("Open &recent")
        menu.aboutToShow.connect(self._list_recent)
        _add(menu, "Open the &demo (simulated)", partial(projects.open_demo, workspace))
        menu.addSeparator()
        _add(menu, "&Import files…", self._import, "Ctrl+I")
        _add(menu, "Re&load the project", workspace.refresh, "F5")
        _add(menu, "&Cancel the running job", window.jobs_bar.cancel_running, "Ctrl+.")
        menu.addSeparator()
        _add(menu, "&Preferences…", self._edit_preferences, "Ctrl+,")
        _add(menu, "&Quit", lambda: window.may_close() and window.close(), "Ctrl+Q")

    def _fill_view(self, menu: QMenu) -> None:
        window, preferences = self._window, self._workspace.preferences
        for name, entry in window.entries.items():
            _add(menu, entry.title, partial(self._workspace.go, name), window.sidebar.keys.get(name, ""))
        menu.addSeparator()
        _add(menu, "Ne&xt pane", partial(window.step_pane, 1), "Ctrl+PgDown")
        _add(menu, "&Previous pane", partial(window.step_pane, -1), "Ctrl+PgUp")
        menu.addSeparator()
        _add(
            menu,
            "Show or hide the &stories",
            lambda: window.stories.setVisible(window.stories.isHidden()),
            "Ctrl+L",
        )
        narrow = _add(
            menu, "&Narrow sidebar", lambda: preferences.setValue("narrow", narrow.isChecked()), "Ctrl+B"
        )
        narrow.setCheckable(True)
        narrow.toggled.connect(window.sidebar.set_narrow)
        narrow.setChecked(bool(preferences.value("narrow", False, bool)))
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        self.themes = {
            choice: group.addAction(_add(themes, words, partial(self._choose_theme, choice)))
            for choice, words in theme.CHOICES.items()
        }
        for choice, action in self.themes.items():
            action.setCheckable(True)
            action.setChecked(choice == preferences.theme)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._workspace.preferences.recent:
            _add(self.recent, without_mnemonic(str(path)), partial(self._workspace.open_project, path))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _import(self) -> None:
        self._window.take_files(dialogs.choose_files(self._window, "Import files", several=True))

    def _edit_preferences(self) -> None:
        from newsvol_desktop.widgets.preferences import PreferencesDialog

        PreferencesDialog(self._window, self._workspace).open()

    def _choose_theme(self, choice: str) -> None:
        self._workspace.preferences.setValue("theme", choice)
        theme.apply(choice)

    def _follow_system(self) -> None:
        theme.apply(self._workspace.preferences.theme)

    def _about(self) -> None:
        from importlib.metadata import version

        QMessageBox.about(
            self._window,
            "About NewsVol",
            f"NewsVol {version('newsvol')}\n\nTests whether news tells anything that prices did not. "
            "It works offline.\n\nMIT licence. Built on Qt for Python (LGPL) and pyqtgraph (MIT), "
            "and set in Inter (SIL Open Font License).",
        )


def _add(menu: QMenu, text: str, command: Callable[[], object], keys: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: command())
    return action
