"""Results as text on standard output."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from newsvol.funnel import Step

if TYPE_CHECKING:
    from newsvol.studies.result import Result


def print_result(result: "Result", tables: Iterable[str] = ()) -> None:
    """The verdict, the key figures, the named tables, the funnel and the notes."""
    from newsvol.studies.cells import as_text

    print(result.verdict, end="\n\n")
    for figure in result.figures:
        print(f"{figure.label}: {figure.value}" + (f" ({figure.beside})" if figure.beside else ""))
    for table in (result.tables[name] for name in tables if name in result.tables):
        print(f"\n{table.title}\n{as_text(table).to_string(index=False) if len(table.frame) else 'None'}")
    if result.funnel:
        print()
        print_funnel(result.funnel)
    print("", *result.notes, sep="\n")


def print_funnel(steps: Iterable[Step]) -> None:
    for step in steps:
        loss = f"  ({step.lost:,} left out: {step.reason})" if step.lost else ""
        print(f"{step.kept:>12,} {step.subject}: {step.stage}{loss}")
