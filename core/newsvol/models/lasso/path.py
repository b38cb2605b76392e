"""Walks every fold of one window down the penalties together, so as to stop once the error rises."""

from typing import NamedTuple

import numpy as np

from newsvol.models.lasso.active_set import ActiveSet, enter, improve, of_fold, settle
from newsvol.models.lasso.compiled import kernel, subroutine
from newsvol.models.lasso.gram import Gram, admit, clear
from newsvol.models.lasso.screening import Screen, find_suspects, update_residuals
from newsvol.models.lasso.window import TARGET, Window

OUT_OF_SLOTS = -1
# A column is a suspect from this share of the penalty, less what single precision loses per unit of y.
SUSPECT_SHARE = 0.99
ROUGHNESS = 1e-5
# The target lies between -1 and 1, so a gradient below this is rounding.
NEGLIGIBLE = 1e-10
# A penalty takes two to five rounds of screening; the limit only ends a cycle that rounding keeps up.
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
def _largest_penalty(window: Window, residuals: np.ndarray) -> float:
    """The smallest penalty that keeps every penalised column out of the fit to the whole window."""
    starts, rows, values = window.columns
    whole = len(window.fold_sizes) - 1
    largest = 0.0
    for column in range(1 + window.unpenalised, len(window.means)):
        product = 0.0
        for at in range(starts[column], starts[column + 1]):
            product += values[at] * residuals[rows[at], whole]
        largest = max(largest, abs(product) * window.inverse_sds[column, whole] / window.fold_sizes[whole])
    return largest if largest > NEGLIGIBLE else 0.0


@subroutine
def _solve(
    window: Window, gram: Gram, sets: ActiveSet, screen: Screen, penalty: float, roughness: float
) -> bool:
    """Take every fold to its solution at this penalty. False if the slots ran out."""
    threshold = max(SUSPECT_SHARE * penalty - roughness, 0.0)
    for attempt in range(MAX_ROUNDS):
        moved = attempt == 0
        for fold in range(len(window.fold_sizes)):
            active, suspects = of_fold(sets, fold), screen.suspects[fold, : screen.suspect_counts[fold]]
            if attempt == 0:
                settle(active, gram.entries[fold], penalty)
            moved |= improve(active, gram.entries[fold], gram.shadowed[fold], suspects, penalty)
        if not moved:
            break
        if not find_suspects(screen, window, gram, threshold, update_residuals(screen, window, gram, sets)):
            return False
    return True


@subroutine
def _record_fit(weights: np.ndarray, gram: Gram, whole: ActiveSet) -> None:
    for slot in range(len(weights)):
        weights[slot] = 0.0
    for i in range(whole.size[0]):
        weights[whole.slots[i]] = whole.coefficients[i] * gram.inverse_sds[-1, whole.slots[i]]


@subroutine
def _record_error(path: Path, step: int, window: Window, screen: Screen) -> None:
    """Note the mean of the held-out blocks' errors, weighted by their sizes, and its standard error."""
    rows, blocks = len(window.block_of_row), len(window.in_fold)
    squares = screen.by_fold[0]
    for block in range(blocks):
        squares[block] = 0.0
    error = 0.0
    for row in range(rows):
        block = window.block_of_row[row]
        square = screen.residuals[row, block] * screen.residuals[row, block]
        squares[block] += square
        error += square / rows
    variance = 0.0
    for block in range(blocks):
        size = rows - window.fold_sizes[block]
        deviation = squares[block] / size - error
        variance += deviation * deviation * size / rows
    path.errors[step], path.standard_errors[step] = error, np.sqrt(variance / (blocks - 1))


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
    screen: Screen,
    ratios: np.ndarray,
    stop_early: bool,
    path: Path,
) -> int:
    """Fill in `path` at `ratios` times the largest penalty. Returns the steps taken, or `OUT_OF_SLOTS`."""
    _fit_unpenalised(window, gram, sets)
    update_residuals(screen, window, gram, sets)
    largest = _largest_penalty(window, screen.residuals)
    for column in range(len(window.means)):
        screen.ceilings[column] = np.inf
    for fold in range(len(window.fold_sizes)):
        screen.suspect_counts[fold] = 0
    roughness = ROUGHNESS * np.sqrt(abs(gram.entries[-1, TARGET]))
    steps = best = 0
    for step in range(len(ratios)):
        path.penalties[step] = largest * ratios[step]
        if largest and not _solve(window, gram, sets, screen, path.penalties[step], roughness):
            return OUT_OF_SLOTS
        _record_fit(path.weights[step], gram, of_fold(sets, len(window.in_fold)))
        _record_error(path, step, window, screen)
        steps += 1
        if path.errors[step] < path.errors[best]:
            best = step
        if stop_early and _past_minimum(path, step, best):
            break
    clear(gram, window)
    return steps
