"""Which kind of data a table holds, and which column holds which field."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from newsvol.errors import SettingError
from newsvol.importing import headings
from newsvol.importing.numbers import read_numbers, share_numeric
from newsvol.importing.options import ImportOptions
from newsvol.importing.sources import stem
from newsvol.importing.spellings import NO_OFFSET, Parts, are_dates, read_parts
from newsvol.importing.table import TEXT, Table
from newsvol.importing.tickers import looks_like_ticker
from newsvol.store.kinds import KINDS

TERM_AND_REGION = re.compile(r"(.+?)\s*[:：]\s*[(（](.+)[)）]")
_OHLCV = ("open", "high", "low", "close", "volume")
_LONGEST_HEADLINE = 250


@dataclass
class Columns:
    """The column of each field. `by_content` names the fields that no heading gave away."""

    of: dict[str, int] = field(default_factory=dict)
    by_content: list[str] = field(default_factory=list)


def recognise_kind(table: Table, options: ImportOptions) -> str:
    """The kind that the headings, or without them the cells, point to."""

    def has(kind: str, *fields: str) -> bool:
        return any(name in options.columns or headings.matches(table.headings, kind, name) for name in fields)

    dates = headings.matches(table.headings, "news", "date")
    dated = bool(_dated_columns(table)) or any(_parts(table, column).plausible.any() for column in dates)
    priced = has("prices", "close", "adj_close") or any(map(split_heading, table.headings[:60]))
    told = has("news", "headline", "body")
    if (
        has("companies", "ticker")
        and has("companies", "name", "aliases")
        and not (dated and (priced or told or has("surprises", "actual") or has("realized", "rv")))
    ):
        return "companies"
    if not dated and (has("wordlist", "word") or (len(table.headings) <= 2 and not _prose_columns(table))):
        return "wordlist"
    if has("factors", "smb", "hml", "mkt_rf") or (has("factors", "mom") and len(table.headings) == 2):
        return "factors"
    if has("realized", "rv") and (has("realized", "bv", "rq") or not has("prices", "open", "high")):
        return "realized"
    if has("surprises", "actual") and (has("surprises", "expected", "event", "ticker") and not priced):
        return "surprises"
    if _is_search_interest(table) and not has("news", "headline"):
        return "trends"
    worded = (
        not priced and (told or _prose_columns(table)) and (table.headed or len(numeric_columns(table)) < 4)
    )
    if has("news", "headline") or worded:
        return "news"
    numeric = [table.headings[column] for column in numeric_columns(table)]
    if not numeric or not dated:
        problem = f"The columns of {table.name} ({_listed(table)}) do not show what it holds."
        raise SettingError("kind", f"{problem} Choose its kind.")
    if is_intraday(table):
        return "bars"
    named = options.name or re.search(r"(?i)(?<![a-z])vix(?![a-z])", stem(table.name))
    if (named and not options.ticker and not has("prices", "ticker")) or headings.shows(
        "series", *table.headings
    ):
        return "series"
    wide = table.headed and len(numeric) > 1 and all(map(looks_like_ticker, numeric))
    return (
        "prices" if priced or wide or options.ticker or (not table.headed and len(numeric) >= 4) else "series"
    )


def _is_search_interest(table: Table) -> bool:
    titles = (cell for title in table.titles for cell in title)
    return (
        headings.shows("trends", *table.headings)
        or any(map(TERM_AND_REGION.fullmatch, table.headings))
        or any(title.startswith(("Category: ", "Kategorie: ", "カテゴリ: ")) for title in titles)
    )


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
    for name, column in _by_content(table, kind, columns.of).items():
        if name in wanted and name not in columns.of:
            columns.of[name] = column
            columns.by_content.append(name)
    return columns


def numeric_columns(table: Table) -> list[int]:
    """The columns of numbers, other than dates and row counters."""
    dates = _dated_columns(table)[:1]
    return [
        column
        for column, heading in enumerate(table.headings)
        if column not in dates
        and share_numeric(table.sample(column)) > 0.6
        and not (headings.shows("bookkeeping", heading) and not heading.isupper())
        and not _counts_rows(table, column)
    ]


def split_heading(heading: str) -> tuple[str, str] | None:
    """The ticker and price field in a heading such as "QVLT.Close", "Close_QVLT" or "('Close', 'QVLT')"."""
    if not headings.field_named(heading, "prices") or "." in heading or "(" in heading:
        for gap in re.finditer(r"[\s._:|,()'\"-]+", heading):
            sides = [side.strip(" ()'\"") for side in (heading[: gap.start()], heading[gap.end() :])]
            for ticker, name in (sides, sides[::-1]):
                field = headings.field_named(name, "prices") if len(name) > 1 else None
                plain = looks_like_ticker(ticker) and ticker not in ("ADJ", "PX", "USD", "EUR", "JPY", "GBP")
                if plain and field in (*_OHLCV, "adj_close") and not split_heading(name):
                    return ticker, field
    return None


def missing_column(table: Table, name: str) -> SettingError:
    return SettingError(
        "columns", f"No column of {table.name} is recognised as '{name}'. Say which it is: {_listed(table)}."
    )


def _listed(table: Table) -> str:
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
    raise SettingError("columns", f"{table.name} has no column '{heading}'. It has {_listed(table)}.")


def _parts(table: Table, column: int) -> Parts:
    return read_parts(pa.array([cell.partition(" - 2")[0] for cell in table.sample(column)], TEXT))


def _dated_columns(table: Table) -> list[int]:
    def is_dated(cells: list[str]) -> bool:
        return bool(cells) and are_dates(cells[:: 1 + len(cells) // 20]).mean() > 0.6

    return [column for column in range(min(len(table.headings), 60)) if is_dated(table.sample(column))]


def _find_date(table: Table, kind: str, columns: Columns) -> None:
    """Of the columns headed as dates, the most exact: an offset beats a zone's letters, and those a bare clock."""

    def merit(column: int) -> tuple[bool, ...]:
        parts = _parts(table, column)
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
    others = list(filter(allowed, _dated_columns(table)))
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
        return _is_clock(table, column) or (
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


def _is_clock(table: Table, column: int) -> bool:
    parts = _parts(table, column)
    return bool(((parts.clock >= 0) & ~parts.counted & ~parts.bare).any())


def is_intraday(table: Table) -> bool:
    """Whether the first rows show several times of day, as daily rows stamped at a fixed hour do not."""
    top = table.take(np.arange(min(len(table), 2000)))
    found = recognise_columns(top, "bars", ImportOptions()).of
    if "date" not in found:
        return False
    parts = read_parts(top.text(found["date"]))
    days = list(zip(parts.year, parts.month, parts.day, strict=True))
    clocks = top.text(found["time"]).to_pylist() if "time" in found else parts.clock
    tickers = top.text(found["ticker"]).to_pylist() if "ticker" in found else [""] * len(top)
    read = parts.plausible
    stamps = {
        stamp for stamp, kept in zip(zip(tickers, days, clocks, strict=True), read, strict=True) if kept
    }
    return len(stamps) > 1.2 * len({stamp[:2] for stamp in stamps})


def _counts_rows(table: Table, column: int) -> bool:
    if table.headings[column] != "1" or len(table) < 2:
        return False
    values = read_numbers(table.columns[column][:20], "point").values
    return bool((np.diff(values) == 1).all())


def _prose_columns(table: Table) -> list[int]:
    def is_prose(cells: list[str]) -> bool:
        sentences = [(cell.count(" ") >= 2 or (not cell.isascii() and len(cell) > 7)) for cell in cells]
        return (
            bool(cells)
            and np.mean(sentences) > 0.5
            and not are_dates(cells[:9]).any()
            and share_numeric(cells) < 0.5
        )

    return [column for column in range(min(len(table.headings), 60)) if is_prose(table.sample(column))]


def _by_content(table: Table, kind: str, taken: dict[str, int]) -> dict[str, int]:
    free = [column for column in range(len(table.headings)) if column not in taken.values()]
    if table.headed and (kind != "news" or {"headline", "body"} & taken.keys()):
        return {}
    if kind in ("wordlist", "companies"):
        second = "score" if len(free) > 1 and share_numeric(table.sample(free[1])) > 0.9 else "category"
        return dict(
            zip(("word", second) if kind == "wordlist" else headings.fields_of(kind), free, strict=False)
        )
    found = {}
    after = taken.get("date", -2) + 1
    if after in free and (_is_clock(table, after) or _is_packed_clock(table, after, len(free))):
        found["time"] = free.pop(free.index(after))
    # Codes in digits can be told from prices only by standing before the date.
    coded = [
        column
        for column in free
        if kind == "news" or column < after or share_numeric(table.sample(column)) < 0.5
    ]
    if not table.headed and (tickers := [column for column in coded if _holds_tickers(table, column)]):
        found["tickers" if kind == "news" else "ticker"] = free.pop(free.index(tickers[0]))
    if kind == "news":
        return found | _story_columns(table, [column for column in _prose_columns(table) if column in free])
    numeric = [column for column in numeric_columns(table) if column in free]
    if len(numeric) == 1:
        return found | dict.fromkeys(("close", "value", "rv"), numeric[0])
    return found | _price_columns(table, numeric)


def _holds_tickers(table: Table, column: int) -> bool:
    listed = [all(map(looks_like_ticker, re.split(" *[ ,;|] *", cell))) for cell in table.sample(column)]
    return sum(listed) > 0.9 * len(listed) and not _counts_rows(table, column)


def _is_packed_clock(table: Table, column: int, free: int) -> bool:
    return free >= 6 and all(re.fullmatch(r"[012]?\d[0-5]\d(00)?", cell) for cell in table.sample(column))


def _story_columns(table: Table, prose: list[int]) -> dict[str, int]:
    """The headline is the first text that varies from row to row as headlines do; a longer one is the body."""
    length = {column: np.median([len(cell) for cell in table.sample(column)]) for column in prose}
    short = [column for column in prose if length[column] <= _LONGEST_HEADLINE]
    longest = max((length[column] for column in short), default=0)
    headline = next((column for column in short if length[column] >= min(30, longest)), None)
    body = max(prose, key=length.__getitem__, default=None)
    found = {"headline": headline, "body": body if body != headline else None}
    return {name: column for name, column in found.items() if column is not None}


def _price_columns(table: Table, numeric: list[int]) -> dict[str, int]:
    """Open, high, low and close in the usual order, provided that the highs are highest and the lows lowest."""
    if len(numeric) < 4:
        return {}
    for mark in ("point", "comma"):
        values = np.array([read_numbers(table.columns[column][:200], mark).values for column in numeric[:6]])
        values = values[:, np.isfinite(values[:4]).all(axis=0)]
        ordered = (values[1] == values[:4].max(axis=0)) & (values[2] == values[:4].min(axis=0))
        if ordered.size and ordered.mean() > 0.9:
            names = list(_OHLCV)
            if len(values) == 6 and are_dates(table.sample(numeric[5])).all() and np.median(values[5]) > 1e9:
                names.append("end")
            elif (
                len(values) == 6
                and np.std(values[4] / values[3]) < 0.05
                and np.median(values[4] / values[3]) < 1.01
            ):
                names.insert(4, "adj_close")
            return dict(zip(names, numeric, strict=False)) | {"value": numeric[3]}
    return {}
