"""The main window: the sidebar, the pane in view, the Stories panel and the jobs bar."""

from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QByteArray, QChildEvent, QEvent, QMimeData, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QPalette
from PySide6.QtWidgets import QAbstractButton, QMainWindow, QSplitter, QStackedWidget, QWidget

from newsvol_desktop import projects, theme
from newsvol_desktop.collector import discard
from newsvol_desktop.menus import Menus
from newsvol_desktop.panes.catalogue import PANES
from newsvol_desktop.panes.home import HomePane
from newsvol_desktop.panes.pane import Pane, PaneEntry, PaneMaker
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.focus import pass_focus
from newsvol_desktop.widgets.jobs_bar import JobsBar
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import button, column, frame, row, split
from newsvol_desktop.widgets.sidebar import Sidebar
from newsvol_desktop.widgets.stories import StoriesPanel
from newsvol_desktop.workspace import PROJECT_SUFFIX, StoryQuery, Workspace

HOME = PaneEntry("home", "Home", "home", "home", lambda: HomePane)
STORIES_WIDTH = 280


class Window(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.entries = {entry.name: entry for entry in (HOME, *PANES)}
        self.panes: dict[str, Pane] = {}
        self.current = HOME.name
        self._queries: dict[QObject, StoryQuery] = {}
        self.sidebar = Sidebar(workspace, list(self.entries.values()))
        self.stories, self.jobs_bar = StoriesPanel(workspace), JobsBar(workspace)
        self.message = Message(closable=True)
        self._stack, self._blank, self.no_project = QStackedWidget(), QWidget(), self._make_no_project()
        self._stack.addWidget(self._blank)
        self._stack.addWidget(self.no_project)
        stage = frame(column(self.message, self._stack, spacing=0, grow=self._stack))
        self._split = split(stage, self.stories, (950, STORIES_WIDTH))
        body = frame(row(self.sidebar, self._split, spacing=0, grow=self._split))
        self.setCentralWidget(frame(column(body, self.jobs_bar, spacing=0, grow=body)))
        self.stories.hide()
        self.menus = Menus(self)
        self.setWindowTitle("NewsVol")
        self.setWindowIcon(theme.icon("newsvol"))
        self.setAcceptDrops(True)
        workspace.opened.connect(self._begin_project)
        workspace.pane_wanted.connect(self.show_pane)
        workspace.stories_wanted.connect(self._show_stories)
        workspace.stories_withdrawn.connect(self._withdraw_stories)
        workspace.complained.connect(self._complain)
        self.stories.close_button.clicked.connect(self._put_stories_away)
        self._split.handle(1).setAutoFillBackground(True)
        self._split.handle(1).setBackgroundRole(QPalette.ColorRole.Mid)
        self._restore_layout()
        self.show_pane(HOME.name)
        self._dress()

    @property
    def pane(self) -> QWidget:
        """What is in view."""
        return self._stack.currentWidget() or self._blank

    def show_pane(self, name: str, parcel: Any = None) -> None:
        self.current = name
        self.sidebar.mark(name)
        self.message.clear()
        self.workspace.forget(self, "pane")
        if name in self.panes or name == HOME.name:
            self._enter(name, parcel, HomePane)
        elif self.workspace.project is None:
            self._raise(self.no_project)
        else:
            self._raise(self._blank)
            self.workspace.read(self, self.entries[name].load, partial(self._enter, name, parcel), key="pane")

    def take_files(self, paths: list[Path]) -> None:
        """Open a project; send any other files to be imported."""
        files = [path for path in paths if path.suffix.lower() != PROJECT_SUFFIX]
        send = partial(self.workspace.go, "import", files) if files else None
        if project := next((path for path in paths if path not in files), None):
            self.workspace.open_project(project, then=send)
        elif send and self.workspace.project and not self.workspace.contents.simulated:
            send()
        elif files:
            # Real data must not be mixed into the simulated market by a slip of the hand.
            projects.new_project(self, self.workspace, files)

    def may_close(self) -> bool:
        jobs = self.workspace.jobs.waiting
        return not jobs or dialogs.confirm(
            self, "Stop the work and quit?", f"Unfinished: {jobs[0].title}.", "Quit"
        )

    def step_pane(self, step: int) -> None:
        names = list(self.entries)
        self.workspace.go(names[(names.index(self.current) + step) % len(names)])

    def focusNextPrevChild(self, forward: bool) -> bool:
        return pass_focus(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Outside a dialog, Qt presses a button only for Space."""
        held = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(held, QAbstractButton):
            held.animateClick()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.centralWidget():
            self._dress()
        super().changeEvent(event)

    def childEvent(self, event: QChildEvent) -> None:
        if event.polished() and isinstance(child := event.child(), QWidget) and child.isWindow():
            theme.dress(child)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        # The program that the files came from waits for as long as this event lasts.
        QTimer.singleShot(0, self, partial(self.take_files, _dropped(event.mimeData())))

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self.may_close():
            event.ignore()
            return
        preferences = self.workspace.preferences
        preferences.setValue("geometry", self.saveGeometry())
        preferences.setValue("stories", self._split.saveState())
        self._save_splitters()
        preferences.sync()
        self.hide()
        self.workspace.close()

    def _dress(self) -> None:
        """All but the hidden panes, each of which is dressed when it is next raised."""
        children = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        popups = [child for child in children if child.isWindow()]
        for part in (
            self.menuBar(),
            self.sidebar,
            self.message,
            self.pane,
            self.stories,
            self.jobs_bar,
            *popups,
        ):
            theme.dress(part)

    def _make_no_project(self) -> EmptyState:
        return EmptyState(
            "open",
            "No project is open",
            "A project is one file that holds your news, prices and runs. The demo is a simulated one.",
            button("Open the demo", partial(projects.open_demo, self.workspace)),
            button("New project…", partial(projects.new_project, self, self.workspace)),
            button("Open project…", partial(projects.open_project, self, self.workspace)),
        )

    def _enter(self, name: str, parcel: Any, make: PaneMaker) -> None:
        if name not in self.panes:
            self.panes[name] = make(self.workspace)
            self._stack.addWidget(self.panes[name])
            for key, splitter in self._splitters(name).items():
                splitter.restoreState(self._saved(key))
        self._raise(self.panes[name])
        if parcel is not None:
            self.panes[name].receive(parcel)

    def _raise(self, page: QWidget) -> None:
        if page is not self.pane:
            theme.dress(page)
            # The next Tab then goes to the page's first control.
            self._stack.setFocus()
            self._stack.setCurrentWidget(page)
            self._follow_pane()

    def _begin_project(self) -> None:
        assert self.workspace.project is not None
        self.setWindowTitle(f"{self.workspace.project.name} – NewsVol")
        self._save_splitters()
        self._queries.clear()
        self._raise(self._blank)
        for pane in self.panes.values():
            self._stack.removeWidget(pane)
            discard(pane)
        self.panes.clear()
        self.show_pane(self.current)

    def _show_stories(self, query: StoryQuery) -> None:
        self._queries[self.pane] = query
        self._follow_pane()

    def _withdraw_stories(self, pane: QObject) -> None:
        if self._queries.pop(pane, None) and pane is self.pane:
            self._follow_pane()

    def _put_stories_away(self) -> None:
        self._queries.pop(self.pane, None)
        self._follow_pane()

    def _follow_pane(self) -> None:
        """Each pane keeps its own stories, and the panel takes room only while there are some."""
        query = self._queries.get(self.pane)
        self.workspace.showing_stories = query is not None
        self.stories.setVisible(query is not None)
        if query:
            self.stories.show_stories(query)
        else:
            self.stories.clear()

    def _complain(self, text: str) -> None:
        self.message.say(text, "error")

    def _restore_layout(self) -> None:
        if not self.restoreGeometry(self._saved("geometry")):
            self.resize(self.screen().availableSize().boundedTo(QSize(1560, 960)))
        self._split.restoreState(self._saved("stories"))

    def _saved(self, key: str) -> QByteArray:
        return cast(QByteArray, self.workspace.preferences.value(key, QByteArray()))

    def _splitters(self, name: str) -> dict[str, QSplitter]:
        """The pane's outermost splitter, by the key that its position is kept under."""
        splitter = self.panes[name].findChild(QSplitter, options=Qt.FindChildOption.FindDirectChildrenOnly)
        return {f"splitters/{name}": splitter} if splitter else {}

    def _save_splitters(self) -> None:
        for name in self.panes:
            for key, splitter in self._splitters(name).items():
                self.workspace.preferences.setValue(key, splitter.saveState())


def _dropped(offer: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in offer.urls() if url.isLocalFile()]
