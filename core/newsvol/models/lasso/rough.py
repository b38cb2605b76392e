"""A window's columns and residuals in single precision, which is enough to screen with.

Weekly and monthly measures hold one value for many rows. Summing by parts,

    sum_i x_i r_i = sum_i (x_i - x_{i-1}) R_i,   where R_i = r_i + r_{i+1} + ...,

so such a column is stored as its few changes. Its entries then point to rows n to 2n of the table of
residuals, which hold R, rather than to rows 0 to n - 1, which hold r.
"""

from typing import NamedTuple

import numpy as np

from newsvol.models.lasso.compiled import subroutine
from newsvol.models.lasso.lanes import LANES, add_scaled, lane_table, largest, load, store, zeros
from newsvol.models.lasso.window import Columns, Window

# Changes are not used if their mean size exceeds this many of a fold's standard deviations. That takes an
# outlier in the held-out block, whose rise and fall would cancel only to within rounding.
WILD = 8.0


class Rough(NamedTuple):
    columns: Columns
    scales: np.ndarray  # column x fold: 1 / (standard deviation * rows)
    residuals: np.ndarray  # r, which is 0 in held-out rows, and then R; by fold
    squares: np.ndarray  # one row: what was last measured in each fold, squared


def empty_rough(rows: int, columns: int, folds: int, stored: int) -> Rough:
    room = stored + rows + 2  # A column's changes are written before it is known that they are fewer.
    return Rough(
        columns=Columns(
            np.zeros(columns + 1, np.uint64), np.empty(room, np.uint32), np.empty(room, np.float32)
        ),
        scales=lane_table(columns, folds, np.float32),
        residuals=lane_table(2 * rows + 1, folds, np.float32),
        squares=lane_table(1, folds),
    )


@subroutine
def _write_changes(
    rows: np.ndarray, values: np.ndarray, offset: int, out_rows: np.ndarray, out_values: np.ndarray
) -> int:
    """Write a sparse column's changes, and count them. Overwriting the zeros is faster than branching."""
    count = np.uint64(0)
    next_row, before = np.int64(rows[0]), 0.0
    for i in range(len(rows)):
        adjoins = rows[i] == next_row
        out_rows[count], out_values[count] = offset + next_row, -before
        count += np.uint64(not adjoins)
        change = values[i] - before * adjoins
        out_rows[count], out_values[count] = offset + rows[i], change
        count += np.uint64(change != 0)
        next_row, before = rows[i] + 1, values[i]
    out_rows[count], out_values[count] = offset + next_row, -before
    return int(np.int64(count)) + 1


@subroutine
def round_columns(rough: Rough, window: Window) -> None:
    """Store each penalised column as its values or its changes, whichever are fewer."""
    starts, out = window.columns.starts, rough.columns
    out.starts[1 + window.unpenalised] = 0
    for column in range(1 + window.unpenalised, len(window.means)):
        rows = window.columns.rows[starts[column] : starts[column + 1]]
        values = window.columns.values[starts[column] : starts[column + 1]]
        out_rows, out_values = out.rows[out.starts[column] :], out.values[out.starts[column] :]
        count = _write_changes(rows, values, len(window.block_of_row), out_rows, out_values)
        variation = scale = 0.0
        for i in range(count):
            variation += abs(out_values[i])
        for fold in range(len(window.fold_sizes)):
            rough.scales[column, fold] = window.inverse_sds[column, fold] / window.fold_sizes[fold]
            scale = max(scale, rough.scales[column, fold])
        if count >= len(rows) or variation * scale > WILD:
            count = len(rows)
            for i in range(count):
                out_rows[i], out_values[i] = rows[i], values[i]
        out.starts[column + 1] = out.starts[column] + np.uint64(count)


@subroutine
def round_residuals(rough: Rough, window: Window, residuals: np.ndarray) -> float:
    """Take in new residuals, and return the furthest that a fold's have moved, in root mean square."""
    rows, table = len(window.block_of_row), rough.residuals
    for first in range(0, table.shape[1], LANES):
        moves, from_here_on = zeros(table), zeros(residuals)
        store(table, 2 * rows, first, from_here_on)
        for row in range(rows - 1, -1, -1):
            included = load(window.in_fold, window.block_of_row[row], first)
            residual = add_scaled(zeros(residuals), included, load(residuals, row, first))
            move = add_scaled(load(table, row, first), -1.0, residual)
            moves = add_scaled(moves, move, move)
            from_here_on = add_scaled(from_here_on, 1.0, residual)
            store(table, row, first, residual)
            store(table, rows + row, first, from_here_on)
        store(rough.squares, 0, first, moves)
    furthest = 0.0
    for fold in range(len(window.fold_sizes)):
        furthest = max(furthest, rough.squares[0, fold] / window.fold_sizes[fold])
    return np.sqrt(furthest)


@subroutine
def steepest_gradient(rough: Rough, column: int) -> float:
    """The size of the column's largest gradient in any fold. Each fold's is left in `rough.squares`."""
    start, stop = rough.columns.starts[column], rough.columns.starts[column + 1]
    rows, values, table = rough.columns.rows[start:stop], rough.columns.values[start:stop], rough.residuals
    steepest = 0.0
    for first in range(0, table.shape[1], LANES):
        # Two running sums, because each addition must wait for the one before it.
        even = odd = zeros(table)
        for pair in range(len(rows) // 2):
            even = add_scaled(even, values[2 * pair], load(table, rows[2 * pair], first))
            odd = add_scaled(odd, values[2 * pair + 1], load(table, rows[2 * pair + 1], first))
        even = add_scaled(even, values[-1] * np.float32(len(rows) % 2), load(table, rows[-1], first))
        gradients = add_scaled(zeros(table), load(rough.scales, column, first), add_scaled(even, 1.0, odd))
        squares = add_scaled(zeros(table), gradients, gradients)
        store(rough.squares, 0, first, squares)
        steepest = max(steepest, largest(squares))
    return np.sqrt(steepest)
