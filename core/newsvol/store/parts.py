"""How a kind's rows are cut into parts, each a Parquet blob that is stored under the hash of its bytes.

Rows with the same key always fall in the same part, so an import merges one part at a time and rewrites
only those that it touches. Inside the store, rows are Arrow tables whose days and instants are seconds since
1970; Arrow works without the GIL.
"""

import hashlib
import zlib
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from sqlite_utils import Database

from newsvol.errors import NewsVolError
from newsvol.store.blobs import DAMAGED
from newsvol.store.kinds import BARS, DAY, FACTORS, INSTANT, KINDS, NEWS, NUMBER, TEXT, Kind

# Few enough that all parts are read in a moment, and enough that one ticker is.
BUCKETS = 128
SECONDS_PER_DAY = 86_400
TYPES = {
    TEXT: pa.large_string(),
    NUMBER: pa.float64(),
    DAY: pa.timestamp("s"),
    INSTANT: pa.timestamp("s", "UTC"),
}


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise NewsVolError(f"'{name}' is not a kind of data. Use one of {', '.join(KINDS)}.")
    return KINDS[name]


def name_column(kind: Kind) -> str | None:
    """The column that says whose rows these are; None for factors, and for news, whose rows have many."""
    return None if kind in (NEWS, FACTORS) else kind.key[0]


def to_table(kind: Kind, rows: pd.DataFrame) -> pa.Table:
    """The rows as `Kind.conform` gives them, but without a copy of what is already right."""
    columns = {}
    for column, dtype in kind.columns.items():
        given = column in rows
        values = (
            pa.array(rows[column].astype(dtype), TYPES[dtype]) if given else pa.nulls(len(rows), TYPES[dtype])
        )
        columns[column] = values.cast(pa.int64()) if dtype in (DAY, INSTANT) else values
    return pa.table(columns).combine_chunks()


def to_frame(kind: Kind, table: pa.Table) -> pd.DataFrame:
    held = [column for column in table.column_names if column in kind.columns]
    columns = {column: table[column].cast(TYPES[kind.columns[column]]) for column in held}
    return kind.conform(pa.table(columns).to_pandas())


def moments(table: pa.Table) -> np.ndarray | None:
    """Each row's time, or else its day, in seconds; None for a kind without dates."""
    columns = [table[column] for column in ("time", "date", "start") if column in table.column_names]
    return pc.coalesce(*columns).to_numpy() if columns else None


def months(seconds: np.ndarray) -> np.ndarray:
    """Months since January 1970, looked up by day because the calendar arithmetic is slow."""
    days = seconds // SECONDS_PER_DAY
    first = days.min()
    span = np.arange(first, days.max() + 1).astype("datetime64[D]")
    return span.astype("datetime64[M]").astype(np.int32)[days - first]


def numbered(column: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """A number for each row's text, and the texts by number. Missing text counts as empty."""
    encoded = pc.dictionary_encode(column.fill_null("")).combine_chunks()
    return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()


def shelf(kind: Kind, name: str) -> str:
    """How the keys of the parts that hold this name's rows begin."""
    if name_column(kind) is None:
        return "\t"
    return f"{name}\t" if kind is BARS else f"{zlib.crc32(name.encode()) % BUCKETS:03}\t"


def split(kind: Kind, table: pa.Table) -> dict[str, np.ndarray]:
    """Each part's row numbers: news by month, bars by ticker and year, the rest by a hash of the name."""
    if not len(table):
        return {}
    numbers, shelves = np.zeros(len(table), np.int64), ["\t"]
    if column := name_column(kind):
        numbers, names = numbered(table[column])
        shelf_numbers, shelves = pd.factorize(pd.Series([shelf(kind, name) for name in names]))
        numbers = shelf_numbers[numbers]
    periods = np.zeros(len(table), np.int32)
    if kind in (NEWS, BARS) and (seconds := moments(table)) is not None:
        periods = (months(seconds) + 1970 * 12) // (12 if kind is BARS else 1)
    first = int(periods.min())
    codes = numbers * (int(periods.max()) - first + 1) + (periods - first)
    # Narrow integers sort in linear time.
    codes = codes.astype(np.min_scalar_type(codes.max()))
    order = np.argsort(codes, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
    return {f"{shelves[numbers[rows[0]]]}{periods[rows[0]]:06}": rows for rows in groups}


def save(db: Database, table: pa.Table) -> str:
    """Store the table, unless it is there already, and give its digest."""
    sink = pa.BufferOutputStream()
    texts = [field.name for field in table.schema if field.type == TYPES[TEXT]]
    stamps = {"time", "date", "start", "end"} & set(table.column_names)
    pq.write_table(
        table.combine_chunks(),
        sink,
        compression="lz4",
        use_dictionary=[column for column in texts if column != "headline"],
        column_encoding=dict.fromkeys(stamps, "DELTA_BINARY_PACKED"),
        write_statistics=False,
    )
    blob = memoryview(sink.getvalue())
    digest = hashlib.sha256(blob).hexdigest()
    db.execute("INSERT OR IGNORE INTO blobs (digest, parquet) VALUES (?, ?)", [digest, blob])
    return digest


def load(db: Database, digest: str, columns: list[str] | None = None) -> pa.Table:
    (blob,) = db.execute("SELECT parquet FROM blobs WHERE digest = ?", [digest]).fetchone() or [None]
    if not isinstance(blob, bytes) or hashlib.sha256(blob).hexdigest() != digest:
        raise NewsVolError(DAMAGED)
    return pq.ParquetFile(pa.BufferReader(blob)).read(columns, use_threads=False)


def current(db: Database, kind: Kind, shelved: str = "") -> dict[str, str]:
    """The digests of the kind's merged parts, in order; with `shelved`, of those on that shelf."""
    return dict(
        db.execute(
            "SELECT part, blob FROM parts WHERE kind = ?1 AND part >= ?2 AND part < ?2 || ?3 ORDER BY part",
            [kind.name, shelved, "\U0010ffff"],
        )
    )


def digest_of(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()
