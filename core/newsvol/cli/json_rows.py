"""Stored rows as a JSON array."""

import json
from typing import TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

ROWS_AT_ONCE = 50_000


def write_json(rows: pd.DataFrame, out: TextIO) -> None:
    """Days are YYYY-MM-DD, instants are UTC, a story's tickers are a list and what is missing is null."""
    out.write("[")
    for start in range(0, len(rows), ROWS_AT_ONCE):
        table = pa.Table.from_pandas(rows.iloc[start : start + ROWS_AT_ONCE], preserve_index=False)
        columns = [_values(name, table[name]) for name in table.column_names]
        records = [
            dict(zip(table.column_names, values, strict=True)) for values in zip(*columns, strict=True)
        ]
        out.write(("," if start else "") + json.dumps(records)[1:-1])
    out.write("]\n")


def _values(name: str, column: pa.ChunkedArray) -> list[object]:
    if pa.types.is_timestamp(column.type):
        spelling = "%Y-%m-%dT%H:%M:%SZ" if column.type.tz else "%Y-%m-%d"
        column = pc.strftime(column.cast(pa.timestamp("s")), spelling)
    values = column.to_pylist()
    return [(joined or "").split() for joined in values] if name == "tickers" else values
