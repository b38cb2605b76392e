"""The list of stories, which reads only the pages that come into view."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from newsvol_desktop import theme
from newsvol_desktop.widgets.parts import as_tip
from newsvol_desktop.widgets.table import ROW_HEIGHT
from newsvol_desktop.widgets.table_model import Index
from newsvol_desktop.workspace import Workspace

PAGE = 200
PAGES_KEPT = 50
TIME, TICKERS, TONE, HEADLINE, SOURCE = range(5)
TONES = {1: "Positive", 0: "Neutral", -1: "Negative"}
_COLUMNS = (("Time", 142), ("Tickers", 96), ("Tone", 70), ("Headline", 0), ("Source", 112))
_ROOT = QModelIndex()
_DISPLAY, _TIP, _COLOUR, _ALIGNMENT = (
    int(Qt.ItemDataRole[name])
    for name in ("DisplayRole", "ToolTipRole", "ForegroundRole", "TextAlignmentRole")
)
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value


@dataclass(frozen=True, eq=False)
class Page:
    """Stories with their `sentiment`, and the text of their cells, which is made off the GUI thread."""

    stories: pd.DataFrame
    cells: list[list[str]]


def as_page(stories: pd.DataFrame, zone: str) -> Page:
    when = (
        stories["time"]
        .dt.tz_convert(zone)
        .dt.strftime("%Y-%m-%d %H:%M")
        .fillna(stories["date"].dt.strftime("%Y-%m-%d"))
    )
    tones = stories["sentiment"].map(TONES | {0: ""})
    columns = [when, stories["tickers"], tones, stories["headline"].str[:400], stories["source"]]
    return Page(stories, pd.concat(columns, axis=1).fillna("").to_numpy().tolist())


class StoryModel(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.newest_first, self.zone = True, "UTC"
        self._count = 0
        self._pages: dict[int, Page] = {}
        self._asked: dict[str, int] = {}

    def show(self, count: int, first: Page, read: Callable[[int], Page]) -> None:
        """`read` gives the page of that number, and is called off the GUI thread."""
        self.beginResetModel()
        for slot in self._asked:
            self._workspace.forget(self, slot)
        self._count, self._read, self._pages, self._asked = count, read, {0: first}, {}
        self.endResetModel()

    def story(self, row: int) -> pd.DataFrame | None:
        """A frame of one row, or None while its page is being read."""
        page = self._page(row) if row >= 0 else None
        return page.stories.iloc[[row % PAGE]] if page else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_COLUMNS)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP, _COLOUR) or not (page := self._page(index.row())):
            return None
        column = index.column()
        text = page.cells[index.row() % PAGE][column]
        if role == _COLOUR:
            colours = theme.colours()
            tone = colours.positive if text == TONES[1] else colours.negative
            return QColor(
                tone if column == TONE else colours.muted if column in (TIME, SOURCE) else colours.text
            )
        return text if role == _DISPLAY else as_tip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal:
            city = self.zone.rpartition("/")[2].replace("_", " ")
            return _COLUMNS[section][0] + f", {city} {'↓' if self.newest_first else '↑'}" * (section == TIME)
        return _LEFT if role == _ALIGNMENT else None

    def _page(self, row: int) -> Page | None:
        number = row // PAGE
        # At most two pages are in view, one odd and one even, so a request drops any that was scrolled past.
        slot = str(number % 2)
        if number not in self._pages and self._asked.get(slot) != number:
            self._asked[slot], read = number, self._read
            self._workspace.read(self, lambda: read(number), lambda page: self._keep(number, page), key=slot)
        page = self._pages.get(number)
        # An undo can shorten the list before the pane has heard of it.
        return page if page and row % PAGE < len(page.cells) else None

    def _keep(self, number: int, page: Page) -> None:
        del self._asked[str(number % 2)]
        self._pages[number] = page
        if len(self._pages) > PAGES_KEPT:
            del self._pages[next(iter(self._pages))]
        last = min((number + 1) * PAGE, self._count) - 1
        self.dataChanged.emit(self.index(number * PAGE, 0), self.index(last, SOURCE))


class StoryList(QTableView):
    """`story_chosen` gives a frame of one row, as soon as the chosen story has been read."""

    story_chosen = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.stories = StoryModel(workspace)
        self.setModel(self.stories)
        self.setAccessibleName("Stories")
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setFont(theme.figures_font())
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setSelectionModel(QItemSelectionModel(self.stories, header))
        header.setFixedHeight(ROW_HEIGHT + 2)
        for position, (_, width) in enumerate(_COLUMNS):
            header.resizeSection(position, width)
        header.setSectionResizeMode(HEADLINE, QHeaderView.ResizeMode.Stretch)
        self._awaited = False
        self.selectionModel().currentRowChanged.connect(self._choose)
        self.stories.dataChanged.connect(lambda: self._choose() if self._awaited else None)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would ask for every row of the list."""

    def _choose(self) -> None:
        story = self.stories.story(self.currentIndex().row())
        self._awaited = story is None
        if story is not None:
            self.story_chosen.emit(story)
