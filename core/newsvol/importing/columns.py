"""Which column of a table holds which field."""

import re
from dataclasses import dataclass, field

from newsvol.errors import SettingError
from newsvol.importing import headings
from newsvol.importing.contents import (
    OHLCV,
    columns_by_content,
    dated_columns,
    is_clock,
    sample_parts,
)
from newsvol.importing.options import ImportOptions
from newsvol.importing.spellings import NO_OFFSET, are_dates
from newsvol.importing.table import Table
from newsvol.importing.tickers import looks_like_ticker
from newsvol.store.kinds import KINDS


@dataclass
class Columns:
    """The column of each field. `by_content` names the fields that no heading gave away."""

    of: dict[str, int] = field(default_factory=dict)
    by_content: list[str] = field(default_factory=list)


def recognise_columns(table: Table, kind: str, options: ImportOptions) -> Columns:
    """The analyst's word first, then the headings, then what the cells look like."""
    columns = Columns(
        {name: _named(table, kind, name, heading) for name, heading in options.columns.items() if heading}
    )
    wanted = [name for name in headings.fields_of(kind) if name not in options.columns]
    if "date" in wanted:
        _find_date(table, kind, columns)
    for name in wanted:
        free = [
            column
            for column in (headings.matches(table.headings, kind, name) if table.headed else [])
            if (column not in columns.of.values() or name == "timing") and _suits(table, kind, column, name)
        ]
        if free and name != "date":
            columns.of[name] = next((column for column in free if table.sample(column)), free[0])
    for name, column in columns_by_content(table, kind, columns.of).items():
        if name in wanted and name not in columns.of:
            columns.of[name] = column
            columns.by_content.append(name)
    return columns


def split_heading(heading: str) -> tuple[str, str] | None:
    """The ticker and price field in a heading such as "QVLT.Close", "Close_QVLT" or "('Close', 'QVLT')"."""
    if not headings.field_named(heading, "prices") or "." in heading or "(" in heading:
        for gap in re.finditer(r"[\s._:|,()'\"-]+", heading):
            sides = [side.strip(" ()'\"") for side in (heading[: gap.start()], heading[gap.end() :])]
            for ticker, name in (sides, sides[::-1]):
                field = headings.field_named(name, "prices") if len(name) > 1 else None
                plain = looks_like_ticker(ticker) and ticker not in ("ADJ", "PX", "USD", "EUR", "JPY", "GBP")
                if plain and field in (*OHLCV, "adj_close") and not split_heading(name):
                    return ticker, field
    return None


def missing_column(table: Table, name: str) -> SettingError:
    return SettingError(
        "columns",
        f"No column of {table.name} is recognised as '{name}'. Say which it is: {listed_headings(table)}.",
    )


def listed_headings(table: Table) -> str:
    return ", ".join(heading[:40] for heading in table.headings[:20]) + (
        ", ..." if len(table.headings) > 20 else ""
    )


def _named(table: Table, kind: str, name: str, heading: str) -> int:
    if name not in headings.fields_of(kind):
        fields = ", ".join(headings.fields_of(kind))
        raise SettingError(
            "columns", f"'{name}' is not a field of {KINDS[kind].label.lower()}. Choose from {fields}."
        )
    if heading in table.headings:
        return table.headings.index(heading)
    keys = [headings.key(candidate) for candidate in table.headings]
    if headings.key(heading) in keys:
        return keys.index(headings.key(heading))
    if heading.isdecimal() and 1 <= int(heading) <= len(keys):
        return int(heading) - 1
    raise SettingError("columns", f"{table.name} has no column '{heading}'. It has {listed_headings(table)}.")


def _find_date(table: Table, kind: str, columns: Columns) -> None:
    """Of the columns headed as dates, the most exact: a zone beats a bare clock, and a clock a bare day."""

    def merit(column: int) -> tuple[bool, ...]:
        parts = sample_parts(table, column)
        read = parts.plausible
        if not read.any():
            return ()
        if kind not in ("news", "bars", "surprises"):
            return (read.mean() > 0.5, not parts.counted.any())
        zoned = (parts.offset != NO_OFFSET) | (parts.place >= 0)
        return (read.mean() > 0.5, bool((parts.clock > 0).any()), bool(zoned.any()))

    def allowed(column: int) -> bool:
        fiscal = kind == "surprises" and headings.shows("fiscal", table.headings[column])
        return not fiscal and column not in columns.of.values()

    headed = list(filter(allowed, headings.matches(table.headings, kind, "date")))
    revised = headings.matches(table.headings, "news", "updated") if kind == "news" else []
    for candidates in (headed, list(filter(allowed, revised))):
        if any(merits := list(map(merit, candidates))):
            columns.of["date"] = candidates[merits.index(max(merits))]
            return
    others = list(filter(allowed, dated_columns(table)))
    if not others and table.headings[:1] == ("1",) and allowed(0) and any(merit(0)):
        others = [0]
    # Of several unknown date columns, one may be a later or earlier event, so the analyst must choose.
    if len(others) == 1 or (others and ((others[0] == 0 and kind != "surprises") or not table.headed)):
        columns.of["date"] = others[0]
        if table.headings[others[0]] != "1":
            columns.by_content.append("date")
    elif headed:
        columns.of["date"] = headed[0]


def _suits(table: Table, kind: str, column: int, name: str) -> bool:
    """Whether the cells bear out a heading that is used for several things."""
    heading, cells = table.headings[column], table.sample(column)
    if name == "timing":
        return any(headings.key(cell) in headings.meanings("timing") for cell in cells)
    if name == "time":
        return is_clock(table, column) or (
            any(cell[0].isdigit() for cell in cells) and not are_dates(cells).any()
        )
    if name == "end":
        return bool(are_dates(cells).any())
    if kind in ("prices", "bars") and _is_row_of_tickers(table.headings[1:]):
        return False
    if name in ("ticker", "tickers") and not re.search("(?i)ticker|symbol", heading):
        # Headings such as Stock or Name stand over companies' names as often.
        spelled_out = [re.search(r"[A-Z][a-z]{2}", cell) and not looks_like_ticker(cell) for cell in cells]
        if headings.key(heading) in ("name", "t"):
            return kind != "companies" and bool(cells) and all(map(looks_like_ticker, cells))
        return sum(map(bool, spelled_out)) <= len(cells) / 2
    return True


def _is_row_of_tickers(names: tuple[str, ...]) -> bool:
    """C, V and LOW are tickers where they stand among others, and no column is plainly the close."""
    if not all(map(looks_like_ticker, names)) or {"H", "L", "C"} <= set(names[:8]):
        return False
    spelled = [name for name in names if len(name) > 1]
    return not headings.matches(spelled, "prices", "close") and not all(map(headings.is_known, spelled))
