"""What the stocks' own models and the pooled ones share: the schedule of fits, and the shape of their output."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from newsvol.market.sessions import SessionClock
from newsvol.market.splits import Split, walk_forward
from newsvol.studies.volatility.settings import VolatilitySettings

# Of the rows in a window, this many must have a label for a fit to be made.
FEWEST_LABELS = 30
MOST_DRIVERS = 5
SMALLEST_EFFECT = 0.01


@dataclass(eq=False)
class Output:
    """Rows of three tables, keyed by `session` number, `ticker`, `horizon` and `model`.

    Forecasts have `forecast`, `lower` and `upper`. Drivers have `measure`, `value` and `effect`, the measure's
    part in the log forecast. Weights have `measure` and `weight`, for the fit first used on that session.
    """

    forecasts: list[pd.DataFrame] = field(default_factory=list)
    drivers: list[pd.DataFrame] = field(default_factory=list)
    weights: list[pd.DataFrame] = field(default_factory=list)
    catalogues: list[pd.DataFrame] = field(default_factory=list)

    def extend(self, other: "Output") -> None:
        for name, frames in vars(other).items():
            getattr(self, name).extend(frames)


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


def with_interval(forecast: np.ndarray, ratios: np.ndarray, coverage: float) -> np.ndarray:
    """Columns forecast, lower and upper, from the training rows' ratios of outcome to fitted value."""
    tail = (1 - coverage) / 2
    return forecast[:, None] * np.append(1, np.quantile(ratios, [tail, 1 - tail]))


def from_logs(predicted: np.ndarray, fitted: np.ndarray, label: np.ndarray, coverage: float) -> np.ndarray:
    """Leave logs by the mean of exp(training residuals), within the training labels. All three are logs."""
    ratios = np.exp(label - fitted)
    forecast = within(np.exp(predicted) * ratios.mean(), np.exp(label))
    return with_interval(forecast, ratios / ratios.mean(), coverage)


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
    return pd.DataFrame(
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0]} | constants
    )
