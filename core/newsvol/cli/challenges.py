"""The commands for auditing a run and setting it against placebos."""

import typer

app = typer.Typer()
