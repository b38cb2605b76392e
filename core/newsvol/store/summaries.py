"""What is worked out when data changes, so that counts, names, coverage and fingerprints are instant."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlite_utils import Database

from newsvol.store import parts
from newsvol.store.blobs import table_from_blob, table_to_blob
from newsvol.store.kinds import BARS, NEWS, Kind

COVERAGE = pa.schema({"name": pa.large_string(), "month": pa.int32(), "count": pa.int64()})
_STORED_COVERAGE = COVERAGE.append(pa.field("part", pa.string()))


def coverage_of(kind: Kind, table: pa.Table | None) -> pa.Table:
    """Rows by name and month. A story counts under each of its tickers, or else under the empty name."""
    if table is None or not len(table):
        return COVERAGE.empty_table()
    seconds = parts.moments(table)
    months = np.zeros(len(table), np.int32) if seconds is None else parts.months(seconds)
    numbers, names = np.zeros(len(table), np.int32), [""]
    if kind is NEWS:
        tickers = pc.split_pattern(table["tickers"], " ")
        numbers, names = parts.numbered(pc.list_flatten(tickers))
        months = months[pc.list_parent_indices(tickers).to_numpy()]
    elif kind is BARS:
        names = [table["ticker"][0].as_py()]
    elif column := parts.name_column(kind):
        numbers, names = parts.numbered(table[column])
    first, width = months.min(), months.max() - months.min() + 1
    counts = np.bincount(numbers * width + (months - first))
    cells = np.flatnonzero(counts)
    month = pa.array(cells % width + first, pa.int32(), mask=np.full(len(cells), seconds is None))
    return pa.table([pa.array(names, pa.large_string()).take(cells // width), month, counts[cells]], COVERAGE)


def coverage(db: Database, kind: Kind) -> pa.Table:
    """`name`, `month` (since January 1970), `count` and the `part` that holds those rows."""
    stored = db.execute("SELECT coverage FROM summaries WHERE kind = ?", [kind.name]).fetchone()
    return table_from_blob(stored[0]) if stored else _STORED_COVERAGE.empty_table()


def update_coverage(db: Database, kind: Kind, changed: dict[str, pa.Table]) -> None:
    known = coverage(db, kind)
    tables = [known.filter(pc.invert(pc.is_in(known["part"], pa.array(list(changed), pa.string()))))]
    tables += [table.append_column("part", pa.repeat(part, len(table))) for part, table in changed.items()]
    table = pa.concat_tables(tables).combine_chunks().sort_by([("name", "ascending"), ("month", "ascending")])
    db.execute(
        "INSERT INTO summaries (kind, size, digest, names, coverage) VALUES (?1, 0, '', '[]', ?2) "
        "ON CONFLICT DO UPDATE SET coverage = ?2",
        [kind.name, table_to_blob(table)],
    )


def refresh(db: Database, kind: Kind) -> None:
    """Bring the kind's size, digest and names into line with its parts and imports."""
    held = set(pc.unique(coverage(db, kind)["name"]).to_pylist()) - {""}
    query = "SELECT names FROM imports JOIN layers ON layer = digest WHERE kind = ? ORDER BY id DESC"
    latest_first = dict.fromkeys(
        name for (names,) in db.execute(query, [kind.name]) for name in reversed(json.loads(names))
    )
    names = [name for name in reversed(latest_first) if name in held]
    digests = parts.current(db, kind).values()
    db.execute(
        "UPDATE summaries SET digest = ?2, names = ?3, "
        "size = (SELECT coalesce(sum(size), 0) FROM parts WHERE kind = ?1) WHERE kind = ?1",
        [kind.name, parts.digest_of(digests), json.dumps(names)],
    )
    db.execute("DELETE FROM summaries WHERE size = 0")


def digest(db: Database, kind: Kind) -> str:
    stored = db.execute("SELECT digest FROM summaries WHERE kind = ?", [kind.name]).fetchone()
    return stored[0] if stored else ""


def names(db: Database, kind: Kind) -> list[str]:
    stored = db.execute("SELECT names FROM summaries WHERE kind = ?", [kind.name]).fetchone()
    return json.loads(stored[0]) if stored else []
