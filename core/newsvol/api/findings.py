"""What the Python interface returns for a run, an audit, a placebo, a ledger, a comparison, a sweep or an outlook."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from newsvol.studies.folders import write_result
from newsvol.studies.plots import Plot
from newsvol.studies.result import Result, Table
from newsvol.studies.spreadsheets import write_table
from newsvol.studies.tabulating import funnel_table, named


class Finding:
    """A verdict, with the figures, tables and plots behind it. `finding["name"]` is a copy of a table's frame."""

    def __init__(
        self,
        result: Result,
        plots: Callable[[Result], Mapping[str, Plot]] = lambda _: {},
        facts: dict[str, Any] | None = None,
    ) -> None:
        self._result, self._plots, self.facts = result, plots, facts or {}
        self.verdict, self.news_helped, self.notes = result.verdict, result.news_helped, result.notes
        self.figures = {figure.label: figure.value for figure in result.figures}
        self.tables = {name: table.title for name, table in result.tables.items()}

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._table(name).frame.copy()

    def __contains__(self, name: str) -> bool:
        return name in self.tables

    def __repr__(self) -> str:
        figures = (f"{label}: {value}" for label, value in self.figures.items())
        return "\n".join([self.verdict, *figures, f"Tables: {', '.join(self.tables)}"])

    @property
    def funnel(self) -> pd.DataFrame:
        return funnel_table(self._result.funnel).frame

    @cached_property
    def plots(self) -> dict[str, Plot]:
        """A notebook shows each, and `save(path)` writes it as PNG or SVG."""
        return dict(self._plots(self._result))

    def save_table(self, name: str, path: str | os.PathLike[str]) -> None:
        """As CSV, for Excel or as LaTeX, by the path's suffix."""
        write_table(self._table(name), Path(path).expanduser())

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the files of its command's `--out`."""
        from newsvol.studies.drawing import write_plots

        write_result(self._result, Path(folder).expanduser(), self.facts)
        write_plots(self.plots, Path(folder).expanduser())

    def _table(self, name: str) -> Table:
        return named(self._result.tables, name, "table")
