"""Tables in Parquet files."""

import re

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from newsvol.errors import NewsVolError
from newsvol.importing.limits import MAX_BYTES, MAX_PARQUET_CELLS, PastLimit, check_columns
from newsvol.importing.nested import table_of_columns
from newsvol.importing.sources import Source
from newsvol.importing.table import Table

# Writers give up storing each text once long before a column is this large; measuring it would only cost time.
_DICTIONARY_BYTES = 10 * 2**20


def read_parquet(source: Source, rows: int | None) -> Table:
    """The file's table, or with `rows` its beginning."""
    try:
        file = pq.ParquetFile(pa.BufferReader(source.data))
        _check_size(source.data, file.metadata, whole=not rows)
        first = next(file.iter_batches(rows), None) if rows else None
        whole = file.read(use_threads=False) if first is None else pa.table(first)
        whole.validate(full=True)
        columns = {
            name: cells.combine_chunks()
            for name, cells in zip(whole.column_names, whole.columns, strict=True)
        }
        # Folders such as ticker=QVLT hold a column that the files in them leave out.
        for name, value in re.findall(r"([^/=]+)=([^/]+)/", source.name):
            columns.setdefault(name, pa.repeat(value, len(whole)))
        return table_of_columns(source.name, columns, len(whole))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise NewsVolError(f"{source.name} is a damaged Parquet file: {error}") from error


def _check_size(data: bytes, about: pq.FileMetaData, whole: bool) -> None:
    check_columns(about.num_columns)
    size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    too_many = about.num_rows * about.num_columns > MAX_PARQUET_CELLS
    if too_many or size > MAX_BYTES or (whole and _text_bytes(data, about) > MAX_BYTES):
        raise PastLimit(
            f"unpacks to more than {MAX_BYTES / 1e9:g} GB or {MAX_PARQUET_CELLS:,} cells. Split it."
        )


def _text_bytes(data: bytes, about: pq.FileMetaData) -> int:
    """The size of the text columns, without making them: a text stored once may stand in any number of rows."""
    groups = [about.row_group(group) for group in range(about.num_row_groups)]
    texts = [
        column.path
        for number, column in enumerate(about.schema)
        if column.physical_type == "BYTE_ARRAY"
        and column.name == column.path
        and sum(group.column(number).total_uncompressed_size for group in groups) < _DICTIONARY_BYTES
    ]
    file = pq.ParquetFile(pa.BufferReader(data), metadata=about, read_dictionary=texts)
    return sum(
        pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
        for batch in file.iter_batches(columns=texts, use_threads=False)
        for cells in batch.columns
        if pa.types.is_dictionary(cells.type)
    )
