"""Frames as Parquet blobs, which hold data and never code."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


def to_blob(frame: pd.DataFrame) -> memoryview:
    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pandas(frame, preserve_index=False), sink, compression="zstd")
    return memoryview(sink.getvalue())


def from_blob(blob: bytes) -> pd.DataFrame:
    frame = pq.ParquetFile(pa.BufferReader(blob)).read().to_pandas()
    # Parquet's coarsest unit of time is the millisecond; ours is the second.
    for column in frame.select_dtypes(["datetime", "datetimetz"]):
        frame[column] = frame[column].dt.as_unit("s")
    return frame
