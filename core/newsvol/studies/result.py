"""What every study returns."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import pandas as pd

from newsvol.funnel import Step

# A forecasting study's tables `forecasts` (with `forecast` and `actual`) and `pending` (whose outcome is not
# yet known) have one row for each value of these.
FORECAST_KEYS = ["date", "ticker", "target", "model"]
P_VALUE = "p"


@dataclass(frozen=True)
class Column:
    """A column's heading in words, and the `format()` specification of its numbers, or `P_VALUE`."""

    label: str
    format: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """A frame whose column names are identifiers, with the words that a reader sees in their place.

    `words` does the same for identifiers in the cells, such as model names.
    """

    title: str
    frame: pd.DataFrame
    columns: dict[str, Column] = field(default_factory=dict)
    note: str = ""
    words: dict[str, str] = field(default_factory=dict)

    def column(self, name: str) -> Column:
        return self.columns.get(name, Column(name.replace("_", " ").capitalize()))


@dataclass(frozen=True)
class Wording:
    """A study's words for its tables: each one's title and note, the columns' headings, and names in cells.

    `blanks` gives, by table and then by a pattern of column names, why such a cell may be blank. The reason joins
    the table's note when one is.
    """

    titles: dict[str, tuple[str, str]]
    columns: dict[str, Column]
    words: dict[str, str] = field(default_factory=dict)
    blanks: dict[str, dict[str, str]] = field(default_factory=dict)

    def table(self, name: str, frame: pd.DataFrame) -> Table:
        title, note = self.titles[name]
        reasons = [
            reason
            for pattern, reason in self.blanks.get(name, {}).items()
            if any(frame[key].hasnans for key in frame if re.fullmatch(pattern, key))
        ]
        if reasons:
            note = f"{note} Blank: {'; '.join(reasons)}.".lstrip()
        columns = {key: self.columns[key] for key in frame if key in self.columns}
        # A story's own word, such as "trend" or "long", must never be taken for an identifier.
        words = {} if {"word", "term"} & set(frame) else self.words
        return Table(title, frame.reset_index(drop=True), columns, note, words)

    def tables(self, frames: dict[str, pd.DataFrame]) -> dict[str, Table]:
        return {name: self.table(name, frames[name]) for name in self.titles if name in frames}


@dataclass(frozen=True)
class Figure:
    """A key figure, formatted, with a line that sets it beside the no-news twin's."""

    label: str
    value: str
    beside: str = ""


@dataclass(frozen=True, eq=False)
class Result:
    """`verdict` is one plain sentence computed from the tests; `news_helped` is None where none is made."""

    verdict: str
    news_helped: bool | None
    figures: list[Figure]
    tables: dict[str, Table]
    funnel: list[Step]
    notes: list[str]

    def frames(self) -> dict[str, pd.DataFrame]:
        return {name: table.frame for name, table in self.tables.items()}

    def summary(self) -> dict[str, Any]:
        """Everything but the frames, as JSON values."""
        return {
            "verdict": self.verdict,
            "news_helped": self.news_helped,
            "figures": [asdict(figure) for figure in self.figures],
            "funnel": [asdict(step) for step in self.funnel],
            "notes": self.notes,
            "tables": {
                name: {
                    "title": table.title,
                    "note": table.note,
                    "columns": {key: asdict(column) for key, column in table.columns.items()},
                    "words": table.words,
                }
                for name, table in self.tables.items()
            },
        }

    @classmethod
    def restore(cls, summary: dict[str, Any], frames: dict[str, pd.DataFrame]) -> Self:
        tables = {
            name: Table(
                table["title"],
                frames[name],
                {key: Column(**column) for key, column in table["columns"].items()},
                table["note"],
                table["words"],
            )
            for name, table in summary["tables"].items()
        }
        figures = [Figure(**figure) for figure in summary["figures"]]
        funnel = [Step(**step) for step in summary["funnel"]]
        return cls(summary["verdict"], summary["news_helped"], figures, tables, funnel, summary["notes"])
