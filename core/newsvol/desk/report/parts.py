"""The parts of a report. Every string in them is plain text, which each format escapes in its own way."""

from dataclasses import dataclass, replace

import pandas as pd

from newsvol.studies.cells import as_text, is_number, on_one_line
from newsvol.studies.plots import Plot
from newsvol.studies.result import Figure, Table

MOST_ROWS, LONGEST_CELL = 25, 300


@dataclass(frozen=True)
class Prose:
    """A paragraph, after a `lead` in bold. A `small` one is set as a note."""

    text: str
    lead: str = ""
    small: bool = False


@dataclass(frozen=True)
class Cards:
    figures: list[Figure]


@dataclass(frozen=True)
class Picture:
    plot: Plot


@dataclass(frozen=True)
class Grid:
    """A table as text. A cell may have a second line. `numeric` says which columns are set to the right."""

    title: str
    headings: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    note: str = ""


@dataclass(frozen=True)
class Code:
    title: str
    text: str


Part = Prose | Cards | Picture | Grid | Code


@dataclass(frozen=True)
class Report:
    """`origin` names the study, project and run in a line, and `sections` are by heading, in order."""

    title: str
    origin: str
    note: str
    verdict: str
    news_helped: bool | None
    figures: list[Figure]
    sections: dict[str, list[Part]]


def grid(table: Table, most_rows: int | None = MOST_ROWS, whole: str = "") -> Grid:
    """A table to fit a page. `whole` says where to find the rows that are cut.

    Empty columns go, words that all rows share go to the note, and an interval goes under its estimate.
    """
    frame = table.frame.iloc[:most_rows].reset_index(drop=True)
    texts = as_text(replace(table, frame=frame)).set_axis(frame.columns, axis=1).map(_brief)
    notes = []
    for name in frame:
        ends = [f"{name}_lower", f"{name}_upper"]
        if set(ends) <= set(frame):
            lower, upper = (texts.pop(end) for end in ends)
            texts[name] += ("\n" + lower + " to " + upper).where(lower != upper, "")
        elif name in texts and not texts[name].any():
            del texts[name]
        elif name in texts and _is_shared(table.frame[name]) and texts.shape[1] > 3:
            notes.append(f"{table.column(name).label}: {texts.pop(name)[0]}.")
    notes.append(table.note)
    if len(frame) < len(table.frame):
        notes.append(f"The first {len(frame):,} of {len(table.frame):,} rows. {whole}")
    return Grid(
        table.title,
        [table.column(name).label for name in texts],
        texts.to_numpy().tolist(),
        [is_number(frame[name]) for name in texts],
        " ".join(filter(None, notes)).strip(),
    )


def _is_shared(cells: pd.Series) -> bool:
    return len(cells) > 1 and not is_number(cells) and cells.nunique(dropna=False) == 1


def _brief(text: str) -> str:
    return on_one_line(text[:LONGEST_CELL]) + "…" * (len(text) > LONGEST_CELL)
