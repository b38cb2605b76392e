"""A `Table` as Qt sees it, and the sorting, filtering and copying that are done off the GUI thread."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from newsvol.studies.cells import as_read, cell_text, in_words, is_number
from newsvol.studies.result import Table
from newsvol.studies.spreadsheets import FORMULA, inert_headings
from newsvol_desktop.widgets.parts import as_tip

Index = QModelIndex | QPersistentModelIndex
# A column's position, and whether it descends.
Sorting = tuple[int, bool] | None

_ROOT = QModelIndex()
_DISPLAY, _ALIGNMENT, _TIP = (
    int(role)
    for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.ToolTipRole)
)
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


def on_two_lines(heading: str) -> str:
    """Broken at the space nearest its middle."""
    spaces = [position for position, sign in enumerate(heading) if sign == " "]
    at = min(spaces, key=lambda position: abs(2 * position - len(heading)), default=0)
    return f"{heading[:at]}\n{heading[at + 1 :]}" if at else heading


def arrange(table: Table, wanted: str, sorting: Sorting) -> np.ndarray:
    """The positions of the rows whose text or dates hold every word wanted, in order."""
    frame = table.frame
    rows = np.arange(len(frame))
    if sorting:
        cells = in_words(frame.iloc[:, sorting[0]], table.words).reset_index(drop=True)
        rows = cells.sort_values(ascending=not sorting[1], kind="stable").index.to_numpy()
    if wanted.strip():
        texts = [_searchable(cells, table.words) for _, cells in frame.items() if not is_number(cells)]
        for word in wanted.split():
            found = np.zeros(len(frame), bool)
            for codes, distinct in texts:
                found |= distinct.str.contains(word, case=False, regex=False).to_numpy(bool)[codes]
            rows = rows[found[rows]]
    return rows


def as_clipboard_text(table: Table, rows: np.ndarray, columns: Sequence[int]) -> str:
    """Cells parted by tabs, under their headings if several. No text pastes as a formula."""
    frame = inert_headings(as_read(table, rows, columns))
    for name in frame.select_dtypes(["str", "object"]):
        frame[name] = frame[name].astype("str").str.replace(FORMULA, r"'\1", regex=True)
    # Small chunks let the GUI thread in between them.
    text = frame.to_csv(sep="\t", index=False, header=frame.size > 1, lineterminator="\n", chunksize=1000)
    return str(text.removesuffix("\n"))


def _searchable(cells: pd.Series, words: dict[str, str]) -> tuple[np.ndarray, pd.Series]:
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    values = pd.Series(distinct)
    if pd.api.types.is_bool_dtype(values):
        values = values.map({True: "Yes", False: "No"})
    elif pd.api.types.is_datetime64_any_dtype(values):
        values = values.dt.tz_localize(None).astype("timestamp[us][pyarrow]")
    return codes, in_words(values, words).astype("str").fillna("")


class TableModel(QAbstractTableModel):
    """Shows the table's `rows`, formatting each cell only when it comes into view."""

    def __init__(self) -> None:
        super().__init__()
        self.two_lines = False
        self.show(Table("", pd.DataFrame()), np.arange(0), None)

    def show(self, table: Table, rows: np.ndarray, sorting: Sorting) -> None:
        self.beginResetModel()
        self.table, self.rows, self.sorting = table, rows, sorting
        self._cells = [cells.array for _, cells in table.frame.items()]
        self._columns = [table.column(name) for name in table.frame.columns]
        self.numeric = np.array([is_number(cells) for _, cells in table.frame.items()], bool)
        self._alignments = [_RIGHT if numeric else _LEFT for numeric in self.numeric]
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns)

    def text(self, row: int, column: int) -> str:
        return cell_text(self._cells[column][self.rows[row]], self._columns[column].format, self.table.words)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        if role == _ALIGNMENT:
            return self._alignments[index.column()]
        if role == _TIP and len(text := self.text(index.row(), index.column())) > 24:
            return as_tip(text[:1000])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal:
            arrow = (
                " ↓" if self.sorting == (section, True) else " ↑" if self.sorting == (section, False) else ""
            )
            heading = self._columns[section].label
            return (on_two_lines(heading) if self.two_lines else heading) + arrow
        if role == _ALIGNMENT and orientation == Qt.Orientation.Horizontal:
            return self._alignments[section]
        return None
