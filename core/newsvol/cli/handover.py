"""The commands for handing a run over: reports, tables and plots."""

from pathlib import Path
from typing import Annotated

import typer

from newsvol.cli.arguments import ProjectPath, RunNumber
from newsvol.errors import NewsVolError

app = typer.Typer()

Name = Annotated[str | None, typer.Argument(metavar="[NAME]", help="Leave it out to list the names.")]


@app.command()
def report(
    project: ProjectPath,
    run: RunNumber,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A name that ends in .html or .pdf.")],
) -> None:
    """Write a self-contained report of a run."""
    from newsvol.desk.report import write_report
    from newsvol.store.project import Project

    write_report(Project.open(project), run, file)
    print(f"Wrote the report of run {run} to {file}.")


@app.command()
def table(
    project: ProjectPath,
    run: RunNumber,
    name: Name = None,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Ends in .csv, .xlsx or .tex. Leave it out to print."),
    ] = None,
) -> None:
    """List a run's tables, print one, or write it as CSV, for Excel or as LaTeX."""
    from newsvol.cli.printing import print_table
    from newsvol.desk.exhibits import run_tables
    from newsvol.store.project import Project
    from newsvol.studies.runs import load_run
    from newsvol.studies.spreadsheets import write_table
    from newsvol.studies.tabulating import named

    opened = Project.open(project)
    tables = run_tables(opened, load_run(opened, run))
    if name is None:
        _list({key: f"{each.title} ({len(each.frame):,} rows)" for key, each in tables.items()})
    elif file is None:
        print_table(named(tables, name, "table"), most_rows=100)
    else:
        write_table(named(tables, name, "table"), file)
        print(f"Wrote the table to {file}.")


@app.command()
def plot(
    project: ProjectPath,
    run: RunNumber,
    name: Name = None,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Ends in .png or .svg.")] = None,
) -> None:
    """List a run's plots, or write one as PNG or SVG."""
    from newsvol.desk.exhibits import run_plots
    from newsvol.store.project import Project
    from newsvol.studies.runs import load_run
    from newsvol.studies.tabulating import named

    opened = Project.open(project)
    plots = run_plots(opened, load_run(opened, run))
    if name is None:
        _list({key: each.title for key, each in plots.items()})
        return
    chosen = named(plots, name, "plot")
    if file is None:
        raise NewsVolError(f"Give the file to write, such as {name}.png or {name}.svg.")
    chosen.save(file)
    print(f"Wrote the plot to {file}.")


def _list(titles: dict[str, str]) -> None:
    width = max(map(len, titles), default=0)
    for name, title in titles.items():
        print(f"{name:{width}}  {title}")
