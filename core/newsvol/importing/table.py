"""A table of cells under headings, and how the headings are found among the first rows of a file."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.importing import headings
from newsvol.importing.limits import check_columns
from newsvol.importing.spellings import are_dates, read_parts
from newsvol.importing.tickers import looks_like_ticker

TEXT = pa.large_string()
TOP_ROWS = 60
SAMPLE_ROWS = 100


@dataclass(frozen=True)
class Table:
    """Cells as the file gives them: text, with "" for nothing, or numbers where the format has them.

    `lines` gives each row's line in the file; in a table pooled from one-story files it indexes `members`.
    `owners` gives the ticker over each column, where there is a row of those, and `titles` are the rows above
    the headings. `broken` lists the (line, reason, text) of what could not be split into cells, and `short`
    the lines that had too few.
    """

    name: str
    headings: tuple[str, ...]
    columns: tuple[pa.Array, ...]
    lines: np.ndarray
    headed: bool = True
    owners: tuple[str, ...] = ()
    titles: tuple[tuple[str, ...], ...] = ()
    broken: tuple[tuple[int, str, str], ...] = ()
    short: tuple[int, ...] = ()
    members: tuple[str, ...] = ()
    sheet: str = ""
    delimiter: str = ""
    encoding: str = ""
    unit: str = "line"
    _samples: dict[int, list[str]] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.lines)

    def text(self, column: int) -> pa.Array:
        return as_text(self.columns[column])

    def sample(self, column: int) -> list[str]:
        """Some of a column's filled cells, from all along it."""
        if column not in self._samples:
            filled = np.flatnonzero(~is_empty(self.columns[column]))
            rows = filled[np.linspace(0, len(filled) - 1, min(len(filled), SAMPLE_ROWS)).astype(int)]
            cells = (cell.strip() for cell in as_text(self.columns[column].take(rows)).to_pylist())
            self._samples[column] = [cell for cell in cells if cell]
        return self._samples[column]

    def take(self, rows: np.ndarray) -> "Table":
        return replace(
            self, columns=tuple(cells.take(rows) for cells in self.columns), lines=self.lines[rows]
        )

    def with_date_joined(self) -> "Table":
        """With a column of dates in place of the days, where year, month and day have a column each."""
        found = [
            [n for n, name in enumerate(self.headings) if headings.shows(part, name)]
            for part in ("year", "month", "day")
        ]
        if not all(found) or not all(cell.isdecimal() for cell in self.sample(found[2][0])):
            return self
        names, columns = list(self.headings), list(self.columns)
        names[found[2][0]] = "-".join(names[column] for column, *_ in found)
        columns[found[2][0]] = pc.binary_join_element_wise(
            *(self.text(column) for column, *_ in found), pa.scalar("-", TEXT)
        )
        return replace(self, headings=tuple(names), columns=tuple(columns))

    def without_empty_rows(self) -> "Table":
        empty = np.ones(len(self), bool)
        for cells in self.columns:
            if empty.any():
                empty &= is_empty(cells)
        return self.take(np.flatnonzero(~empty)) if empty.any() else self

    def place(self, row: int) -> str:
        """Where a row stands, for a message."""
        line = self.lines[row]
        return self.members[line] if self.members else f"{self.unit} {line:,} of {self.name}"

    def stated(self, kind: str, name: str) -> str | None:
        """The value of a field that a title row states for the whole table, as in "Ticker: QVLT"."""
        for title in self.titles:
            cells = title if len(title) > 1 else re.split(r"\s*[:=]\s*", title[0], maxsplit=1)
            if len(cells) == 2 and headings.matches(cells[:1], kind, name):
                return cells[1]
        return None

    def stated_ticker(self) -> str | None:
        """The ticker in a title row: after a label, or alone in Bloomberg's spelling."""
        alone = (
            cell for title in self.titles for cell in title if cell.lower().endswith((" equity", " index"))
        )
        return next(
            filter(looks_like_ticker, [(self.stated("prices", "ticker") or "").upper(), *alone]), None
        )


def as_text(cells: pa.Array) -> pa.Array:
    if pa.types.is_floating(cells.type):
        # Whole numbers, such as milliseconds since 1970, must not come out as 1.7e+12.
        with suppress(pa.ArrowInvalid):
            cells = cells.cast(pa.int64())
    return cells.cast(TEXT).fill_null("")


def is_empty(cells: pa.Array) -> np.ndarray:
    return flags(pc.equal(cells, "") if cells.type == TEXT else cells.is_null(nan_is_null=True))


def flags(booleans: pa.Array) -> np.ndarray:
    return booleans.to_numpy(zero_copy_only=False)


@dataclass(frozen=True)
class Header:
    """The headings of a table, and the number of rows that come before its data."""

    headings: tuple[str, ...]
    rows: int
    headed: bool
    owners: tuple[str, ...] = ()
    titles: tuple[tuple[str, ...], ...] = ()

    def over(self, name: str, columns: Sequence[pa.Array], lines: np.ndarray) -> Table:
        table = Table(name, self.headings, tuple(columns), lines, self.headed, self.owners, self.titles)
        return table.without_empty_rows().with_date_joined()


def table_of_rows(name: str, rows: list[list[str]], named: Collection[str]) -> Table:
    """The table in a grid of cells whose first row is line 1."""
    header = find_header(rows[:TOP_ROWS], named)
    body = rows[header.rows :]
    columns = [
        pa.array([row[column] if column < len(row) else "" for row in body], TEXT)
        for column in range(len(header.headings))
    ]
    return header.over(name, columns, np.arange(header.rows, len(rows)) + 1)


def find_header(top: list[list[str]], named: Collection[str]) -> Header:
    """Tell titles, headings and data apart. `named` are the headings that the analyst has given."""
    width = max(map(len, top), default=0)
    check_columns(width)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in top]
    dated = are_dates([cell for row in rows for cell in row]).reshape(len(rows), width).sum(axis=1) > 0
    if width and not dated.any():
        # A workbook's day numbers, or months as YYYYMM.
        dated = read_parts(pa.array([row[0] for row in rows], TEXT)).plausible
    filled = np.array([sum(map(bool, row)) for row in rows])
    main = _heading_row(rows, dated, filled, named)
    if main is None:
        first = _first_data_row(dated, filled)
        usual = Counter(len(row) for row in top[first:] if any(row)).most_common(1)
        numbers = tuple(str(column + 1) for column in range(usual[0][0] if usual else 0))
        return Header(numbers, first, headed=False, titles=_titles(rows[:first]))
    last = main
    while dated.any() and last + 1 < len(rows) and not dated[last + 1] and _continues(rows[last + 1]):
        last += 1
    names = list(rows[main])
    for row in rows[main + 1 : last + 1]:
        if headings.field_named(row[0], "prices") == "date":
            names[0] = row[0]
    owners = _owners(names, rows[main + 1 : last + 1] + rows[:main][::-1])
    if owners and all(owners[1:]) and not all(names[1:]):
        names = names[:1] + _spread(names[1:])
    if not owners:
        names = _fitted(names[: len(top[main])], [row for row in top[last + 1 :] if any(row)])
    numbered = tuple(name or str(column + 1) for column, name in enumerate(names))
    return Header(
        numbered, last + 1, True, tuple(_spread(owners)), _titles(rows[:main] + rows[main + 1 : last + 1])
    )


def _heading_row(
    rows: list[list[str]], dated: np.ndarray, filled: np.ndarray, named: Collection[str]
) -> int | None:
    """The row with the most known headings; failing that, a full row of words just above the data."""
    if not filled.any():
        return None
    given = {headings.key(name) for name in named if not name.isdigit()} - {""}
    usual = np.median(filled[filled > 0])
    scores = {}
    for number, row in enumerate(rows):
        # Titles may carry a few dates, but a full dated row is data.
        under_data = dated[:number].sum() > 4 or (dated & (filled >= max(3, usual)))[:number].sum() > 1
        stands_over_data = not under_data and (dated[number:].any() or dated.sum() <= 2)
        wide_enough = filled[number] + (not row[0]) >= max(min(2, usual), usual / 2)
        if not dated[number] and stands_over_data and wide_enough:
            known = [cell for cell in row if headings.is_known(cell) or headings.key(cell) in given]
            if known and (dated.any() or _heads_words(row, given, opening=not filled[:number].any())):
                scores[number] = (len(known), filled[number], -number)
    if scores:
        return max(scores, key=scores.__getitem__)
    above = np.flatnonzero(filled[: _first_data_row(dated, filled)])
    if above.size and filled[above[-1]] + (not rows[above[-1]][0]) >= max(2, usual):
        return int(above[-1])
    return None


def _fitted(names: list[str], data: list[list[str]]) -> list[str]:
    """Headings for rows that all have one cell more: a delimiter ends each, or R has put its name first."""
    if data and all(len(row) == len(names) + 1 for row in data):
        if not any(row[-1].strip() for row in data):
            return [*names, ""]
        labels = [row[0] for row in data]
        if labels[:2] == ["1", "2"] or (
            are_dates(labels).all() and not headings.matches(names, "news", "date")
        ):
            return ["", *names]
    return names


def _heads_words(row: list[str], given: set[str], opening: bool) -> bool:
    """Whether a row heads a table without dates. Its data may be words, and many a word is also a heading."""
    cells = [cell for cell in row if cell]
    categories = [headings.key(cell) in headings.meanings("categories") for cell in cells]
    if given & set(map(headings.key, cells)) or sum(map(headings.is_known, cells)) > 2:
        return True
    if any(re.fullmatch(r"[-+\d.,]+", cell) for cell in cells[1:]) and not opening:
        return False
    if all(categories) or headings.matches(cells, "wordlist", "word"):
        return opening or len(cells) > 2 or (len(cells) == 2 and categories != [False, True])
    return (
        len(cells) > 1
        and not any(categories)
        and any(headings.matches(cells, "prices", name) for name in ("date", "ticker"))
    )


def _first_data_row(dated: np.ndarray, filled: np.ndarray) -> int:
    if not dated.any():
        return 0
    return int(np.argmax(dated & (filled >= min(2, filled[dated].max()))))


def _continues(row: list[str]) -> bool:
    """Whether a row under the headings is a further row of them, as yfinance writes two."""
    if row[0]:
        return headings.field_named(row[0], "prices") in ("date", "ticker") and not any(
            headings.is_known(cell) for cell in row[1:]
        )
    return any(row) and all(looks_like_ticker(cell) and not cell.isdigit() for cell in row if cell)


def _owners(names: list[str], neighbours: list[list[str]]) -> list[str]:
    """The neighbouring row that gives the ticker of each column, where headings repeat."""
    known = [headings.key(name) for name in names if headings.field_named(name, "prices")]
    for row in neighbours:
        labelled = headings.field_named(row[0], "prices") == "ticker" and not looks_like_ticker(row[0])
        cells = ["" if labelled else row[0], *row[1:]]
        tickers = [cell for cell in cells if cell]
        several = len(set(known)) < len(known) or (labelled and len(tickers) > 2)
        if several and tickers and (labelled or all(map(looks_like_ticker, tickers))):
            return cells
    return []


def _spread(cells: list[str]) -> list[str]:
    """Carry each cell rightwards over the empty ones, as a merged cell reads."""
    spread: list[str] = []
    for cell in cells:
        spread.append(cell or (spread[-1] if spread else ""))
    return spread


def _titles(rows: list[list[str]]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(dict.fromkeys(filter(None, row))) for row in rows if any(row))
