"""One window of the design: its columns that vary, and their moments in each fold.

Fold k learns from every block but the k-th, and a last fold learns from all the rows. Column `TARGET` is y,
the unpenalised columns follow it, and the penalised ones come last, in their original order.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from newsvol.models.lasso.compiled import kernel, subroutine
from newsvol.models.lasso.lanes import LANES, add_scaled, lane_table, load, store, zeros

TARGET = 0
# A variance this small beside the mean square is rounding.
CONSTANT = 1e-13
# Single precision could not hold the inverse root of a smaller variance.
VANISHING = 1e-70


class Columns(NamedTuple):
    """Compressed sparse columns. Unsigned indices spare numba a test for negative ones."""

    starts: np.ndarray
    rows: np.ndarray
    values: np.ndarray


class Window(NamedTuple):
    """`columns` holds (x - shift) / unit, whose stored values have a mean size of 1."""

    columns: Columns
    block_of_row: np.ndarray
    in_fold: np.ndarray  # block x fold: 1 where the fold learns from the block, else 0
    fold_sizes: np.ndarray
    means: np.ndarray  # column x fold
    inverse_sds: np.ndarray  # column x fold; 0 where the column is constant, 1 for the target
    unpenalised: int


class Units(NamedTuple):
    """What leads from a window's columns back to the design's."""

    sources: np.ndarray
    shifts: np.ndarray
    units: np.ndarray


class WindowCutter:
    """Cuts windows out of a design into the same memory, so each is valid until the next is cut."""

    def __init__(self, design: sparse.csc_array, unpenalised: int, blocks: int, longest: int) -> None:
        self._design = Columns(design.indptr.astype(np.uint64), design.indices.astype(np.uint32), design.data)
        self._unpenalised = unpenalised
        self._blocks = blocks
        self._in_fold = lane_table(blocks, blocks + 1)
        self._in_fold[:, : blocks + 1] = 1 - np.eye(blocks, blocks + 1)
        width = design.shape[1]
        self._spans = np.zeros((width, 2), np.int64)  # of each column, the entries in the last window
        # Shifting a column fills in its zeros, which are at most a third of its rows.
        self.room = room = min(longest * width, 2 * design.nnz + longest)
        self._columns = Columns(np.zeros(width + 1, np.uint64), np.empty(room, np.uint32), np.empty(room))
        self._units = Units(np.empty(width, np.int64), np.empty(width), np.empty(width))
        self._moments = np.zeros((2, width, blocks + 1))

    def cut(self, rows: slice) -> tuple[Window, Units]:
        length = rows.stop - rows.start
        block_of_row = (np.arange(length) * self._blocks // length).astype(np.uint32)
        fold_sizes = length - np.bincount(block_of_row, minlength=self._blocks + 1).astype(float)
        count = _copy_rows(
            self._design, self._spans, rows.start, rows.stop, fold_sizes.min(), self._columns, self._units
        )
        units = Units(*(field[:count] for field in self._units))
        unpenalised = int(np.searchsorted(units.sources, self._unpenalised, side="right")) - 1
        means, inverse_sds = self._moments[:, :count]
        window = Window(
            self._columns, block_of_row, self._in_fold, fold_sizes, means, inverse_sds, unpenalised
        )
        _measure_columns(window, np.empty((2, self._in_fold.shape[1])))
        inverse_sds[TARGET] = 1.0
        return window, units


@subroutine
def _seek(rows: np.ndarray, row: int, position: int) -> int:
    """The position of the first entry at or after `row`, found by stepping from one that is usually near."""
    while position > 0 and rows[position - 1] >= row:
        position -= 1
    while position < len(rows) and rows[position] < row:
        position += 1
    return position


@subroutine
def _typical_value(values: np.ndarray) -> float:
    """The median of the first, middle and last values, two of which are in any fold."""
    first, middle, last = values[0], values[len(values) // 2], values[-1]
    return max(min(first, middle), min(max(first, middle), last))


@kernel
def _copy_rows(
    design: Columns,
    spans: np.ndarray,
    start: int,
    stop: int,
    smallest_fold: float,
    out: Columns,
    units: Units,
) -> int:
    """Copy the target and the columns that are not constant in these rows, and return how many they are.

    A column that could fill a fold is shifted to near zero, lest its mean swamp its variance.
    """
    count = 0
    for source in range(len(design.starts) - 1):
        rows = design.rows[design.starts[source] : design.starts[source + 1]]
        values = design.values[design.starts[source] : design.starts[source + 1]]
        low = spans[source, 0] = _seek(rows, start, spans[source, 0])
        high = spans[source, 1] = _seek(rows, stop, spans[source, 1])
        rows, values = rows[low:high], values[low:high]
        out_rows, out_values = out.rows[out.starts[count] :], out.values[out.starts[count] :]
        if len(rows) < smallest_fold:
            shift, stored = 0.0, len(rows)
            for i in range(stored):
                out_rows[i] = rows[i] - start
                out_values[i] = values[i]
        else:
            shift, stored = _typical_value(values), stop - start
            for i in range(stored):
                out_rows[i] = i
                out_values[i] = -shift
            for i in range(len(rows)):
                out_values[rows[i] - start] += values[i]
        unit = 0.0
        for i in range(stored):
            unit += abs(out_values[i])
        if unit == 0 and source != TARGET:
            continue
        unit = unit / stored if unit else 1.0
        for i in range(stored):
            out_values[i] /= unit
        units.sources[count], units.shifts[count], units.units[count] = source, shift, unit
        out.starts[count + 1] = out.starts[count] + np.uint64(stored)
        count += 1
    return count


@kernel
def _measure_columns(window: Window, sums: np.ndarray) -> None:
    """Fill in the means and inverse standard deviations.

    A fold's sums leave its block out rather than subtract it, so an outlier there leaves no rounding error.
    """
    starts, rows, values = window.columns
    in_fold = window.in_fold
    for column in range(len(window.means)):
        for first in range(0, in_fold.shape[1], LANES):
            total = squares = zeros(in_fold)
            for at in range(starts[column], starts[column + 1]):
                included = load(in_fold, window.block_of_row[rows[at]], first)
                total = add_scaled(total, values[at], included)
                squares = add_scaled(squares, values[at] * values[at], included)
            store(sums, 0, first, total)
            store(sums, 1, first, squares)
        for fold in range(len(window.fold_sizes)):
            weight = 1 / window.fold_sizes[fold]
            mean, mean_square = sums[0, fold] * weight, sums[1, fold] * weight
            variance = mean_square - mean * mean
            inverse_sd = 1 / np.sqrt(variance) if variance > CONSTANT * mean_square + VANISHING else 0.0
            window.means[column, fold] = mean
            window.inverse_sds[column, fold] = inverse_sd
