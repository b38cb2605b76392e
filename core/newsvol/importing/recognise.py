"""Which kind of data a table holds."""

import re

import numpy as np

from newsvol.errors import SettingError
from newsvol.importing import headings
from newsvol.importing.columns import listed_headings, recognise_columns, split_heading
from newsvol.importing.contents import (
    dated_columns,
    numeric_columns,
    prose_columns,
    sample_parts,
)
from newsvol.importing.options import ImportOptions
from newsvol.importing.sources import stem
from newsvol.importing.spellings import read_parts
from newsvol.importing.table import Table
from newsvol.importing.tickers import looks_like_ticker

TERM_AND_REGION = re.compile(r"(.+?)\s*[:：]\s*[(（](.+)[)）]")


def recognise_kind(table: Table, options: ImportOptions) -> str:
    """The kind that the headings, or without them the cells, point to."""

    def has(kind: str, *fields: str) -> bool:
        return any(name in options.columns or headings.matches(table.headings, kind, name) for name in fields)

    dates = headings.matches(table.headings, "news", "date")
    dated = bool(dated_columns(table)) or any(sample_parts(table, column).plausible.any() for column in dates)
    priced = has("prices", "close", "adj_close") or any(map(split_heading, table.headings[:60]))
    told = has("news", "headline", "body")
    if (
        has("companies", "ticker")
        and has("companies", "name", "aliases")
        and not (dated and (priced or told or has("surprises", "actual") or has("realized", "rv")))
    ):
        return "companies"
    if not dated and (has("wordlist", "word") or (len(table.headings) <= 2 and not prose_columns(table))):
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
        not priced and (told or prose_columns(table)) and (table.headed or len(numeric_columns(table)) < 4)
    )
    if has("news", "headline") or worded:
        return "news"
    numeric = [table.headings[column] for column in numeric_columns(table)]
    if not numeric or not dated:
        problem = f"The columns of {table.name} ({listed_headings(table)}) do not show what it holds."
        raise SettingError("kind", f"{problem} Choose its kind.")
    if is_intraday(table):
        return "bars"
    named = options.name or re.search(r"(?i)(?<![a-z])vix(?![a-z])", stem(table.name))
    if (named and not options.ticker and not has("prices", "ticker")) or headings.shows(
        "series", *table.headings
    ):
        return "series"
    wide = table.headed and len(numeric) > 1 and all(looks_like_ticker(name.upper()) for name in numeric)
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


def is_intraday(table: Table) -> bool:
    """Whether the first rows show several times of day, as daily rows stamped at a fixed hour do not."""
    headed = [
        *headings.matches(table.headings, "bars", "date"),
        *headings.matches(table.headings, "bars", "time"),
    ]
    if len(set(headed)) == 1 and not (sample_parts(table, headed[0]).clock > 0).any():
        return False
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
