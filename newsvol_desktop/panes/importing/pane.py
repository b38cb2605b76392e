"""The queue and the history on the left; on the right, the batch or the import that is chosen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from newsvol.desk import intake
from newsvol.desk.findings import counted, some_of
from newsvol.desk.intake import Batch
from newsvol.errors import SettingError, describe
from newsvol.importing import ImportOptions, import_files
from newsvol.jobs.progress import Progress
from newsvol.jobs.runner import Job
from newsvol.store import imports, listings, mappings
from newsvol.store.imports import ImportRecord
from newsvol.store.kinds import KINDS
from newsvol_desktop.panes.importing import words
from newsvol_desktop.panes.importing.choosing import choose_files, choose_folder
from newsvol_desktop.panes.importing.listing import ITEM_HEIGHT, Listing
from newsvol_desktop.panes.importing.report import ImportReport
from newsvol_desktop.panes.importing.review import BatchReview
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import button, column, frame, label, row, split
from newsvol_desktop.workspace import Workspace

LISTS_WIDTH = 250
BATCHES_IN_VIEW = 8


@dataclass(eq=False)
class Waiting:
    """A batch in the queue. `options` run ahead of the batch's own while its preview is being made again.

    `failure` is why its last import stopped, where trying again may help.
    """

    batch: Batch
    options: ImportOptions
    job: Job | None = None
    failure: str = ""

    @property
    def ready(self) -> bool:
        return self.job is None and self.options == self.batch.options and self.batch.ready

    def line(self) -> tuple[str, str, str]:
        seen = self.batch.seen
        if self.job:
            state, colour = "importing…", "muted"
        elif seen.question:
            needed = words.option(seen.question.field).lower()
            state, colour = "needs a column" if needed == "columns" else f"needs the {needed}", "warning"
        elif seen.problem or self.failure:
            state, colour = "cannot be read" if seen.problem else "failed", "error"
        else:
            state, colour = (
                "ready, by saved mapping" if self.batch.saved == self.batch.mapping else "ready",
                "positive",
            )
        return (
            self.batch.name,
            f"{KINDS[seen.kind].label} · {state}" if seen.kind else state.capitalize(),
            colour,
        )


class ImportPane(Pane):
    """Receives a list of paths to queue, or the number of an import to show."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.waiting: list[Waiting] = []
        self.records: list[ImportRecord] = []
        self._chosen: Waiting | int | None = None
        self.add_files = button("Add files…", partial(choose_files, self))
        self.add_folder = button("Add a folder…", partial(choose_folder, self))
        self.queue, self.history = Listing("To import"), Listing("Imported")
        self.import_button = button("Import", self._import_ready, "primary")
        self.message = Message(closable=True)
        self.review, self.report = BatchReview(workspace), ImportReport(self)
        self.empty = EmptyState(
            "import",
            "Drop files or folders here",
            "News, daily prices, intraday bars, realized measures, factors, series, surprises, search "
            "interest, word lists or company names, in any mix. CSV, Excel, Parquet, JSON or RSS, plain or "
            "compressed.",
            button("Choose files…", partial(choose_files, self), "primary"),
        )
        self._stage = QStackedWidget()
        for page in (self.empty, self.review, self.report):
            self._stage.addWidget(page)
        self.setLayout(column(split(self._lists(), self._stage, (LISTS_WIDTH, 950))))
        self.queue.currentRowChanged.connect(lambda line: self._choose(self.waiting[line]))
        self.history.currentRowChanged.connect(lambda line: self._choose(self.records[line].id))
        self.review.form.edited.connect(self._revise)
        self.review.saving.connect(self._save_mapping)
        self.review.forgetting.connect(self._forget_mapping)
        self.review.parting.connect(self._take_apart)
        self.review.removing.connect(lambda: self._drop(self._in_review))
        workspace.jobs.ended.connect(self._release)
        self._draw_lists()

    def refresh(self) -> None:
        self.workspace.read(self, partial(imports.history, self.project), self._show_history, key="history")

    def receive(self, parcel: list[Path] | int) -> None:
        if isinstance(parcel, int):
            self._choose(parcel)
            self.refresh()
            return
        project = self.project
        self.message.clear()
        self._look(lambda progress: intake.sort_files(parcel, listings.exchanges(project), progress))

    @property
    def _in_review(self) -> Waiting:
        assert isinstance(self._chosen, Waiting)
        return self._chosen

    def _lists(self) -> QWidget:
        self._queued = frame(
            column(label("To import", "heading"), self.queue, self.import_button, 6, spacing=6)
        )
        self._past = frame(column(frame(role="rule"), label("Imported", "heading"), self.history, spacing=6))
        adding = row(self.add_files, self.add_folder, spacing=6)
        layout = column(
            label("Import", "title"), adding, self.message, 4, self._queued, margins=(12, 10, 12, 8)
        )
        layout.addWidget(frame(column(self._past)), 1)
        panel = frame(layout, "panel")
        panel.setMinimumWidth(220)
        return panel

    def _look(self, work: Callable[[Progress], tuple[list[Batch], list[str]]]) -> None:
        self.workspace.submit(self, "Recognising files", work, self._enqueue, self.message.show_error)

    def _enqueue(self, found: tuple[list[Batch], list[str]]) -> None:
        batches, passed_over = found
        if passed_over:
            self.message.say(f"Passed over as no data: {some_of(passed_over)}.")
        # Files that come again take the place of their earlier selves.
        again = {path for batch in batches for path in batch.paths}
        kept = [each for each in self.waiting if each.job or not again.issuperset(each.batch.paths)]
        new = [Waiting(batch, batch.options) for batch in batches]
        self.waiting = kept + new
        self._choose(next((each for each in new if not each.ready), new[0] if new else self._chosen))
        self.review.form.focus_question()

    def _choose(self, chosen: Waiting | int | None) -> None:
        self._chosen = chosen
        record = next((record for record in self.records if record.id == chosen), None)
        if isinstance(chosen, Waiting):
            self.review.show_batch(chosen.batch, chosen.options)
            self.review.setEnabled(chosen.job is None)
            if chosen.failure:
                self.review.problem.say(chosen.failure, "error")
            self._stage.setCurrentWidget(self.review)
        elif record:
            self.report.show_record(record)
            self._stage.setCurrentWidget(self.report)
        elif chosen is None:
            self._stage.setCurrentWidget(self.empty)
        self._draw_lists()

    def _draw_lists(self) -> None:
        chosen, numbers = self._chosen, [record.id for record in self.records]
        queued = self.waiting.index(chosen) if chosen in self.waiting else -1
        self.queue.set_lines([each.line() for each in self.waiting], queued)
        self.queue.setFixedHeight(min(len(self.waiting), BATCHES_IN_VIEW) * ITEM_HEIGHT)
        past = [
            (words.files(record), f"{KINDS[record.kind].label} · {words.outcome(record)}", "muted")
            for record in self.records
        ]
        self.history.set_lines(past, numbers.index(chosen) if chosen in numbers else -1)
        self._queued.setVisible(bool(self.waiting))
        self._past.setVisible(bool(self.records))
        ready = sum(len(each.batch.paths) for each in self.waiting if each.ready)
        total = sum(len(each.batch.paths) for each in self.waiting)
        share = f"{ready:,} of " if ready < total else ""
        self.import_button.setText(f"Import {share}{counted(total, 'file')}" if ready else "Import")
        self.import_button.setEnabled(bool(ready))

    def _show_history(self, records: list[ImportRecord]) -> None:
        self.records = records
        if isinstance(self._chosen, Waiting):
            self._draw_lists()
        elif self._chosen in [record.id for record in records]:
            self._choose(self._chosen)
        else:
            self._choose_first()

    def _choose_first(self) -> None:
        self._choose(self.waiting[0] if self.waiting else self.records[0].id if self.records else None)

    def _revise(self, options: ImportOptions, waiting: Waiting | None = None) -> None:
        waiting, project = waiting or self._in_review, self.project
        waiting.options, waiting.failure, before = options, "", waiting.batch

        def adopt(batch: Batch) -> None:
            waiting.batch = replace(batch, saved=waiting.batch.saved)
            self._redraw(waiting)

        self.workspace.read(
            self,
            lambda: intake.revise(before, options, listings.exchanges(project)),
            adopt,
            self.message.show_error,
            key=str(id(waiting)),
        )
        self._draw_lists()

    def _redraw(self, waiting: Waiting) -> None:
        if waiting is self._chosen:
            self._choose(waiting)
        else:
            self._draw_lists()

    def _save_mapping(self) -> None:
        batch = self._in_review.batch
        work = partial(intake.save_mapping, batch)
        self.workspace.read(self, work, lambda _: self._remap(batch, batch.mapping), key="mapping")

    def _forget_mapping(self) -> None:
        batch = self._in_review.batch
        work = partial(mappings.delete, batch.layout)
        self.workspace.read(self, work, lambda _: self._remap(batch, None), key="mapping")

    def _remap(self, like: Batch, saved: ImportOptions | None) -> None:
        """Give the queued batches of a layout its new mapping, unless they have corrections of their own."""
        for waiting in self.waiting:
            batch = waiting.batch
            if batch.layout == like.layout and waiting.job is None:
                waiting.batch = replace(batch, saved=saved)
                if batch.mapping in (ImportOptions(), batch.saved, saved):
                    own = waiting.options.model_dump(include=intake.OF_ONE_FILE)
                    self._revise((saved or ImportOptions()).model_copy(update=own), waiting)

    def _take_apart(self) -> None:
        batch, project = self._in_review.batch, self.project
        self._look(lambda progress: (intake.take_apart(batch, listings.exchanges(project), progress), []))

    def _drop(self, waiting: Waiting) -> None:
        self.waiting.remove(waiting)
        self._choose_first()

    def _import_ready(self) -> None:
        self.message.clear()
        for waiting in self.waiting:
            if waiting.ready:
                batch, waiting.failure = waiting.batch, ""
                waiting.job = self.workspace.submit(
                    self,
                    f"Importing {batch.name}",
                    partial(import_files, self.project, batch.paths, batch.options),
                    partial(self._finish, waiting),
                    partial(self._fail, waiting),
                    writes=True,
                )
        self._choose(self._chosen)

    def _release(self, job: Job) -> None:
        for waiting in self.waiting:
            if waiting.job is job:
                waiting.job = None
                self._redraw(waiting)

    def _finish(self, waiting: Waiting, record: ImportRecord) -> None:
        self.waiting.remove(waiting)
        self.records.insert(0, record)
        self.workspace.announce(f"Imported {words.files(record)}: {words.outcome(record)}.")
        if self._chosen in self.waiting:
            self._draw_lists()
        else:
            self._choose_first()

    def _fail(self, waiting: Waiting, error: BaseException) -> None:
        """The rest of a file can raise a question that its first rows did not."""
        if isinstance(error, SettingError):
            waiting.batch = replace(waiting.batch, seen=replace(waiting.batch.seen, question=error))
        else:
            waiting.failure = f"Nothing was imported. {describe(error)}"
        self._choose(waiting)
