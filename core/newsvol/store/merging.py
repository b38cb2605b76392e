"""The rules by which rows that describe the same thing become one row."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.store import chaining, splicing
from newsvol.store.kinds import BARS, COMPANIES, NEWS, PRICES, SURPRISES, TEXT, TRENDS, WORDLIST, Kind
from newsvol.store.parts import TYPES, moments, numbered

# An edit's blanks erase, where a file's leave what was there; tags reach only stories that have none.
Action = Literal["import", "edit", "tag"]


@dataclass(frozen=True)
class Merged:
    """A part after an import, with how many of the import's rows were new and how many changed a row."""

    table: pa.Table
    added: int
    updated: int = 0
    seams: list[splicing.Seam] = field(default_factory=list)


def tidy(kind: Kind, table: pa.Table) -> pa.Table:
    """One import's rows of a part, in key order and one to a key."""
    if kind is NEWS:
        numbers, listings = numbered(table["tickers"])
        table = _with(table, "tickers", pa.array(map(_in_order, listings), TYPES[TEXT]).take(numbers))
        if table["body"].null_count < len(table):
            # The last value wins, and of one story's bodies the fullest should.
            table = table.take(pc.sort_indices(pc.binary_length(table["body"]).fill_null(0)))
    tidied = _collapse(kind, table)[0]
    return splicing.with_returns(tidied) if kind is PRICES else tidied


def merge(kind: Kind, action: Action, old: pa.Table | None, new: pa.Table) -> Merged:
    """Lay a tidy part over an older one. The newer value wins, and a missing one leaves the older."""
    if old is None:
        if action == "import":
            return Merged(new, len(new))
        old = new.slice(0, 0)
    if action == "tag":
        untagged = old["id"].filter(pc.equal(old["tickers"], ""))
        new = new.filter(pc.is_in(new["id"], untagged))
    seams: list[splicing.Seam] = []
    if kind is BARS and (superseded := splicing.superseded_bars(old, new)).any():
        earliest = old["start"][int(superseded.argmax())].as_py()
        seams.append(splicing.Seam(old["ticker"][0].as_py(), earliest, "replaced"))
        old = old.filter(~superseded)
    elif kind is TRENDS:
        new, seams = chaining.chain(old, new)
    table, first, last = _collapse(kind, pa.concat_tables([old, new]))
    # Where each merged row is in `old` and in `new`, or -1.
    in_old, in_new = np.where(first < len(old), first, -1), np.maximum(last - len(old), -1)
    if kind is PRICES:
        table, seams = splicing.splice(table, old, new, in_old, in_new)
    elif kind is SURPRISES:
        difference = pc.subtract(table["actual"], table["expected"])
        table = _with(table, "surprise", pc.coalesce(difference, table["surprise"]))
    elif kind is COMPANIES:
        table = _without_blanks(table)
    shared = np.flatnonzero((in_old >= 0) & (in_new >= 0))
    updated = _changed(kind, old.take(in_old[shared]), table.take(shared))
    if kind is WORDLIST:
        replaced = pc.is_in(table["name"], pc.unique(new["name"])).to_numpy()
        table = table.filter(~replaced | (in_new >= 0))
    elif kind is COMPANIES and action == "edit":
        table = table.filter(pc.coalesce(table["name"], table["aliases"]).is_valid())
    return Merged(table, int(np.sum(in_old < 0)), updated, seams)


def _collapse(kind: Kind, table: pa.Table) -> tuple[pa.Table, np.ndarray, np.ndarray]:
    """One row for each key, in order, and the numbers of the first and last row that each came from."""
    keys = table.select(kind.key)
    if kind is NEWS:
        keys = pa.table({"when": moments(table), "headline": table["headline"], "time": table["time"]})
    order = np.arange(len(table))
    if _strictly_ascending(keys):
        return table, order, order
    order = pc.sort_indices(keys, [(key, "ascending") for key in keys.column_names]).to_numpy().astype(int)
    table, keys = table.take(order), keys.take(order)
    differs = np.any([_differ(column[:-1], column[1:]) for column in keys.columns], axis=0)
    if differs.all():
        return table, order, order
    starts = np.flatnonzero(np.r_[True, differs])
    ends = np.r_[starts[1:], len(table)]
    columns = {name: _last_given(table[name], starts) for name in table.column_names}
    if kind is NEWS:
        columns["tickers"] = _all_tickers(table["tickers"], starts, ends)
    return pa.table(columns), order[starts], order[ends - 1]


def _strictly_ascending(keys: pa.Table) -> bool:
    if len(keys) < 2:
        return True
    tied = np.ones(len(keys) - 1, bool)
    for column in keys.columns:
        before, after = column[:-1], column[1:]
        differs = _differ(before, after)
        if (deciding := tied & differs).any():
            if not pc.less(before, after).fill_null(False).to_numpy()[deciding].all():
                return False
            tied &= ~differs
    return not tied.any()


def _differ(left: pa.ChunkedArray, right: pa.ChunkedArray) -> np.ndarray:
    """Row by row, where missing equals missing."""
    return pc.coalesce(pc.not_equal(left, right), pc.xor(left.is_null(), right.is_null())).to_numpy()


def _last_given(column: pa.ChunkedArray, starts: np.ndarray) -> pa.ChunkedArray:
    given = np.where(column.is_valid().to_numpy(), np.arange(len(column)), -1)
    return column.take(np.maximum(np.maximum.reduceat(given, starts), starts))


def _all_tickers(tickers: pa.ChunkedArray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    texts = tickers.to_pylist()
    unions = [
        texts[start] if end - start == 1 else _in_order(" ".join(texts[start:end]))
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
    return pa.array(unions, TYPES[TEXT])


def _in_order(tickers: str) -> str:
    return " ".join(sorted(set(tickers.split())))


def _changed(kind: Kind, before: pa.Table, after: pa.Table) -> int:
    if not len(before):
        return 0
    differences = {column: _differ(before[column], after[column]) for column in before.column_names}
    if kind is PRICES:
        differences["ret"] &= after[splicing.OWN_RETURN].to_numpy()
    return int(np.any(list(differences.values()), axis=0).sum())


def _without_blanks(table: pa.Table) -> pa.Table:
    for column in ("name", "aliases"):
        table = _with(table, column, pc.if_else(pc.equal(table[column], ""), None, table[column]))
    return table


def _with(table: pa.Table, column: str, values: pa.ChunkedArray) -> pa.Table:
    return table.set_column(table.column_names.index(column), column, values)
