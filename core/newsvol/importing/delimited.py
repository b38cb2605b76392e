"""Tables in text: comma, semicolon, tab, bar or space between the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from newsvol.errors import NewsVolError
from newsvol.importing import headings
from newsvol.importing.limits import MAX_FIELD_BYTES, check_empty_cells
from newsvol.importing.spellings import are_dates
from newsvol.importing.table import TEXT, TOP_ROWS, Table, find_header
from newsvol.jobs.progress import Progress

# Decimal commas and prose also split evenly on the comma, so it comes last and loses a tie.
DELIMITERS = "\t;|,"
_TOP_BYTES = 2**19

csv.field_size_limit(2 * MAX_FIELD_BYTES)


@dataclass(frozen=True)
class _Split:
    """The first rows under one delimiter, with the line on which each ends."""

    delimiter: str
    quoted: bool
    rows: list[list[str]]
    ends: list[int]

    def merit(self) -> tuple[int, float]:
        """The most headings known in one row, and the share of rows with the usual number of cells."""
        rows = [row for row in self.rows if any(row)]
        if not rows:
            return 0, 0.0
        width, count = Counter(map(len, rows[len(rows) // 3 :])).most_common(1)[0]
        known = max(sum(map(headings.is_known, row[:40])) if len(row) > 1 else 0 for row in rows[:20])
        even = count / len(rows[len(rows) // 3 :])
        return known, round(even, 1) if width > 1 and even > 0.5 else 0.0


def read_delimited(name: str, data: bytes, named: Collection[str], progress: Progress) -> Table:
    """The table in UTF-8 text."""
    split = max((_split(data, delimiter) for delimiter in DELIMITERS), key=_Split.merit)
    if split.merit() == (0, 0.0):
        data, split = _without_delimiter(data)
    header = find_header(split.rows, named)
    width = len(header.headings)
    skipped = split.ends[header.rows - 1] if header.rows else 0
    start = sum(map(len, islice(io.BytesIO(data), skipped)))
    if start >= len(data) or not width:
        return header.over(name, [pa.array([], TEXT)] * width, np.arange(0))
    line_count = data.count(b"\n", start, -1) + 1
    # A cell that is written takes a byte at least; the margin is for line breaks within cells.
    check_empty_cells(width * line_count - 10 * len(data))
    columns, uneven = _read_cells(name, pa.py_buffer(data)[start:], width, split, progress)
    columns, broken, padded = _with_uneven_rows(columns, uneven, split, cut=not data.endswith(b"\n"))
    lines = np.arange(len(columns[0]), dtype=np.int32) + skipped + 1
    if line_count != len(lines):
        extra = np.zeros_like(lines)
        for cells in columns:
            progress.check()
            extra += pc.count_substring(cells, "\n").to_numpy()
        for row, _, text in broken:
            extra[row] += text.count("\n")
        lines += np.cumsum(extra) - extra
    listed = tuple((int(lines[row]), reason, text) for row, reason, text in broken)
    short = tuple(int(lines[row]) for row in padded)
    return replace(header.over(name, columns, lines), broken=listed, short=short, delimiter=split.delimiter)


def _split(data: bytes, delimiter: str) -> _Split:
    top = data[:_TOP_BYTES].decode(errors="ignore")
    # Tab-separated files are often written without quoting, and then a quote that opens a cell is just text.
    quoted = delimiter != "\t" or not re.search(r'(?m)(^|\t)"(?:[^"\t]|"")*+"[^\t\r\n]', top)
    reader = csv.reader(
        (line.replace("\r", "") for line in io.StringIO(top)),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    numbered = [(row, reader.line_num) for row in islice(reader, TOP_ROWS)]
    return _Split(delimiter, quoted, [row for row, _ in numbered], [end for _, end in numbered])


def _without_delimiter(data: bytes) -> tuple[bytes, _Split]:
    """Columns of numbers set apart by spaces, or else a single column."""
    lines = data[:_TOP_BYTES].decode(errors="ignore").splitlines()[:TOP_ROWS]
    figures = [line.split() for line in lines if re.fullmatch(r"[\d\s.,:/+-]+", line) and line.strip()]
    if figures and are_dates([cells[0] for cells in figures]).all():
        data = re.sub(rb"(?m)^ +|(?<! ) ++(?=\r?$)", b"", data)
        data = re.sub(rb" +", b"\t", re.sub(rb"(?i)(adj) (close)", rb"\1_\2", data))
    return data, _split(data, "\t")


def _read_cells(
    name: str, body: pa.Buffer, width: int, split: _Split, progress: Progress
) -> tuple[list[pa.Array], dict[int, str]]:
    """The rows that have `width` cells, and the text of each other row by its position among all."""
    uneven: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    names = [str(column) for column in range(width)]
    batches = []
    try:
        reader = arrow_csv.open_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=MAX_FIELD_BYTES),
            arrow_csv.ParseOptions(
                delimiter=split.delimiter,
                quote_char='"' if split.quoted else False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
        for batch in reader:
            progress.check()
            batches.append(batch)
    except pa.ArrowInvalid as error:
        raise NewsVolError(
            f"{name} has a row longer than {MAX_FIELD_BYTES // 2**20} MB, or a quote that is never closed."
        ) from error
    chunked = pa.Table.from_batches(batches, reader.schema).columns
    del batches
    columns = []
    while chunked:
        progress.check()
        columns.append(chunked.pop(0).combine_chunks())
    return columns, uneven


def _with_uneven_rows(
    columns: list[pa.Array], uneven: dict[int, str], split: _Split, cut: bool
) -> tuple[list[pa.Array], list[tuple[int, str, str]], list[int]]:
    """Put back the rows that lack last cells or add empty ones.

    Also returns the (row, reason, text) of those past mending, which stay empty, and the padded rows.
    """
    if not uneven:
        return columns, [], []
    width, total = len(columns), len(columns[0]) + len(uneven)
    mended, broken, padded = [], [], []
    for row, text in uneven.items():
        cells = next(csv.reader(text.splitlines(keepends=True), delimiter=split.delimiter), [])
        if any(cell.strip() for cell in cells[width:]):
            broken.append((row, "More cells than there are columns", text))
            cells = []
        elif cut and row == total - 1 and len(cells) < width and text.strip():
            broken.append((row, "The file ends in the middle of this row", text))
            cells = []
        elif 1 < len(cells) < width and any(cells):
            padded.append(row)
        mended.append(cells[:width] + [""] * (width - len(cells)))
    positions = np.fromiter(uneven, int)
    order = np.argsort(np.concatenate([np.delete(np.arange(total), positions), positions]), kind="stable")
    joined = zip(columns, zip(*mended, strict=True), strict=True)
    columns = [pa.concat_arrays([even, pa.array(added, TEXT)]).take(order) for even, added in joined]
    return columns, broken, padded
