"""Importing a pandas frame, through the same recognition, cleaning and funnel as a file."""

from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from newsvol.errors import NewsVolError
from newsvol.importing import add_reading, headings
from newsvol.importing.nested import table_of_columns
from newsvol.importing.options import ImportOptions
from newsvol.importing.reading import read_found
from newsvol.importing.spellings import are_dates
from newsvol.importing.table import Table
from newsvol.importing.tickers import looks_like_ticker
from newsvol.jobs.progress import Progress
from newsvol.store.imports import ImportRecord
from newsvol.store.project import Project

# It stands where a file's name would, and must not pass for a ticker or a series' name.
FRAME_NAME = "DataFrame"


def import_frame(project: Project, frame: pd.DataFrame | pd.Series, options: ImportOptions) -> ImportRecord:
    """Add the frame's rows to the project. A row is known in messages by its position, counted from 1."""
    options.check()
    if isinstance(frame, pd.Series):
        unnamed = "close" if options.kind == "prices" else "value"
        frame = frame.to_frame(unnamed if frame.name is None else frame.name)
    if not isinstance(frame, pd.DataFrame):
        raise NewsVolError(f"Give a pandas DataFrame or Series, not a {type(frame).__name__}.")
    if frame.columns.has_duplicates:
        raise NewsVolError("The DataFrame has two columns of one name. Rename or drop one.")
    if options.kind == "prices" and not (options.ticker or options.columns) and _is_wide(frame):
        frame = pd.concat({"close": frame}, axis=1)
    project.require_writable()
    reading = read_found([(_as_table(frame), False)], [FRAME_NAME], options, progress := Progress())
    return add_reading(project, reading, options, progress)


def _is_wide(frame: pd.DataFrame) -> bool:
    """Whether each column holds the closes of the ticker that heads it. LOW and OPEN are tickers too."""
    names = list(map(str, frame.columns))
    fields = [field for name in names if (field := headings.field_named(name, "prices"))]
    return (
        frame.columns.nlevels == 1
        and all(name == name.upper() for name in names)
        and not {"date", "ticker", "close", "adj_close"} & set(fields)
        and 2 * len(fields) < len(names)
        and all(map(pd.api.types.is_numeric_dtype, frame.dtypes))
    )


def _as_table(frame: pd.DataFrame) -> Table:
    if frame.columns.nlevels == 2:
        frame = _long(frame)
    own = {str(heading): values for heading, values in frame.items() if values.notna().any()}
    if "date" in own and isinstance(getattr(own.get("time"), "dtype", None), pd.DatetimeTZDtype):
        # As a project gives its rows: a story has its instant, or else its day.
        own["time"] = (
            own["time"].astype("str").where(own["time"].notna(), own.pop("date").astype("str").array)
        )
    # Of an index and a column with one name, the column stays.
    cells = {heading: _cells(values) for heading, values in (_index_columns(frame) | own).items()}
    table = replace(table_of_columns(FRAME_NAME, cells, len(frame)), unit="row")
    return table.without_empty_rows().with_date_joined()


def _long(frame: pd.DataFrame) -> pd.DataFrame:
    """From a column for each field and ticker, in either order, to a row for each date and ticker."""

    def share_of_fields(level: int) -> float:
        names = frame.columns.unique(level)
        return sum(bool(headings.field_named(str(name), "prices")) for name in names) / len(names)

    stacked = frame.stack(min((1, 0), key=share_of_fields)).dropna(how="all")
    return stacked.rename_axis([*frame.index.names, "ticker"])


def _index_columns(frame: pd.DataFrame) -> dict[str, pd.Series]:
    """The levels of the index that hold data. One with no name holds dates or tickers, or only counts rows."""
    columns = {}
    for level in map(frame.index.get_level_values, range(frame.index.nlevels)):
        first = list(map(str, level.dropna()[:20]))
        if level.name is not None:
            columns[str(level.name)] = pd.Series(level)
        elif are_dates(first).any():
            columns["index"] = pd.Series(level)
        elif not pd.api.types.is_numeric_dtype(level) and (
            frame.index.nlevels > 1 or all(map(looks_like_ticker, first))
        ):
            columns["identifier"] = pd.Series(level)
    return columns


def _cells(values: pd.Series) -> pa.Array:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = pd.Series(values.to_numpy())
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.start_time
    if pd.api.types.is_object_dtype(values):
        # Arrow would give all the stamps of a column the zone of the first, even those that have none.
        values = values.map(_spelled, na_action="ignore").astype("str")
    cells = pa.array(values, from_pandas=True)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def _spelled(value: Any) -> str:
    return ", ".join(map(str, value)) if pd.api.types.is_list_like(value) else str(value)
