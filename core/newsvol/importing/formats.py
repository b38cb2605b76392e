"""From the bytes of a file to its tables, by what the bytes are and not by the file's ending."""

import codecs
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from pydantic_core import from_json

from newsvol.errors import NewsVolError, SettingError
from newsvol.importing import headings
from newsvol.importing.contents import dated_columns
from newsvol.importing.delimited import read_delimited
from newsvol.importing.limits import (
    PastLimit,
    check_entities,
    check_fields,
    too_deep,
)
from newsvol.importing.nested import RECORDS_AT_ONCE, Record, records_in, table_of_records
from newsvol.importing.options import ImportOptions
from newsvol.importing.parquet import read_parquet
from newsvol.importing.sources import CHUNK_BYTES, OLD_EXCEL, PARQUET, ZIP, Source
from newsvol.importing.spellings import are_dates
from newsvol.importing.table import Table, table_of_rows
from newsvol.jobs.progress import Progress

_ENCODING_SAMPLE = 50_000
_STORY_HEAD_LINES = 8


@dataclass(frozen=True)
class Story:
    """A file that holds a single record. Such files come in thousands, and are pooled into one table."""

    name: str
    record: Record


Found = TypeVar("Found", bound=Table | Story)


def read_tables(
    source: Source, options: ImportOptions, progress: Progress, rows: int | None = None
) -> list[Table | Story]:
    """Each table in the file. With `rows`, a workbook or Parquet file is read only that far."""
    with _naming(source.name):
        return [_within_limits(found) for found in _read(source, options, progress, rows)]


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except PastLimit as error:
        raise NewsVolError(f"{name} {error}") from None


def _within_limits(found: Found) -> Found:
    if isinstance(found, Table):
        for heading, cells in zip(found.headings, found.columns, strict=True):
            check_fields(heading, cells)
    return found


def _read(
    source: Source, options: ImportOptions, progress: Progress, rows: int | None
) -> list[Table | Story]:
    if source.data.startswith(PARQUET):
        return [read_parquet(source, rows)]
    if source.data.startswith((ZIP, OLD_EXCEL)):
        return list(_sheets(source, options, progress, rows))
    data, encoding = _as_utf8(source, options.encoding, progress)
    found = _text(replace(source, data=data), options, progress)
    return [replace(found, encoding=encoding) if isinstance(found, Table) else found]


def pool_stories(stories: list[Story], progress: Progress) -> Iterator[Table]:
    """A table of the stories in text, and one of those in JSON, which have their own headings."""
    by_format = defaultdict(list)
    for story in stories:
        by_format[story.name.lower().endswith((".json", ".json.gz"))].append(story)
    for alike in by_format.values():
        with _naming(f"{alike[0].name}, or a file beside it,"):
            table = _within_limits(
                table_of_records(alike[0].name, [story.record for story in alike], progress)
            )
        yield replace(table, lines=table.lines - 1, members=tuple(story.name for story in alike))


def _as_utf8(source: Source, encoding: str | None, progress: Progress) -> tuple[bytes, str]:
    import chardet

    chunks = [
        memoryview(source.data)[at : at + CHUNK_BYTES] for at in range(0, len(source.data), CHUNK_BYTES)
    ]
    era = chardet.EncodingEra.MODERN_WEB
    encoding = encoding or chardet.detect(_telling_bytes(chunks), encoding_era=era)["encoding"]
    if encoding is None:
        raise NewsVolError(f"{source.name} is not text, a workbook or a Parquet file.")
    decoder = codecs.getincrementaldecoder(encoding)()
    text = io.BytesIO()
    try:
        for chunk in chunks:
            progress.check()
            decoded = decoder.decode(bytes(chunk), final=source.whole and chunk is chunks[-1])
            text.write(decoded.replace("\ufeff", "").encode())
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = text.getvalue().count(b"\n") + before.count(b"\n") + 1
        raise SettingError(
            "encoding",
            f"Line {line:,} of {source.name} is not {encoding} text. Give its encoding, such as cp1252.",
        ) from error
    return text.getvalue(), encoding.lower()


def _telling_bytes(chunks: list[memoryview]) -> bytes:
    """The stretch around the first byte that is not ASCII; what comes before shows no encoding."""
    for chunk in chunks:
        if (values := np.frombuffer(chunk, np.uint8)).max() > 127:
            start = max(0, int(np.argmax(values > 127)) // 4 * 4 - 1000)
            return bytes(chunk[start : start + _ENCODING_SAMPLE])
    return bytes(chunks[0][:_ENCODING_SAMPLE]) if chunks else b""


def _text(source: Source, options: ImportOptions, progress: Progress) -> Table | Story:
    first_line_end = re.search(rb"\r*\n|\r", source.data)
    if first_line_end and first_line_end[0] == b"\r":
        source = replace(source, data=source.data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    start = source.data[:2000].lstrip()
    if re.match(rb'\{\s*["}]|\[\s*([\[\]{"]|$)', start) or (start and re.search(r"\.jsonl?$", source.name)):
        return _json(source, progress)
    if start.startswith(b"<") and re.search(rb"<(rss|feed|rdf:RDF)\b", start):
        return _feed(source, progress)
    if re.match(rb"(?i)<(\?xml|!doctype|html)|%PDF", start):
        raise NewsVolError(f"{source.name} is a web page or document, not a table or a news feed.")
    if options.kind in (None, "news") and (story := _story(source)):
        return story
    data = source.data if source.whole else source.data[: source.data.rfind(b"\n") + 1] or source.data
    table = read_delimited(source.name, data, options.columns.values(), progress)
    prose = source.name.lower().endswith(".txt") and len(table) and not options.columns
    if options.kind == "news" and prose and not dated_columns(table):
        return _undated_story(source)
    return table


def _undated_story(source: Source) -> Story:
    """A headline and a body without a date. The day may be in the name of the file or its folder."""
    headline, _, body = source.data.decode(errors="ignore").strip().partition("\n")
    days = re.findall(r"(?<!\d)(?:19|20)\d\d[-_/]?[01]\d[-_/]?[0-3]\d(?!\d)", source.name)
    return Story(source.name, {"date": days[-1] if days else "", "headline": headline, "body": body})


def _sheets(source: Source, options: ImportOptions, progress: Progress, rows: int | None) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    tables = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            grid = []
            for row in sheet.to_python(skip_empty_area=False, nrows=rows):
                progress.check()
                grid.append([cell if isinstance(cell, str) else _cell(cell) for cell in row])
            tables[name] = replace(table_of_rows(source.name, grid, options.columns.values()), unit="row")
    except CalamineError as error:
        raise NewsVolError(f"{source.name} cannot be read as a workbook: {error}") from error
    filled = {name: table for name, table in tables.items() if len(table)}
    if len(filled) > 1:
        return [replace(table, name=f"{source.name} [{name}]", sheet=name) for name, table in filled.items()]
    return list((filled or tables).values())[:1]


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        # A workbook keeps times as fractions of a day, which can fall a hair short of the second.
        return str((value + timedelta(milliseconds=5)).replace(microsecond=0))
    return str(value).removesuffix(".0")


def _json(source: Source, progress: Progress) -> Table | Story:
    lines = [line for line in source.data[:1_000_000].split(b"\n", 50)[:50] if line.strip()]
    if len(lines) > 1 and re.fullmatch(rb"\s*(\{.*\}|\[.*\])\s*", lines[0]):
        return _json_lines(source, progress)
    try:
        document = from_json(source.data, allow_partial=not source.whole)
    except ValueError as error:
        if str(error).startswith("recursion limit"):
            raise too_deep() from None
        raise NewsVolError(f"{source.name} is not valid JSON: {error}.") from error
    records = records_in(document)
    if isinstance(document, dict) and records == [document]:
        return Story(source.name, document)
    if not records and isinstance(document, dict):
        # A word list has its words under each category.
        lists = {name: value for name, value in document.items() if isinstance(value, list)}
        records = [{"word": word, "category": name} for name, listed in lists.items() for word in listed]
    return table_of_records(source.name, records if source.whole else records[:-1] or records, progress)


def _json_lines(source: Source, progress: Progress) -> Table:
    numbers, broken = [], []

    def values() -> Iterator[Any]:
        for number, line in enumerate(io.BytesIO(source.data), 1):
            if line.strip() and (source.whole or line.endswith(b"\n")):
                try:
                    value = from_json(line)
                except ValueError:
                    broken.append((number, "Not valid JSON", line.decode().strip()))
                    continue
                if isinstance(value, dict | list):
                    numbers.append(number)
                    yield value
                else:
                    broken.append((number, "Not a record", line.decode().strip()))

    def records(values: Iterator[Any]) -> Iterator[Record]:
        while batch := list(islice(values, RECORDS_AT_ONCE)):
            yield from records_in(batch)

    table = table_of_records(source.name, records(values()), progress)
    table = replace(table, broken=tuple(broken))
    return replace(table, lines=np.array(numbers), unit="line") if len(table) == len(numbers) else table


def _feed(source: Source, progress: Progress) -> Table:
    import feedparser

    check_entities(source.data)
    try:
        # A stream, because feedparser would take bytes for the name of a file.
        feed = feedparser.parse(
            io.BytesIO(source.data),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except (ValueError, OverflowError) as error:
        raise NewsVolError(
            f"{source.name} is a feed with a character code (&#...;) that is no character."
        ) from error
    if source.whole and not re.search(rb"</(rss|feed|rdf:RDF)>", source.data[-2000:]):
        raise NewsVolError(f"{source.name} is a feed that is cut short.")
    records = [
        {
            "title": entry.get("title"),
            "published": entry.get("published"),
            "updated": dict.get(entry, "updated"),
            "summary": entry.get("summary"),
            "content": " ".join(part.value for part in entry.get("content", [])),
            "source": entry.get("source", {}).get("title"),
            "category": "; ".join(term for term, is_ticker in _tags(entry) if not is_ticker),
            "tickers": " ".join(term for term, is_ticker in _tags(entry) if is_ticker),
        }
        for entry in feed.entries
    ]
    return replace(table_of_records(source.name, records, progress), unit="item")


def _tags(entry: Any) -> list[tuple[str, bool]]:
    """The categories of a feed's item, and whether each is a ticker."""
    return [
        (tag.term or "", bool(re.search("symbol|ticker|stock", tag.scheme or "")))
        for tag in entry.get("tags", [])
    ]


def _story(source: Source) -> Story | None:
    """A text file of one story: a headline, a date on one of the first few lines, then the body."""
    if re.search(r"(?i)\.(csv|tsv)\b", source.name) or len(source.data) > 10**6:
        return None
    lines = source.data.decode().strip().splitlines()
    marked = bool(lines) and lines[0].startswith("--")
    record: Record = {}
    last = 0
    for number, line in enumerate(lines[:_STORY_HEAD_LINES]):
        if marked and not line.startswith("--") and "date" in record:
            break
        text = line.removeprefix("--").strip()
        label, _, value = text.partition(": ")
        field = headings.field_named(label, "news") if value else None
        if field and field != "body" and (number or field in ("headline", "date")):
            record.setdefault(field, value)
        elif "date" not in record and re.search(r"\d\D*\d\D*\d\D*\d", text) and are_dates([text])[0]:
            record["date"] = text
        elif text and "headline" not in record:
            record["headline"] = text
        elif not marked and not re.match(r"https?://\S+$|(?i:by|author:|url:) ", text):
            if text and "date" in record:
                break
            continue
        last = number
    tabular = any(
        sum(map(headings.is_known, re.split("[,;\t|]", line))) > 2 for line in lines[:_STORY_HEAD_LINES]
    )
    if not marked and ("date" not in record or tabular):
        return None
    return Story(source.name, {"date": "", "headline": ""} | record | {"body": "\n".join(lines[last + 1 :])})
