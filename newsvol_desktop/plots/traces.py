"""What a time plot shows. Series are indexed by day; `colour` counts into the theme's series colours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

DAY = 86_400.0


@dataclass(frozen=True, eq=False)
class Line:
    """A curve, broken where values are missing. With no `colour` it is grey."""

    name: str
    values: pd.Series
    colour: int | None = None
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Band:
    name: str
    lower: pd.Series
    upper: pd.Series
    colour: int | None = None
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Bars:
    """A bar from zero for each day."""

    name: str
    values: pd.Series
    colour: int | None = None
    hidden: bool = False


Trace = Line | Band | Bars


@dataclass(frozen=True, eq=False)
class Panel:
    """Traces that share a vertical axis, named by `unit`. Panels are stacked and share the time axis.

    `format` is for the values at the crosshair, `height` is relative to the other panels, the Log button acts
    on those that `can_log`, and `baseline` draws zero and keeps it in view.
    """

    unit: str
    traces: Sequence[Trace]
    format: str = ",.2f"
    height: int = 4
    can_log: bool = False
    baseline: bool = False


def points(trace: Trace) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Seconds since 1970, and the trace's lowest and highest value at each."""
    low, high = (trace.lower, trace.upper) if isinstance(trace, Band) else (trace.values, trace.values)
    seconds = pd.DatetimeIndex(high.index).as_unit("s").asi8.astype(float)
    return seconds, low.to_numpy(float, na_value=np.nan), high.to_numpy(float, na_value=np.nan)
