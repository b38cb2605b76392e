"""Checks the caller's data and arranges it for the solver."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from newsvol.errors import NewsVolError

# An array, a DataFrame or a scipy sparse matrix.
Matrix = Any


def as_columns(X: Matrix, y: Matrix) -> tuple[sparse.csc_array, np.ndarray]:
    """Copy X into sparse columns with sorted rows and no stored zeros, and give y as a vector."""
    try:
        table = X if sparse.issparse(X) else np.asarray(X, dtype=float)
        target = np.asarray(y, dtype=float)
    except (TypeError, ValueError) as error:
        raise NewsVolError(f"The LASSO needs X and y to hold only numbers: {error}.") from None
    if table.ndim != 2 or target.shape != table.shape[:1]:
        raise NewsVolError(
            f"The LASSO needs a table X and one y for each of its rows; their shapes are {table.shape} "
            f"and {target.shape}."
        )
    columns = sparse.csc_array(table, dtype=float, copy=True)
    columns.sum_duplicates()
    columns.eliminate_zeros()
    return columns, target


def require_finite(name: str, columns: sparse.csc_array, used_rows: np.ndarray) -> None:
    """Refuse a missing or infinite value in the rows that the mask marks."""
    bad = np.flatnonzero(~np.isfinite(columns.data))
    bad = bad[used_rows[columns.indices[bad]]]
    if len(bad):
        column = np.searchsorted(columns.indptr, bad[0], side="right") - 1
        where = f"row {columns.indices[bad[0]]}" + (f", column {column}" if columns.shape[1] > 1 else "")
        raise NewsVolError(
            f"{name} has a missing or infinite value in {where} (counting from 0). Fill it or drop the row."
        )


def row_ranges(windows: Sequence[slice], rows: int, blocks: int) -> list[slice]:
    """Give each window an explicit start and stop, refusing one that cannot be cross-validated."""
    ranges = []
    for window in windows:
        start, stop = int(window.start or 0), rows if window.stop is None else int(window.stop)
        if window.step not in (None, 1) or not 0 <= start <= stop <= rows:
            raise NewsVolError(f"A window must be consecutive rows between 0 and {rows:,}, not {window}.")
        if stop - start < blocks:
            raise NewsVolError(f"A window of {stop - start} rows cannot be split into {blocks} blocks.")
        ranges.append(slice(start, stop))
    return ranges


def unpenalised_first(unpenalised: Sequence[int], width: int) -> tuple[np.ndarray, int]:
    """Return the solver's order of the columns, and how many of them are unpenalised."""
    positions = np.asarray(unpenalised)
    if positions.size and (
        positions.dtype.kind not in "iu" or positions.min() < 0 or positions.max() >= width
    ):
        raise NewsVolError(f"`unpenalised` must list positions of X's columns, from 0 to {width - 1}.")
    penalised = ~np.isin(np.arange(width), positions)
    return np.argsort(penalised, kind="stable"), int(width - penalised.sum())
