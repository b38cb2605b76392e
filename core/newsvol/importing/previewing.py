"""A quick look at a file: what is recognised, what its first rows come to, and what it cannot tell."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError, SettingError
from newsvol.importing import headings
from newsvol.importing.cleaning import draft_of
from newsvol.importing.draft import Finding
from newsvol.importing.options import REALIZED_UNITS, RETURN_UNITS, ImportOptions, options_of
from newsvol.importing.reading import Gathering, tables_in
from newsvol.importing.spellings import are_dates
from newsvol.importing.table import Table
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import DEFAULT_EXCHANGE, session_clock

HEAD_BYTES = 2**20
HEAD_ROWS = 5000
SHOWN_ROWS = 100


@dataclass(frozen=True)
class Preview:
    """The beginning of a file's first table. What a `question` or `problem` prevented is left empty.

    `raw` has a column of text for each heading, and is indexed by line. `columns` gives the heading of each
    field, and `findings` the value of each option that was settled ("kind", "date_order", "timezone", ...).
    `fields`, `options` and `units` are what can be chosen for this kind. `rows` of news and surprises
    also have the `session` in which they first count. Files of one layout share a `signature`.
    """

    name: str
    headings: tuple[str, ...] = ()
    raw: pd.DataFrame = field(default_factory=pd.DataFrame)
    signature: str = ""
    kind: str | None = None
    columns: dict[str, Finding] = field(default_factory=dict)
    findings: dict[str, Finding] = field(default_factory=dict)
    fields: tuple[str, ...] = ()
    options: tuple[str, ...] = ("encoding",)
    units: tuple[str, ...] = ()
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    rejected: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: tuple[str, ...] = ()
    question: SettingError | None = None
    problem: str = ""


def preview(path: str | Path, options: ImportOptions | None = None) -> Preview:
    """Look at a file, folder or archive. A missing option comes back as `question`, a fault as `problem`."""
    options, path = options or ImportOptions(), Path(path)
    seen = Preview(path.name)
    try:
        options.check()
        for table, one_of_many in tables_in([path], options, Progress(), HEAD_BYTES, HEAD_ROWS):
            if isinstance(table, Table) and len(table):
                seen = _look_at(table, options, one_of_many)
                if not (table.sheet and seen.question and seen.question.field in ("kind", "columns")):
                    break
    except NewsVolError as error:
        return _stopped(seen, error)
    return seen if seen.headings else replace(seen, problem=f"There are no rows in {path.name}.")


def _look_at(table: Table, options: ImportOptions, one_of_many: bool) -> Preview:
    top = table.take(np.arange(min(len(table), SHOWN_ROWS)))
    raw = pd.DataFrame(
        {column: top.text(column).to_pylist() for column in range(len(top.headings))}, top.lines
    )
    seen = Preview(table.name, table.headings, raw.set_axis(table.headings, axis=1), _signature(table))
    draft = None
    try:
        seen = _of_kind(seen, options.kind)
        draft = draft_of(table, options, Progress(), one_of_many)
        origins = {name: "options" if name in options.columns else "file" for name in draft.columns}
        columns = {name: Finding(draft.heading(name), origin) for name, origin in origins.items()}
        seen = replace(_of_kind(seen, draft.kind), columns=columns)
        gathered = Gathering()
        gathered.add(draft)
        reading = gathered.finish([], draft.progress)
        seen = replace(seen, rows=reading.rows[:SHOWN_ROWS], rejected=reading.rejected[:SHOWN_ROWS])
        if draft.kind in ("news", "surprises"):
            seen = replace(seen, rows=_with_sessions(seen.rows, options.exchange or DEFAULT_EXCHANGE))
    except NewsVolError as error:
        seen = _stopped(seen, error)
    if draft is None:
        return seen
    # An option that was asked about, or settled, applies even where it seldom does.
    asked = [seen.question.field] if seen.question else []
    more = [name for name in ("timezone",) if name in (*draft.findings, *asked) and name not in seen.options]
    return replace(
        seen, findings=draft.findings, notes=tuple(dict.fromkeys(draft.notes)), options=(*seen.options, *more)
    )


def _of_kind(seen: Preview, kind: str | None) -> Preview:
    if kind is None:
        return seen
    units = {"realized": REALIZED_UNITS, "factors": RETURN_UNITS}.get(kind, ())
    return replace(seen, kind=kind, fields=headings.fields_of(kind), options=options_of(kind), units=units)


def _stopped(seen: Preview, error: NewsVolError) -> Preview:
    return (
        replace(seen, question=error)
        if isinstance(error, SettingError)
        else replace(seen, problem=str(error))
    )


def _signature(table: Table) -> str:
    """From the headings; without any, from what the first row looks like."""
    if table.headed:
        layout = list(map(headings.key, table.headings))
    else:
        first = (table.text(column)[0].as_py() for column in range(len(table.headings)))
        layout = [re.sub(r"\d+", "9", cell) if are_dates([cell])[0] else "" for cell in first]
    return hashlib.sha256("\n".join([table.delimiter, *layout]).encode()).hexdigest()[:16]


def _with_sessions(rows: pd.DataFrame, exchange: str) -> pd.DataFrame:
    clock = session_clock(exchange)
    dates = np.append(clock.dates, np.datetime64("NaT"))
    return rows.assign(session=dates[clock.session_of(clock.known_at(rows))])
