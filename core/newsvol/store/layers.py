"""Each import's own rows, kept as a layer, and the merged parts that the layers give when laid in order."""

import json
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sqlite_utils import Database

from newsvol.jobs.progress import Progress
from newsvol.store import bodies, merging, parts, summaries
from newsvol.store.kinds import NEWS, Kind
from newsvol.store.merging import Action
from newsvol.store.splicing import Seam


@dataclass
class Laid:
    """What laying one import did. `parts` are the digests of its own rows."""

    parts: dict[str, str] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)
    distinct: int = 0
    added: int = 0
    updated: int = 0
    seams: list[Seam] = field(default_factory=list)


def lay(db: Database, kind: Kind, action: Action, table: pa.Table, progress: Progress) -> Laid:
    """Store the rows as a layer's parts, and merge them into the project's."""
    laid, coverage, current = Laid(), {}, parts.current(db, kind)
    layered = {digest for (digest,) in db.execute("SELECT value FROM layers, json_each(layers.parts)")}
    progress.begin(f"Storing {kind.label.lower()}", len(table), "rows")
    for part, rows in parts.split(kind, table).items():
        consecutive = rows[-1] - rows[0] + 1 == len(rows)
        new = merging.tidy(kind, table.slice(rows[0], len(rows)) if consecutive else table.take(rows))
        if kind is NEWS:
            new = _as_stored_stories(db, new, progress)
        laid.parts[part] = parts.save(db, new)
        if (older := current.get(part)) == laid.parts[part]:
            merged = merging.Merged(new, 0)
        else:
            merged = merging.merge(kind, action, parts.load(db, older) if older else None, new)
        own_coverage = summaries.coverage_of(kind, new)
        alone = merged.table is new
        digest = _set_part(db, kind, part, merged.table, laid.parts[part] if alone else None)
        if older not in (None, digest, laid.parts[part]) and older not in layered:
            # Freed now and not at the end, its room serves the next part.
            db.execute("DELETE FROM blobs WHERE digest = ?", [older])
        coverage[part] = own_coverage if alone else summaries.coverage_of(kind, merged.table)
        laid.names.update(pc.unique(own_coverage["name"]).to_pylist())
        laid.distinct += len(new)
        laid.added += merged.added
        laid.updated += merged.updated
        laid.seams += merged.seams
        progress.advance(len(rows))
    summaries.update_coverage(db, kind, coverage)
    return laid


def lift(db: Database, kind: Kind, lifted: dict[str, str], progress: Progress) -> None:
    """Rebuild the parts that a removed import had touched from the imports that remain."""
    query = "SELECT action, parts FROM imports JOIN layers ON layer = digest WHERE kind = ? ORDER BY id"
    remaining = [(action, json.loads(digests)) for action, digests in db.execute(query, [kind.name])]
    coverage = {}
    progress.begin("Undoing the import", len(lifted), "parts")
    for part in lifted:
        table = None
        for action, digests in remaining:
            if part in digests:
                progress.check()
                merged = merging.merge(kind, action, table, parts.load(db, digests[part])).table
                table = merged if len(merged) else None
        _set_part(db, kind, part, table)
        coverage[part] = summaries.coverage_of(kind, table)
        progress.advance()
    summaries.update_coverage(db, kind, coverage)
    if kind is NEWS and len(orphans := _bodies_in(db, set(lifted.values()), progress)):
        kept = _bodies_in(db, {digest for _, digests in remaining for digest in digests.values()}, progress)
        bodies.delete(db, np.setdiff1d(orphans, kept).tolist(), progress)


def discard_unused(db: Database) -> None:
    db.execute("DELETE FROM layers WHERE digest NOT IN (SELECT layer FROM imports)")
    db.execute(
        """DELETE FROM blobs WHERE digest NOT IN (
            SELECT blob FROM parts
            UNION ALL SELECT value FROM layers, json_each(layers.parts)
            UNION ALL SELECT rejected_rows FROM imports WHERE rejected_rows IS NOT NULL
        )"""
    )


def _set_part(
    db: Database, kind: Kind, part: str, table: pa.Table | None, digest: str | None = None
) -> str | None:
    """Make the table, which is saved already if its digest is given, the merged part."""
    if table is None or not len(table):
        db.execute("DELETE FROM parts WHERE kind = ? AND part = ?", [kind.name, part])
        return None
    digest = digest or parts.save(db, table)
    db.execute(
        "INSERT OR REPLACE INTO parts (kind, part, blob, size) VALUES (?, ?, ?, ?)",
        [kind.name, part, digest, len(table)],
    )
    return digest


def _as_stored_stories(db: Database, stories: pa.Table, progress: Progress) -> pa.Table:
    """A story's id is a hash of its key, so it is the same in every project and outlives any undo."""
    stamps = (
        2 * pc.coalesce(stories["time"], stories["date"]).to_numpy() + stories["time"].is_null().to_numpy()
    )
    headlines = [
        bodies.text_hashes(stories["headline"][start : start + 20_000].to_pylist())
        for start in range(0, len(stories), 20_000)
    ]
    ids = ((np.concatenate(headlines) ^ pd.util.hash_array(stamps)) >> np.uint64(1)).astype(np.int64)
    hashes = bodies.save(db, stories["body"], progress)
    return stories.drop_columns("body").append_column("body", hashes).append_column("id", pa.array(ids))


def _bodies_in(db: Database, digests: set[str], progress: Progress) -> np.ndarray:
    hashes = [np.empty(0, np.int64)]
    for digest in digests:
        progress.check()
        hashes.append(parts.load(db, digest, ["body"])["body"].drop_null().to_numpy())
    return np.concatenate(hashes)
