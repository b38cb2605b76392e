"""The commands for listing, changing, comparing and sweeping runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsvol.cli.arguments import (
    Assignments,
    OutFolder,
    ProjectPath,
    RunNumber,
    Scheduler,
    SettingsFile,
    StudyName,
    Workers,
    typed_settings,
)
from newsvol.cli.printing import print_result
from newsvol.cli.terminal import pairs, terminal_progress
from newsvol.errors import NewsVolError

if TYPE_CHECKING:
    from newsvol.store.project import Project
    from newsvol.studies.plots import Plot
    from newsvol.studies.result import Result
    from newsvol.studies.runs import Run

app = typer.Typer()

RunNumbers = Annotated[list[int], typer.Argument(metavar="RUN...", help="Runs' numbers; see `newsvol runs`.")]


@app.command("runs")
def list_runs(
    project: ProjectPath, study: Annotated[str | None, typer.Option(help="List only this study's.")] = None
) -> None:
    """List the runs and the sweeps, newest first."""
    from newsvol.desk.sweep import KIND, subject_of
    from newsvol.store import inquiries, runs
    from newsvol.studies.catalogue import study_named
    from newsvol.studies.runs import outdated

    opened, name = _open(project), study_named(study).name if study else None
    records = runs.history(opened, name)
    changed = outdated(opened, records)
    for record in records:
        facts = f"{record.study}, {record.finished.astimezone():%Y-%m-%d %H:%M}"
        facts += ", data changed since" * (record.id in changed)
        print(f"{record.title} ({facts})\n    {record.summary['verdict']}")
    if not records:
        print("There are no runs.")
    for found in inquiries.history(opened, KIND):
        if name in (None, found.asked["study"]):
            print(
                f"Sweep {found.id} ({subject_of(found.asked)}, {found.finished.astimezone():%Y-%m-%d %H:%M})"
            )


@app.command()
def show(
    project: ProjectPath,
    run: Annotated[int, typer.Argument(metavar="NUMBER", help="A run's number; see `newsvol runs`.")],
    sweep: Annotated[bool, typer.Option("--sweep", help="The number is a sweep's.")] = False,
    out: OutFolder = None,
) -> None:
    """Show a stored run with its note, settings and ledger, or a stored sweep."""
    from newsvol.desk.sweep import find_sweep, plots
    from newsvol.studies.cells import as_text
    from newsvol.studies.runs import load_run, outdated
    from newsvol.studies.setting_words import settings_table

    opened = _open(project)
    if sweep:
        result = find_sweep(opened, run).result
        _write(result, out, plots(result))
        print_result(result, ["cells"])
        return
    found = load_run(opened, run)
    report_run(opened, found, out)
    if outdated(opened, [found.record]):
        print("The project's data has changed since this run.")
    if found.record.note:
        print(f"\nNote\n{found.record.note}")
    print("\nSettings")
    for label, value in as_text(settings_table(found.settings)).to_numpy():
        print(f"    {label}: {value}")


@app.command()
def annotate(
    project: ProjectPath,
    run: RunNumber,
    name: Annotated[str | None, typer.Option(help="One line; a blank removes it.")] = None,
    note: Annotated[str | None, typer.Option(help="Any text; a blank removes it.")] = None,
) -> None:
    """Give a run a name or a note."""
    from newsvol.store import runs

    if name is None and note is None:
        raise NewsVolError("Give --name, --note or both.")
    print(runs.annotate(_open(project), run, name, note).title)


@app.command()
def rerun(
    project: ProjectPath,
    run: RunNumber,
    set_: Assignments = None,
    out: OutFolder = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Make a new run with a run's settings, on the data as it now is. --set changes some."""
    from newsvol.studies import runs

    opened = _open(project)
    with terminal_progress(workers, scheduler) as progress:
        finished = runs.rerun(opened, run, progress, pairs(set_, "--set"))
    report_run(opened, finished, out)


@app.command()
def delete(project: ProjectPath, runs: RunNumbers) -> None:
    """Delete runs for good. The ledger goes on counting them."""
    from newsvol.studies.runs import delete_runs

    delete_runs(_open(project), runs)
    print(f"Deleted run{'s' * (len(set(runs)) > 1)} {', '.join(map(str, sorted(set(runs))))}.")


@app.command()
def compare(
    project: ProjectPath,
    runs: RunNumbers,
    target: Annotated[str | None, typer.Option(help="Such as variance_h5; by default the verdict's.")] = None,
    model: Annotated[str | None, typer.Option(help="One that all hold; by default each verdict's.")] = None,
    ticker: Annotated[str | None, typer.Option(help="Whose forecasts --out plots.")] = None,
    out: OutFolder = None,
) -> None:
    """Set runs side by side, and test their forecasts on the rows that they share."""
    from newsvol.desk import comparison

    result = comparison.compare(_open(project), runs, target, model)
    _write(result, out, comparison.plots(result, ticker and ticker.upper()))
    print_result(result, comparison.SUMMARY_TABLES)


@app.command()
def sweep(
    project: ProjectPath,
    study: StudyName,
    vary: Annotated[
        list[str], typer.Option(metavar="KEY=A,B,...", help="A setting and its values; once or twice.")
    ],
    like: Annotated[int | None, typer.Option(metavar="RUN", help="Start from this run's settings.")] = None,
    settings: SettingsFile = None,
    set_: Assignments = None,
    out: OutFolder = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Make the verdict's test for each value of one or two settings, and store the sweep."""
    from newsvol.desk import sweep as sweeps
    from newsvol.store import runs
    from newsvol.studies.catalogue import study_named
    from newsvol.studies.runs import settings_of

    opened, chosen, typed = _open(project), study_named(study), typed_settings(settings, set_)
    if like is not None and (record := runs.find(opened, like)).study != chosen.name:
        raise NewsVolError(f"Run {like} belongs to the {record.study} study.")
    if len(values := pairs(vary, "--vary")) < len(vary):
        raise NewsVolError("Give each setting one --vary, with commas between its values.")
    base = chosen.settings.parse(typed) if like is None else settings_of(record, typed)
    with terminal_progress(workers, scheduler) as progress:
        found = sweeps.sweep(opened, chosen, base, values, progress)
    _write(found.result, out, sweeps.plots(found.result))
    print_result(found.result, ["cells"])
    print(f"\nStored as sweep {found.record.id}.")


@app.command()
def ledger(project: ProjectPath, run: RunNumber, out: OutFolder = None) -> None:
    """Count the variants tried in a run's study, and correct its p-value and Sharpe ratio for them."""
    from newsvol.desk.ledger import ledger

    result = ledger(_open(project), run)
    _write(result, out, {})
    print_result(result, ["variants"])


def report_run(project: "Project", run: "Run", out: Path | None) -> None:
    """Write any files, then print the result, the run's number and its ledger."""
    from newsvol.desk.ledger import in_brief, ledger
    from newsvol.studies.folders import write_run

    # The files come first: a reader such as `head` may close the output before all is printed.
    if out:
        write_run(run, out)
    print_result(run.result)
    print(f"\n{run.record.title} is stored in the project.")
    if in_brief(found := ledger(project, run.record.id)):
        print(found.verdict)


def _open(path: Path) -> "Project":
    from newsvol.store.project import Project

    return Project.open(path)


def _write(result: "Result", out: Path | None, plots: Mapping[str, "Plot"]) -> None:
    if out:
        from newsvol.studies.drawing import write_plots
        from newsvol.studies.folders import write_result

        write_result(result, out)
        write_plots(plots, out)
