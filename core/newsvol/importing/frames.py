"""Importing a pandas frame, through the same recognition, cleaning and funnel as a file."""

from dataclasses import replace

import pandas as pd
import pyarrow as pa

from newsvol.errors import NewsVolError
from newsvol.importing import add_reading, headings
from newsvol.importing.nested import table_of_columns
from newsvol.importing.options import ImportOptions
from newsvol.importing.reading import read_found
from newsvol.importing.table import Table
from newsvol.jobs.progress import Progress
from newsvol.store.imports import ImportRecord
from newsvol.store.project import Project

# It stands where a file's name would, and must not pass for a ticker or a series' name.
FRAME_NAME = "the data frame"


def import_frame(project: Project, frame: pd.DataFrame | pd.Series, options: ImportOptions) -> ImportRecord:
    """Add the frame's rows to the project. A row is known in messages by its position, counted from 1."""
    options.check()
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    if not isinstance(frame, pd.DataFrame):
        raise NewsVolError(f"Give a pandas DataFrame or Series, not a {type(frame).__name__}.")
    project.require_writable()
    reading = read_found([(_as_table(frame), False)], [FRAME_NAME], options, progress := Progress())
    return add_reading(project, reading, options, progress)


def _as_table(frame: pd.DataFrame) -> Table:
    if frame.columns.nlevels == 2:
        frame = _long(frame)
    columns = _index_columns(frame.index) + [(str(heading), cells) for heading, cells in frame.items()]
    # Of an index and a column with one name, the column stays.
    cells = {heading: _cells(values) for heading, values in columns}
    if len(set(map(str, frame.columns))) < frame.shape[1]:
        raise NewsVolError("The data frame has two columns of one name. Rename or drop one.")
    table = replace(table_of_columns(FRAME_NAME, cells, len(frame)), unit="row")
    return table.without_empty_rows().with_date_joined()


def _long(frame: pd.DataFrame) -> pd.DataFrame:
    """From a column for each field and ticker, in either order, to a row for each date and ticker."""

    def share_of_fields(level: int) -> float:
        names = frame.columns.unique(level)
        return sum(bool(headings.field_named(str(name), "prices")) for name in names) / len(names)

    stacked = frame.stack(min((1, 0), key=share_of_fields)).dropna(how="all")
    return stacked.rename_axis([*frame.index.names, "ticker"])


def _index_columns(index: pd.Index) -> list[tuple[str, pd.Series]]:
    """The levels that hold data. Unnamed whole numbers only count the rows."""
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    return [
        (str(level.name or "index"), pd.Series(level))
        for level in levels
        if level.name or not pd.api.types.is_integer_dtype(level)
    ]


def _cells(values: pd.Series) -> pa.Array:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = pd.Series(values.to_numpy())
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.start_time
    try:
        cells = pa.array(values, from_pandas=True)
    except pa.ArrowException:
        cells = pa.array(values.astype("str"), from_pandas=True)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
