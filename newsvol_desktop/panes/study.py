"""The pane of any study: its settings and earlier runs on the left, a run on the right."""

import datetime
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from newsvol.errors import SettingError, describe
from newsvol.jobs.runner import Job
from newsvol.store import rows
from newsvol.store.project import Project
from newsvol.store.runs import RunRecord
from newsvol.studies.runs import Run, load_run, needs_met, outdated, run_study
from newsvol.studies.settings import Settings
from newsvol.studies.study import Need, Study
from newsvol_desktop import theme
from newsvol_desktop.collector import discard
from newsvol_desktop.panes import run_words
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.result import DataChanged, ResultView
from newsvol_desktop.panes.runs import changing
from newsvol_desktop.panes.runs.parcels import CompareRuns, StartSweep
from newsvol_desktop.widgets.form import SettingsForm
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import (
    PAGE_MARGINS,
    as_tip,
    button,
    column,
    frame,
    label,
    row,
    scrolled,
    split,
)
from newsvol_desktop.workspace import Workspace

SETTINGS_WIDTH = 232
RUNS_IN_VIEW = 3
_RECORD = Qt.ItemDataRole.UserRole


class StudyPane(Pane):
    """A run is shown only under its own settings, or beneath a message that the form has moved on."""

    def __init__(
        self, workspace: Workspace, study: Study, view: Callable[[Workspace, Run], ResultView]
    ) -> None:
        super().__init__(workspace)
        self.study, self._make_view = study, view
        self.view: ResultView | None = None
        self._job: Job | None = None
        self._missing: list[str] = []
        self._begun = self._loading = False
        self.form = SettingsForm(study.settings)
        self.run_button = button("Run", self.run, "primary")
        self.run_button.setToolTip("Run the study (Ctrl+R)")
        self.sweep_button = button("Sweep…", self._sweep)
        self.sweep_button.setToolTip("Try many values of one or two of these settings")
        self.needs = label(role="small", wrap=True)
        self.history = QListWidget()
        self.history.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.history.setFont(theme.small_font())
        self._add_run_actions()
        self._earlier = frame(
            column(frame(role="rule"), label("Earlier runs", "heading"), self.history, spacing=6)
        )
        self.message = Message(closable=True)
        self.outdated = Message(button("Restore its settings", self._restore, "link"))
        self.data_changed = DataChanged(workspace)
        self._import = button("Import data…", partial(workspace.go, "import"), "primary")
        self._start = button("Run the study", self.run, "primary")
        self.empty = EmptyState(study.name, "", "", self._import, self._start)
        messages = (self.message, self.outdated, self.data_changed)
        self._stage = column(*messages, self.empty, margins=PAGE_MARGINS, grow=self.empty)
        self.setLayout(column(split(self._settings(), frame(self._stage), (SETTINGS_WIDTH, 900))))
        self.form.changed.connect(self._compare)
        self.history.itemClicked.connect(self._open_item)
        self.history.itemActivated.connect(self._open_item)
        workspace.changed.connect(self._check_shown)
        workspace.jobs.ended.connect(self._release)
        QShortcut(QKeySequence("Ctrl+R"), self, self.run_button.click)
        self._draw_state()

    def refresh(self) -> None:
        contents = self.workspace.contents
        self.form.suggest(contents.names | {"tickers": contents.tickers})
        self.workspace.read(self, partial(needs_met, self.project, self.study), self._show_needs, key="needs")
        self.workspace.read(self, partial(_news_span, self.project), self.form.open_calendars_at, key="span")
        records = [record for record in contents.runs if record.study == self.study.name]
        self.history.clear()
        for record in records:
            item = QListWidgetItem(f"{record.title}\n{record.summary['verdict']}")
            item.setData(_RECORD, record)
            lines = (record.title, run_words.finished(record), record.summary["verdict"], record.note[:1000])
            item.setToolTip(as_tip("\n".join(filter(None, lines))))
            self.history.addItem(item)
        self.workspace.read(self, partial(_in_list, self.project, records), self._describe_runs, key="list")
        self._earlier.setVisible(bool(records))
        self.history.setFixedHeight(min(len(records), RUNS_IN_VIEW) * max(self.history.sizeHintForRow(0), 0))
        if records and not self._begun:
            self.receive(records[0])
        self._begun = True
        self._mark_shown()

    def receive(self, parcel: RunRecord | Settings) -> None:
        """Open an earlier run and put its settings in the form, or put other settings there."""
        if isinstance(parcel, Settings):
            self.form.set_values(parcel.model_dump())
            self.form.reveal_changes()
            self.run_button.setFocus()
            return
        self._loading = True
        self.form.set_values(parcel.settings)
        work = partial(load_run, self.project, parcel.id)
        self.workspace.read(self, work, self._show, self._fail_to_load, key="run")

    def run(self) -> None:
        if (settings := self.form.checked_settings()) is None:
            return
        self.message.clear()
        self.workspace.forget(self, "run")
        self._loading = False
        work = partial(run_study, self.project, self.study, settings)
        self._job = self.workspace.submit(
            self, self.study.title, work, self._finish, partial(self._fail, settings), writes=True
        )
        self._job_settings = settings
        self._draw_state()

    def _sweep(self) -> None:
        if (settings := self.form.checked_settings()) is not None:
            self.workspace.go("runs", StartSweep(self.study, settings))

    def _add_run_actions(self) -> None:
        def on_current(act: Callable[[RunRecord], object]) -> None:
            if item := self.history.currentItem():
                act(item.data(_RECORD))

        def compare(record: RunRecord) -> None:
            self.workspace.go(
                "runs", CompareRuns([record.id, *([self.view.run.record.id] if self.view else [])])
            )

        actions: list[tuple[str, str, Callable[[RunRecord], object]]] = [
            ("Name and note…", "F2", lambda record: changing.NameDialog(self, self.workspace, record).open()),
            ("Compare with the run shown", "", compare),
            ("Delete…", "Del", lambda record: changing.delete(self, self.workspace, [record])),
        ]
        self.history.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, keys, act in actions:
            action = self.history.addAction(text)
            action.setShortcut(QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, act=act: on_current(act))

    def _settings(self) -> QWidget:
        heading = row(label(self.study.title, "title"), None, self.form.menu_button, margins=(12, 10, 8, 0))
        fields = scrolled(column(self.form, None, margins=(12, 0, 12, 0)))
        starts = row(self.run_button, *[self.sweep_button] * self.study.forecasts, grow=self.run_button)
        footer = column(self.needs, starts, self._earlier, margins=(12, 0, 12, 8))
        panel = frame(column(heading, fields, footer, grow=fields), "panel")
        panel.setMinimumWidth(200)
        return panel

    def _show_needs(self, met: dict[Need, bool]) -> None:
        self._missing = [need.label.lower() for need in met if need.required and not met[need]]
        groups = {
            "Needs": [need.label for need in met if need.required and not met[need]],
            "Uses": [need.label for need in met if met[need]],
            "Can also use": [need.label for need in met if not need.required and not met[need]],
        }
        self.needs.setText(
            "\n".join(f"{verb}: {', '.join(labels)}" for verb, labels in groups.items() if labels)
        )
        self._draw_state()

    def _matches_form(self, settings: Settings) -> bool:
        try:
            return self.form.settings() == settings
        except SettingError:
            return False

    def _finish(self, run: Run) -> None:
        if self._matches_form(run.settings):
            self._show(run)
        else:
            self.message.say(
                f"Run {run.record.id} has finished, with the settings as they were when it began. "
                "It is under Earlier runs."
            )

    def _fail(self, settings: Settings, error: BaseException) -> None:
        if not self._matches_form(settings):
            self.message.say(f"A run with earlier settings failed. {describe(error)}", "error")
        elif isinstance(error, SettingError):
            self.form.show_error(error)
        else:
            self.message.show_error(error)

    def _fail_to_load(self, error: BaseException) -> None:
        self._show(None)
        self.message.show_error(error)

    def _release(self, job: Job) -> None:
        if job is self._job:
            self._job = None
            self._draw_state()

    def _open_item(self, item: QListWidgetItem) -> None:
        self.message.clear()
        self.receive(item.data(_RECORD))

    def _restore(self) -> None:
        if self.view:
            self.form.set_values(self.view.run.record.settings)

    def _show(self, run: Run | None) -> None:
        tab = self.view.tabs.currentIndex() if self.view else 0
        if self.view:
            discard(self.view)
        self.workspace.withdraw_stories(self)
        self.view = self._make_view(self.workspace, run) if run else None
        if self.view:
            self.view.tabs.setCurrentIndex(tab)
            self.view.tabs.currentChanged.connect(lambda: self.workspace.withdraw_stories(self))
            self._stage.addWidget(self.view, 1)
        self._loading = False
        self.data_changed.check(run.record if run else None)
        self._mark_shown()
        self._compare()

    def _check_shown(self) -> None:
        if self.view and self.view.run.record.id not in (
            record.id for record in self.workspace.contents.runs
        ):
            self._show(None)
        self.data_changed.check(self.view.run.record if self.view else None)

    def _mark_shown(self) -> None:
        listed = [item.data(_RECORD).id for item in self._items()]
        shown = self.view.run.record.id if self.view else None
        self.history.setCurrentRow(listed.index(shown) if shown in listed else -1)

    def _describe_runs(self, texts: list[str]) -> None:
        for item, text in zip(self._items(), texts, strict=True):
            item.setText(text)

    def _items(self) -> list[QListWidgetItem]:
        return [self.history.item(position) for position in range(self.history.count())]

    def _compare(self) -> None:
        run = self.view.run if self.view else None
        moved_on = run is not None and not self._matches_form(run.settings)
        self.outdated.say("The settings have changed since this run." if moved_on else "", "warning")
        self._draw_state()

    def _draw_state(self) -> None:
        # With other settings, Run queues another run behind the first.
        running = self._job is not None and self._matches_form(self._job_settings)
        self.run_button.setText("Running…" if running else "Run")
        self.run_button.setEnabled(not running and not self._missing)
        self.sweep_button.setEnabled(not self._missing)
        self.empty.setVisible(self.view is None and not self._loading)
        self._import.setVisible(bool(self._missing))
        self._start.setVisible(not self._missing and self._job is None)
        if self._missing:
            self.empty.say(f"This study needs {' and '.join(self._missing)}", self.study.question)
        elif self._job:
            self.empty.say("Running…", "Progress is in the bar below. The other panes work meanwhile.")
        else:
            self.empty.say(
                self.study.question, "The default settings are a sound first run. Every run is kept."
            )


def _in_list(project: Project, records: list[RunRecord]) -> list[str]:
    changed = outdated(project, records)
    return [
        f"Run {record.id} · {record.name or run_words.settings(record)}\n"
        f"{'Data changed since · ' * (record.id in changed)}{record.summary['verdict']}"
        for record in records
    ]


def _news_span(project: Project) -> dict[str, datetime.date]:
    coverage = rows.coverage(project)
    months = coverage.loc[coverage["kind"] == "news", "month"]
    return {"start": months.min().date(), "end": months.max().date()} if len(months) else {}
