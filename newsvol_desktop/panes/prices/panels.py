"""What a ticker's chart is made of."""

import pandas as pd

from newsvol.desk.charts import TickerChart
from newsvol_desktop.plots.candles import Candles, Marks
from newsvol_desktop.plots.traces import Bars, Line, Panel, Trace

_SOURCE_COLOURS = (0, 1, 3, None)


def ticker_panels(chart: TickerChart) -> list[Panel]:
    """Price, variance and stories, each where the project has it."""
    panels = []
    if chart.candles["close"].notna().any():
        panels.append(Panel("Price", _price_traces(chart), height=6))
    # Squared returns are so noisy that they would bury any other source.
    noisiest = list(chart.variances)[1:][-1:]
    lines = [
        Line(source, values, colour, hidden=source in noisiest)
        for (source, values), colour in zip(chart.variances.items(), _SOURCE_COLOURS, strict=False)
    ]
    if lines:
        panels.append(Panel("Variance, %²", lines, ",.3f", height=3, can_log=True))
    if len(chart.stories):
        panels.append(Panel("Stories", [Bars("Stories", chart.stories, 2)], ",.0f", height=1, baseline=True))
    return panels


def _price_traces(chart: TickerChart) -> list[Trace]:
    days = chart.candles.dropna(subset="close")
    highs, lows, closes = days.max(axis=1), days.min(axis=1), days["close"]
    traces: list[Trace] = [Line("Close", closes, 0)]
    if days["high"].notna().any():
        traces = [Candles("Price", closes, 0, opens=days["open"].fillna(closes), highs=highs, lows=lows)]
    if len(stories := chart.stories[chart.stories.index.isin(days.index)]):
        traces.append(Marks("News", highs[stories.index], 2, counts=stories))
    splits: dict[str, tuple[pd.DatetimeIndex, int | None]] = {
        "Split, allowed for": (chart.splits, None),
        "Suspected split, return left out": (chart.suspected_splits, 3),
    }
    for name, (marked, colour) in splits.items():
        if len(tops := highs[highs.index.isin(marked)]):
            traces.append(Marks(name, tops, colour, symbol="t"))
    return traces
