"""Every fold's residuals in every row, those of its held-out block included."""

from typing import NamedTuple

import numpy as np

from newsvol.models.lasso.active_set import ActiveSet
from newsvol.models.lasso.compiled import subroutine
from newsvol.models.lasso.gram import Gram
from newsvol.models.lasso.lanes import LANES, add_scaled, lane_table, largest, load, store, zeros
from newsvol.models.lasso.window import TARGET, Window


class Residuals(NamedTuple):
    """`values` is the offsets plus the slots' columns times their weights."""

    values: np.ndarray  # row x fold
    offsets: np.ndarray  # one row, by fold
    weights: np.ndarray  # slot x fold
    # Scratch: the slots in use whose columns store every row, where those start, and the other slots in use.
    full_slots: np.ndarray
    full_starts: np.ndarray
    sparse_slots: np.ndarray


def empty_residuals(rows: int, folds: int, slots: int) -> Residuals:
    return Residuals(
        values=lane_table(rows, folds),
        offsets=lane_table(1, folds),
        weights=lane_table(slots, folds),
        full_slots=np.zeros(slots, np.int64),
        full_starts=np.zeros(slots, np.uint64),
        sparse_slots=np.zeros(slots, np.int64),
    )


@subroutine
def _set_weights(residuals: Residuals, gram: Gram, sets: ActiveSet) -> None:
    weights, offsets = residuals.weights, residuals.offsets[0]
    for slot in range(gram.size[0]):
        for first in range(0, weights.shape[1], LANES):
            store(weights, slot, first, zeros(weights))
    for fold in range(len(sets.size)):
        weights[TARGET, fold] = 1.0
        offsets[fold] = -gram.means[fold, TARGET]
        for i in range(sets.size[fold, 0]):
            slot = sets.slots[fold, i]
            weights[slot, fold] = -sets.coefficients[fold, i] * gram.inverse_sds[fold, slot]
            offsets[fold] -= weights[slot, fold] * gram.means[fold, slot]


@subroutine
def update_residuals(residuals: Residuals, window: Window, gram: Gram, sets: ActiveSet) -> None:
    """Sum the full columns row by row, in registers, and then add each sparse one where it is not zero."""
    _set_weights(residuals, gram, sets)
    table, offsets, weights, full_slots, full_starts, sparse_slots = residuals
    starts, rows, values = window.columns
    length = len(window.block_of_row)
    for first in range(0, weights.shape[1], LANES):
        full = sparse = 0
        for slot in range(gram.size[0]):
            weight, column = load(weights, slot, first), gram.column_of_slot[slot]
            if largest(add_scaled(zeros(weights), weight, weight)) == 0:
                continue
            if starts[column + 1] - starts[column] == length:
                full_slots[full], full_starts[full] = slot, starts[column]
                full += 1
            else:
                sparse_slots[sparse] = slot
                sparse += 1
        for row in range(length):
            total = load(offsets, 0, first)
            for i in range(full):
                value = values[full_starts[i] + np.uint64(row)]
                total = add_scaled(total, value, load(weights, full_slots[i], first))
            store(table, row, first, total)
        for slot in sparse_slots[:sparse]:
            weight, column = load(weights, slot, first), gram.column_of_slot[slot]
            for at in range(starts[column], starts[column + 1]):
                store(table, rows[at], first, add_scaled(load(table, rows[at], first), values[at], weight))
