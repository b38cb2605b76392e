"""Plots as data. A study describes each once, and `drawing` turns it into a picture for a file or a report."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast

import pandas as pd

from newsvol.studies.result import Column


@dataclass(frozen=True, eq=False)
class Trace:
    """`values` against their index, which holds dates or numbers. A "histogram" counts the values instead,
    and a "rule" stands upright at each. `band` is a lower and an upper edge on the same index.

    `colour` counts into the theme's series colours. With none the trace is grey, as a no-news twin is.
    """

    name: str
    values: pd.Series
    colour: int | None = None
    style: Literal["line", "points", "histogram", "rule"] = "line"
    band: tuple[pd.Series, pd.Series] | None = None


class _Drawn:
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the plot as PNG or SVG, by the path's suffix."""
        from newsvol.studies.drawing import write_plot

        write_plot(cast("Plot", self), Path(path))

    def _repr_svg_(self) -> str:
        """What a notebook shows."""
        from newsvol.studies.drawing import picture

        return picture(cast("Plot", self), "svg").decode()


@dataclass(frozen=True, eq=False)
class Curves(_Drawn):
    """Traces on one pair of axes, each named and formatted by a `Column`.

    `baseline` draws a level line, and `diagonal` the line on which both axes are equal.
    """

    title: str
    across: Column
    up: Column
    traces: Sequence[Trace]
    note: str = ""
    baseline: float | None = None
    diagonal: bool = False
    log: bool = False


@dataclass(frozen=True, eq=False)
class Ranking(_Drawn):
    """A level bar for each of `values`, from the top down, named by its index."""

    title: str
    measure: Column
    values: pd.Series
    note: str = ""


@dataclass(frozen=True, eq=False)
class HeatMap(_Drawn):
    """A coloured cell for each of `values`, whose index and columns are words. Zero is white.

    `up` names the index and `across` the columns. `texts`, of the same shape, replace the printed values.
    """

    title: str
    across: str
    up: str
    measure: Column
    values: pd.DataFrame
    note: str = ""
    texts: pd.DataFrame | None = None


Plot = Curves | Ranking | HeatMap
DATES = Column("")


def lines(frame: pd.DataFrame, words: dict[str, str], grey: Sequence[str] = ()) -> list[Trace]:
    """A line for each column, in colours of their own but for the `grey` ones."""
    coloured = [name for name in frame if name not in grey]
    return [
        Trace(words.get(name, name), values.dropna(), None if name in grey else coloured.index(name))
        for name, values in frame.items()
    ]


def extremes(values: pd.Series, each: int = 10) -> pd.Series:
    """The highest and the lowest values, in falling order."""
    ranked = values.dropna().sort_values(ascending=False, kind="stable")
    return ranked if len(ranked) <= 2 * each else pd.concat([ranked.head(each), ranked.tail(each)])


def drawable(plots: dict[str, Plot]) -> dict[str, Plot]:
    """Those that have something to show."""

    def values(plot: Plot) -> list[pd.Series | pd.DataFrame]:
        return [trace.values for trace in plot.traces] if isinstance(plot, Curves) else [plot.values]

    return {
        name: plot
        for name, plot in plots.items()
        if any(each.notna().any(axis=None) for each in values(plot))
    }
