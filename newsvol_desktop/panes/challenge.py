"""The Challenge tab of a forecasting run: its audit, its placebos, and the latest finding of each."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from newsvol.desk import audit, placebo
from newsvol.desk.inquiries import Inquiry, latest
from newsvol.jobs.progress import Progress
from newsvol.store.project import Project
from newsvol.studies.result import Result
from newsvol.studies.runs import Run
from newsvol_desktop.panes import run_words
from newsvol_desktop.plots.point_plot import PointPlot, Points, Scale
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import Part, button, column, frame, label, row, scrolled, scroller_of
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

PLOT_HEIGHT = 200
SETTLING_MILLISECONDS = 50
# The placebos are dealt in order onto these lanes of the strip, so that close ones do not hide each other.
_LANES = np.array([0, 2, -1, 1, -2])
_DRAWS = (placebo.DRAWS, 49, 99, 199)


class ChallengeTab(QWidget):
    """Built when first shown."""

    in_view = Signal(bool)

    def __init__(self, workspace: Workspace, run: Run) -> None:
        super().__init__()
        self._workspace, self._run = workspace, run

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            self.audit = AuditSection(self._workspace, self._run)
            self.placebo = PlaceboSection(self._workspace, self._run)
            sections = (self.audit, frame(role="rule"), self.placebo)
            self.setLayout(column(scrolled(column(*sections, None, spacing=14, margins=(0, 12, 8, 8)))))
        self.in_view.emit(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.in_view.emit(False)


class _Section(QWidget):
    """A question, the button that puts it, and the latest stored answer, which is read whenever it is shown."""

    def __init__(self, workspace: Workspace, run: Run, name: str, question: str, *controls: Part) -> None:
        super().__init__()
        assert workspace.project is not None
        self.workspace, self.run, self.project = workspace, run, workspace.project
        self._name, self._title = name, f"{name} of run {run.record.id}"
        self.button = button("", self._start, "primary")
        self.message, self.verdict = Message(closable=True), Message()
        self._finished, self._notes = label(role="small"), label(role="small", wrap=True)
        self.tables = TableStack(workspace)
        self.finding = column(self.verdict, self.tables, self._notes)
        heading = row(label(name, "heading"), self._finished, None, *controls, self.button)
        self.setLayout(
            column(heading, label(question, "muted", wrap=True), self.message, self.finding, spacing=6)
        )
        workspace.changed.connect(self.load)
        workspace.jobs.changed.connect(self._draw_button)
        self._draw_button()

    def work(self) -> Callable[[Progress], Inquiry]:
        raise NotImplementedError

    def lookup(self) -> Callable[[], Inquiry | None]:
        raise NotImplementedError

    def draw(self, found: Inquiry | None) -> None:
        self._finished.setText(run_words.finished(found.record) if found else "")
        self.verdict.say(found.result.verdict if found else "", self.tone(found) if found else "")
        self.tables.set_tables(found.result.tables if found else {})
        self._notes.setText(" ".join(found.result.notes) if found else "")
        self._notes.setVisible(bool(self._notes.text()))

    def tone(self, found: Inquiry) -> str:
        raise NotImplementedError

    def load(self) -> None:
        if self.isVisible():
            self.workspace.read(self, self.lookup(), self.draw, self.message.show_error)

    def showEvent(self, event: QShowEvent) -> None:
        self.load()

    def _start(self) -> None:
        self.message.clear()
        self.workspace.submit(
            self, self._title, self.work(), self._finish, self.message.show_error, writes=True
        )
        self._draw_button()

    def _finish(self, found: Inquiry) -> None:
        self.draw(found)
        # The page has grown only once it has been laid out again.
        QTimer.singleShot(SETTLING_MILLISECONDS, self, self._bring_into_view)

    def _bring_into_view(self) -> None:
        if page := scroller_of(self):
            page.verticalScrollBar().setValue(self.y() - 12)

    def _draw_button(self) -> None:
        # The job outlives this view if another run is opened meanwhile, so it is found by its title.
        running = any(job.title == self._title for job in self.workspace.jobs.waiting)
        self.button.setText("Running…" if running else f"Run the {self._name.lower()}")
        self.button.setEnabled(not running)


class AuditSection(_Section):
    def __init__(self, workspace: Workspace, run: Run) -> None:
        question = (
            f"Did any forecast use what was not yet known? The study runs again on the data as it stood at "
            f"{audit.CUTS} instants, and no earlier forecast may change."
        )
        super().__init__(workspace, run, "Audit", question)
        self.draw(None)

    def work(self) -> Callable[[Progress], Inquiry]:
        return partial(audit.audit_run, self.project, self.run.record.id)

    def lookup(self) -> Callable[[], Inquiry | None]:
        return partial(latest, self.project, audit.KIND, self.run.record.id)

    def tone(self, found: Inquiry) -> str:
        return "" if audit.passed(found.result) else "error"


class PlaceboSection(_Section):
    def __init__(self, workspace: Workspace, run: Run) -> None:
        method = Choice({"shift": placebo.METHODS["shift"].capitalize()})
        draws = Choice({count: f"{count} placebos" for count in _DRAWS})
        question = (
            "Would unrelated news have done as well? The verdict's test is made again with the news parted from "
            "its prices."
        )
        super().__init__(workspace, run, "Placebo", question, method, draws)
        self.method, self.draws = method, draws
        method.setAccessibleName("Kind of placebo")
        draws.setAccessibleName("Number of placebos")
        draws.setToolTip("More placebos give a finer p-value, and take longer")
        self.plot = PointPlot(workspace)
        self.plot.setFixedHeight(PLOT_HEIGHT)
        self.plot.item.setMouseEnabled(x=False, y=False)
        self.finding.insertWidget(1, self.plot)
        method.activated.connect(self.load)
        workspace.read(
            self, partial(placebo.methods_for, run.result, run.settings), self._offer, key="methods"
        )
        self.draw(None)

    def work(self) -> Callable[[Progress], Inquiry]:
        chosen = {"method": self.method.value(), "draws": self.draws.value()}
        return partial(placebo.placebo_run, self.project, self.run.record.id, **chosen)

    def lookup(self) -> Callable[[], Inquiry | None]:
        return partial(_latest_placebo, self.project, self.run.record.id, self.method.value())

    def tone(self, found: Inquiry) -> str:
        return "" if placebo.stood_out(found.result) else "warning"

    def draw(self, found: Inquiry | None) -> None:
        super().draw(found)
        self.plot.setVisible(found is not None)
        if found:
            self.plot.draw(placebo.TITLE, _strip(found.result), Scale(placebo.STATISTIC.label), Scale())

    def _offer(self, methods: list[str]) -> None:
        self.method.set_options({method: placebo.METHODS[method].capitalize() for method in methods})
        self.method.setVisible(len(methods) > 1)
        self.workspace.read(
            self, partial(latest, self.project, placebo.KIND, self.run.record.id), self._resume
        )

    def _resume(self, found: Inquiry | None) -> None:
        if found:
            self.method.set_value(found.record.asked["method"])
        self.draw(found)


def _latest_placebo(project: Project, run: int, method: str) -> Inquiry | None:
    return placebo.latest_by_method(project, run).get(method)


def _strip(result: Result) -> list[Points]:
    """A dot for each placebo, and an upright line for the real news."""
    draws = result.tables["draws"].frame
    real, others = draws["statistic"][0], draws[1:].sort_values("statistic")
    lanes, unlabelled = np.resize(_LANES, len(others)), [""] * len(others)
    return [
        Points(placebo.REAL, np.full(3, real), np.array([-3, 0, 3]), 1, np.array([0, 13, 0])),
        Points("Placebos", others["statistic"].to_numpy(), lanes, 0, 10, unlabelled, others["news"].tolist()),
    ]
