"""What the panes share: the open project, background work, the Stories panel and each other."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from newsvol.errors import describe
from newsvol.jobs.progress import Progress
from newsvol.jobs.runner import Job, State
from newsvol_desktop.background import Answer, Failed, Jobs, Reader
from newsvol_desktop.preferences import Preferences

if TYPE_CHECKING:
    import pandas as pd

    from newsvol.store.project import Project
    from newsvol.store.runs import RunRecord
    from newsvol.text.wordlists import WordList

PROJECT_SUFFIX = ".newsvol"
# So many stories take about 600 MB.
MOST_READ_AHEAD = 2_000_000
_NAMED_KINDS = ("prices", "bars", "realized", "series", "trends", "wordlist")


@dataclass(frozen=True)
class Contents:
    """What a project holds: rows by kind, the tickers or names in each kind that has them, and its runs."""

    counts: dict[str, int] = field(default_factory=dict)
    names: dict[str, list[str]] = field(default_factory=dict)
    runs: list["RunRecord"] = field(default_factory=list)
    simulated: bool = False

    @property
    def tickers(self) -> list[str]:
        return sorted({name for kind in ("prices", "bars", "realized") for name in self.names.get(kind, ())})


@dataclass(frozen=True)
class StoryQuery:
    """Stories to show. `find` gives rows of news and is called off the GUI thread.

    A column `remark`, if there is one, is shown beside the time. Words are marked from the project's
    `word_list`, or from the one that a study would use by default, unless the query brings its own `words`.
    """

    title: str
    subtitle: str
    find: Callable[[], "pd.DataFrame"]
    word_list: str = ""
    words: "WordList | None" = None


class Workspace(QObject):
    """Every callback given to it is called on the GUI thread, and only while its owner exists."""

    opened = Signal()
    changed = Signal()
    complained = Signal(str)
    announced = Signal(str)
    reading_slowly = Signal(bool)
    pane_wanted = Signal(str, object)
    stories_wanted = Signal(StoryQuery)
    stories_withdrawn = Signal(QObject)

    def __init__(self, preferences: Preferences, workers: int | None = None) -> None:
        super().__init__()
        self.preferences = preferences
        self.project: Project | None = None
        self.contents = Contents()
        self.showing_stories = False
        self.jobs = Jobs(self, workers)
        self.jobs.configure(
            workers or preferences.workers, preferences.scheduler, preferences.cache_megabytes
        )
        self._reader = Reader(self)
        self._reader.slow_changed.connect(self.reading_slowly)

    @property
    def busy(self) -> bool:
        return self._reader.busy or bool(self.jobs.waiting)

    def read(
        self,
        owner: QObject,
        work: Callable[[], Answer],
        done: Callable[[Answer], object],
        failed: Failed | None = None,
        key: str = "",
    ) -> None:
        """Do short work in the background. Only the latest request of an owner and key is answered."""
        self._reader.read(owner, key, work, done, failed or self.complain)

    def in_turns(self, owner: QObject, *steps: Callable[[], object]) -> None:
        """Draw in steps, with a turn of the event loop before each. They replace any that the owner had left."""

        def take_first() -> None:
            self.in_turns(owner, *steps[1:])
            steps[0]()

        if steps:
            self._reader.defer(owner, "turns", take_first)

    def load_engine(self) -> None:
        """Import it in the background now, and not when it is first needed."""
        self.read(self, lambda: None, lambda _: None, key="engine")

    def forget(self, owner: QObject, key: str = "") -> None:
        """Drop the answer to a read."""
        self._reader.forget(owner, key)

    def submit(
        self,
        owner: QObject,
        title: str,
        work: Callable[[Progress], Answer],
        done: Callable[[Answer], object],
        failed: Failed | None = None,
        *,
        writes: bool = False,
    ) -> Job:
        """Queue long work, shown in the jobs bar. `jobs.ended` also tells of one that was cancelled.

        After a job that `writes` to the project, `contents` is read again and `changed` is emitted.
        """

        def ended(job: Job) -> None:
            if job.error is not None:
                (failed if failed and isValid(owner) else self.complain)(job.error)
            elif job.state is State.FINISHED and isValid(owner):
                done(job.outcome)
            if writes:
                self.refresh()

        return self.jobs.submit(title, self._reader.once_engine_loads(work), ended)

    def open_project(
        self, path: Path, *, create: bool = False, then: Callable[[], object] | None = None
    ) -> None:
        def load() -> tuple["Project", Contents]:
            from newsvol.store.project import Project

            project = Project.create(path) if create else Project.open(path)
            return project, _read_contents(project)

        def adopt(loaded: tuple["Project", Contents]) -> None:
            self.forget(self, "contents")
            self.project, self.contents = loaded
            self.preferences.remember(self.project.path)
            self.opened.emit()
            if then:
                then()
            if 0 < self.contents.counts["news"] <= MOST_READ_AHEAD:
                # The pane that needs the stories will tell of any fault in them.
                self.read(self, partial(_read_ahead, self.project), lambda _: None, lambda _: None, "ahead")

        self.read(self, load, adopt, key="project")

    def refresh(self) -> None:
        """Read again what the project holds, and tell the panes."""

        def adopt(contents: Contents) -> None:
            self.contents = contents
            self.changed.emit()

        if self.project is not None:
            self.read(self, partial(_read_contents, self.project), adopt, key="contents")

    def go(self, pane: str, parcel: Any = None) -> None:
        """Show a pane, and hand any parcel to its `receive`."""
        self.pane_wanted.emit(pane, parcel)

    def show_stories(self, query: StoryQuery) -> None:
        self.stories_wanted.emit(query)

    def withdraw_stories(self, pane: QObject) -> None:
        """Put away the stories that a pane asked for, because what they stood behind has gone."""
        self.stories_withdrawn.emit(pane)

    def announce(self, text: str) -> None:
        """Say in the jobs bar that something went well."""
        self.announced.emit(text)

    def complain(self, error: BaseException) -> None:
        """Show an error that has no better place, above the pane."""
        self.complained.emit(describe(error))

    def close(self) -> None:
        """Return when no thread or process is left."""
        self.jobs.close()
        self._reader.close()


def _read_ahead(project: "Project") -> None:
    """Bring the stories into memory while the analyst chooses a pane."""
    from newsvol.store import news

    news.count(project)


def _read_contents(project: "Project") -> Contents:
    from newsvol.demo import is_simulated
    from newsvol.store import rows, runs

    names = {kind: rows.names(project, kind) for kind in _NAMED_KINDS}
    return Contents(rows.counts(project), names, runs.history(project), is_simulated(project))
