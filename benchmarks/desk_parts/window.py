"""The features through the window, by real clicks."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabWidget, QWidget

from desk_parts.trial import HOLDS, SEARCHES, STUDIES, Step, Trial
from newsvol_desktop import app, theme
from newsvol_desktop.driver import TICK_MILLISECONDS, Driver
from newsvol_desktop.preferences import Preferences
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.message import Message

POINTS, FRAMES = 1_000_000, 120


class Session(Driver):
    """A window whose every pause is timed, those inside a click too."""

    def __init__(self, trial: Trial) -> None:
        super().__init__(app.open_window(Preferences.of_user(), trial.workers))
        self.window.resize(1366, 768)
        self.trial = trial
        self._pulse = QTimer(interval=TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.timeout.connect(self._beat)

    def open(self) -> None:
        self.workspace.open_project(self.trial.project)
        self.settle()

    @contextmanager
    def step(self, name: str) -> Iterator[Step]:
        with self.trial.step(name) as self._step:
            self._step.stall = self._step.stall_cpu = 0
            self._beaten = time.perf_counter(), time.thread_time()
            self._pulse.start()
            yield self._step
            self.settle()
            self._pulse.stop()
            for message in self.window.findChildren(Message):
                if message.isVisible() and message.property("tone") == "error":
                    raise RuntimeError(message.text())

    def tour(self, page: QWidget) -> None:
        """Click each tab of a page, and of those tabs."""
        for tabs in [tabs for tabs in page.findChildren(QTabWidget) if tabs.isVisible()][:1]:
            for position in range(tabs.count()):
                self.tour(self.click_tab(tabs, tabs.tabText(position)))

    def _beat(self) -> None:
        (wall, cpu), self._beaten = self._beaten, (time.perf_counter(), time.thread_time())
        self._step.stall = max(self._step.stall, self._beaten[0] - wall)
        self._step.stall_cpu = max(self._step.stall_cpu, self._beaten[1] - cpu)


class _Frames(QObject):
    """Counts how often a widget is painted."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.count = 0
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.count += event.type() == QEvent.Type.Paint
        return False


def act(trial: Trial) -> None:
    session = Session(trial)
    try:
        if trial.feature != "panes":
            session.open()
        FEATURES[trial.feature](session)
    finally:
        session.window.close()


def _import(session: Session) -> None:
    trial = session.trial
    session.workspace.open_project(trial.scratch / "new.newsvol", create=True)
    session.settle()
    pane = session.visit("import")
    for kind, path in trial.files.items():
        with session.step(f"import {kind}"):
            session.window.take_files([path])
            session.settle()
            session.click(pane.import_button)
        assert session.workspace.contents.counts[kind]


def _panes(session: Session) -> None:
    with session.step("load the engine"):
        pass
    with session.step("open the project") as step:
        began = time.perf_counter()
        session.workspace.open_project(session.trial.project)
        session.wait(lambda: session.workspace.project, 60)
        step.note = f"shown after {time.perf_counter() - began:.2f} s, then its stories are read ahead"
    for name in session.window.entries:
        with session.step(f"first visit: {name}"):
            session.visit(name)
    with session.step("every pane again"):
        for name in session.window.entries:
            session.visit(name)
    for name in session.window.entries:
        with session.step(f"tabs: {name}"):
            session.tour(session.visit(name))
    with session.step("switch theme, every pane built"):
        theme.apply("dark")


def _search(session: Session) -> None:
    with session.step("list the stories"):
        stories = session.visit("news").stories
    for text in SEARCHES:
        with session.step(f"search {text}") as step:
            session.type(stories.search, text)
            step.note = stories.count.text()
    with session.step("scroll to the last story"):
        session.click(stories.reset)
        stories.list.scrollToBottom()


def _health(session: Session) -> None:
    with session.step("health"):
        session.visit("health")


def _plot(session: Session) -> None:
    import numpy as np
    import pandas as pd

    from newsvol_desktop.plots.time_plot import TimePlot
    from newsvol_desktop.plots.traces import Line, Panel

    minutes = pd.date_range("2010-01-01", periods=POINTS, freq="8min")
    noise = pd.Series(np.random.default_rng(0).standard_normal(POINTS), minutes)
    plot = TimePlot(session.workspace)
    plot.resize(session.window.size())
    plot.show()
    with session.step("draw a million points"):
        plot.draw("Simulated", [Panel("Noise", [Line("Noise", noise, 0)])])
    viewport = plot.view.viewport()
    middle = viewport.rect().center()
    for share in (0.9, 0.01):
        plot.show_period(minutes[0], minutes[int(share * POINTS)])
        with session.step(f"pan, {share:.0%} in view") as step:
            before, began, painted = plot.period(), time.perf_counter(), _Frames(viewport)
            QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=middle)
            for frame in range(FRAMES):
                shown = painted.count
                while painted.count == shown:
                    # pyqtgraph drops a move that comes within 10 ms of the last, so it is offered again.
                    QTest.mouseMove(viewport, middle - QPoint(20 + frame, 0))
                    session.wait(lambda: True)
            QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=middle - QPoint(20 + FRAMES, 0))
            step.note = f"{FRAMES / (time.perf_counter() - began):.0f} frames a second"
        assert plot.period() > before


def _study(session: Session) -> None:
    pane = session.visit(session.trial.feature)
    pane.form.set_values({})
    with session.step(session.trial.feature):
        session.click(pane.run_button)


def _show_run(session: Session) -> QWidget:
    (record,) = (record for record in session.workspace.contents.runs if record.id == session.trial.runs[0])
    session.workspace.go(record.study, record)
    session.settle()
    return session.window.pane


def _ledger(session: Session) -> None:
    view = _show_run(session).view
    with session.step("ledger"):
        session.click(view.ledger.link)


def _compare(session: Session) -> None:
    listing = session.visit("runs").listing
    table, held = listing.list, Qt.KeyboardModifier.NoModifier
    for line in map(list(table.table.frame["run"]).index, session.trial.runs):
        table.grid.scrollTo(cell := table.model.index(line, 0))
        QTest.mouseClick(
            table.grid.viewport(), Qt.MouseButton.LeftButton, held, table.grid.visualRect(cell).center()
        )
        held = Qt.KeyboardModifier.ControlModifier
    session.settle()
    with session.step("compare"):
        session.click(listing.compare)


def _report(session: Session) -> None:
    menu, path = _show_run(session).view.hand_over.menu(), session.trial.scratch / "report.html"
    with session.step("report"), patch.object(dialogs, "choose_target", return_value=path):
        menu.actions()[0].trigger()
    assert path.exists()


def _sweep(session: Session) -> None:
    session.click(_show_run(session).sweep_button)
    axis = session.window.pane.sweep.form.axes[0]
    axis.setting.set_value("hold")
    axis.setting.activated.emit(0)
    with session.step("sweep"):
        session.type(axis.values, HOLDS)
    assert session.window.pane.sweep.shown


def _challenge(session: Session) -> None:
    tab = session.click_tab(_show_run(session).view.tabs, "Challenge")
    with session.step(session.trial.feature):
        session.click(getattr(tab, session.trial.feature).button)


def _outlook(session: Session) -> None:
    with session.step("outlook"):
        session.click(session.visit("home").outlook.make_button)


FEATURES = {
    "import": _import,
    "panes": _panes,
    "search": _search,
    "health": _health,
    "plot": _plot,
    **dict.fromkeys(STUDIES, _study),
    "ledger": _ledger,
    "compare": _compare,
    "report": _report,
    "sweep": _sweep,
    "audit": _challenge,
    "placebo": _challenge,
    "outlook": _outlook,
}
