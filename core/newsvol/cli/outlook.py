"""The commands for forecasting from the latest data."""

from typing import TYPE_CHECKING, Annotated

import typer

from newsvol.cli.arguments import OutFolder, ProjectPath, Scheduler, Workers
from newsvol.cli.printing import print_result
from newsvol.cli.terminal import terminal_progress

if TYPE_CHECKING:
    from newsvol.studies.result import Result

app = typer.Typer()


@app.command()
def outlook(
    project: ProjectPath,
    studies: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STUDY]...", help="volatility, vix, polarity or headlines; by default all."),
    ] = None,
    as_of: Annotated[
        str | None,
        typer.Option(
            metavar="DATE",
            help="Use only what was known at that day's close, or at 'YYYY-MM-DD HH:MM' on the exchange's clock.",
        ),
    ] = None,
    out: OutFolder = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Forecast from the latest data: variance, VIX, long and short candidates and the screen."""
    from newsvol.desk.outlook import facts, make_outlook
    from newsvol.store.project import Project
    from newsvol.studies.folders import write_result

    with terminal_progress(workers, scheduler) as progress:
        made = make_outlook(Project.open(project), progress, studies or (), as_of)
    if out:
        write_result(made.result, out, facts(made))
    print_result(made.result)
    _print_parts(made.result)


def _print_parts(result: "Result") -> None:
    from newsvol.studies.cells import as_text

    parts = result.tables["parts"]
    for part in parts.frame.itertuples():
        print(f"\n{parts.words[part.study]}. {part.needs or part.origin}")
        if table := result.tables.get(part.study):
            shown = as_text(table).to_string(index=False) if len(table.frame) else "None."
            lines = (shown, table.note, part.notes, f"{part.settings}. Out of sample: {part.record}")
            print(*filter(None, lines), sep="\n")
