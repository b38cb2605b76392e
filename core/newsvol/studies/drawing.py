"""Drawing a plot as PNG or SVG, with no window. Text is never read as mathematics or markup."""

import io
import logging
import textwrap
import tomllib
import warnings
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib import dates, font_manager, style, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap
from matplotlib.figure import Figure

from newsvol.studies.cells import cell_text, on_one_line
from newsvol.studies.files import by_suffix, write_bytes
from newsvol.studies.plots import Curves, HeatMap, Plot, Ranking, Trace
from newsvol.studies.result import Column

WIDTH_INCHES, DOTS_AN_INCH = 7.0, 240
LONGEST_NAME = 52
_THEMES = Path(str(files("newsvol_resources"))) / "themes"
COLOURS = tomllib.loads((_THEMES / "light.toml").read_text("utf-8"))
# Inter has no Japanese. These come with Windows, macOS and Linux.
_JAPANESE = (
    "Yu Gothic",
    "Meiryo",
    "MS Gothic",
    "Hiragino Sans",
    "Noto Sans CJK JP",
    "IPAexGothic",
    "IPAGothic",
)
_UNSIGNED = {"svg": dict.fromkeys(("Creator", "Date", "Format", "Type")), "png": {"Software": None}}


def write_plot(plot: Plot, path: Path) -> None:
    """As PNG or SVG, by the path's suffix."""
    write_bytes(picture(plot, by_suffix(path, {".png": "png", ".svg": "svg"})), path)


def write_plots(plots: Mapping[str, Plot], folder: Path) -> None:
    """An SVG file for each, in a folder that exists."""
    for name, plot in plots.items():
        write_plot(plot, folder / f"{name}.svg")


def picture(plot: Plot, kind: str, *, titled: bool = True) -> bytes:
    """The bytes of a "png" or "svg" file. A report sets the title and the note in its own type."""
    with style.context(["default", _style()]), warnings.catch_warnings():
        # An SVG holds text, which the reader's own typefaces draw.
        warnings.filterwarnings("ignore" if kind == "svg" else "once", "Glyph .* missing")
        figure = Figure(layout="constrained")
        axes = figure.add_subplot()
        match plot:
            case Curves():
                height = _draw_curves(axes, plot)
            case Ranking():
                height = _draw_ranking(axes, plot)
            case HeatMap():
                height = _draw_heat_map(axes, plot)
        if titled:
            note = textwrap.wrap(on_one_line(plot.note), 125)
            figure.suptitle(on_one_line(plot.title), x=0.01, ha="left", size=10.5, weight="semibold")
            figure.supxlabel("\n".join(note), x=0.01, ha="left", size=7.5, color=COLOURS["muted"])
            height += 0.3 + 0.13 * len(note)
        figure.set_size_inches(WIDTH_INCHES, height)
        drawn = io.BytesIO()
        figure.savefig(drawn, format=kind, dpi=DOTS_AN_INCH, metadata=_UNSIGNED[kind])
    return drawn.getvalue()


@cache
def typefaces() -> list[str]:
    """The families in which to look for a character, in order."""
    # It would report each family that has no semibold, though the bold does as well.
    logging.getLogger(font_manager.__name__).setLevel(logging.ERROR)
    for path in (_THEMES / "fonts").glob("*.otf"):
        font_manager.fontManager.addfont(path)
    installed = set(font_manager.get_font_names())
    return ["Inter", *(name for name in _JAPANESE if name in installed), "sans-serif"]


def _style() -> dict[str, Any]:
    return {
        "font.family": typefaces(),
        "font.size": 8,
        "text.parse_math": False,
        "text.color": COLOURS["text"],
        "svg.fonttype": "none",
        "svg.hashsalt": "newsvol",
        "axes.axisbelow": True,
        "axes.edgecolor": COLOURS["outline"],
        "axes.labelcolor": COLOURS["muted"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.xmargin": 0.01,
        "grid.color": COLOURS["grid"],
        "legend.frameon": False,
        "lines.linewidth": 1.1,
        **{f"{axis}tick.color": COLOURS["outline"] for axis in "xy"},
        **{f"{axis}tick.labelcolor": COLOURS["muted"] for axis in "xy"},
    }


def _draw_curves(axes: Axes, plot: Curves) -> float:
    drawn = [_draw_trace(axes, trace) for trace in plot.traces]
    guide: dict[str, Any] = {"color": COLOURS["faint"], "linewidth": 0.7, "zorder": 1}
    if plot.baseline is not None:
        axes.axhline(plot.baseline, **guide)
    if plot.diagonal:
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
        axes.axline((0, 0), slope=1, linestyle="--", **guide)
    if plot.log:
        axes.set_yscale("log")
        axes.yaxis.set_minor_formatter(ticker.NullFormatter())
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    _name_axis(axes.yaxis, plot.up)
    if any(isinstance(trace.values.index, pd.DatetimeIndex) for trace in plot.traces):
        locator = dates.AutoDateLocator(minticks=3)
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
    else:
        _name_axis(axes.xaxis, plot.across)
    axes.grid(axis="y")
    names = [_short(trace.name) for trace in plot.traces]
    columns = max(1, min(len(names), 105 // (max(map(_letters, names), default=0) + 9)))
    if any(names):
        axes.legend(drawn, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderpad=0)
    return 2.15 + 0.17 * -(-len(names) // columns)


def _draw_trace(axes: Axes, trace: Trace) -> Any:
    """Returns what stands for the trace in the legend."""
    series = COLOURS["series"]
    colour = COLOURS["neutral"] if trace.colour is None else series[trace.colour % len(series)]
    values = trace.values.astype(float)
    if trace.band:
        axes.fill_between(values.index, *trace.band, color=colour, alpha=0.16, linewidth=0)
    if trace.style == "histogram":
        counted = values[np.isfinite(values)]
        return axes.hist(counted, "sqrt" if len(counted) > 100 else 10, color=colour, edgecolor="white")[2]
    if trace.style == "rule":
        axes.margins(x=0.04)
        return axes.vlines(values, 0, 1, transform=axes.get_xaxis_transform(), color=colour, linewidth=2)
    marker = "o" if trace.style == "points" or len(values) <= 30 else ""
    line = "" if trace.style == "points" else "-"
    layer = 2 if trace.colour is None else 3
    return axes.plot(values, color=colour, marker=marker, markersize=3, linestyle=line, zorder=layer)[0]


def _draw_ranking(axes: Axes, plot: Ranking) -> float:
    values = plot.values.astype(float)
    colours = [COLOURS["series"][int(value < 0)] for value in values]
    bars = axes.barh(range(len(values)), values, 0.68, color=colours)
    axes.bar_label(bars, [cell_text(value, plot.measure.format, {}) for value in values], padding=3, size=7)
    axes.set_yticks(range(len(values)), [_short(str(name)) for name in values.index], color=COLOURS["text"])
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(values) - 0.4, -0.6)
    axes.margins(x=0.14)
    axes.axvline(0, color=COLOURS["faint"], linewidth=0.7)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    _name_axis(axes.xaxis, plot.measure)
    return 0.5 + 0.145 * max(len(values), 3)


def _draw_heat_map(axes: Axes, plot: HeatMap) -> float:
    values = np.ma.masked_invalid(plot.values.to_numpy(float, na_value=np.nan))
    reach = float(np.abs(values.filled(0)).max(initial=0)) or 1.0
    shades = LinearSegmentedColormap.from_list("", [COLOURS["negative"], "white", COLOURS["positive"]])
    cells = axes.pcolormesh(
        values, cmap=shades, norm=CenteredNorm(halfrange=reach), edgecolors="white", linewidth=1
    )
    for (row, column), value in np.ndenumerate(values.filled(np.nan)):
        text = (
            cell_text(value, plot.measure.format, {}) if plot.texts is None else plot.texts.iat[row, column]
        )
        colour = "white" if abs(value) > 0.6 * reach else COLOURS["text"]
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour)
    for axis, names, title in (
        (axes.xaxis, plot.values.columns, plot.across),
        (axes.yaxis, plot.values.index, plot.up),
    ):
        axis.set_ticks(np.arange(len(names)) + 0.5, [textwrap.fill(_short(str(name)), 18) for name in names])
        axis.set_label_text(on_one_line(title))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if plot.texts is None:
        scale = axes.figure.colorbar(cells)
        scale.ax.spines[:].set_visible(False)
        _name_axis(scale.ax.yaxis, plot.measure)
    return max(1.9, 0.7 + 0.42 * len(values))


def _name_axis(axis: Axis, column: Column) -> None:
    """Ticks take the digits that tell them apart, and from the column's format only its kind."""
    axis.set_label_text(on_one_line(column.label))
    if column.format.endswith("d"):
        axis.set_major_locator(ticker.MaxNLocator(integer=True))
    scale, sign = (100, "%") if column.format.endswith("%") else (1, "")
    axis.set_major_formatter(lambda value, _: f"{round(value * scale, 10) + 0:,.8g}{sign}".replace("-", "−"))


def _short(name: str) -> str:
    name = on_one_line(name)
    return (
        name
        if _letters(name) <= LONGEST_NAME
        else f"{name[: LONGEST_NAME * len(name) // _letters(name) - 1]}…"
    )


def _letters(text: str) -> int:
    """How many Latin letters take as much room."""
    return sum(1 + (east_asian_width(sign) in "WF") for sign in text)
