"""The live preview of what the form's settings leave of the stories."""

from functools import partial
from typing import cast

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from newsvol.errors import SettingError
from newsvol.jobs.progress import Progress
from newsvol.store import rows
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.result import Column, Table
from newsvol.studies.topic_modelling.reading import Reading
from newsvol.studies.topics import preparation
from newsvol.studies.topics.settings import TopicsSettings
from newsvol_desktop.widgets.controls import NamesEntry
from newsvol_desktop.widgets.form import SettingsForm
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import as_tip, column, frame, label, row, split
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

TYPING_MILLISECONDS = 250
WORD_HEIGHT = 22
_ENTRY = Qt.ItemDataRole.UserRole
_STORY_COLUMNS = {"headline": Column("As written"), "read": Column("As the model reads it")}

Kept = tuple[tuple[object, ...], Reading]


class WordFlow(QListWidget):
    """Words that run on like text."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_words(self, words: list[tuple[str, str, str]]) -> None:
        """Each is its text, its tip and its entry among the stop words."""
        self.clear()
        for text, tip, entry in words:
            item = QListWidgetItem(text)
            item.setToolTip(as_tip(tip))
            item.setData(_ENTRY, entry)
            item.setSizeHint(QSize(self.fontMetrics().horizontalAdvance(text) + 22, WORD_HEIGHT))
            self.addItem(item)


class PrepareTab(QWidget):
    """The stories are split into terms once; a change of stop words or limits only chooses among them again."""

    def __init__(self, workspace: Workspace, form: SettingsForm) -> None:
        super().__init__()
        self._workspace, self._form = workspace, form
        self._kept: Kept | None = None
        self._progress = Progress()
        self.message = Message()
        self.summary = label(role="verdict", wrap=True)
        self.words, self.stopped = WordFlow(), WordFlow()
        self.stopped.setFixedHeight(2 * WORD_HEIGHT + 4)
        self._stopped = frame(
            column(_heading("Your stop words", "Click one to bring it back"), self.stopped, spacing=4)
        )
        self._stopped.hide()
        self.stories = TableView(workspace)
        heading = _heading("The commonest words", "Click one to make it a stop word")
        above = frame(
            column(heading, self.words, self._stopped, spacing=4, margins=(0, 0, 0, 6), grow=self.words)
        )
        parts = split(above, frame(column(self.stories, margins=(0, 6, 0, 0))), (270, 280), vertical=True)
        self.setLayout(column(self.message, self.summary, parts, margins=(0, 10, 0, 0), grow=parts))
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._typing.timeout.connect(self.preview)
        form.changed.connect(self._typing.start)
        workspace.changed.connect(self.preview)
        for flow in (self.words, self.stopped):
            flow.itemClicked.connect(self._toggle)

    def preview(self) -> None:
        self._stop()
        project = self._workspace.project
        if project is None or not self.isVisible():
            return
        try:
            settings = self._form.settings()
        except SettingError as error:
            self.message.say(error.message, "warning")
            return
        assert isinstance(settings, TopicsSettings)
        if self._kept is None:
            self.summary.setText("Reading the stories…")
        self._progress = Progress()
        work = partial(_preview, project, settings, self._kept, self._progress)
        self._workspace.read(self, work, partial(self._show, settings), self._fail)

    def showEvent(self, event: QShowEvent) -> None:
        self.preview()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _stop(self) -> None:
        self._typing.stop()
        self._workspace.forget(self)
        self._progress.cancel()

    def _toggle(self, item: QListWidgetItem) -> None:
        control, entry = cast(NamesEntry, self._form.fields["stop_words"].control), item.data(_ENTRY)
        words = control.value()
        control.set_value([word for word in words if word != entry] if entry in words else [*words, entry])
        self.preview()

    def _fail(self, error: BaseException) -> None:
        self.message.show_error(error)
        self.summary.clear()

    def _show(self, settings: TopicsSettings, outcome: tuple[Kept, preparation.Preview]) -> None:
        self._kept, preview = outcome
        self.message.clear()
        self.summary.setText(preview.summary)
        self.words.show_words(
            [(line.word, f"In {line.stories:,} stories", line.entry) for line in preview.words.itertuples()]
        )
        self.stopped.show_words([(word.replace("_", " "), "", word) for word in settings.stop_words])
        self._stopped.setVisible(bool(settings.stop_words))
        self.stories.set_table(Table("Stories from across the period", preview.stories, _STORY_COLUMNS))


def _heading(title: str, hint: str) -> QWidget:
    return frame(row(label(title, "heading"), None, label(hint, "small")))


def _preview(
    project: Project, settings: TopicsSettings, kept: Kept | None, progress: Progress
) -> tuple[Kept, preparation.Preview]:
    key = (rows.fingerprint(project, ["news", "companies"]), *preparation.reading_key(settings))
    if kept is None or kept[0] != key:
        kept = key, preparation.read(Dataset.from_project(project), settings, progress)
    return kept, preparation.preview(kept[1], settings)
