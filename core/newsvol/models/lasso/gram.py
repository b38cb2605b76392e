"""Correlations, in every fold, among the few columns that have come near to entering a fit.

Such a column is given a slot. The target has slot `TARGET`, so a column's entry there is its covariance
with y once it is standardised.
"""

from typing import NamedTuple

import numpy as np

from newsvol.models.lasso.compiled import subroutine
from newsvol.models.lasso.lanes import LANES, add_scaled, lane_table, load, store, zeros
from newsvol.models.lasso.window import Window

DUPLICATE = 1 - 1e-12


class Gram(NamedTuple):
    size: np.ndarray  # one number: the slots in use
    slot_of_column: np.ndarray  # -1 without one
    column_of_slot: np.ndarray
    dense: np.ndarray  # row x slot
    means: np.ndarray  # fold x slot
    inverse_sds: np.ndarray  # fold x slot
    entries: np.ndarray  # fold x packed lower triangle
    shadowed: np.ndarray  # fold x slot: an earlier column is the same in this fold, up to scale and shift
    sums: np.ndarray  # scratch, fold x slot


def empty_gram(rows: int, columns: int, folds: int, slots: int) -> Gram:
    return Gram(
        size=np.zeros(1, np.int64),
        slot_of_column=np.full(columns, -1),
        column_of_slot=np.zeros(slots, np.int64),
        dense=lane_table(rows, slots),
        means=np.zeros((folds, slots)),
        inverse_sds=np.zeros((folds, slots)),
        entries=np.empty((folds, slots * (slots + 1) // 2)),
        shadowed=np.zeros((folds, slots), bool),
        sums=lane_table(folds, slots),
    )


@subroutine
def row_start(row: int) -> int:
    """Where a row begins in a packed lower triangle."""
    return row * (row + 1) >> 1


@subroutine
def entry(triangle: np.ndarray, one: int, other: int) -> float:
    return triangle[np.uint64(row_start(max(one, other)) + min(one, other))]


@subroutine
def admit(gram: Gram, window: Window, column: int) -> None:
    """Give a column the next slot."""
    slot = gram.size[0]
    gram.size[0] += 1
    gram.slot_of_column[column] = slot
    gram.column_of_slot[slot] = column
    starts, rows, values = window.columns
    for at in range(starts[column], starts[column + 1]):
        gram.dense[rows[at], slot] = values[at]
    _sum_products_by_block(gram, window, column, slot + 1)
    _combine_blocks(gram, slot)
    for fold in range(len(window.fold_sizes)):
        means, inverse_sds = gram.means[fold], gram.inverse_sds[fold]
        mean, inverse_sd = window.means[column, fold], window.inverse_sds[column, fold]
        means[slot], inverse_sds[slot] = mean, inverse_sd
        gram.shadowed[fold, slot] = False
        row, weight = gram.entries[fold, row_start(slot) :], 1 / window.fold_sizes[fold]
        duplicates = 0
        for other in range(slot + 1):
            row[other] = (row[other] * weight - mean * means[other]) * inverse_sd * inverse_sds[other]
            duplicates += abs(row[other]) > DUPLICATE
        if duplicates > 1:
            for other in range(1, slot):
                if abs(row[other]) > DUPLICATE:
                    gram.shadowed[fold, slot if gram.column_of_slot[other] < column else other] = True


@subroutine
def _sum_products_by_block(gram: Gram, window: Window, column: int, slots: int) -> None:
    """Put the column's products with the first `slots` slots, summed over each block, in `gram.sums`."""
    starts, rows, values = window.columns
    stop = np.int64(starts[column])
    for block in range(len(window.in_fold)):
        start = stop
        while stop < np.int64(starts[column + 1]) and window.block_of_row[rows[stop]] == block:
            stop += 1
        block_rows, block_values = rows[start:stop], values[start:stop]
        for first in range(0, slots, LANES):
            total = zeros(gram.dense)
            for i in range(len(block_rows)):
                total = add_scaled(total, block_values[i], load(gram.dense, block_rows[i], first))
            store(gram.sums, block, first, total)


@subroutine
def _combine_blocks(gram: Gram, slot: int) -> None:
    """Start each fold's new row as the sum of the blocks before its own plus the sum of those after."""
    blocks, start = len(gram.sums) - 1, row_start(slot)
    after = gram.sums[blocks]
    for other in range(slot + 1):
        after[other] = 0.0
    first = gram.entries[0, start:]
    for other in range(slot + 1):
        first[other] = 0.0
    for block in range(blocks):
        before, following, sums = (
            gram.entries[block, start:],
            gram.entries[block + 1, start:],
            gram.sums[block],
        )
        for other in range(slot + 1):
            following[other] = before[other] + sums[other]
    for block in range(blocks - 1, -1, -1):
        row, sums = gram.entries[block, start:], gram.sums[block]
        for other in range(slot + 1):
            row[other] += after[other]
            after[other] += sums[other]


@subroutine
def clear(gram: Gram, window: Window) -> None:
    starts, rows, _ = window.columns
    for slot in range(gram.size[0]):
        column = gram.column_of_slot[slot]
        gram.slot_of_column[column] = -1
        for at in range(starts[column], starts[column + 1]):
            gram.dense[rows[at], slot] = 0.0
    gram.size[0] = 0
