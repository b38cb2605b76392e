"""Cross-validates the LASSO on one window after another, and reports each in the caller's units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.models.lasso.active_set import empty_active_sets
from newsvol.models.lasso.design import require_finite, row_ranges, unpenalised_first
from newsvol.models.lasso.gram import empty_gram
from newsvol.models.lasso.path import OUT_OF_SLOTS, empty_path, walk
from newsvol.models.lasso.residuals import empty_residuals
from newsvol.models.lasso.screening import empty_screen
from newsvol.models.lasso.window import TARGET, Units, Window, WindowCutter

Rule = Literal["one_se", "min"]

# Room for this many penalised columns at first; it doubles whenever a window needs more.
FIRST_SLOTS = 600


@dataclass(frozen=True)
class Options:
    unpenalised: Sequence[int]
    blocks: int
    penalties: int
    min_ratio: float
    rule: Rule
    full_path: bool

    def __post_init__(self) -> None:
        if self.blocks < 3:
            raise NewsVolError(f"Cross-validation needs at least 3 blocks, not {self.blocks}.")
        if self.penalties < 1:
            raise NewsVolError(f"The LASSO needs at least one penalty, not {self.penalties}.")
        if not 0 < self.min_ratio < 1:
            raise NewsVolError(f"`min_ratio` must lie between 0 and 1, not {self.min_ratio}.")
        if self.rule not in ("one_se", "min"):
            raise NewsVolError(f"`rule` must be 'one_se' or 'min', not {self.rule!r}.")


@dataclass(frozen=True)
class WindowPath:
    """One window's fits at the penalties that were tried, largest first."""

    penalties: np.ndarray
    errors: np.ndarray
    standard_errors: np.ndarray
    intercepts: np.ndarray
    columns: np.ndarray  # of X, ascending
    coefficients: np.ndarray  # penalty x those columns

    def choose(self, rule: Rule) -> int:
        """The step with the least error, or the first within one standard error of that."""
        best = int(np.argmin(self.errors))
        allowance = self.standard_errors[best] if rule == "one_se" else 0.0
        return int(np.argmax(self.errors <= self.errors[best] + allowance))


def window_paths(
    X: sparse.csc_array, y: np.ndarray, windows: Sequence[slice], options: Options, progress: Progress | None
) -> Iterator[WindowPath]:
    """Yield each window's path. No result is carried from one window to the next."""
    windows = row_ranges(windows, len(y), options.blocks)
    order, unpenalised = unpenalised_first(options.unpenalised, X.shape[1])
    used = np.zeros(len(y), bool)
    for rows in windows:
        used[rows] = True
    target = sparse.csc_array(y[:, None])
    require_finite("X", X, used)
    require_finite("y", target, used)
    longest = max((rows.stop - rows.start for rows in windows), default=0)
    design = sparse.hstack([target, X[:, order]], format="csc")
    cutter = WindowCutter(design, unpenalised, options.blocks, longest)
    solver = _Solver(options, longest, cutter.room, order, 1 + unpenalised + FIRST_SLOTS)
    for rows in windows:
        if progress:
            progress.check()
        yield solver.solve(*cutter.cut(rows))


class _Solver:
    """Owns the memory that the compiled loops work in."""

    def __init__(self, options: Options, longest: int, stored: int, order: np.ndarray, slots: int) -> None:
        self._options = options
        self._longest = longest
        self._stored = stored
        self._order = order
        self._ratios = np.geomspace(1, options.min_ratio, options.penalties)
        self._allocate(slots)

    def _allocate(self, slots: int) -> None:
        folds, columns = self._options.blocks + 1, 1 + len(self._order)
        self._slots = min(slots, columns)
        self._gram = empty_gram(self._longest, columns, folds, self._slots)
        self._sets = empty_active_sets(folds, self._slots, self._longest)
        self._residuals = empty_residuals(self._longest, folds, self._slots)
        self._screen = empty_screen(self._longest, columns, folds, self._slots, self._stored)
        self._path = empty_path(len(self._ratios), self._slots)

    def solve(self, window: Window, units: Units) -> WindowPath:
        stop_early = not self._options.full_path
        while True:
            steps = walk(
                window,
                self._gram,
                self._sets,
                self._residuals,
                self._screen,
                self._ratios,
                stop_early,
                self._path,
            )
            if steps != OUT_OF_SLOTS:
                return self._in_original_units(steps, window, units)
            self._allocate(2 * self._slots)

    def _in_original_units(self, steps: int, window: Window, units: Units) -> WindowPath:
        penalties, errors, standard_errors, weights = (field[:steps] for field in self._path)
        slots = np.flatnonzero(weights.any(axis=0))
        positions = self._order[units.sources[self._gram.column_of_slot[slots]] - 1]
        slots = slots[np.argsort(positions)]
        columns = self._gram.column_of_slot[slots]
        unit = units.units[TARGET]
        coefficients = weights[:, slots] * unit / units.units[columns]
        means = units.shifts + units.units * window.means[:, self._options.blocks]
        return WindowPath(
            penalties=penalties * unit,
            errors=errors * unit**2,
            standard_errors=standard_errors * unit**2,
            intercepts=means[TARGET] - (coefficients * means[columns]).sum(axis=1),
            columns=np.sort(positions),
            coefficients=coefficients,
        )
