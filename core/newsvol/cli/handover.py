"""The commands for handing a run over: reports, tables and plots."""

import typer

app = typer.Typer()
