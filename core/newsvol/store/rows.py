"""Reading what a project holds."""

import json
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sqlite_utils import Database

from newsvol.store import bodies, listings, parts, summaries
from newsvol.store.kinds import BARS, KINDS, NEWS, SURPRISES, WORDLIST, Kind
from newsvol.store.project import Project


def read(project: Project, kind: str, name: str | None = None) -> pd.DataFrame:
    """A kind's rows, or those of one ticker, series, search term or word list.

    News and surprises are in order of time or date, word lists by word, and the rest by name and date. News
    is indexed by story id, a 63-bit integer that depends only on the story's time or date and its headline.
    """
    of_kind = parts.kind_named(kind)
    column = parts.name_column(of_kind)
    with project.reading() as db:
        digests = parts.current(db, of_kind, "" if name is None else parts.shelf(of_kind, name))
        tables = [parts.load(db, digest) for digest in digests.values()]
        if not tables:
            return (
                of_kind.empty().set_axis(pd.Index([], "int64", name="id"))
                if of_kind is NEWS
                else of_kind.empty()
            )
        table = pa.concat_tables(tables)
        if of_kind is NEWS:
            return story_frame(db, table if name is None else table.filter(tagged(table["tickers"], [name])))
    if column and name is not None:
        table = table.filter(pc.equal(table[column], name))
    return parts.to_frame(of_kind, _in_order(of_kind, table))


def in_batches(project: Project, kind: str) -> Iterator[pd.DataFrame]:
    """All rows of a kind that has names, a few whole names at a time, each name's rows in order."""
    of_kind = parts.kind_named(kind)
    for shelf in sorted({parts.shelf(of_kind, name) for name in names(project, kind)}):
        with project.reading() as db:
            tables = [parts.load(db, digest) for digest in parts.current(db, of_kind, shelf).values()]
        if tables:
            yield parts.to_frame(of_kind, pa.concat_tables(tables))


def names(project: Project, kind: str) -> list[str]:
    """The kind's tickers, series, search terms or word lists, the latest imported last."""
    with project.reading() as db:
        return summaries.names(db, parts.kind_named(kind))


def counts(project: Project) -> dict[str, int]:
    with project.reading() as db:
        return dict.fromkeys(KINDS, 0) | dict(db.execute("SELECT kind, size FROM summaries"))


def fingerprint(project: Project, kinds: Iterable[str]) -> str:
    """A hash of these kinds' rows, of their tickers' exchanges and of the order in which word lists came."""
    contents = []
    with project.reading() as db:
        exchanges = listings.stored(db)
        for kind in map(parts.kind_named, sorted(set(kinds))):
            held = summaries.names(db, kind)
            listed = {name: exchanges[name] for name in held if name in exchanges}
            contents += [kind.name, summaries.digest(db, kind), json.dumps(listed, sort_keys=True)]
            # A study reads the list imported last, and the rows are in order of name.
            if kind is WORDLIST and held != sorted(held):
                contents += held
    return parts.digest_of(contents)[:16]


def coverage(project: Project) -> pd.DataFrame:
    """The `count` of rows by `kind`, `name` and `month` (its first day), for the kinds that have dates.

    A story counts under each of its tickers. Factors, macro surprises and untagged stories have the name "".
    """
    with project.reading() as db:
        tables = {name: summaries.coverage(db, kind) for name, kind in KINDS.items()}
    table = pa.concat_tables(
        table.add_column(0, "kind", pa.repeat(name, len(table))) for name, table in tables.items()
    )
    frame = table.drop_columns("part").drop_null().to_pandas()
    return frame.assign(month=frame["month"].to_numpy().astype("datetime64[M]").astype("datetime64[s]"))


def story_frame(db: Database, stories: pa.Table) -> pd.DataFrame:
    """Stored stories with their bodies, indexed by id."""
    whole = stories.drop_columns("body").append_column("body", bodies.load(db, stories["body"]))
    return parts.to_frame(NEWS, whole).set_axis(pd.Index(stories["id"].to_numpy(), name="id"))


def tagged(tickers: pa.ChunkedArray, wanted: Iterable[str]) -> np.ndarray:
    """Which stories have any of the wanted tickers; "" stands for having none."""
    encoded = pc.dictionary_encode(tickers).combine_chunks()
    lists = pc.split_pattern(encoded.dictionary, " ")
    hits = pc.is_in(pc.list_flatten(lists), pa.array(list(wanted), pa.large_string()))
    found = np.zeros(len(lists), bool)
    found[pc.list_parent_indices(lists).filter(hits).to_numpy()] = True
    return pa.array(found).take(encoded.indices).fill_null(False).to_numpy(zero_copy_only=False)


def _in_order(kind: Kind, table: pa.Table) -> pa.Table:
    column = parts.name_column(kind)
    if column is None or kind is BARS or not len(table):
        return table
    if kind is WORDLIST:
        return table.sort_by([(key, "ascending") for key in ("word", "category", "name")])
    # Each name's rows are in order within their part.
    numbers, texts = parts.numbered(table[column])
    keys = [np.argsort(np.argsort(texts))[numbers]]
    if kind is SURPRISES:
        keys.append(pc.coalesce(table["time"], table["date"]).to_numpy())
    elif "start" in kind.columns:
        keys.insert(0, table["start"].to_numpy())
    return table if len(keys) == len(texts) == 1 else table.take(np.lexsort(keys))
