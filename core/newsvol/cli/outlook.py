"""The commands for forecasting from the latest data."""

import typer

app = typer.Typer()
