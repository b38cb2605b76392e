"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated, Any

import typer

from newsvol.cli.terminal import pairs

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project file.", show_default=False)]
StudyName = Annotated[
    str, typer.Argument(metavar="STUDY", help="volatility, polarity, topics, vix or headlines.")
]
RunNumber = Annotated[int, typer.Argument(metavar="RUN", help="A run's number; see `newsvol runs`.")]
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE.toml", help="A settings file.")
]
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One setting; see `newsvol settings`.")
]
OutFolder = Annotated[Path | None, typer.Option(metavar="DIR", help="Write the result's files here.")]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Worker processes; by default as many as cores and memory allow.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask scheduler instead.")
]


def typed_settings(file: Path | None, assignments: list[str] | None) -> dict[str, Any]:
    """The values of `--settings`, beneath those of `--set`."""
    from newsvol.studies.settings import read_settings_file

    return (read_settings_file(file) if file else {}) | pairs(assignments, "--set")
