"""What the cells of a column show, where its heading does not."""

import re

import numpy as np
import pyarrow as pa

from newsvol.importing import headings
from newsvol.importing.numbers import read_numbers, share_numeric
from newsvol.importing.spellings import Parts, are_dates, read_parts
from newsvol.importing.table import TEXT, Table
from newsvol.importing.tickers import looks_like_ticker

OHLCV = ("open", "high", "low", "close", "volume")
_LONGEST_HEADLINE = 250


def numeric_columns(table: Table) -> list[int]:
    """The columns of numbers, other than dates and row counters."""
    dates = dated_columns(table)[:1]
    return [
        column
        for column, heading in enumerate(table.headings)
        if column not in dates
        and share_numeric(table.sample(column)) > 0.6
        and not (headings.shows("bookkeeping", heading) and not heading.isupper())
        and not _counts_rows(table, column)
    ]


def sample_parts(table: Table, column: int) -> Parts:
    return read_parts(pa.array([cell.partition(" - 2")[0] for cell in table.sample(column)], TEXT))


def dated_columns(table: Table) -> list[int]:
    def is_dated(cells: list[str]) -> bool:
        return bool(cells) and are_dates(cells[:: 1 + len(cells) // 20]).mean() > 0.6

    return [column for column in range(min(len(table.headings), 60)) if is_dated(table.sample(column))]


def is_clock(table: Table, column: int) -> bool:
    parts = sample_parts(table, column)
    return bool(((parts.clock >= 0) & ~parts.counted & ~parts.bare).any())


def _counts_rows(table: Table, column: int) -> bool:
    if table.headings[column] != "1" or len(table) < 2:
        return False
    values = read_numbers(table.columns[column][:20], "point").values
    return bool((np.diff(values) == 1).all())


def prose_columns(table: Table) -> list[int]:
    def is_prose(cells: list[str]) -> bool:
        sentences = [(cell.count(" ") >= 2 or (not cell.isascii() and len(cell) > 7)) for cell in cells]
        return (
            bool(cells)
            and sum(sentences) > len(cells) / 2
            and not are_dates(cells[:9]).any()
            and share_numeric(cells) < 0.5
        )

    return [column for column in range(min(len(table.headings), 60)) if is_prose(table.sample(column))]


def columns_by_content(table: Table, kind: str, taken: dict[str, int]) -> dict[str, int]:
    free = [column for column in range(len(table.headings)) if column not in taken.values()]
    if table.headed and (kind != "news" or {"headline", "body"} & taken.keys()):
        return {}
    if kind in ("wordlist", "companies"):
        return dict(zip(headings.fields_of(kind)[:3], free, strict=False))
    found = {}
    after = taken.get("date", -2) + 1
    if after in free and (is_clock(table, after) or _is_packed_clock(table, after, len(free))):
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
        return found | _story_columns(table, [column for column in prose_columns(table) if column in free])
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
    """The headline is the first text of a headline's length, and a longer one is the body."""
    length = {column: np.median([len(cell) for cell in table.sample(column)]) for column in prose}
    short = [column for column in prose if length[column] <= _LONGEST_HEADLINE]
    longest = max((length[column] for column in short), default=0)
    headline = next((column for column in short if length[column] >= min(30, longest)), None)
    body = max(prose, key=length.__getitem__, default=None)
    found = {"headline": headline, "body": body if body != headline else None}
    return {name: column for name, column in found.items() if column is not None}


def _price_columns(table: Table, numeric: list[int]) -> dict[str, int]:
    """Open, high, low and close in the usual order, if the highs are highest and the lows lowest."""
    if len(numeric) < 4:
        return {}
    for mark in ("point", "comma"):
        values = np.array([read_numbers(table.columns[column][:200], mark).values for column in numeric[:6]])
        values = values[:, np.isfinite(values[:4]).all(axis=0)]
        ordered = (values[1] == values[:4].max(axis=0)) & (values[2] == values[:4].min(axis=0))
        if ordered.size and ordered.mean() > 0.9:
            names = list(OHLCV)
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
