"""The commands. Each imports what it needs when it runs, so that `--help` loads no scientific library."""

import sys
import textwrap
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from newsvol.cli import challenges, handover, outlook, runs
from newsvol.cli.arguments import (
    Assignments,
    OutFolder,
    ProjectPath,
    Scheduler,
    SettingsFile,
    StudyName,
    Workers,
    typed_settings,
)
from newsvol.cli.printing import print_funnel
from newsvol.cli.terminal import pairs, terminal_progress
from newsvol.errors import NewsVolError, SettingError

app = typer.Typer(
    name="newsvol",
    help="Does this news tell anything that prices did not? `newsvol [PROJECT]` opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (runs, challenges, outlook, handover):
    app.add_typer(group.app)

KindName = Annotated[
    str,
    typer.Argument(
        metavar="KIND",
        help="news, prices, bars, realized, factors, series, surprises, trends, wordlist or companies.",
    ),
]


class BarLabel(StrEnum):
    START = "start"
    END = "end"
    LAST_MINUTE = "last-minute"


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


class Decimal(StrEnum):
    POINT = "point"
    COMMA = "comma"


@app.command()
def demo(
    project: ProjectPath,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another market.")] = 0,
    no_effect: Annotated[
        bool, typer.Option("--no-effect", help="Plant no effect of news on prices.")
    ] = False,
) -> None:
    """Write a project that holds a simulated market."""
    from newsvol.demo import write_demo

    with terminal_progress() as progress:
        write_demo(project, seed, not no_effect, progress)
    print(f"Wrote a simulated market to {project}.")


@app.command("import")
def import_(
    project: ProjectPath,
    kind: KindName,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or archives.")],
    ticker: Annotated[str | None, typer.Option(help="The ticker, where the file names none.")] = None,
    name: Annotated[str | None, typer.Option(help="The name of a series, word list or news source.")] = None,
    timezone: Annotated[str | None, typer.Option(help="The zone of clock times, such as Asia/Tokyo.")] = None,
    bar_label: Annotated[BarLabel | None, typer.Option(help="What a bar's stamp marks.")] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(case_sensitive=False, help="Day, month or year first.")
    ] = None,
    decimal: Annotated[Decimal | None, typer.Option(help="The decimal mark of numbers.")] = None,
    units: Annotated[str | None, typer.Option(help="The units of realized measures or factors.")] = None,
    exchange: Annotated[str | None, typer.Option(help="The exchange, such as XNYS or XTKS.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The text encoding, such as shift_jis.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=HEADING", help="Where a field is.")
    ] = None,
) -> None:
    """Import files, creating the project if need be. Options give only what a file cannot tell."""
    from newsvol.importing import ImportOptions, import_files
    from newsvol.store import imports
    from newsvol.store.project import Project

    is_new = not project.exists()
    opened = Project.create(project) if is_new else Project.open(project)
    try:
        options = ImportOptions(
            kind=_kind(kind),
            ticker=ticker,
            name=name,
            timezone=timezone,
            bar_label=bar_label.value if bar_label else None,
            date_order=date_order.value if date_order else None,
            decimal=decimal.value if decimal else None,
            units=units,
            exchange=exchange,
            encoding=encoding,
            columns=pairs(column, "--column"),
        )
        with terminal_progress() as progress:
            record = import_files(opened, files, options, progress)
    except BaseException as error:
        if is_new and not imports.history(opened):
            opened.path.unlink()
        if isinstance(error, SettingError):
            option = "column" if error.field.startswith("column") else error.field.replace("_", "-")
            raise NewsVolError(f"{error} (--{option})" if option != "kind" else str(error)) from None
        raise
    print_funnel(record.funnel)
    for note in record.notes:
        print(note)


@app.command()
def export(
    project: ProjectPath,
    kind: KindName,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write a JSON array; there is no other format.")
    ] = True,
) -> None:
    """Write the stored rows of one kind to standard output."""
    from newsvol.cli.json_rows import write_json
    from newsvol.store import rows
    from newsvol.store.project import Project

    write_json(rows.read(Project.open(project), _kind(kind)), sys.stdout)


@app.command()
def run(
    project: ProjectPath,
    study: StudyName,
    settings: SettingsFile = None,
    set_: Assignments = None,
    out: OutFolder = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a study and store the run in the project."""
    from newsvol.store.project import Project
    from newsvol.studies.catalogue import study_named
    from newsvol.studies.runs import run_study

    chosen = study_named(study)
    parsed = chosen.settings.parse(typed_settings(settings, set_))
    opened = Project.open(project)
    with terminal_progress(workers, scheduler) as progress:
        finished = run_study(opened, chosen, parsed, progress)
    runs.report_run(opened, finished, out)


@app.command("settings")
def describe_settings(study: StudyName) -> None:
    """List a study's settings, with their defaults."""
    from newsvol.studies.catalogue import study_named

    settings = study_named(study).settings
    for field in settings.form():
        setting, default = field.setting, field.default
        shown = ",".join(map(str, default)) if isinstance(default, tuple | dict) else default
        limits = f" From {field.minimum} to {field.maximum}." if field.minimum is not None else ""
        options = f" Choose from: {', '.join(map(str, setting.options))}." if setting.options else ""
        print(
            f"{field.key} = {f'({setting.blank})' if shown in ('', None) else shown} {setting.unit}".rstrip()
        )
        print(
            textwrap.fill(
                setting.help + limits + options, 100, initial_indent="    ", subsequent_indent="    "
            )
        )
    print(
        f"preset = (None)\n    Values that apply beneath the others. Choose from: {', '.join(settings.presets)}."
    )


def _kind(name: str) -> str:
    from newsvol.store.kinds import KINDS

    if name.lower() not in KINDS:
        raise NewsVolError(f"There is no kind of data '{name}'. Choose from: {', '.join(KINDS)}.")
    return name.lower()
