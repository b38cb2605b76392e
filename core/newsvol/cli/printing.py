"""Results as text on standard output."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from newsvol.funnel import Step

if TYPE_CHECKING:
    from newsvol.studies.result import Result, Table


def print_result(result: "Result", tables: Iterable[str] = ()) -> None:
    """The verdict, the key figures, the named tables, the funnel and the notes."""
    print(result.verdict, end="\n\n")
    for figure in result.figures:
        print(f"{figure.label}: {figure.value}" + (f" ({figure.beside})" if figure.beside else ""))
    for table in (result.tables[name] for name in tables if name in result.tables):
        print()
        print_table(table)
    if result.funnel:
        print()
        print_funnel(result.funnel)
    print("", *result.notes, sep="\n")


def print_table(table: "Table", most_rows: int | None = None) -> None:
    from newsvol.studies.cells import as_text

    shown = as_text(replace(table, frame=table.frame.iloc[:most_rows]))
    print(table.title, shown.to_string(index=False) if len(shown) else "None", sep="\n")
    if len(shown) < len(table.frame):
        print(f"The first {len(shown):,} of {len(table.frame):,} rows. Give a file to write them all.")


def print_funnel(steps: Iterable[Step]) -> None:
    for step in steps:
        loss = f"  ({step.lost:,} left out: {step.reason})" if step.lost else ""
        print(f"{step.kept:>12,} {step.subject}: {step.stage}{loss}")
