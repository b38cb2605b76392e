"""A table of measures by session, and what its kinds share: origins, horizons and transformations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.ndimage import correlate1d

Origin = Literal["open", "previous_close"]
# The sessions before t that a horizon covers. Overnight is the part of t itself before its open.
DAY, WEEK, MONTH = 1, 5, 22
HORIZONS = {"daily": DAY, "overnight": 0, "weekly": WEEK, "monthly": MONTH}
CHANGES = {"day": DAY, "week": WEEK, "month": MONTH}
CATALOGUE = {"name": "str", "group": "str", "channel": "str", "horizon": "str", "sessions_back": "int64"}

TRANSFORMATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "": lambda x: x,
    "not zero": lambda x: x != 0,
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "square root": lambda x: np.copysign(np.sqrt(np.abs(x)), x),
    "log": lambda x: np.copysign(np.log1p(np.abs(x)), x),
    "squared": lambda x: x * np.abs(x),
}
SIZES = ("", "square root", "log", "squared")

Named = Iterator[tuple[str, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Measures:
    """`values[t, m]` is measure m as it was known at the origin of session t: dense, finite, column-major.

    `catalogue` has a row for each column: a unique `name`, `group` (news, earnings, macro or search),
    `channel`, `horizon`, and `sessions_back`, how many sessions before t it reads (0 for overnight).
    """

    values: np.ndarray
    catalogue: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Block:
    """The named series of one horizon, each an array of channels by sessions."""

    horizon: str
    sessions_back: int
    series: Iterable[tuple[str, np.ndarray]]


def tabulate(group: str, channels: Sequence[str], sessions: int, blocks: Iterable[Block]) -> Measures:
    """Every series of every block as measures, channel after channel."""
    series = [(block, name, values) for block in blocks for name, values in block.series]
    table = np.empty((len(channels), len(series), sessions))
    for place, (_, _, values) in enumerate(series):
        table[:, place] = values
    rows = [
        (f"{channel}, {block.horizon}: {name}", group, channel, block.horizon, block.sessions_back)
        for channel in channels
        for block, name, _ in series
    ]
    catalogue = pd.DataFrame(rows, columns=list(CATALOGUE)).astype(CATALOGUE)
    return Measures(table.reshape(len(rows), sessions).T, catalogue)


def join_measures(parts: Sequence[Measures]) -> Measures:
    """The measures of one or more tables on the same clock, side by side."""
    if len(parts) == 1:
        return parts[0]
    values = np.concatenate([part.values.T for part in parts]).T
    return Measures(values, pd.concat([part.catalogue for part in parts], ignore_index=True))


def horizons_at(origin: Origin) -> dict[str, int]:
    """The horizons that a forecast may use: at the previous close the night is still to come."""
    return {"open": HORIZONS, "previous_close": {name: back for name, back in HORIZONS.items() if back}}[
        origin
    ]


def transformed(name: str, values: np.ndarray, transformations: Iterable[str] = TRANSFORMATIONS) -> Named:
    for label in transformations:
        yield f"{name} ({label})" if label else name, TRANSFORMATIONS[label](values)


def sum_before(values: np.ndarray, sessions: int) -> np.ndarray:
    """At t, the sum over t - sessions to t - 1 along the last axis; there is nothing before the first.

    Each window is summed afresh, as a running total would leave rounding error where the answer is zero.
    """
    return correlate1d(
        values, np.append(np.ones(sessions), 0), output=float, mode="constant", origin=sessions // 2
    )
