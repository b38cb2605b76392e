"""Finds the columns that may belong in a fold's fit: those whose gradient is near the penalty or above it.

Screening is in single precision, with a margin, and the solver then judges each suspect in double precision.
A standardised column's gradient moves no further than the residuals do, in root mean square, so a column that
was far below the penalty is skipped until they have moved far enough for it to matter.
"""

from typing import NamedTuple

import numpy as np

from newsvol.models.lasso.active_set import ActiveSet
from newsvol.models.lasso.compiled import subroutine
from newsvol.models.lasso.gram import Gram, admit
from newsvol.models.lasso.lanes import LANES, add_scaled, lane_table, load, store, zeros
from newsvol.models.lasso.window import TARGET, Window


class Screen(NamedTuple):
    weights: np.ndarray  # slot x fold: the residuals are the slots' columns times these, plus an offset
    residuals: np.ndarray  # row x fold, held-out rows included
    rough_residuals: np.ndarray  # row x fold in single precision, 0 in held-out rows
    ceilings: np.ndarray  # by column: no fold's gradient is larger
    suspects: np.ndarray  # fold x slots, in the order of their columns
    suspect_counts: np.ndarray
    products: np.ndarray  # scratch in single precision, one row of lanes
    by_fold: np.ndarray  # scratch, one row of lanes


def empty_screen(rows: int, columns: int, folds: int, slots: int) -> Screen:
    return Screen(
        weights=lane_table(slots, folds),
        residuals=lane_table(rows, folds),
        rough_residuals=lane_table(rows, folds, np.float32),
        ceilings=np.zeros(columns),
        suspects=np.zeros((folds, slots), np.int64),
        suspect_counts=np.zeros(folds, np.int64),
        products=lane_table(1, folds, np.float32),
        by_fold=lane_table(1, folds),
    )


@subroutine
def update_residuals(screen: Screen, window: Window, gram: Gram, sets: ActiveSet) -> float:
    """Recompute every fold's residuals, and return the furthest that a fold's have moved."""
    weights, residuals, offsets = screen.weights, screen.residuals, screen.by_fold
    folds = len(window.fold_sizes)
    for slot in range(gram.size[0]):
        for first in range(0, weights.shape[1], LANES):
            store(weights, slot, first, zeros(weights))
    for fold in range(folds):
        weights[TARGET, fold] = 1.0
        offsets[0, fold] = -gram.means[fold, TARGET]
        for i in range(sets.size[fold, 0]):
            slot = sets.slots[fold, i]
            weights[slot, fold] = -sets.coefficients[fold, i] * gram.inverse_sds[fold, slot]
            offsets[0, fold] -= weights[slot, fold] * gram.means[fold, slot]
    starts, rows, values = window.columns
    for first in range(0, weights.shape[1], LANES):
        for row in range(len(window.block_of_row)):
            store(residuals, row, first, load(offsets, 0, first))
        for slot in range(gram.size[0]):
            used = False
            for fold in range(first, first + LANES):
                used |= weights[slot, fold] != 0
            if used:
                column, weight = gram.column_of_slot[slot], load(weights, slot, first)
                for at in range(starts[column], starts[column + 1]):
                    row = rows[at]
                    store(residuals, row, first, add_scaled(load(residuals, row, first), values[at], weight))
    return _round_residuals(screen, window)


@subroutine
def _round_residuals(screen: Screen, window: Window) -> float:
    moves, rough = screen.by_fold[0], screen.rough_residuals
    for fold in range(len(moves)):
        moves[fold] = 0.0
    for row in range(len(window.block_of_row)):
        block = window.block_of_row[row]
        for fold in range(len(moves)):
            residual = screen.residuals[row, fold] * window.in_fold[block, fold]
            moves[fold] += (residual - rough[row, fold]) * (residual - rough[row, fold])
            rough[row, fold] = residual
    furthest = 0.0
    for fold in range(len(window.fold_sizes)):
        furthest = max(furthest, moves[fold] / window.fold_sizes[fold])
    return np.sqrt(furthest)


@subroutine
def _multiply_by_residuals(screen: Screen, window: Window, column: int) -> None:
    """Put the column's product with each fold's residuals in `screen.products`."""
    start, stop = window.columns.starts[column], window.columns.starts[column + 1]
    rows, values, residuals = (
        window.columns.rows[start:stop],
        window.rough_values[start:stop],
        screen.rough_residuals,
    )
    for first in range(0, residuals.shape[1], LANES):
        # Two running sums, because each addition must wait for the one before it.
        even = odd = zeros(residuals)
        for pair in range(len(rows) // 2):
            even = add_scaled(even, values[2 * pair], load(residuals, rows[2 * pair], first))
            odd = add_scaled(odd, values[2 * pair + 1], load(residuals, rows[2 * pair + 1], first))
        if len(rows) % 2:
            even = add_scaled(even, values[-1], load(residuals, rows[-1], first))
        store(screen.products, 0, first, add_scaled(even, 1.0, odd))


@subroutine
def find_suspects(screen: Screen, window: Window, gram: Gram, threshold: float, moved: float) -> bool:
    """List each fold's columns with a gradient above the threshold. False if the slots ran out."""
    folds = len(window.fold_sizes)
    gradients = screen.by_fold[0]
    for fold in range(folds):
        screen.suspect_counts[fold] = 0
    for column in range(1 + window.unpenalised, len(window.means)):
        screen.ceilings[column] += moved
        if screen.ceilings[column] < threshold:
            continue
        _multiply_by_residuals(screen, window, column)
        ceiling = 0.0
        for fold in range(folds):
            gradients[fold] = (
                abs(screen.products[0, fold]) * window.inverse_sds[column, fold] / window.fold_sizes[fold]
            )
            ceiling = max(ceiling, gradients[fold])
        screen.ceilings[column] = ceiling
        if ceiling <= threshold:
            continue
        slot = gram.slot_of_column[column]
        if slot < 0:
            if gram.size[0] == len(gram.column_of_slot):
                return False
            slot = admit(gram, window, column)
        for fold in range(folds):
            if gradients[fold] > threshold:
                screen.suspects[fold, screen.suspect_counts[fold]] = slot
                screen.suspect_counts[fold] += 1
    return True
