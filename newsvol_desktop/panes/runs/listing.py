"""Every run of the project, what can be done with those selected, and all that is needed to repeat one."""

from functools import partial

import pandas as pd
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedLayout

from newsvol.store.project import Project
from newsvol.store.runs import RunRecord
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.result import Column, Table
from newsvol.studies.runs import Run, outdated, rerun, settings_of
from newsvol_desktop.panes import run_words
from newsvol_desktop.panes.handover import HandOverButton
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.runs import changing
from newsvol_desktop.panes.runs.details import RunDetails
from newsvol_desktop.panes.runs.parcels import CompareRuns, StartSweep
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import button, column, frame, row, set_tip, split
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

_SELECT = QItemSelectionModel.SelectionFlag


class ListingTab(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._records: dict[int, RunRecord] = {}
        self._chosen: list[int] = []
        self.list, self.details = TableView(workspace), RunDetails(workspace)
        self.message = Message(closable=True)
        self.open = button("Open", self._open, "primary")
        self.name = button("Name and note…", self._name)
        self.clone = button("Clone", self._clone)
        self.rerun = button("Rerun", self._rerun)
        self.compare = button("Compare", lambda: workspace.go("runs", CompareRuns(sorted(self._chosen))))
        self.sweep = button("Sweep…", self._sweep)
        self.hand_over = HandOverButton(workspace, lambda: self._first)
        self.delete = button("Delete…", lambda: changing.delete(self, workspace, self._selected))
        tips = {
            self.name: "F2",
            self.clone: "Put the run's settings in its study's form, to change them and run again",
            self.rerun: "Run the same settings on the data as it now is",
            self.compare: "Select two or more runs, with Ctrl or Shift",
            self.sweep: "Try many values of one or two of the run's settings",
        }
        for control, tip in tips.items():
            set_tip(control, tip)
        for keys, control in (("F2", self.name), ("Del", self.delete)):
            QShortcut(QKeySequence(keys), self.list.grid, control.click).setContext(
                Qt.ShortcutContext.WidgetShortcut
            )
        actions = row(
            self.open,
            self.name,
            self.clone,
            self.rerun,
            self.compare,
            self.sweep,
            None,
            self.hand_over,
            self.delete,
        )
        above = frame(column(self.list, actions, self.message, margins=(0, 10, 0, 10), grow=self.list))
        start = button("Go to the volatility study", partial(workspace.go, "volatility"), "primary")
        self._pages = QStackedLayout(self)
        self._pages.addWidget(EmptyState("runs", "No runs yet", "Each finished run is kept here.", start))
        self._pages.addWidget(split(above, self.details, (330, 320), vertical=True))
        self.list.grid.selectionModel().selectionChanged.connect(self._choose)
        self.list.model.modelReset.connect(self._reselect)
        self.list.row_opened.connect(self.open.click)
        self._draw_chosen()

    def refresh(self) -> None:
        records = self.workspace.contents.runs
        self._pages.setCurrentIndex(bool(records))
        self.workspace.read(self, partial(_listing, self.project, records), partial(self._draw, records))

    @property
    def _selected(self) -> list[RunRecord]:
        return [self._records[run] for run in self._chosen if run in self._records]

    @property
    def _first(self) -> RunRecord:
        return self._selected[0]

    def _draw(self, records: list[RunRecord], table: Table) -> None:
        self._records = {record.id: record for record in records}
        if records:
            self.list.set_table(table)

    def _runs_listed(self) -> list[int]:
        return [int(run) for run in self.list.table.frame["run"].iloc[self.list.model.rows]]

    def _reselect(self) -> None:
        """Sorting, filtering and refreshing keep the selection, or else select the top row."""
        model, selection, listed = self.list.model, QItemSelection(), self._runs_listed()
        places = [place for place, run in enumerate(listed) if run in self._chosen] or [0][: len(listed)]
        for place in places:
            selection.select(model.index(place, 0), model.index(place, 0))
        if places:
            self.list.grid.selectionModel().setCurrentIndex(model.index(places[0], 0), _SELECT.NoUpdate)
        self.list.grid.selectionModel().select(selection, _SELECT.ClearAndSelect | _SELECT.Rows)
        self._choose()

    def _choose(self) -> None:
        listed = self._runs_listed()
        self._chosen = [listed[index.row()] for index in self.list.grid.selectionModel().selectedRows()]
        self._draw_chosen()

    def _draw_chosen(self) -> None:
        count = len(self._selected)
        for control in (self.open, self.name, self.clone, self.hand_over):
            control.setEnabled(count == 1)
        self.sweep.setEnabled(count == 1 and STUDIES[self._first.study].forecasts)
        self.rerun.setEnabled(count > 0)
        self.delete.setEnabled(count > 0)
        self.compare.setEnabled(count > 1)
        if count:
            self.details.show_run(self._selected[-1])

    def _open(self) -> None:
        self.workspace.go(self._first.study, self._first)

    def _name(self) -> None:
        changing.NameDialog(self, self.workspace, self._first).open()

    def _clone(self) -> None:
        self.workspace.go(self._first.study, settings_of(self._first))

    def _sweep(self) -> None:
        self.workspace.go("runs", StartSweep(STUDIES[self._first.study], settings_of(self._first)))

    def _rerun(self) -> None:
        self.message.clear()
        for run in sorted(self._chosen):
            work, done = partial(rerun, self.project, run), partial(self._repeated, run)
            self.workspace.submit(
                self, f"Repeating run {run}", work, done, self.message.show_error, writes=True
            )

    def _repeated(self, earlier: int, run: Run) -> None:
        self.workspace.announce(f"Run {run.record.id} repeats run {earlier}.")
        if self._chosen == [earlier]:
            self._chosen = [run.record.id]
            self._records[run.record.id] = run.record


def _listing(project: Project, records: list[RunRecord]) -> Table:
    changed = outdated(project, records)
    lines = [
        {
            "run": record.id,
            "name": record.name,
            "study": STUDIES[record.study].title,
            "finished": record.finished.astimezone().replace(tzinfo=None),
            "settings": run_words.settings(record),
            "data": "Changed since" if record.id in changed else "Current",
            "verdict": record.summary["verdict"],
        }
        for record in records
    ]
    return Table("Runs", pd.DataFrame(lines), {"finished": Column("Finished", "%Y-%m-%d %H:%M")})
