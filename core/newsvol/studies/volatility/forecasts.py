"""What the stocks' own models and the pooled ones share: the schedule of fits, and the shape of their output."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from newsvol.market.sessions import SessionClock
from newsvol.market.splits import Split, walk_forward
from newsvol.studies.volatility.settings import VolatilitySettings

# Of the rows in a window, this many must have a label for a fit to be made.
FEWEST_LABELS = 30
MOST_DRIVERS = 5
# The settings that decide which fits are made, and on which rows.
SCHEDULE = ("horizons", "origin", "window", "min_window", "refit_every")
SMALLEST_EFFECT = 0.01
# A fit gives its interval at every whole percent, so that choosing another needs no new fit.
_WHOLE_PERCENTS = tuple(percent / 100 for percent in range(50, 100))
# A desk's tables have tens of millions of rows.
_NARROW = {"session": np.int32, "horizon": np.int8, "value": np.float32, "effect": np.float32}
_NAMES = ("ticker", "model", "measure")


@dataclass(frozen=True, eq=False)
class Forecasts:
    """One fit's forecasts. `spread` holds the ratios to them of the lower and upper ends, for each coverage."""

    values: np.ndarray
    spread: np.ndarray


@dataclass(frozen=True, eq=False)
class Unbanded:
    """The `rows` of several fits in turn, whose forecasts are in units of each row's `scale`."""

    rows: pd.DataFrame
    fits: list[Forecasts]
    scale: np.ndarray | float = 1.0

    def banded(self, interval: float) -> pd.DataFrame:
        place = coverages_for(interval).index(interval)
        bands = np.concatenate(
            [fit.values[:, None] * np.append(1, fit.spread[:, place]) for fit in self.fits]
        )
        forecast, lower, upper = bands.T * self.scale
        return self.rows.assign(forecast=forecast, lower=lower, upper=upper)


@dataclass(eq=False)
class Output:
    """Rows of three tables, keyed by `session` number, `ticker`, `horizon` and `model`.

    Forecasts have `forecast`, `lower` and `upper`; a task leaves them `unbanded`, as it does not know the interval.
    Drivers have `measure`, `value` and `effect`, the measure's part in the log forecast. Weights have `measure`
    and `weight`, for the fit first used on that session.
    """

    forecasts: list[pd.DataFrame] = field(default_factory=list)
    drivers: list[pd.DataFrame] = field(default_factory=list)
    weights: list[pd.DataFrame] = field(default_factory=list)
    catalogues: list[pd.DataFrame] = field(default_factory=list)
    unbanded: list[Unbanded] = field(default_factory=list)

    def extend(self, other: "Output", interval: float) -> None:
        for name, frames in vars(other).items():
            getattr(self, name).extend(frames)
        self.forecasts += [each.banded(interval) for each in self.unbanded]
        self.unbanded.clear()


def coverages_for(interval: float) -> tuple[float, ...]:
    return _WHOLE_PERCENTS if interval in _WHOLE_PERCENTS else (interval,)


def schedule(
    sessions: np.ndarray, first: int, horizon: int, clock: SessionClock, settings: VolatilitySettings
) -> list[Split]:
    """The fits for rows at these sessions, of which those from session `first` are forecast."""
    return walk_forward(
        clock.edges(settings.origin)[sessions],
        clock.closes[np.minimum(sessions + horizon - 1, len(clock) - 1)],
        min_train=settings.min_window,
        max_train=settings.window,
        refit_every=settings.refit_every,
        first=int(np.searchsorted(sessions, first)),
    )


def within(values: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Held to what the training rows held, so that a rare measure cannot make a forecast explode."""
    return np.clip(values, training.min(axis=0), training.max(axis=0))


def with_interval(forecast: np.ndarray, ratios: np.ndarray, coverages: Sequence[float]) -> Forecasts:
    """From the training rows' ratios of outcome to fitted value."""
    tails = (1 - np.array(coverages)) / 2
    return Forecasts(forecast, np.quantile(np.sort(ratios), [tails, 1 - tails]))


def from_logs(
    predicted: np.ndarray, fitted: np.ndarray, label: np.ndarray, coverages: Sequence[float]
) -> Forecasts:
    """Leave logs by the mean of exp(training residuals), within the training labels. All three are logs."""
    ratios = np.exp(label - fitted)
    forecast = within(np.exp(predicted) * ratios.mean(), np.exp(label))
    return with_interval(forecast, ratios / ratios.mean(), coverages)


def leading_drivers(effects: np.ndarray, values: np.ndarray, names: Sequence[str]) -> dict[str, np.ndarray]:
    """`row`, `measure`, `value` and `effect` of the few measures that moved each row's forecast most."""
    leading = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :MOST_DRIVERS]
    rows, places = np.nonzero(np.abs(np.take_along_axis(effects, leading, axis=1)) >= SMALLEST_EFFECT)
    columns = leading[rows, places]
    return {
        "row": rows,
        "measure": np.asarray(names, object)[columns],
        "value": values[rows, columns],
        "effect": effects[rows, columns],
    }


def stacked(parts: list[dict[str, np.ndarray]], **constants: object) -> pd.DataFrame:
    """One frame from each fit's columns."""
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    rows = len(columns["session"])
    narrow = {}
    for name, values in (columns | constants).items():
        if name in _NAMES:
            named = pd.Categorical(pd.array(np.atleast_1d(np.asarray(values, object)), "str"))
            narrow[name] = named.repeat(rows) if name in constants else named
        else:
            narrow[name] = np.asarray(np.broadcast_to(np.asarray(values), rows), _NARROW.get(name))
    return pd.DataFrame(narrow)


def joined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """`pd.concat`, keeping categories that differ as categories, in order."""

    def column(parts: list[pd.Series]) -> pd.Categorical | np.ndarray:
        if parts[0].dtype == "category":
            return union_categoricals(parts, sort_categories=True)
        return np.concatenate([part.to_numpy() for part in parts])

    return pd.DataFrame({name: column([frame[name] for frame in frames]) for name in frames[0]}, copy=False)
