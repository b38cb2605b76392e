"""Reading files into the clean rows of one kind, with an account of all that was left out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.errors import NewsVolError, SettingError
from newsvol.funnel import Funnel, Step
from newsvol.importing.cleaning import clean, draft_of
from newsvol.importing.draft import Draft
from newsvol.importing.formats import Story, pool_stories, read_tables
from newsvol.importing.lists import merge_companies
from newsvol.importing.options import ImportOptions
from newsvol.importing.repeats import overruled_rows
from newsvol.importing.sources import Skipped, list_files, printable, unpack
from newsvol.importing.table import TEXT, Table, as_text
from newsvol.importing.tickers import subject_of
from newsvol.jobs.progress import Progress
from newsvol.store.kinds import KINDS

REJECTED_COLUMNS = {"file": "str", "line": "int64", "reason": "str", "text": "str"}
_LONGEST_TEXT = 500
_STORIES_IN_A_LOOK = 100


@dataclass(frozen=True)
class Reading:
    """Clean `rows` of one kind. `rejected` has the file, line, reason and text of each row that gave none.

    Repeats, such as a story under each of its tickers, are merged when they are stored.
    """

    kind: str
    rows: pd.DataFrame
    rejected: pd.DataFrame
    funnel: list[Step]
    notes: list[str]
    files: list[str]


def read_files(
    paths: Iterable[str | Path], options: ImportOptions | None = None, progress: Progress | None = None
) -> Reading:
    """Read files, folders and archives of one kind. What they cannot tell raises a `SettingError`."""
    options, progress = options or ImportOptions(), progress or Progress()
    options.check()
    given = [Path(path) for path in paths]
    return read_found(tables_in(given, options, progress), [path.name for path in given], options, progress)


def read_found(
    found: Iterable[tuple[Table | Skipped, bool]],
    files: list[str],
    options: ImportOptions,
    progress: Progress,
) -> Reading:
    """Clean tables as `tables_in` gives them. `files` names where they came from."""
    files = list(map(printable, files))
    gathered = Gathering()
    unread_sheets: list[NewsVolError] = []
    for table, one_of_many in found:
        if isinstance(table, Skipped):
            gathered.notes.append((f"Passed over as no data: {table.name}.", table.name))
        elif not len(table):
            gathered.add_empty(table)
        else:
            try:
                gathered.add(draft_of(table, options, progress, one_of_many))
            except SettingError as error:
                # Workbooks come with sheets of remarks.
                if not table.sheet or error.field not in ("kind", "columns"):
                    raise
                unread_sheets.append(error)
                gathered.notes.append((f"A sheet was passed over. {error}", table.name))
        # Its cells need not stay in memory beside the clean rows.
        del table
    if not gathered.frames:
        names = ", ".join(files[:3]) or "the import"
        raise unread_sheets[0] if unread_sheets else NewsVolError(f"There are no rows in {names}.")
    reading = gathered.finish(files, progress)
    if reading.rows.empty:
        first = reading.rejected[reading.rejected["reason"] == reading.rejected["reason"].mode()[0]].iloc[0]
        raise NewsVolError(
            f"No row could be read. {first['reason']}, as on line {first['line']:,} of {first['file']}: "
            f"{first['text'][:120]}"
        )
    return reading


def tables_in(
    paths: list[Path],
    options: ImportOptions,
    progress: Progress,
    head: int | None = None,
    rows: int | None = None,
) -> Iterator[tuple[Table | Skipped, bool]]:
    """Every table under the paths, and whether it is one of several. Files of one story come last, pooled."""
    files = list_files(paths)
    several = sum(path is not None for _, path in files) > 1
    stories: list[Story] = []
    progress.begin("Reading", len(files), "files")
    for name, path in files:
        for source in unpack(name, path, progress, head) if path else [Skipped(name)]:
            if isinstance(source, Skipped):
                yield source, several
                continue
            found, packed = read_tables(source, options, progress, rows), source.packed_with_others
            del source
            for table in found:
                if isinstance(table, Story):
                    stories.append(table)
                else:
                    yield table, several or packed or bool(table.sheet)
        progress.advance()
        if head and len(stories) >= _STORIES_IN_A_LOOK:
            break
    for pooled in pool_stories(stories, progress):
        yield pooled, several


@dataclass
class Gathering:
    """The rows, rejections and notes of the tables read so far. Each row remembers its `file` and `line`."""

    kind: str = ""
    frames: list[pd.DataFrame] = field(default_factory=list)
    rejections: list[pd.DataFrame] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    first_named: dict[str, str] = field(default_factory=dict)

    def add(self, draft: Draft) -> None:
        """Clean a table and keep what comes of it."""
        rows = clean(draft)
        table = draft.table
        if self.kind and draft.kind != self.kind:
            raise SettingError(
                "kind",
                f"{table.name} holds {KINDS[draft.kind].label.lower()}, and {self.names[0]} "
                f"{KINDS[self.kind].label.lower()}. Import one kind at a time.",
            )
        self.kind = draft.kind
        if draft.ticker_from_name:
            self._require_one_subject(draft.ticker_from_name, table.sheet or table.name)
        files = len(self.names) + (table.lines if table.members else np.zeros(len(table), np.int32))
        lines = np.ones(len(table), np.int32) if table.members else table.lines
        self.names += table.members or [table.name]
        rows = KINDS[draft.kind].conform(rows).assign(file=files, line=lines)
        self.frames.append(rows if draft.kept.all() else rows[draft.kept])
        self._add_broken(table)
        if (lost := np.flatnonzero(~draft.kept)).size:
            cells = [as_text(column.take(lost)) for column in table.columns]
            reasons = np.array(draft.reason_texts, object)[draft.reasons[lost] - 1]
            self._reject(files[lost], lines[lost], reasons, _joined(cells, table.delimiter or ","))
        if (short := np.intersect1d(table.short, lines[draft.kept]) if table.short else np.empty(0)).size:
            draft.notes.append(
                f"Rows with too few cells are taken to lack the last: {short.size:,}, from line {short[0]:,}."
            )
        self.notes += [(note, table.name) for note in dict.fromkeys(draft.notes)]

    def add_empty(self, table: Table) -> None:
        self.names.append(table.name)
        self._add_broken(table if table.broken else replace(table, broken=((1, "The file has no rows", ""),)))

    def finish(self, files: list[str], progress: Progress) -> Reading:
        rows = pd.concat(self.frames, ignore_index=True)
        self.frames.clear()
        funnel = Funnel("rows", len(rows) + sum(map(len, self.rejections)))
        reasons = (
            pd.concat([frame["reason"] for frame in self.rejections]).value_counts()
            if self.rejections
            else {}
        )
        funnel.keep(
            "Readable",
            len(rows),
            "; ".join(f"{reason.lower()} ({count:,})" for reason, count in reasons.items()),
        )
        progress.check()
        if self.kind == "companies":
            rows = merge_companies(rows)
            funnel.keep("Companies", len(rows), "further names of a company, kept as aliases")
        elif self.kind != "news":
            rows = self._without_overruled(rows, funnel, progress)
        rejected = pd.concat([pd.DataFrame(columns=list(REJECTED_COLUMNS)), *self.rejections])
        rejected = rejected.astype(REJECTED_COLUMNS).sort_values(
            ["file", "line"], kind="stable", ignore_index=True
        )
        return Reading(
            self.kind, KINDS[self.kind].conform(rows), rejected, funnel.steps, self._worded_notes(), files
        )

    def _require_one_subject(self, ticker: str, name: str) -> None:
        """Names such as AAPL_2023 and AAPL_2024 share a ticker; "US banks" and "US miners" only a word."""
        first = self.first_named.setdefault(ticker, name)
        if subject_of(first) != subject_of(name):
            raise SettingError(
                "ticker",
                f"The names {first} and {name} both begin with {ticker}, but may not hold the same data. "
                "Import each under its own ticker, or give the one that they share.",
            )

    def _without_overruled(self, rows: pd.DataFrame, funnel: Funnel, progress: Progress) -> pd.DataFrame:
        overruled = overruled_rows(KINDS[self.kind], rows, self.names, progress)
        if overruled.empty:
            return rows
        if (
            len(overruled) >= max(3, len(rows) / 4)
            and overruled["file"].nunique() == 1 == rows["file"].nunique()
        ):
            first = overruled.iloc[0]
            raise SettingError(
                "columns",
                f"{len(overruled):,} rows of {self.names[first['file']]}, from line {first['line']:,} on, "
                "share their date with a later row of other values. "
                "Say which column tells them apart, such as the ticker's.",
            )
        reason = "A later row gives other values for the same thing"
        cells = [
            pa.array(overruled[name].astype("str").to_numpy(na_value=""), TEXT)
            for name in KINDS[self.kind].columns
        ]
        self._reject(overruled["file"].to_numpy(), overruled["line"].to_numpy(), reason, _joined(cells, ","))
        funnel.keep("Consistent", len(rows) - len(overruled), reason.lower())
        return rows.drop(index=overruled.index)

    def _add_broken(self, table: Table) -> None:
        if table.broken:
            lines, reasons, texts = zip(*table.broken, strict=True)
            self._reject(
                np.full(len(lines), len(self.names) - 1), np.array(lines), np.array(reasons), pd.Series(texts)
            )

    def _reject(
        self, files: np.ndarray, lines: np.ndarray, reasons: np.ndarray | str, texts: pd.Series
    ) -> None:
        names = [self.names[file] for file in files] if files.min() < files.max() else self.names[files[0]]
        columns = {"file": names, "line": lines, "reason": reasons, "text": texts.str[:_LONGEST_TEXT]}
        self.rejections.append(pd.DataFrame(columns))

    def _worded_notes(self) -> list[str]:
        """Each note once, with its files. What follows a colon is the first file's example."""
        alike: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for note, name in self.notes:
            alike[note.partition(": ")[0]].append((note, name))
        worded = []
        for (note, name), *others in alike.values():
            where = "" if len(self.names) == 1 or name in note else f" In {name}."
            worded.append(note + where + (f" Likewise in {len(others):,} more." if others else ""))
        return worded


def _joined(cells: list[pa.Array], delimiter: str) -> pd.Series:
    return pd.Series(pc.binary_join_element_wise(*cells, pa.scalar(delimiter, TEXT)), dtype="str")
