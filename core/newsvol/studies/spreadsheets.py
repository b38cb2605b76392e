"""Tables as files for a spreadsheet, in which text stays text."""

import io
import re
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from newsvol.errors import NewsVolError
from newsvol.studies.cells import as_read
from newsvol.studies.files import by_suffix, replacing, write_bytes
from newsvol.studies.latex import write_latex
from newsvol.studies.result import Table

EXCEL_ROWS = 1_048_575
# How a text begins that a spreadsheet would run as a formula.
FORMULA = r"^([=+\-@\t\r])"


def write_table(table: Table, path: Path) -> None:
    """By the path's suffix, under headings in words. Only LaTeX rounds the numbers as the window does."""
    write = by_suffix(path, {".csv": write_csv, ".xlsx": write_excel, ".tex": None})
    if write:
        write(as_read(table, np.arange(len(table.frame)), range(table.frame.shape[1])), path)
    else:
        write_latex(table, path)


def inert_headings(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.rename(columns=lambda heading: re.sub(FORMULA, r"'\1", str(heading)))


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    with replacing(path) as file:
        stream_csv(frame, file)


def stream_csv(frame: pd.DataFrame, file: IO[bytes]) -> None:
    """UTF-8 CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = pa.Table.from_pandas(frame, preserve_index=False)
    table = pa.table([_as_written(column) for column in table.columns], names=table.column_names)
    texts = [column for column in table.columns if pa.types.is_large_string(column.type)]
    quoted = any(pc.any(pc.match_substring_regex(text, '[",\r\n]')).as_py() for text in texts)
    # With the longer line end, a heading that holds either of its characters is quoted.
    headings = inert_headings(frame.head(0)).to_csv(index=False, lineterminator="\r\n")
    file.write(f"{headings[:-2]}\n".encode())
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="needed" if quoted else "none")
    pyarrow.csv.write_csv(table, file, options)


def write_excel(frame: pd.DataFrame, path: Path) -> None:
    """An Excel workbook, with instants in UTC."""
    if len(frame) > EXCEL_ROWS:
        raise NewsVolError(
            f"Excel holds {EXCEL_ROWS:,} rows and this table has {len(frame):,}. Export it as CSV."
        )
    instants = {name: frame[name].dt.tz_convert(None) for name in frame.select_dtypes("datetimetz")}
    with pd.ExcelWriter(
        made := io.BytesIO(), "xlsxwriter", engine_kwargs={"options": {"in_memory": True}}
    ) as book:
        sheet = book.book.add_worksheet("Sheet1")
        # Left to itself, XlsxWriter makes a formula of =A1 and of {=A1}, and a link of an address.
        sheet.add_write_handler(str, _write_text)
        frame.assign(**instants).to_excel(book, index=False, freeze_panes=(1, 0))
        for position, (heading, cells) in enumerate(frame.head(100).items()):
            widest = max(len(str(each)) for each in (heading, *cells))
            sheet.set_column(position, position, min(widest + 2, 60))
    write_bytes(made.getvalue(), path)


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    return sheet.write_string(row, column, text, *style) if text else 0


def _as_written(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_timestamp(kind) and kind.tz is None:
        days = column.cast(pa.date32())
        # A clock time without a zone, such as when a run finished, is more than its day.
        return days if days.cast(kind).equals(column) else column
    if pa.types.is_dictionary(kind) or pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return pc.replace_substring_regex(column.cast(pa.large_string()), FORMULA, r"'\1")
    return column
