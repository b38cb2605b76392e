"""The commands for auditing a run and setting it against placebos."""

from typing import Annotated

import typer

from newsvol.cli.arguments import OutFolder, ProjectPath, RunNumber, Scheduler, Workers
from newsvol.cli.printing import print_result
from newsvol.cli.terminal import terminal_progress

app = typer.Typer()


@app.command()
def audit(
    project: ProjectPath,
    run: RunNumber,
    cuts: Annotated[
        int | None, typer.Option(min=1, help="How many instants to cut at; by default 4.")
    ] = None,
    out: OutFolder = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Check that deleting later data changes none of a run's forecasts. Exits with 1 unless that is shown."""
    from newsvol.desk.audit import CUTS, audit_run, facts, passed
    from newsvol.store.project import Project
    from newsvol.studies.folders import write_result

    with terminal_progress(workers, scheduler) as progress:
        found = audit_run(Project.open(project), run, progress, cuts or CUTS)
    if out:
        write_result(found.result, out, facts(found))
    print_result(found.result, found.result.tables)
    if not passed(found.result):
        raise typer.Exit(1)


@app.command()
def placebo(
    project: ProjectPath,
    run: RunNumber,
    method: Annotated[
        str,
        typer.Option(metavar="shift|shuffle", help="Shift the news in time, or shuffle it across tickers."),
    ] = "shift",
    draws: Annotated[int | None, typer.Option(help="How many placebos; by default 19, the fewest.")] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Fixes the draws; by default the run's seed.")
    ] = None,
    out: OutFolder = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Set a run's result against the results of news that is parted from its prices."""
    from newsvol.desk.placebo import DRAWS, facts, placebo_run, plots
    from newsvol.store.project import Project
    from newsvol.studies.drawing import write_plots
    from newsvol.studies.folders import write_result

    with terminal_progress(workers, scheduler) as progress:
        found = placebo_run(
            Project.open(project), run, progress, method, DRAWS if draws is None else draws, seed
        )
    if out:
        write_result(found.result, out, facts(found))
        write_plots(plots(found.result), out)
    print_result(found.result, found.result.tables)
