"""A table's cells as a reader sees them, in the window, on a terminal and in a report."""

import datetime
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from newsvol.studies.result import P_VALUE, Table


def cell_text(value: Any, specification: str, words: dict[str, str]) -> str:
    """A value as it is shown. What is missing is blank."""
    if isinstance(value, str):
        return words.get(value, value)
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "Yes" if value else "No"
    if isinstance(value, datetime.datetime):
        return format(value, specification or ("%Y-%m-%d %H:%M %Z" if value.tzinfo else "%Y-%m-%d"))
    if specification == P_VALUE:
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    if isinstance(value, int | np.integer):
        return format(value, specification or ",")
    if isinstance(value, float | np.floating):
        return format(value, ",.0f" if specification.endswith("d") else specification or ",.6g")
    return str(value)


def on_one_line(text: str) -> str:
    """With a space for each run of control characters, which neither XML nor a typeface can hold."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]+", " ", text)


def is_number(cells: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells)


def as_read(table: Table, rows: np.ndarray, columns: Sequence[int]) -> pd.DataFrame:
    """Those cells, with words for identifiers and numbers at full precision."""
    frame = table.frame.iloc[rows, list(columns)]
    read = pd.DataFrame({name: in_words(cells, table.words) for name, cells in frame.items()})
    labels = [table.column(name).label for name in frame.columns]
    return read.set_axis(labels, axis=1) if len(set(labels)) == len(labels) else read


def in_words(cells: pd.Series, words: dict[str, str]) -> pd.Series:
    if not words or not (cells.dtype == "category" or pd.api.types.is_string_dtype(cells.dtype)):
        return cells
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    named = pd.Series(distinct).astype("str")
    return named.map(words).fillna(named).astype("str").take(codes).set_axis(cells.index)


def as_text(table: Table) -> pd.DataFrame:
    """Every cell as it is shown, under its heading."""
    columns = [table.column(name) for name in table.frame]
    texts = [
        [cell_text(value, column.format, table.words) for value in cells]
        for column, (_, cells) in zip(columns, table.frame.items(), strict=True)
    ]
    return pd.DataFrame(zip(*texts, strict=True), columns=[column.label for column in columns])
