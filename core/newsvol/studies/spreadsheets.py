"""Frames as files for a spreadsheet, in which text stays text."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from newsvol.errors import NewsVolError

EXCEL_ROWS = 1_048_575


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """UTF-8 CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = pa.Table.from_pandas(frame, preserve_index=False)
    table = pa.table([_as_written(column) for column in table.columns], names=table.column_names)
    texts = [column for column in table.columns if pa.types.is_large_string(column.type)]
    quoted = any(pc.any(pc.match_substring_regex(text, '[",\r\n]')).as_py() for text in texts)
    with path.open("wb") as file:
        file.write(frame.head(0).to_csv(index=False, lineterminator="\n").encode())
        options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="needed" if quoted else "none")
        pyarrow.csv.write_csv(table, file, options)


def write_excel(frame: pd.DataFrame, path: Path) -> None:
    """An Excel workbook, with instants in UTC."""
    if len(frame) > EXCEL_ROWS:
        raise NewsVolError(
            f"Excel holds {EXCEL_ROWS:,} rows and this table has {len(frame):,}. Export it as CSV."
        )
    instants = {name: frame[name].dt.tz_convert(None) for name in frame.select_dtypes("datetimetz")}
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with path.open("wb") as file:
        frame.assign(**instants).to_excel(
            file, index=False, engine="xlsxwriter", engine_kwargs={"options": options}
        )


def _as_written(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_timestamp(kind) and kind.tz is None:
        return column.cast(pa.date32())
    if pa.types.is_dictionary(kind) or pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return pc.replace_substring_regex(column.cast(pa.large_string()), r"^([=+\-@\t\r])", r"'\1")
    return column
