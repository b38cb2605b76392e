"""The commands for listing, changing, comparing and sweeping runs."""

import typer

app = typer.Typer()
