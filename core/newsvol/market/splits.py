"""Walk-forward splits. Every study's fits come from here."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Split:
    """One fit: it learns from the rows `train` and makes the forecasts of the rows `test`."""

    train: slice
    test: slice


def walk_forward(
    origins: np.ndarray,
    label_ends: np.ndarray,
    *,
    min_train: int,
    max_train: int | None,
    refit_every: int = 1,
    first: int = 0,
) -> list[Split]:
    """Split rows in time order into fits that learn only from labels that had ended.

    Row i is forecast at `origins[i]` and its label is known at `label_ends[i]`; both are instants, or any
    numbers in their order. Rows that share an origin (a panel's stocks on one session) stay together, and
    the three lengths count distinct origins. A fit is made at the origin of its first test row, from the
    rows before the first one whose label ends later than that. Windows grow from `min_train` to `max_train`
    and then roll. No row before `first` is forecast.

    The schedule counts from the first forecast, so later rows never move an earlier split.
    """
    if np.any(origins[1:] < origins[:-1]):
        raise ValueError("rows must be in the order of their origins")
    times, starts = np.unique(origins, return_index=True)
    if not len(times):
        return []
    bounds = np.append(starts, len(origins))
    all_ended_at = np.maximum.accumulate(np.maximum.reduceat(label_ends, starts))
    usable = np.minimum(np.searchsorted(all_ended_at, times, side="right"), np.arange(len(times)))
    opening = max(int(np.searchsorted(usable, min_train)), int(np.searchsorted(starts, first)))
    splits = []
    for at in range(opening, len(times), refit_every):
        oldest = 0 if max_train is None else max(0, usable[at] - max_train)
        last = min(at + refit_every, len(times))
        splits.append(
            Split(
                slice(int(bounds[oldest]), int(bounds[usable[at]])), slice(int(bounds[at]), int(bounds[last]))
            )
        )
    return splits
