"""Files on their way in: sorted into batches of one layout, each with its options and its preview."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from newsvol.desk.findings import some_of
from newsvol.errors import NewsVolError
from newsvol.importing import Finding, ImportOptions, Preview, preview
from newsvol.importing.reading import tables_in
from newsvol.importing.recognise import recognise_kind
from newsvol.importing.sources import list_files
from newsvol.importing.table import Table
from newsvol.importing.tickers import ticker_in_name
from newsvol.jobs.progress import Progress
from newsvol.market.exchanges import EXCHANGES, infer_exchange
from newsvol.market.sessions import DEFAULT_EXCHANGE, session_clock
from newsvol.store import mappings

GLANCE_BYTES, GLANCE_ROWS = 2**15, 40
# These say whose rows a file holds, so they must never pass to the next file of its layout.
_KANA = "[ぁ-ヿ]"
OF_ONE_FILE = {"ticker", "name"}
_STORIES = "a story to a file"


@dataclass(frozen=True, eq=False)
class Batch:
    """Files that are imported together. `seen` is the preview of the first under `options`.

    `layout` is the signature under which a mapping is kept, and `saved` that mapping, if there is one.
    """

    paths: tuple[Path, ...]
    options: ImportOptions
    seen: Preview
    layout: str = ""
    saved: ImportOptions | None = None

    @property
    def name(self) -> str:
        others = len(self.paths) - 1
        return self.paths[0].name + (f" and {others:,} more" if others else "")

    @property
    def ready(self) -> bool:
        return not (self.seen.question or self.seen.problem)

    @property
    def mapping(self) -> ImportOptions:
        """The options that hold for any file of this layout."""
        return self.options.model_copy(update=dict.fromkeys(OF_ONE_FILE))


def sort_files(
    paths: Iterable[Path], exchanges: Mapping[str, str], progress: Progress
) -> tuple[list[Batch], list[str]]:
    """Batches of one kind and layout, and the names of the files in folders that are plainly no data.

    `exchanges` are those of the tickers that the project knows.
    """
    files: list[Path] = []
    passed_over: list[str] = []
    for path in dict.fromkeys(paths):
        if path.is_dir() and _layout(path) not in (_STORIES, path):
            inside = list_files([path])
            files += [file for _, file in inside if file]
            passed_over += [name for name, file in inside if not file]
        else:
            files.append(path)
    alike: defaultdict[Hashable, list[Path]] = defaultdict(list)
    progress.begin("Looking at files", len(files), "files")
    for file in dict.fromkeys(files):
        alike[_layout(file)].append(file)
        progress.advance()
    batches = []
    for group in alike.values():
        progress.check()
        batch = _first_look(tuple(group), exchanges)
        # One answer would give the rows of them all the same owner.
        nameless = batch.seen.question is not None and batch.seen.question.field in OF_ONE_FILE
        batches += take_apart(batch, exchanges, progress) if nameless and len(group) > 1 else [batch]
    return batches, passed_over


def take_apart(batch: Batch, exchanges: Mapping[str, str], progress: Progress) -> list[Batch]:
    """A batch for each file, under the same mapping."""
    batches = []
    progress.begin("Looking at files", len(batch.paths), "files")
    for path in batch.paths:
        batches.append(revise(replace(batch, paths=(path,)), batch.mapping, exchanges))
        progress.advance()
    return batches


def revise(batch: Batch, options: ImportOptions, exchanges: Mapping[str, str]) -> Batch:
    """The batch under other options. Times in its preview are in the zone of the likeliest exchange."""
    seen = preview(batch.paths[0], options)
    if len(batch.paths) > 1 and not (options.ticker or {"ticker", "tickers"} & seen.columns.keys()):
        seen = _named_by_files(seen, batch.paths, options)
    if len(seen.rows) and ("exchange" in seen.options or "session" in seen.rows):
        seen = _on_exchange(seen, options, exchanges)
    return replace(batch, options=options, seen=seen)


def save_mapping(batch: Batch) -> None:
    mappings.save(batch.layout, batch.mapping.model_dump(exclude_defaults=True), batch.name)


def _layout(path: Path) -> Hashable:
    """What files must share to be imported together. One that tells nothing shares only its own path."""
    options = ImportOptions()
    try:
        for table, _ in tables_in([path], options, Progress(), GLANCE_BYTES, GLANCE_ROWS):
            if isinstance(table, Table) and len(table):
                if table.members:
                    return _STORIES
                shape = table.headings if table.headed else len(table.headings)
                return shape, table.delimiter, None if path.is_dir() else recognise_kind(table, options)
    except NewsVolError:
        return None if path.is_dir() else path
    return path


def _first_look(paths: tuple[Path, ...], exchanges: Mapping[str, str]) -> Batch:
    plain = ImportOptions()
    batch = revise(Batch(paths, plain, Preview("")), plain, exchanges)
    batch = replace(batch, layout=batch.seen.signature)
    saved = _saved(mappings.find(batch.layout)) if batch.layout else None
    return revise(replace(batch, saved=saved), saved, exchanges) if saved else batch


def _saved(options: dict[str, Any] | None) -> ImportOptions | None:
    try:
        return ImportOptions(**options) if options else None
    except ValidationError as error:
        raise NewsVolError(f"A saved mapping cannot be used: {error.errors()[0]['msg']}.") from None


def _named_by_files(seen: Preview, paths: tuple[Path, ...], options: ImportOptions) -> Preview:
    """Among several files, an import takes tickers from names that it would not trust alone.

    Names that give no ticker, or the same one twice, leave the question open.
    """
    tickers = [ticker_in_name(path.name, loosely=seen.kind != "news") or "" for path in paths]
    found = seen.findings.get("ticker")
    if seen.question and seen.question.field == "ticker":
        applies = all(tickers) and len(set(tickers)) == len(tickers)
    else:
        applies = found.value == tickers[0] if found else seen.kind == "news" and any(tickers)
    if not applies:
        return seen
    seen = preview(paths[0], options.model_copy(update={"ticker": tickers[0] or None}))
    note = f"Each file's name gives its ticker: {some_of([ticker or 'none' for ticker in tickers])}."
    findings = seen.findings | {"ticker": Finding("By file name", "file")}
    return replace(seen, findings=findings, notes=(*seen.notes, note))


def _on_exchange(seen: Preview, options: ImportOptions, exchanges: Mapping[str, str]) -> Preview:
    rows = seen.rows
    clock = session_clock(options.exchange or _likely_exchange(rows, options.timezone or "", exchanges))
    local = {
        name: times.dt.tz_convert(clock.zone) for name, times in rows.select_dtypes("datetimetz").items()
    }
    if "session" in rows:
        local["session"] = pd.Series(clock.dates).reindex(clock.session_of(clock.known_at(rows))).to_numpy()
    finding = Finding(clock.exchange, "options" if options.exchange else "file")
    return replace(seen, rows=rows.assign(**local), findings=seen.findings | {"exchange": finding})


def _likely_exchange(rows: pd.DataFrame, zone: str, exchanges: Mapping[str, str]) -> str:
    """Where the project has these tickers; else what their suffix or dates say; else the zone or the script."""
    tickers = " ".join(rows["tickers" if "tickers" in rows else "ticker"].dropna()).split()
    if known := [exchanges[ticker] for ticker in tickers if ticker in exchanges]:
        return Counter(known).most_common(1)[0][0]
    daily = "date" in rows and "time" not in rows
    inferred = infer_exchange(next(iter(tickers), ""), rows["date"] if daily else pd.Series())
    city = zone.rpartition("/")[2].replace("_", " ")
    if not city and "headline" in rows and rows["headline"].str.contains(_KANA).any():
        city = "Tokyo"
    local = (exchange.code for exchange in EXCHANGES if city and exchange.name.startswith(city))
    return next(local, inferred) if inferred == DEFAULT_EXCHANGE else inferred
