"""A table on its way to clean rows: its fields, the rows rejected so far, and what has been settled."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.errors import NewsVolError, SettingError
from newsvol.importing.columns import missing_column
from newsvol.importing.numbers import Numbers, decimal_marks, read_numbers
from newsvol.importing.options import ImportOptions
from newsvol.importing.table import TEXT, Table, as_text, flags, is_empty
from newsvol.importing.tickers import clean_ticker, ticker_in_name
from newsvol.jobs.progress import Progress

SLICE_ROWS = 250_000
_MARK_SAMPLE = 2000
# A number, and not a date with dots or a sentence.
_FIGURE = r"^\D{0,3}\d+([.,]\d{3})*([.,]\d+)?\D{0,4}$"

Block = tuple[str, dict[str, int]]


def tidy(text: str) -> str:
    """A label without control characters, and with single spaces between its words."""
    return " ".join(re.sub(r"[\x00-\x1f]", " ", text).split())


@dataclass(frozen=True)
class Finding:
    """What an option came to, and whether the "file" told it or the "options" did."""

    value: str
    origin: str


@dataclass
class Draft:
    """`reasons` holds, for each row, 0 or the number (from 1) in `reason_texts` of its rejection."""

    table: Table
    kind: str
    columns: dict[str, int]
    options: ImportOptions
    progress: Progress
    one_of_many: bool
    findings: dict[str, Finding] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    reason_texts: list[str] = field(default_factory=list)
    ticker_from_name: str | None = None
    reasons: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        self.reasons = np.zeros(len(self.table), np.int8)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def kept(self) -> np.ndarray:
        return self.reasons == 0

    def reject(self, rows: np.ndarray | pd.Series, reason: str) -> None:
        self.reason_texts.append(reason)
        self.reasons[np.asarray(rows) & self.kept] = len(self.reason_texts)

    def settle(self, option: str, value: str, origin: str = "file") -> None:
        self.findings[option] = Finding(value, origin)

    def ask(self, option: str, row: int, name: str, problem: str) -> SettingError:
        """The question that a cell raises, naming its place and its value."""
        place, value = self.table.place(row), self.text(name)[row].as_py().strip()
        return SettingError(option, f"'{value[:60]}' ({place}) {problem}")

    def require(self, *names: str) -> None:
        """Insist on a column for at least one of the fields."""
        if not self.columns.keys() & names:
            raise missing_column(self.table, names[0])

    def heading(self, name: str) -> str:
        return self.table.headings[self.columns[name]] if name in self.columns else ""

    def text(self, name: str) -> pa.Array:
        """A field's cells; all empty where the table lacks it."""
        if name not in self.columns:
            return pa.repeat(pa.scalar("", TEXT), len(self))
        return self.table.text(self.columns[name])

    def rewrite(self, name: str, cells: pa.Array) -> None:
        """Replace a field's cells before they are read."""
        self.require(name)
        columns = list(self.table.columns)
        columns[self.columns[name]] = cells
        self.table = replace(self.table, columns=tuple(columns))

    def labels(self, name: str, clean: Callable[[str], str | None] = tidy) -> pd.Series:
        """A field of few distinct texts, each cleaned once; missing where nothing is left."""
        if name not in self.columns:
            return pd.Series(pa.nulls(len(self), TEXT), dtype="str")
        distinct = self.text(name).dictionary_encode()
        cleaned = pa.array([clean(text) or None for text in distinct.dictionary.to_pylist()], TEXT)
        self.progress.check()
        return pd.Series(cleaned.take(distinct.indices), dtype="str")

    def numbers(self, name: str) -> np.ndarray:
        """A field's numbers, NaN where there is none. Cells that hold something else are noted."""
        return self.read(name).values

    def read(self, name: str) -> Numbers:
        if name not in self.columns:
            return Numbers(np.full(len(self), np.nan), np.zeros(len(self), bool))
        cells, mark = self.table.columns[self.columns[name]], self._decimal_mark(name)
        pieces = []
        for start in range(0, len(self), SLICE_ROWS):
            self.progress.check()
            pieces.append(read_numbers(cells[start : start + SLICE_ROWS], mark))
        unreadable = np.concatenate([piece.unreadable for piece in pieces])
        if (odd := np.flatnonzero(unreadable & self.kept)).size:
            self.notes.append(
                f"'{self.heading(name)}' is left missing where it is no number: {odd.size:,} in all, such as "
                f"'{as_text(cells.take(odd[:1]))[0].as_py()[:40]}' ({self.table.place(odd[0])})."
            )
        values = np.concatenate([piece.values for piece in pieces])
        return Numbers(values, unreadable, any(piece.has_percent_signs for piece in pieces))

    def tickers(self, needed: pd.Series | bool = True) -> pd.Series:
        """Each row's ticker, from its column or else from whatever names one for the whole table."""
        tickers = self.labels("ticker", clean_ticker)
        if tickers.isna().all() or (self.options.ticker and tickers.isna().any()):
            if not (ticker := self.sole_ticker()):
                raise SettingError(
                    "ticker", f"{self.table.name} does not say whose data it holds. Give the ticker."
                )
            return tickers.fillna(ticker)
        if self.options.ticker and (tickers != clean_ticker(self.options.ticker)).any():
            self.notes.append(f"The file names its own tickers, so '{self.options.ticker}' was not used.")
        self.reject(tickers.isna() & needed, "No ticker")
        return tickers

    def sole_ticker(self) -> str | None:
        """The ticker of the whole table: in the options, a title row, or the name of its sheet or file."""
        if self.options.ticker:
            self.settle("ticker", clean_ticker(self.options.ticker), "options")
        elif stated := self.table.stated_ticker():
            self.settle("ticker", clean_ticker(stated))
        elif named := self._ticker_in_name():
            self.settle("ticker", named)
            self.ticker_from_name = named
            self.notes.append(
                f"The ticker was taken from the name of the {'sheet' if self.table.sheet else 'file'}."
            )
        return self.findings["ticker"].value if "ticker" in self.findings else None

    def _ticker_in_name(self) -> str | None:
        """News is as often named for its publisher, so there only capitals among many files will do."""
        name = self.table.sheet or self.table.name
        if self.kind != "news":
            return ticker_in_name(name, loosely=self.one_of_many)
        return ticker_in_name(name, loosely=False) if self.one_of_many and not self.table.members else None

    def stack(self, label: str, blocks: list[Block]) -> None:
        """Make a wide table long: each block's columns become rows, with its name in the field `label`.

        Fields that a block lacks keep the column that they had. A block's empty cells are gaps, not rows.
        """
        table = self.table
        own = list(dict.fromkeys(name for _, block in blocks for name in block))
        shared = {name: column for name, column in self.columns.items() if name != label}
        shared = {
            name: column for name, column in shared.items() if name not in own or name in ("date", "time")
        }
        names = list(dict.fromkeys([*shared, *own]))
        pieces: dict[str, list[pa.Array]] = {name: [] for name in (*names, label)}
        lines = []
        for title, block in blocks:
            self.progress.check()
            values = [column for name, column in block.items() if name not in ("date", "time")]
            rows = np.flatnonzero(~np.all([is_empty(table.columns[column]) for column in values], axis=0))
            for name in names:
                column = block.get(name, shared.get(name))
                cells = pa.nulls(len(rows)) if column is None else table.columns[column].take(rows)
                pieces[name].append(as_text(cells))
            pieces[label].append(pa.repeat(pa.scalar(title, TEXT), len(rows)))
            lines.append(table.lines[rows])
        firsts = {name: column for _, block in blocks[::-1] for name, column in block.items()}
        titles = {name: table.headings[column] for name, column in (shared | firsts).items()}
        self.become(
            {name: pa.concat_arrays(cells) for name, cells in pieces.items()}, np.concatenate(lines), titles
        )

    def become(
        self, cells: dict[str, pa.Array], lines: np.ndarray, titles: dict[str, str] | None = None
    ) -> None:
        """Go on with these cells for each field, under the headings in `titles`."""
        if not len(lines):
            raise NewsVolError(f"{self.table.name} has headings but no values under them.")
        names = tuple((titles or {}).get(name, name) for name in cells)
        self.table = replace(
            self.table, headings=names, columns=tuple(cells.values()), lines=lines, owners=()
        )
        self.columns = {name: column for column, name in enumerate(cells)}
        self.reasons = np.zeros(len(lines), np.int8)

    def _decimal_mark(self, name: str) -> str:
        """What the column shows, or else the other columns of numbers; 1,234 alone shows nothing."""
        column = self.columns[name]
        if self.options.decimal:
            self.settle("decimal", self.options.decimal, "options")
            return self.options.decimal
        if self.table.columns[column].type != TEXT:
            return "point"
        cells = self.table.columns[column]
        every = np.arange(0, len(self), 1 + len(self) // _MARK_SAMPLE)
        shown = decimal_marks(cells.take(every))
        if not any(shown.values()):
            marked = np.flatnonzero(flags(pc.match_substring_regex(cells, r"\d[.,]\d")))
            if not marked.size:
                return "point"
            others = [cell for other in range(len(self.table.headings)) for cell in self.table.sample(other)]
            figures = pa.array(others + cells.take(marked[:_MARK_SAMPLE]).to_pylist(), TEXT)
            shown = decimal_marks(figures.filter(pc.match_substring_regex(figures, _FIGURE)))
            comma = "," in cells[marked[0]].as_py()
            if not any(shown.values()) and (
                self.table.delimiter == ";" or (comma and self.table.delimiter != ",")
            ):
                raise self.ask(
                    "decimal",
                    marked[0],
                    name,
                    "may have decimals or thousands. Give the decimal mark: point or comma.",
                )
        mark = "comma" if shown["comma"] > shown["point"] else "point"
        self.settle("decimal", mark)
        return mark
