"""Sweeps: the form and the earlier ones on the left, and one as a heat map on the right."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from newsvol.desk.inquiries import Inquiry
from newsvol.desk.sweep import KIND, cells_of, find_sweep, plots, subject_of, sweep
from newsvol.jobs.runner import Job
from newsvol.store import inquiries
from newsvol.store.inquiries import InquiryRecord
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.plots import HeatMap
from newsvol.studies.settings import Settings
from newsvol.studies.study import Study
from newsvol_desktop import theme
from newsvol_desktop.panes import run_words
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.runs.heading import Heading
from newsvol_desktop.panes.runs.parcels import StartSweep
from newsvol_desktop.panes.runs.sweep_form import SweepForm
from newsvol_desktop.plots.heat_map import HeatMapPlot
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import button, column, frame, label, row, split
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

Opened = tuple[Inquiry, dict[str, HeatMap], list[Settings]]


class SweepTab(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shown: Inquiry | None = None
        self._records: list[InquiryRecord] = []
        self._wanted: int | None = None
        self._job: Job | None = None
        self._filled = False
        self.form, self.history = SweepForm(workspace), QListWidget()
        self.history.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.history.setFont(theme.small_font())
        self.delete = button("Delete…", self._delete, "link")
        self._earlier = frame(
            column(row(label("Earlier sweeps", "heading"), None, self.delete), self.history, spacing=4)
        )
        left = column(self.form, 4, margins=(0, 10, 12, 0))
        left.addWidget(self._earlier, 100)
        left.addStretch(1)
        self.heading, self.message = Heading(), Message(closable=True)
        self.measure, self.map, self.cells = (
            Choice(),
            HeatMapPlot(workspace),
            TableView(workspace, filterable=False),
        )
        self.measure.setAccessibleName("Measure")
        self.map.toolbar.insertWidget(1, self.measure)
        self.about_cell = label(role="small", wrap=True)
        halves = split(
            frame(column(self.map, self.about_cell, spacing=2, margins=(0, 0, 0, 6), grow=self.map)),
            self.cells,
            (380, 170),
            vertical=True,
        )
        self._body = frame(column(self.heading, halves, grow=halves))
        self.empty = EmptyState("runs", "", "")
        right = column(self.message, margins=(12, 10, 0, 0))
        for part in (self.empty, self._body):
            right.addWidget(part, 1)
        self.setLayout(column(split(frame(left), frame(right), (240, 900))))
        self.form.submitted.connect(self._start)
        self.history.itemClicked.connect(self._choose)
        self.history.itemActivated.connect(self._choose)
        self.measure.activated.connect(self._draw_map)
        self.map.cell_opened.connect(self._clone)
        self.map.cell_pointed.connect(self._describe)
        self.cells.row_opened.connect(lambda line: self._clone(line.name))
        workspace.jobs.ended.connect(self._release)
        self._draw_state()

    def refresh(self) -> None:
        self.workspace.read(self, partial(inquiries.history, self.project, KIND), self._list, key="list")

    def receive(self, parcel: StartSweep) -> None:
        self._filled = True
        self.form.fill(parcel.study, parcel.settings)
        self.form.axes[0].setting.setFocus()

    def _list(self, records: list[InquiryRecord]) -> None:
        self._records = records
        self.history.clear()
        for record in records:
            when = f"Sweep {record.id} · {run_words.finished(record)}"
            QListWidgetItem(f"{subject_of(record.asked)}\n{when}", self.history)
        numbers = [record.id for record in records]
        if numbers and not self._filled:
            self._choose(self.history.item(0))
        elif numbers:
            self._open(numbers.index(self._wanted) if self._wanted in numbers else 0)
        else:
            self.shown = None
        self._filled = True
        self._draw_state()

    def _choose(self, item: QListWidgetItem) -> None:
        asked = self._records[self.history.row(item)].asked
        study = STUDIES[asked["study"]]
        self.form.fill(study, study.settings.parse(asked["settings"]), asked["values"])
        self._open(self.history.row(item))

    def _open(self, place: int) -> None:
        self._wanted = self._records[place].id
        self.history.setCurrentRow(place)
        self.workspace.read(
            self, partial(_opened, self.project, self._wanted), self._show, self.message.show_error
        )

    def _start(self, study: Study, settings: Settings, values: dict[str, str]) -> None:
        def done(found: Inquiry) -> None:
            self._wanted = found.record.id

        self.message.clear()
        work = partial(sweep, self.project, study, settings, values)
        self._job = self.workspace.submit(
            self, f"{study.title} sweep", work, done, self.message.show_error, writes=True
        )
        self._draw_state()

    def _release(self, job: Job) -> None:
        if job is self._job:
            self._job = None
            self._draw_state()

    def _show(self, opened: Opened) -> None:
        if self.shown and self.shown.record.id != opened[0].record.id:
            self.measure.set_options({})
        self.shown, self._maps, self._settings = opened
        self.heading.show_result(self.shown.result)
        self.cells.set_table(self.shown.result.tables["cells"])
        self.measure.set_options({name: plot.measure.label for name, plot in self._maps.items()})
        self._draw_map()
        self._draw_state()

    def _draw_map(self) -> None:
        self.map.draw(self._maps[self.measure.value()])
        self._describe(-1)

    def _describe(self, cell: int) -> None:
        problems = self.cells.table.frame.get("problem")
        problem = problems[cell] if problems is not None and cell >= 0 else ""
        self.about_cell.setText(
            problem or "A click or Enter on a cell puts its settings in the study's form."
        )

    def _clone(self, cell: int) -> None:
        if self.shown:
            self.workspace.go(self.shown.record.asked["study"], self._settings[cell])

    def _delete(self) -> None:
        project, number = self.project, self._wanted
        if number and dialogs.confirm(
            self, f"Delete sweep {number}?", "The ledger keeps its cells.", "Delete"
        ):
            self.workspace.submit(
                self,
                f"Deleting sweep {number}",
                lambda _: inquiries.delete(project, number),
                lambda _: self.workspace.announce(f"Deleted sweep {number}."),
                self.message.show_error,
                writes=True,
            )

    def _draw_state(self) -> None:
        self.form.start.setText("Sweeping…" if self._job else "Sweep")
        self.form.start.setEnabled(self._job is None)
        self._earlier.setVisible(bool(self._records))
        self._body.setVisible(self.shown is not None)
        self.empty.setVisible(self.shown is None)
        if self._job:
            self.empty.say("Sweeping…", "Progress and Cancel are in the bar below.")
        else:
            self.empty.say(
                "Does the result depend on a setting?",
                "A sweep makes the verdict's test for each value of one or two.",
            )


def _opened(project: Project, number: int) -> Opened:
    found = find_sweep(project, number)
    return found, plots(found.result), cells_of(found.record.asked)
