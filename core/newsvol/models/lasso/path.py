"""Walks every fold of one window down the penalties together, so as to stop once the error rises."""

from typing import NamedTuple

import numpy as np

from newsvol.models.lasso.active_set import ActiveSet, enter, improve, of_fold, settle
from newsvol.models.lasso.compiled import kernel, subroutine
from newsvol.models.lasso.gram import Gram, admit, clear
from newsvol.models.lasso.residuals import Residuals, update_residuals
from newsvol.models.lasso.screening import Screen, begin_screening, find_suspects
from newsvol.models.lasso.window import Window

OUT_OF_SLOTS = -1
# A penalty takes a few rounds of screening; the limit only ends a cycle that rounding keeps up.
MAX_ROUNDS = 100
# The error is past its minimum after this many steps, at this share of the penalty there, and once it has
# risen by this many standard errors.
PAST_STEPS, PAST_SHARE, PAST_RISE = 5, 0.8, 0.25


class Path(NamedTuple):
    """The results at each penalty, in the window's units."""

    penalties: np.ndarray
    errors: np.ndarray
    standard_errors: np.ndarray
    weights: np.ndarray  # penalty x slot: the coefficients fitted to the whole window


def empty_path(penalties: int, slots: int) -> Path:
    grid, errors, standard_errors = np.zeros((3, penalties))
    return Path(grid, errors, standard_errors, np.zeros((penalties, slots)))


@subroutine
def _fit_unpenalised(window: Window, gram: Gram, sets: ActiveSet) -> None:
    for column in range(1 + window.unpenalised):
        admit(gram, window, column)
    for fold in range(len(window.fold_sizes)):
        active = of_fold(sets, fold)
        active.size[0] = 0
        for slot in range(len(active.is_active)):
            active.is_active[slot] = False
        for slot in range(1, 1 + window.unpenalised):
            enter(active, gram.entries[fold], slot, 0.0)
        settle(active, gram.entries[fold], 0.0)


@subroutine
def _solve(
    window: Window, gram: Gram, sets: ActiveSet, residuals: Residuals, screen: Screen, penalty: float
) -> bool:
    """Take every fold to its solution at this penalty. False if the slots ran out."""
    for attempt in range(MAX_ROUNDS):
        moved = attempt == 0
        for fold in range(len(window.fold_sizes)):
            active, suspects = of_fold(sets, fold), screen.suspects[fold, : screen.suspect_counts[fold]]
            if attempt == 0:
                settle(active, gram.entries[fold], penalty)
            moved |= improve(active, gram.entries[fold], gram.shadowed[fold], suspects, penalty)
        if not moved:
            break
        update_residuals(residuals, window, gram, sets)
        if not find_suspects(screen, window, gram, residuals.values, penalty):
            return False
    return True


@subroutine
def _record_fit(weights: np.ndarray, gram: Gram, whole: ActiveSet) -> None:
    for slot in range(len(weights)):
        weights[slot] = 0.0
    for i in range(whole.size[0]):
        weights[whole.slots[i]] = whole.coefficients[i] * gram.inverse_sds[-1, whole.slots[i]]


@subroutine
def _record_error(path: Path, step: int, window: Window, residuals: np.ndarray) -> None:
    """Note the mean of the held-out blocks' errors, weighted by their sizes, and its standard error."""
    rows, blocks = len(window.block_of_row), len(window.in_fold)
    error = spread = 0.0
    start = 0
    for block in range(blocks):
        size = rows - int(window.fold_sizes[block])
        squares = 0.0
        for row in range(start, start + size):
            squares += residuals[row, block] * residuals[row, block]
        start += size
        # West's (1979) running weighted mean and sum of squared deviations.
        deviation = squares / size - error
        error += deviation * size / start
        spread += deviation * deviation * size * (start - size) / start
    path.errors[step], path.standard_errors[step] = error, np.sqrt(spread / rows / (blocks - 1))


@subroutine
def _past_minimum(path: Path, step: int, best: int) -> bool:
    return (
        step - best >= PAST_STEPS
        and path.penalties[step] <= PAST_SHARE * path.penalties[best]
        and path.errors[step] >= path.errors[best] + PAST_RISE * path.standard_errors[best]
    )


@kernel
def walk(
    window: Window,
    gram: Gram,
    sets: ActiveSet,
    residuals: Residuals,
    screen: Screen,
    ratios: np.ndarray,
    stop_early: bool,
    path: Path,
) -> int:
    """Fill in `path` at `ratios` times the largest penalty. Returns the steps taken, or `OUT_OF_SLOTS`."""
    _fit_unpenalised(window, gram, sets)
    update_residuals(residuals, window, gram, sets)
    largest = begin_screening(screen, window, gram, residuals.values)
    steps = best = 0
    for step in range(len(ratios)):
        path.penalties[step] = largest * ratios[step]
        if largest and not _solve(window, gram, sets, residuals, screen, path.penalties[step]):
            return OUT_OF_SLOTS
        _record_fit(path.weights[step], gram, of_fold(sets, len(window.in_fold)))
        _record_error(path, step, window, residuals.values)
        steps += 1
        if path.errors[step] < path.errors[best]:
            best = step
        if stop_early and _past_minimum(path, step, best):
            break
    clear(gram, window)
    return steps
