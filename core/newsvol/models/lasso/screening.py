"""Finds the columns that may belong in a fold's fit: those whose gradient is near the penalty or above it.

Screening is in single precision, with a margin, and the solver then judges each suspect in double precision.
A standardised column's gradient moves no further than the residuals do, in root mean square, so a column that
was far below the penalty is skipped until they have moved far enough for it to matter.
"""

from typing import NamedTuple

import numpy as np

from newsvol.models.lasso.compiled import subroutine
from newsvol.models.lasso.gram import Gram, admit
from newsvol.models.lasso.rough import Rough, empty_rough, round_columns, round_residuals, steepest_gradient
from newsvol.models.lasso.window import TARGET, Window

# The margin: a share of the penalty, and what single precision may lose as a share of y's standard deviation.
MARGIN = 0.01
ROUGHNESS = 2e-5
# The target is of size 1, so a gradient below this is rounding.
NEGLIGIBLE = 1e-10


class Screen(NamedTuple):
    rough: Rough
    ceilings: np.ndarray  # by column: no fold's gradient is larger
    suspects: np.ndarray  # fold x slots, in the order of their columns
    suspect_counts: np.ndarray


def empty_screen(rows: int, columns: int, folds: int, slots: int, stored: int) -> Screen:
    return Screen(
        rough=empty_rough(rows, columns, folds, stored),
        ceilings=np.zeros(columns),
        suspects=np.zeros((folds, slots), np.int64),
        suspect_counts=np.zeros(folds, np.int64),
    )


@subroutine
def _threshold(gram: Gram, penalty: float) -> float:
    return max((1 - MARGIN) * penalty - ROUGHNESS * np.sqrt(abs(gram.entries[-1, TARGET])), 0.0)


@subroutine
def begin_screening(screen: Screen, window: Window, gram: Gram, residuals: np.ndarray) -> float:
    """Measure every column; return the least penalty that keeps them all out of the whole window's fit."""
    round_columns(screen.rough, window)
    round_residuals(screen.rough, window, residuals)
    for fold in range(len(screen.suspect_counts)):
        screen.suspect_counts[fold] = 0
    starts, rows, values = window.columns
    whole = len(window.in_fold)
    penalty = 0.0
    for column in range(1 + window.unpenalised, len(window.means)):
        screen.ceilings[column] = steepest_gradient(screen.rough, column)
        if screen.ceilings[column] > _threshold(gram, penalty):
            product = 0.0
            for at in range(starts[column], starts[column + 1]):
                product += values[at] * residuals[rows[at], whole]
            penalty = max(
                penalty, abs(product) * window.inverse_sds[column, whole] / window.fold_sizes[whole]
            )
    return penalty if penalty > NEGLIGIBLE else 0.0


@subroutine
def find_suspects(screen: Screen, window: Window, gram: Gram, residuals: np.ndarray, penalty: float) -> bool:
    """List each fold's suspects, giving them slots. False if the slots ran out."""
    moved, threshold = round_residuals(screen.rough, window, residuals), _threshold(gram, penalty)
    ceilings, counts = screen.ceilings, screen.suspect_counts
    for fold in range(len(counts)):
        counts[fold] = 0
    for column in range(1 + window.unpenalised, len(window.means)):
        ceilings[column] += moved
        if ceilings[column] > threshold:
            ceilings[column] = steepest_gradient(screen.rough, column)
        if ceilings[column] <= threshold:
            continue
        if gram.slot_of_column[column] < 0:
            if gram.size[0] == len(gram.column_of_slot):
                return False
            admit(gram, window, column)
        for fold in range(len(counts)):
            if screen.rough.squares[0, fold] > threshold * threshold:
                screen.suspects[fold, counts[fold]] = gram.slot_of_column[column]
                counts[fold] += 1
    return True
