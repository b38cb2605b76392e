"""Frames as Parquet blobs, which hold data and never code."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from newsvol.errors import NewsVolError

DAMAGED = "Some of what this project holds is damaged; restore the project from a copy."
MANY_ROWS = 1_000_000


class Damaged(NewsVolError):
    """Unlike a lock or a missing drive, this does not pass."""


def to_blob(frame: pd.DataFrame) -> memoryview:
    return table_to_blob(pa.Table.from_pandas(frame, preserve_index=False))


def from_blob(blob: bytes) -> pd.DataFrame:
    """A table of `MANY_ROWS` is read a column at a time, so that it is not held twice."""
    with decoding():
        file = _opened(blob)
        if file.metadata.num_rows < MANY_ROWS:
            return _as_frame(file.read())
        columns = [_as_frame(file.read([name])) for name in file.schema_arrow.names]
    pa.default_memory_pool().release_unused()
    return pd.concat(columns, axis=1)


def table_to_blob(table: pa.Table) -> memoryview:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    return memoryview(sink.getvalue())


def table_from_blob(blob: bytes) -> pa.Table:
    with decoding():
        return _opened(blob).read()


def _opened(blob: bytes) -> pq.ParquetFile:
    return pq.ParquetFile(pa.BufferReader(blob), page_checksum_verification=True)


def _as_frame(table: pa.Table) -> pd.DataFrame:
    # Parquet's coarsest unit of time is the millisecond; ours is the second.
    fields = [
        field.with_type(pa.timestamp("s", field.type.tz)) if pa.types.is_timestamp(field.type) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields, table.schema.metadata), safe=False).to_pandas()


@contextmanager
def decoding() -> Iterator[None]:
    """What NewsVol saved and cannot read back is damaged."""
    try:
        yield
    except (OSError, ValueError, TypeError, LookupError, NotImplementedError) as error:
        raise Damaged(DAMAGED) from error
