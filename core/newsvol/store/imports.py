"""Adding rows to a project, all or nothing; the history of what was added; and undoing any of it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sqlite_utils import Database

from newsvol.errors import NewsVolError
from newsvol.funnel import Funnel, Step
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import session_clock
from newsvol.store import layers, listings, parts, summaries
from newsvol.store.blobs import decoding
from newsvol.store.kinds import KINDS, NEWS, SURPRISES, TRENDS, WORDLIST, Kind
from newsvol.store.merging import Action
from newsvol.store.project import Project
from newsvol.store.splicing import Seam

REJECTED = pa.schema({"file": pa.string(), "line": pa.int64(), "reason": pa.string(), "text": pa.string()})
_SEAM_NOTES = {
    "readjusted": "The vendor has re-adjusted the prices of {} since an earlier import. Prices are kept "
    "as given, and returns are joined through the days that both imports hold.",
    "unchecked": "The prices of {} share no day with those already in the project, so a re-adjustment "
    "cannot be ruled out. Where they meet, the return is the change in the close. A file that overlaps "
    "by a day or more lets NewsVol check.",
    "replaced": "Earlier bars of {} were replaced, because they overlap these with another length, or "
    "share a day with these on another price scale. Undoing this import brings them back.",
    "withheld": "The prices of {} share no day with those already in the project, and jump where they meet "
    "as a re-adjustment for a split would make them. That return is left missing; import a file that spans "
    "the day to fill it.",
    "chained": "The search interest in {} is on another scale than an earlier download. It was put on the "
    "earlier scale through the periods that both hold, so values may pass 100.",
}


@dataclass(frozen=True)
class ImportRecord:
    """What one import, edit or tagging did when it was made. `rejected` counts the rows that were refused."""

    id: int
    kind: str
    files: list[str]
    when: datetime
    added: int
    updated: int
    funnel: list[Step]
    notes: list[str]
    rejected: int
    action: Action = "import"


def add(
    project: Project,
    kind: str,
    rows: pd.DataFrame,
    *,
    files: list[str],
    rejected: pd.DataFrame | None = None,
    funnel: Sequence[Step] = (),
    notes: Sequence[str] = (),
    exchange: str | None = None,
    progress: Progress | None = None,
    action: Action = "import",
) -> ImportRecord:
    """Merge rows into the project in one transaction. `exchange`, if known, is that of all their tickers."""
    progress = progress or Progress()
    of_kind = parts.kind_named(kind)
    progress.begin("Preparing rows")
    table = parts.to_table(of_kind, rows)
    _require_keys(of_kind, table)
    stated = session_clock(exchange).exchange if exchange else None
    opinions = {} if stated else listings.inferred(of_kind, table, progress)
    with project.writing(progress) as db:
        before = _size(db, of_kind)
        laid = layers.lay(db, of_kind, action, table, progress)
        names = sorted(laid.names - {""})
        if stated and (of_kind is NEWS or of_kind.key[0] == "ticker"):
            opinions = dict.fromkeys(names, (stated, None))
        layer = [json.dumps(document, sort_keys=True) for document in (laid.parts, names, opinions)]
        digest = parts.digest_of(layer)
        db.execute(
            "INSERT OR IGNORE INTO layers (digest, parts, names, exchanges) VALUES (?, ?, ?, ?)",
            [digest, *layer],
        )
        remarks = [*notes, *_seam_notes(laid.seams)]
        if of_kind is WORDLIST and (dropped := before + laid.added - _size(db, of_kind)):
            remarks.append(
                f"This list replaces an earlier one of its name, {dropped:,} of whose rows it lacks."
            )
        record = ImportRecord(
            0,
            kind,
            [str(file) for file in files],
            datetime.now(UTC).replace(microsecond=0),
            laid.added,
            laid.updated,
            _continued(funnel, len(table), laid),
            remarks,
            0 if rejected is None else len(rejected),
            action,
        )
        number = db.execute(
            "INSERT INTO imports (kind, action, layer, rejected_rows, record) VALUES (?, ?, ?, ?, ?)",
            [kind, action, digest, _save_rejected(db, rejected), _to_json(record)],
        ).lastrowid
        _settle(db, of_kind, progress)
    return replace(record, id=number or 0)


def history(project: Project) -> list[ImportRecord]:
    """The imports that have not been undone, newest first."""
    with project.reading() as db:
        return [_from_json(*row) for row in db.execute("SELECT id, record FROM imports ORDER BY id DESC")]


def rejected(project: Project, id: int) -> pd.DataFrame:
    """The rows that an import refused: `file`, `line`, `reason` and `text`."""
    with project.reading() as db:
        digest = _find(db, id)[2]
        return (parts.load(db, digest) if digest else REJECTED.empty_table()).to_pandas()


def names(project: Project, id: int) -> list[str]:
    """The tickers, series, terms or word lists that an import brought."""
    with project.reading() as db:
        return list(json.loads(_find(db, id)[3]))


def contents(project: Project, id: int) -> Iterator[pd.DataFrame]:
    """The rows that an import brought, a part at a time; stories come without their bodies."""
    with project.reading() as db:
        kind, digests, *_ = _find(db, id)
    for digest in json.loads(digests).values():
        with project.reading() as db:
            _find(db, id)
            table = parts.load(db, digest, [column for column in KINDS[kind].columns if column != "body"])
        yield parts.to_frame(KINDS[kind], table)


def undo(project: Project, id: int, progress: Progress | None = None) -> None:
    """Leave the project as the other imports alone would have."""
    progress = progress or Progress()
    with project.writing(progress) as db:
        kind, digests, *_ = _find(db, id)
        db.execute("DELETE FROM imports WHERE id = ?", [id])
        layers.lift(db, KINDS[kind], json.loads(digests), progress)
        _settle(db, KINDS[kind], progress)


def _require_keys(kind: Kind, table: pa.Table) -> None:
    optional = {NEWS.name: ("time", "date"), SURPRISES.name: kind.key, TRENDS.name: ("region",)}
    lacking = {key: table[key].null_count for key in kind.key if key not in optional.get(kind.name, ())}
    if "time" in kind.columns:
        lacking["time or date"] = pc.coalesce(table["time"], table["date"]).null_count
    for key, count in lacking.items():
        if count:
            raise NewsVolError(f"{count:,} of the rows have no {key}, so nothing was imported.")


def _settle(db: Database, kind: Kind, progress: Progress) -> None:
    progress.begin("Saving")
    summaries.refresh(db, kind)
    listings.refresh(db)
    layers.discard_unused(db)
    progress.check()


def _size(db: Database, kind: Kind) -> int:
    return int(db.execute("SELECT total(size) FROM parts WHERE kind = ?", [kind.name]).fetchone()[0])


def _find(db: Database, number: int) -> tuple[str, str, str | None, str]:
    query = "SELECT kind, parts, rejected_rows, names FROM imports JOIN layers ON layer = digest WHERE id = ?"
    found = db.execute(query, [int(number)]).fetchone()
    if found is None:
        raise NewsVolError(f"This project has no import {number}; it may have been undone already.")
    return found


def _continued(steps: Sequence[Step], size: int, laid: layers.Laid) -> list[Step]:
    funnel = Funnel("rows", size)
    funnel.steps = list(steps) or funnel.steps
    if laid.distinct < size:
        funnel.keep("Distinct", laid.distinct, "repeated within this import, and merged")
    funnel.keep("New or changed", laid.added + laid.updated, "already in the project")
    return funnel.steps


def _seam_notes(seams: list[Seam]) -> list[str]:
    notes = []
    for outcome, note in _SEAM_NOTES.items():
        days = {seam.ticker: seam.day for seam in seams if seam.outcome == outcome}
        if days:
            named = [
                f"{ticker} ({np.datetime64(days[ticker], 's').astype('M8[D]')})"
                for ticker in sorted(days)[:5]
            ]
            others = f" and {len(days) - len(named):,} more" if len(days) > len(named) else ""
            notes.append(note.format(", ".join(named) + others))
    return notes


def _save_rejected(db: Database, rows: pd.DataFrame | None) -> str | None:
    if rows is None or not len(rows):
        return None
    return parts.save(
        db, pa.table([pa.array(rows[field.name]).cast(field.type) for field in REJECTED], REJECTED)
    )


def _to_json(record: ImportRecord) -> str:
    fields = asdict(record) | {"when": record.when.isoformat(), "funnel": list(map(astuple, record.funnel))}
    del fields["id"]
    return json.dumps(fields)


@decoding()
def _from_json(number: int, document: str) -> ImportRecord:
    fields = json.loads(document)
    parsed = {
        "when": datetime.fromisoformat(fields["when"]),
        "funnel": [Step(*step) for step in fields["funnel"]],
    }
    return ImportRecord(number, **fields | parsed)
