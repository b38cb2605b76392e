"""Tables in nested data: the records of a JSON document wherever they lie, and nested columns made flat."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.importing import headings
from newsvol.importing.limits import check_columns, check_empty_cells
from newsvol.importing.spellings import are_dates
from newsvol.importing.table import TEXT, Table, as_text
from newsvol.importing.tickers import looks_like_ticker
from newsvol.jobs.progress import Progress

RECORDS_AT_ONCE = 20_000
Record = dict[str, Any]
_COLUMN_LISTS = ("columns", "column_names", "fields", "headers")


def table_of_columns(name: str, columns: dict[str, pa.Array], length: int) -> Table:
    flat = _flat(columns)
    check_columns(len(flat))
    numbered = all(heading == str(number) for number, heading in enumerate(flat, 1))
    lines = np.arange(1, length + 1, dtype=np.int32)
    return Table(name, tuple(flat), tuple(flat.values()), lines, headed=not numbered, unit="record")


def table_of_records(name: str, records: Iterable[Record], progress: Progress) -> Table:
    """Records are drawn a batch at a time, so they need never all be in memory as Python objects."""
    records = iter(records)
    batches = []
    while batch := list(islice(records, RECORDS_AT_ONCE)):
        progress.check()
        batches.append((len(batch), _flat(_columns(batch))))
    columns = {}
    names = dict.fromkeys(heading for _, batch_columns in batches for heading in batch_columns)
    check_empty_cells(sum(length * (len(names) - len(found)) for length, found in batches))
    for heading in names:
        pieces = [found.pop(heading, pa.nulls(length)) for length, found in batches]
        alike = len({piece.type for piece in pieces}) == 1
        columns[heading] = pa.concat_arrays(pieces if alike else list(map(as_text, pieces)))
    return table_of_columns(name, columns, sum(length for length, _ in batches))


def _flat(columns: dict[str, pa.Array]) -> dict[str, pa.Array]:
    return dict(pair for heading, cells in columns.items() for pair in _flatten(heading, cells))


def _columns(records: list[Record]) -> dict[str, pa.Array]:
    return {heading: _column([record.get(heading) for record in records]) for heading in _keys(records)}


def _keys(records: list[Record]) -> list[str]:
    """The keys of all the records, if they make a table within the limits."""
    names = dict.fromkeys(heading for shape in dict.fromkeys(map(tuple, records)) for heading in shape)
    check_columns(len(names))
    check_empty_cells(len(names) * len(records) - sum(map(len, records)))
    return list(names)


def _column(values: list[Any]) -> pa.Array:
    if isinstance(next(filter(None, values), None), dict):
        _keys([value for value in values if isinstance(value, dict)])
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError):
        if all(value is None or isinstance(value, dict) for value in values):
            inner = _columns([value or {} for value in values])
            return pa.StructArray.from_arrays(list(inner.values()), list(inner))
        return pa.array(map(_spelled, values), TEXT)


def _spelled(value: Any) -> str:
    if isinstance(value, dict):
        return _spelled(value.get("name"))
    if isinstance(value, list):
        return ", ".join(map(_spelled, value))
    return "" if value is None else str(value)


def _flatten(heading: str, cells: pa.Array) -> Iterator[tuple[str, pa.Array]]:
    """A column for each member of a struct, headed by its path; a list's items are joined by commas."""
    kind = cells.type
    if pa.types.is_struct(kind):
        for member, values in zip(kind, cells.flatten(), strict=True):
            yield from _flatten(f"{heading}.{member.name}", values)
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind):
        offsets = np.concatenate([[0], np.cumsum(pc.list_value_length(cells).fill_null(0).to_numpy())])
        for path, items in _flatten(heading, cells.flatten()):
            lists = pa.LargeListArray.from_arrays(offsets, as_text(items))
            yield path, pc.binary_join(lists, pa.scalar(", ", TEXT))
    elif pa.types.is_float64(kind) or pa.types.is_integer(kind):
        yield heading, cells
    elif not (pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_large_binary(kind)):
        yield heading, as_text(cells)


def records_in(node: Any) -> list[Record]:
    """The rows of a JSON value, each with the ticker and zone that the levels above it state."""
    if isinstance(node, list):
        return _records_in_list(node)
    if not isinstance(node, dict) or not node:
        return []
    if are_dates(list(node)[:20]).all() or all(
        name.isdigit() and isinstance(node[name], dict) for name in node
    ):
        return [{"index": name} | row for name, value in node.items() for row in _rows_under(value)]
    if _is_story(node):
        return [node]
    rows = _rows_under_column_names(node) or _rows_of_parallel_columns(node) or _rows_of_children(node)
    stated = _stated(node)
    return [stated | row for row in rows] if stated else rows


def _records_in_list(items: list[Any]) -> list[Record]:
    first = next((item for item in items if item), None)
    if isinstance(first, list):
        if isinstance(first[0], dict):
            return [row for item in items for row in records_in(item)]
        rows = [item for item in items if isinstance(item, list)]
        titled = sum(isinstance(cell, str) and headings.is_known(cell) for cell in first) > 1
        names = list(map(str, rows.pop(0) if titled else range(1, len(first) + 1)))
        return [dict(zip(names, row, strict=False)) for row in rows]
    if not isinstance(first, dict):
        return []
    # Pages of results, or a history for each ticker, have no date of their own and dated rows within.
    if not _is_dated(first) and (inner := records_in(first)) and inner != [first] and _is_dated(inner[0]):
        return [row for item in items for row in (inner if item is first else records_in(item))]
    return [item for item in items if isinstance(item, dict)]


def _rows_under(value: Any) -> list[Record]:
    return [value] if isinstance(value, dict) else records_in(value) or [{"value": value}]


def _is_dated(record: Record) -> bool:
    plain = {name: str(value) for name, value in record.items() if isinstance(value, str | int | float)}
    return bool(
        are_dates([value for name, value in plain.items() if name == "1" or not name.isdigit()]).any()
    )


def _is_story(record: Record) -> bool:
    plain = [name for name, value in record.items() if isinstance(value, str)]
    inner = (value[0] for value in record.values() if isinstance(value, list) and value)
    holds_stories = any(isinstance(item, dict) and _is_story(item) for item in inner)
    return bool(headings.matches(plain, "news", "headline")) and _is_dated(record) and not holds_stories


def _rows_under_column_names(node: Record) -> list[Record]:
    names = next((node[name] for name in _COLUMN_LISTS if isinstance(node.get(name), list)), None)
    rows = next((node[name] for name in ("data", "rows", "items", "values") if node.get(name)), None)
    if not names or not isinstance(rows, list) or not isinstance(rows[0], list):
        return []
    names = list(map(_spelled, names))
    records = [dict(zip(names, row if isinstance(row, list) else [row], strict=False)) for row in rows]
    if isinstance(node.get("index"), list):
        return [{"index": label} | row for label, row in zip(node["index"], records, strict=False)]
    return records


def _rows_of_parallel_columns(node: Record) -> list[Record]:
    """Rows from a list, or a mapping by row label, for each column."""
    values = list(node.values())
    if all(isinstance(value, dict) and value and value.keys() == values[0].keys() for value in values):
        labels = list(values[0])
        plain = not isinstance(values[0][labels[0]], dict | list)
        if plain and (labels[0].isdigit() or are_dates(labels[:1])[0]):
            return [{"index": label} | {name: node[name][label] for name in node} for label in labels]
    own = [name for name, value in node.items() if _is_plain_list(value)]
    if not any(are_dates([str(node[name][0])])[0] for name in own):
        return []
    lists = dict(_plain_lists(node))
    length = max(len(node[name]) for name in own)
    columns = {name: cells for name, cells in lists.items() if len(cells) == length}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _is_plain_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and not isinstance(value[0], dict | list)


def _plain_lists(node: Record) -> Iterator[tuple[str, list[Any]]]:
    for name, value in node.items():
        inner = value[0] if isinstance(value, list) and len(value) == 1 else value
        if _is_plain_list(value):
            yield name, value
        elif isinstance(inner, dict):
            yield from _plain_lists(inner)


def _rows_of_children(node: Record) -> list[Record]:
    """The rows of all children if they are tickers, else those of the child with most dated cells."""
    children = {name: rows for name, value in node.items() if (rows := records_in(value))}
    if children and all(map(looks_like_ticker, children)):
        return [{"ticker": name} | row for name, rows in children.items() for row in rows]
    return max(children.values(), key=lambda rows: (_is_dated(rows[0]), len(rows) * len(rows[0])), default=[])


def _stated(node: Record) -> Record:
    """The ticker and zone among an object's own values, or in its block of metadata."""
    blocks = [
        node,
        *(value for name, value in node.items() if "meta" in name.lower() and isinstance(value, dict)),
    ]
    plain = {name: value for block in blocks for name, value in block.items() if isinstance(value, str)}
    names = [name for name in plain if headings.key(name) != "code" and len(name) > 1]
    found = {field: headings.matches(names, "bars", field) for field in ("ticker", "zone")}
    labels = {"ticker": "identifier", "zone": "time zone"}
    return {labels[field]: plain[names[columns[0]]] for field, columns in found.items() if columns}
