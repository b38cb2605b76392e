"""The view of a `Table`: sort, filter, copy and export, at any size."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QFontMetrics, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QMenu, QTableView, QWidget

from newsvol.studies.result import Table
from newsvol.studies.spreadsheets import write_table
from newsvol_desktop import theme
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.parts import ElidedLabel, column, label, row, set_tone, tool
from newsvol_desktop.widgets.table_model import (
    Sorting,
    TableModel,
    arrange,
    as_clipboard_text,
    on_two_lines,
)
from newsvol_desktop.workspace import Workspace

ROW_HEIGHT = 24
CELL_PADDING, SPARE_PADDING = 19, 8
SCROLL_BAR = 10
SORT_ARROW = 8
WIDEST_COLUMN = 420
NARROWEST_PROSE = 170
ROWS_MEASURED = 30
_SORT = "Sort by this column"


class TableView(QWidget):
    """A table under its title. The signals give a row of the frame, as a Series.

    `row_clicked` comes from a click or Enter, `row_selected` also from the arrow keys, and `row_opened` from
    a double click or Enter. Panes may add their own controls to `toolbar`.
    """

    row_clicked = Signal(object)
    row_selected = Signal(object)
    row_opened = Signal(object)

    def __init__(self, workspace: Workspace, *, filterable: bool = True) -> None:
        super().__init__()
        self._workspace = workspace
        self.model = TableModel()
        self._needs = np.zeros((3, 0))
        self._most_rows = 0
        self.title = ElidedLabel(role="heading")
        self._count, self._note = label(role="small"), label(role="small", wrap=True)
        self._note.hide()
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.filter.setFixedWidth(140)
        self.filter.textChanged.connect(lambda: self._arrange(self.model.sorting))
        self.grid = self._make_grid()
        self.empty = label(role="muted")
        self.empty.hide()
        self.grid.viewport().setLayout(row(None, self.empty, None))
        export = tool("export", "Copy or export the table")
        export.setMenu(QMenu(export))
        export.menu().addActions([action for action in self.grid.actions() if action.text() != _SORT])
        self.toolbar = row(self.title, self._count, self.filter, export, grow=self.title)
        self.setLayout(column(self.toolbar, self.grid, self._note, spacing=5, grow=self.grid))
        if not filterable:
            self.filter.hide()

    @property
    def table(self) -> Table:
        return self.model.table

    def set_table(self, table: Table, if_empty: str = "No rows.") -> None:
        """Show a table. If it has the columns of the last, the sorting and the filter stay."""
        self.empty.setText(if_empty if table.frame.empty else "No row matches the filter.")
        alike = table.frame.columns.equals(self.table.frame.columns)
        sorting = self.model.sorting if alike else None
        self._workspace.forget(self)
        self.title.setText(table.title)
        self._note.setText(table.note)
        self._note.setVisible(bool(table.note))
        self._show(table, None, np.arange(len(table.frame)))
        if not alike:
            self.filter.clear()
        if sorting or self.filter.text():
            self._arrange(sorting)

    def current_row(self) -> pd.Series | None:
        index = self.grid.currentIndex()
        return self._row(index) if index.isValid() else None

    def fit_rows(self, most: int) -> None:
        """Be just tall enough for the rows, or for `most` of them."""
        self._most_rows = most
        self._share_width()

    def copy(self) -> None:
        """Copy the selected rows, or with none selected all that are shown."""
        selection = self.grid.selectionModel().selection()
        spans = [
            np.arange(selection.at(i).top(), selection.at(i).bottom() + 1) for i in range(selection.count())
        ]
        rows = self.model.rows[np.unique(np.concatenate(spans))] if spans else self.model.rows
        self._copy(rows, list(range(self.model.columnCount())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _make_grid(self) -> QTableView:
        grid = QTableView(showGrid=False, wordWrap=False)
        grid.setAlternatingRowColors(True)
        grid.setTabKeyNavigation(False)
        grid.setFont(theme.figures_font())
        grid.setModel(self.model)
        grid.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        grid.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        grid.verticalHeader().hide()
        grid.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        grid.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = grid.horizontalHeader()
        # A header that shares the selection asks of every row whether it is selected, each time it paints.
        header.setSelectionModel(QItemSelectionModel(self.model, header))
        header.setStretchLastSection(True)
        header.sectionClicked.connect(self._sort_by)
        grid.clicked.connect(lambda index: self.row_clicked.emit(self._row(index)))
        grid.doubleClicked.connect(lambda index: self.row_opened.emit(self._row(index)))
        grid.selectionModel().currentRowChanged.connect(self._select)
        grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        commands: list[tuple[str, Callable[[], None]]] = [
            ("Copy rows", self.copy),
            ("Copy cell", self._copy_cell),
            (_SORT, lambda: self._sort_by(max(grid.currentIndex().column(), 0))),
            ("Export as CSV…", partial(self._export, "CSV", ".csv")),
            ("Export to Excel…", partial(self._export, "Excel", ".xlsx")),
            ("Export as LaTeX…", partial(self._export, "LaTeX", ".tex")),
        ]
        for text, command in commands:
            grid.addAction(text).triggered.connect(lambda _=False, command=command: command())
        grid.actions()[0].setShortcut(QKeySequence.StandardKey.Copy)
        grid.actions()[0].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        enter = QAction(self, shortcutContext=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        enter.setShortcuts([QKeySequence(Qt.Key.Key_Return), QKeySequence(Qt.Key.Key_Enter)])
        enter.triggered.connect(self._enter)
        self.addAction(enter)
        return grid

    def _row(self, index: QModelIndex) -> pd.Series:
        return self.table.frame.iloc[self.model.rows[index.row()]]

    def _select(self, index: QModelIndex) -> None:
        if index.isValid():
            self.row_selected.emit(self._row(index))

    def _enter(self) -> None:
        if self.grid.hasFocus() and (current := self.current_row()) is not None:
            self.row_clicked.emit(current)
            self.row_opened.emit(current)

    def _sort_by(self, section: int) -> None:
        """Ascending, then descending, then as it came."""
        following: dict[Sorting, Sorting] = {(section, False): (section, True), (section, True): None}
        self._arrange(following.get(self.model.sorting, (section, False)))

    def _arrange(self, sorting: Sorting) -> None:
        work = partial(arrange, self.table, self.filter.text(), sorting)
        self._workspace.read(self, work, partial(self._show, self.table, sorting))

    def _show(self, table: Table, sorting: Sorting, rows: np.ndarray) -> None:
        fresh = table is not self.table
        self.model.show(table, rows, sorting)
        if fresh:
            self._measure_columns()
        self.empty.setVisible(not len(rows))
        total = len(table.frame)
        shown = f"{len(rows):,} of " if len(rows) < total else ""
        self._count.setText(f"{shown}{total:,} rows" if shown or total > 10 else "")
        self._share_width()

    def _measure_columns(self) -> None:
        """For each column, the width that its cells need and that of its heading on one line and on two."""
        cells, small = QFontMetrics(theme.figures_font()), theme.small_font()
        small.setBold(True)
        count = self.model.rowCount()
        rows = np.linspace(0, count - 1, min(count, ROWS_MEASURED), dtype=int)
        self._needs = np.zeros((3, self.model.columnCount()))
        for position, name in enumerate(self.table.frame.columns):
            heading = self.table.column(name).label
            texts = [self.model.text(at, position)[:120] for at in rows]
            self._needs[0, position] = max(map(cells.horizontalAdvance, texts), default=0)
            self._needs[1:, position] = [
                QFontMetrics(small).size(0, text).width() + SORT_ARROW
                for text in (heading, on_two_lines(heading))
            ]
        self._needs = np.minimum(self._needs + CELL_PADDING, WIDEST_COLUMN)

    def _share_width(self) -> None:
        """Headings, prose and then padding give up what is lacking. Long prose gets most of what is spare."""
        room = self.width() - 2 - SCROLL_BAR
        cells, one_line, two_lines = self._needs
        cramped = np.maximum(cells, one_line).sum() > room
        widths = np.maximum(cells, two_lines if cramped else one_line)
        self.model.two_lines = bool((widths < one_line).any())
        prose = np.maximum(widths - NARROWEST_PROSE, 0) * ~self.model.numeric
        spare = room - widths.sum()
        dense = bool(spare + prose.sum() < 0)
        if dense != bool(self.grid.property("tone")):
            for part in (self.grid, self.grid.horizontalHeader()):
                set_tone(part, "dense" * dense)
        if dense:
            widths = np.maximum(cells, two_lines - SORT_ARROW) - SPARE_PADDING - prose
            spare = room - widths.sum()
        if spare < 0 and not dense:
            widths += prose * spare / prose.sum()
        elif spare > 0:
            shares = np.where(widths == WIDEST_COLUMN, 10, 1)
            widths += spare * shares / max(shares.sum(), 1)
        for position, width in enumerate(widths):
            self.grid.setColumnWidth(position, int(width))
        header = self.grid.horizontalHeader()
        header.setFixedHeight(ROW_HEIGHT + (16 if self.model.two_lines else 2))
        if self._most_rows:
            rows = min(max(len(self.table.frame), 1), self._most_rows)
            below = SCROLL_BAR * (widths.sum() > room + 1)
            self.grid.setFixedHeight(header.height() + rows * ROW_HEIGHT + 2 + below)

    def _copy_cell(self) -> None:
        if (index := self.grid.currentIndex()).isValid():
            self._copy(self.model.rows[[index.row()]], [index.column()])

    def _copy(self, rows: np.ndarray, columns: list[int]) -> None:
        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._workspace.announce("Copied." if len(rows) == 1 else f"Copied {len(rows):,} rows.")

        self._workspace.read(self, partial(as_clipboard_text, self.table, rows, columns), done, key="copy")

    def _export(self, kind: str, suffix: str) -> None:
        table, rows, workspace = self.table, self.model.rows, self._workspace
        name = f"{table.title or 'Table'}{suffix}"
        if path := dialogs.choose_target(self, "Export the table", name, f"{kind} (*{suffix})"):
            workspace.submit(
                workspace,
                f"Exporting {path.name}",
                lambda _: write_table(replace(table, frame=table.frame.iloc[rows]), path),
                lambda _: workspace.announce(f"Exported {len(rows):,} rows to {path}."),
            )
