"""The Stories tab: filters over a timeline, the list and the reader."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from zoneinfo import ZoneInfo

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from newsvol.desk.coverage import Timeline, story_timeline
from newsvol.desk.findings import counted
from newsvol.desk.reader import scored_page
from newsvol.store import news, rows
from newsvol.store.news import EVERYTHING, Facets, NewsFilter
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.spreadsheets import write_csv
from newsvol.studies.word_lists import choose_word_list
from newsvol.text.wordlists import WordList
from newsvol_desktop.panes.news.listing import PAGE, SOURCE, TIME, Page, StoryList, as_page
from newsvol_desktop.panes.news.reader import Reader
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.plots.timeline import TimelinePlot
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.controls import Choice, NamesEntry
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import button, column, frame, label, row, set_tip, split
from newsvol_desktop.widgets.period import PeriodEntry
from newsvol_desktop.widgets.search import search_box

MOST_CHOICES = 500
# What is typed among the tickers for stories that have none.
UNTAGGED = "(none)"
_DAY = datetime.timedelta(days=1)


@dataclass(frozen=True, eq=False)
class _Holdings:
    tickers: list[str]
    facets: Facets
    days: pd.Series
    word_list: WordList
    zone: str


class StoriesTab(QWidget):
    """`shown` is the filter whose stories are in the list."""

    def __init__(self, pane: Pane) -> None:
        super().__init__()
        self._pane, self._workspace = pane, pane.workspace
        self._held: _Holdings | None = None
        self.shown = EVERYTHING
        self.search = search_box('Search for words or a "phrase"')
        set_tip(self.search, "Whole words, in the headline or the body. A story must hold them all. (Ctrl+F)")
        self.tickers, self.source, self.topic = NamesEntry("All tickers"), Choice(), Choice()
        for control, name in ((self.tickers, "Tickers"), (self.source, "Source"), (self.topic, "Topic")):
            control.setAccessibleName(name)
            control.setFixedWidth(136)
        self.period = PeriodEntry(datetime.date.today(), datetime.date.today())
        self.count, self.message = label(role="heading"), Message()
        self.reset = button("Clear the filters", partial(self.set_filter, EVERYTHING), "link")
        self.export = button("Export as CSV…", self._export, "link")
        self.timeline = TimelinePlot(self._workspace)
        self.list, self.reader = StoryList(self._workspace), Reader(self._workspace)
        filters = row(self.search, self.tickers, self.source, self.topic, 4, self.period)
        filters.setStretch(0, 1)
        self.timeline.toolbar.insertWidget(1, self.period.error, 1)
        self.timeline.toolbar.insertWidget(2, self.period.reset)
        self.period.error.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        listed = column(
            row(self.count, self.reset, None, self.export, spacing=12),
            self.list,
            spacing=4,
            margins=(0, 0, 10, 0),
        )
        below = split(frame(listed), self.reader, (830, 330))
        self.setLayout(
            column(filters, self.message, self.timeline, below, spacing=6, margins=(0, 10, 0, 0), grow=below)
        )
        for changed in (
            self.search.textChanged,
            self.tickers.textChanged,
            self.source.activated,
            self.topic.activated,
            self.period.changed,
        ):
            changed.connect(lambda *_: self._find())
        self.timeline.period_picked.connect(self._set_period)
        self.list.story_chosen.connect(self._read)
        self.list.horizontalHeader().sectionClicked.connect(self._turn_over)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addAction("Reverse the order").triggered.connect(lambda: self._turn_over(TIME))
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.setFocusProxy(self.search)

    def refresh(self) -> None:
        self._workspace.read(
            self, partial(_holdings, self._pane.project), self._adopt, self.message.show_error, key="held"
        )

    def set_filter(self, wanted: NewsFilter) -> None:
        """Take its text, tickers and period, and clear the other filters."""
        self.source.set_value(None)
        self.topic.set_value(None)
        self.search.setText(wanted.text)
        self.tickers.set_value([ticker or UNTAGGED for ticker in wanted.tickers])
        self._set_period(wanted.after, wanted.until and wanted.until - _DAY)
        self._find()

    def _filter(self) -> NewsFilter:
        source, topic, end = self.source.value(), self.topic.value(), self.period.end
        return NewsFilter(
            self.search.text(),
            tuple("" if ticker == UNTAGGED else ticker.upper() for ticker in self.tickers.value()),
            (source,) if source else (),
            (topic,) if topic else (),
            self._midnight(self.period.start),
            self._midnight(end + _DAY if end and end < datetime.date.max else None),
        )

    def _midnight(self, day: datetime.date | None) -> datetime.datetime | None:
        return (
            datetime.datetime.combine(day, datetime.time(), ZoneInfo(self.list.stories.zone)) if day else None
        )

    def _set_period(self, *days: datetime.date | None) -> None:
        for entry, day in zip(self.period.entries, days, strict=True):
            entry.setText(f"{day:%Y-%m-%d}" if day else "")
        self.period.entries[1].editingFinished.emit()

    def _adopt(self, held: _Holdings) -> None:
        self._held, self.list.stories.zone = held, held.zone
        self.tickers.options = {UNTAGGED: "No ticker"} | {ticker: ticker for ticker in held.tickers}
        for choice, counts, name in (
            (self.source, held.facets.sources, "sources"),
            (self.topic, held.facets.topics, "topics"),
        ):
            commonest = list(counts.items())[:MOST_CHOICES]
            choice.set_options(
                {None: f"All {name}"} | {each: f"{each} ({count:,})" for each, count in commonest}
            )
            choice.view().setMinimumWidth(min(choice.view().sizeHintForColumn(0) + 24, 420))
            choice.setVisible(bool(counts))
        self.list.setColumnHidden(SOURCE, not held.facets.sources)
        for entry, day in zip(self.period.entries, held.days.agg(["min", "max"]).dropna(), strict=False):
            entry.near = day.date()
            entry.setPlaceholderText(f"{day:%Y-%m-%d}")
        self._find()

    def _turn_over(self, section: int) -> None:
        if section == TIME:
            self.list.stories.newest_first = not self.list.stories.newest_first
            self._find()

    def _find(self) -> None:
        if self._held is None:
            return
        project, wanted, words = self._pane.project, self._filter(), self._held.word_list
        newest_first, zone = self.list.stories.newest_first, self._held.zone

        def read(page: int) -> Page:
            return as_page(scored_page(project, wanted, words, page * PAGE, PAGE, newest_first), zone)

        self._workspace.read(
            self,
            lambda: (story_timeline(project, wanted, zone), read(0)),
            lambda found: self._show(wanted, read, *found),
            self.message.show_error,
        )

    def _show(self, wanted: NewsFilter, read: Callable[[int], Page], timeline: Timeline, first: Page) -> None:
        self.shown = wanted
        count, total = int(timeline.periods["count"].sum()), self._workspace.contents.counts["news"]
        self.message.clear()
        self.count.setText(
            (f"{count:,} of " if wanted != EVERYTHING else "") + counted(total, "story", "stories")
        )
        self.reset.setVisible(wanted != EVERYTHING)
        self.export.setEnabled(bool(count))
        self.timeline.draw(timeline)
        self.list.stories.show(count, first, read)
        self.list.scrollToTop()
        if count:
            self.list.selectRow(0)
        else:
            self.reader.show_nothing("No story matches. A search finds whole words.")

    def _read(self, story: pd.DataFrame) -> None:
        assert self._held is not None
        self.reader.show_story(story, self._held.word_list, self.shown.text)

    def _export(self) -> None:
        project, wanted = self._pane.project, self.shown
        if path := dialogs.choose_target(self, "Export these stories", "Stories.csv", "CSV (*.csv)"):
            self._workspace.submit(
                self,
                f"Exporting {path.name}",
                lambda _: write_csv(news.search(project, wanted, limit=None, newest_first=False), path),
                lambda _: self._workspace.announce(f"Exported the stories to {path}."),
                self.message.show_error,
            )


def _holdings(project: Project) -> _Holdings:
    tickers, data = sorted(rows.names(project, "news")), Dataset.from_project(project)
    zone = str(data.main_clock().zone)
    return _Holdings(
        tickers,
        news.facets(project),
        news.timeline(project, zone=zone)["date"],
        choose_word_list(data, ""),
        zone,
    )
