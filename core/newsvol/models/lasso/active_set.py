"""The exact LASSO solution of one fold, by an active-set method (Osborne, Presnell and Turlach, 2000).

With the active columns A and their signs s known, the solution is G_AA b = c_A - penalty * s, where G holds
the columns' correlations and c their covariances with y. An unpenalised column has sign 0. The Cholesky
factor of G_AA is updated as columns enter and leave.
"""

from typing import NamedTuple

import numpy as np

from newsvol.models.lasso.compiled import subroutine
from newsvol.models.lasso.gram import entry, row_start
from newsvol.models.lasso.window import TARGET

# The share of a column's variance that the active ones must leave unexplained for it to count as independent.
INDEPENDENT = 1e-11
# Gradients this close, in proportion, are tied.
TIE = 1e-9


class ActiveSet(NamedTuple):
    """One fold's fit, or with a leading axis on every field, all of them."""

    size: np.ndarray  # one number
    slots: np.ndarray
    signs: np.ndarray
    coefficients: np.ndarray  # of standardised columns
    factor: np.ndarray  # packed lower triangle
    is_active: np.ndarray  # by slot
    work: np.ndarray  # scratch, two rows


def empty_active_sets(folds: int, slots: int, rows: int) -> ActiveSet:
    most = min(slots, rows + 1)
    return ActiveSet(
        size=np.zeros((folds, 1), np.int64),
        slots=np.zeros((folds, most), np.int64),
        signs=np.zeros((folds, most)),
        coefficients=np.zeros((folds, most)),
        factor=np.empty((folds, most * (most + 1) // 2)),
        is_active=np.zeros((folds, slots), bool),
        work=np.zeros((folds, 2, most)),
    )


@subroutine
def of_fold(sets: ActiveSet, fold: int) -> ActiveSet:
    size, slots, signs, coefficients, factor, is_active, work = sets
    return ActiveSet(
        size[fold], slots[fold], signs[fold], coefficients[fold], factor[fold], is_active[fold], work[fold]
    )


@subroutine
def _solve_lower(factor: np.ndarray, vector: np.ndarray) -> None:
    for i in range(len(vector)):
        row = factor[row_start(i) :]
        known = 0.0
        for j in range(i):
            known += row[j] * vector[j]
        vector[i] = (vector[i] - known) / row[i]


@subroutine
def _solve_upper(factor: np.ndarray, vector: np.ndarray) -> None:
    for i in range(len(vector) - 1, -1, -1):
        row = factor[row_start(i) :]
        solved = vector[i] = vector[i] / row[i]
        for j in range(i):
            vector[j] -= solved * row[j]


@subroutine
def enter(active: ActiveSet, gram: np.ndarray, slot: int, sign: float) -> None:
    """Add a column at zero, unless it is unpenalised and depends on the active ones.

    A penalised column that depends on them gets a tiny pivot. The next step then runs along the direction
    that leaves the fit unchanged and lowers the penalty, until another column leaves in its stead.
    """
    size = active.size[0]
    if size == len(active.slots):
        return
    row = active.factor[row_start(size) :]
    for i in range(size):
        row[i] = entry(gram, slot, active.slots[i])
    _solve_lower(active.factor, row[:size])
    unexplained = entry(gram, slot, slot)
    for i in range(size):
        unexplained -= row[i] * row[i]
    if sign == 0 and unexplained < INDEPENDENT:
        return
    row[size] = np.sqrt(max(unexplained, 1e-14))
    active.slots[size], active.signs[size], active.coefficients[size] = slot, sign, 0.0
    active.is_active[slot] = True
    active.size[0] += 1


@subroutine
def _leave(active: ActiveSet, position: int) -> None:
    """Delete a row of the factor, and rotate the rows below it back into a triangle."""
    active.is_active[active.slots[position]] = False
    active.size[0] -= 1
    cosines, sines = active.work[0], active.work[1]
    for i in range(position, active.size[0]):
        active.slots[i], active.signs[i] = active.slots[i + 1], active.signs[i + 1]
        active.coefficients[i] = active.coefficients[i + 1]
        old, new = active.factor[row_start(i + 1) :], active.factor[row_start(i) :]
        for j in range(position):
            new[j] = old[j]
        carried = old[position]
        for j in range(position, i):
            new[j] = cosines[j] * carried + sines[j] * old[j + 1]
            carried = cosines[j] * old[j + 1] - sines[j] * carried
        new[i] = np.sqrt(carried * carried + old[i + 1] * old[i + 1])
        cosines[i], sines[i] = carried / new[i], old[i + 1] / new[i]


@subroutine
def settle(active: ActiveSet, gram: np.ndarray, penalty: float) -> None:
    """Move to the solution on the active columns, dropping each one that would change sign on the way."""
    while True:
        size, coefficients = active.size[0], active.coefficients
        aim = active.work[0, :size]
        for i in range(size):
            aim[i] = entry(gram, active.slots[i], TARGET) - penalty * active.signs[i]
        _solve_lower(active.factor, aim)
        _solve_upper(active.factor, aim)
        step, blocking = 1.0, -1
        for i in range(size):
            if aim[i] * active.signs[i] < 0:
                reaches_zero = coefficients[i] / (coefficients[i] - aim[i])
                if reaches_zero <= step:
                    step, blocking = reaches_zero, i
        for i in range(size):
            coefficients[i] += step * (aim[i] - coefficients[i])
        if blocking < 0:
            return
        _leave(active, blocking)


@subroutine
def _gradient(active: ActiveSet, gram: np.ndarray, slot: int) -> float:
    """The covariance of a standardised column with the residuals."""
    gradient = entry(gram, slot, TARGET)
    for i in range(active.size[0]):
        gradient -= entry(gram, slot, active.slots[i]) * active.coefficients[i]
    return gradient


@subroutine
def improve(
    active: ActiveSet, gram: np.ndarray, shadowed: np.ndarray, suspects: np.ndarray, penalty: float
) -> bool:
    """Let in suspects, steepest first, while one's gradient exceeds the penalty. True if the fit moved."""
    moved = False
    for position in range(active.size[0] - 1, -1, -1):
        if shadowed[active.slots[position]] and active.signs[position] != 0:
            _leave(active, position)
            settle(active, gram, penalty)
            moved = True
            break
    for _ in range(2 * len(suspects)):
        steepest, chosen = penalty, -1
        for slot in suspects:
            if not active.is_active[slot] and not shadowed[slot]:
                gradient = _gradient(active, gram, slot)
                if abs(gradient) > abs(steepest) * (1 + TIE):
                    steepest, chosen = gradient, slot
        if chosen < 0:
            break
        enter(active, gram, chosen, 1.0 if steepest > 0 else -1.0)
        settle(active, gram, penalty)
        if not active.is_active[chosen]:  # Only rounding made it look worth having.
            break
        moved = True
    return moved
