"""The names of a run's topics, which follow the project's, and the entry that edits one."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLineEdit

from newsvol.studies.result import Table
from newsvol.studies.topic_modelling import words
from newsvol.studies.topic_modelling.stories import as_news
from newsvol_desktop.widgets.parts import set_tip
from newsvol_desktop.workspace import StoryQuery, Workspace


class TopicNames(QObject):
    """`listed` has each `topic` with the `name` that it had in the run, and `leading` the run's frame of
    words.
    """

    changed = Signal()

    def __init__(
        self, parent: QObject, workspace: Workspace, listed: pd.DataFrame, leading: pd.DataFrame
    ) -> None:
        super().__init__(parent)
        assert workspace.project is not None
        self._workspace, self._project, self._words = workspace, workspace.project, leading
        self.of: dict[int, str] = dict(zip(listed["topic"].tolist(), listed["name"], strict=True))
        workspace.changed.connect(self._read)
        self._read()

    def rename(self, topic: int, name: str) -> None:
        work = partial(words.rename, self._project, self._words, topic, name)
        workspace = self._workspace
        # The workspace owns the request, so that a name is saved even if its view goes at once.
        workspace.read(workspace, work, lambda _: workspace.refresh(), key=f"name of topic {topic}")

    def put_in(self, table: Table) -> Table:
        return words.with_names(table, self.of)

    def show_stories(
        self, title: str, subtitle: str, find: Callable[[], pd.DataFrame], word_list: str = ""
    ) -> None:
        """Show some rows of the run's stories, each with its topic's name."""
        project, names = self._project, {topic: name for topic, name in self.of.items() if topic}
        self._workspace.show_stories(
            StoryQuery(title, subtitle, lambda: as_news(project, find(), names), word_list)
        )

    def _read(self) -> None:
        self._workspace.read(self, partial(words.names_in, self._project, self._words), self._adopt)

    def _adopt(self, names: dict[int, str]) -> None:
        if self.of | names != self.of:
            self.of = self.of | names
            self.changed.emit()


class NameEditor(QLineEdit):
    def __init__(self, names: TopicNames) -> None:
        super().__init__()
        self._names, self._topic = names, 0
        self.setMaxLength(words.LONGEST_NAME)
        self.setAccessibleName("The topic's name")
        set_tip(self, "Name the topic. Every run that finds it again uses the name; a blank takes it away.")
        self.editingFinished.connect(self._save)
        names.changed.connect(self._show)

    def edit(self, topic: int) -> None:
        """Topic 0 is no topic, and has no name to edit."""
        self._save()
        self._topic = topic
        self.setEnabled(topic > 0)
        self._show()

    def _show(self) -> None:
        self.setText(self._names.of.get(self._topic, ""))
        self.setCursorPosition(0)

    def _save(self) -> None:
        if self._topic and self.text() != self._names.of[self._topic]:
            self._names.rename(self._topic, self.text())
