"""The cross-validated LASSO on any windows of rows, and its rolling forecasts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.market.splits import walk_forward
from newsvol.models.lasso.design import Matrix, as_columns, require_finite
from newsvol.models.lasso.solver import Options, Rule, WindowPath, window_paths


@dataclass(frozen=True)
class CrossValidation:
    """The whole grid, as windows x penalties, largest penalty first."""

    penalties: np.ndarray
    errors: np.ndarray  # mean squared error on the held-out blocks
    standard_errors: np.ndarray


@dataclass(frozen=True)
class LassoFits:
    """The fit to window w predicts `intercepts[w] + coefficients[w] @ x` in the original units."""

    intercepts: np.ndarray
    coefficients: sparse.csr_array  # windows x all of X's columns
    penalties: np.ndarray  # the chosen one; 0 where the fit is least squares
    penalty_indices: np.ndarray  # its place on the grid; at 0 no penalised column is in the fit
    path: CrossValidation | None  # with `full_path`


@dataclass(frozen=True)
class RollingLasso(LassoFits):
    """Fit i learns from rows i to `window + i - 1`, and `forecasts[i]` is for row `window + i`."""

    forecasts: np.ndarray
    path_forecasts: np.ndarray | None  # windows x penalties, with `full_path`


def fit_windows(
    X: Matrix,
    y: Matrix,
    windows: Sequence[slice],
    *,
    unpenalised: Sequence[int] = (),
    blocks: int = 10,
    penalties: int = 100,
    min_ratio: float = 0.01,
    rule: Rule = "one_se",
    full_path: bool = False,
    progress: Progress | None = None,
) -> LassoFits:
    """Fit a cross-validated LASSO to each window of rows, from those rows alone.

    A fit to n rows minimises  sum((y - a - X b)^2) / 2n + penalty * sum(sd_j |b_j|),  where sd_j is column
    j's standard deviation in those rows and the last sum leaves out the column positions in `unpenalised`.

    The grid has `penalties` values, evenly spaced in logs, from the smallest that keeps every penalised
    column out down to `min_ratio` times that. Each of `blocks` contiguous blocks is held out in turn.
    "min" takes the penalty with the least error, and "one_se" the largest within one standard error of it.
    The grid is left once the error has clearly passed its minimum, unless `full_path` is set.

    Of columns that are the same in a fit's rows, up to scale and shift, the first takes all the weight.
    `progress` is checked for Cancel before each window.
    """
    options = Options(unpenalised, blocks, penalties, min_ratio, rule, full_path)
    columns, target = as_columns(X, y)
    return _collect(window_paths(columns, target, windows, options, progress), columns.shape[1], options)


def rolling_lasso(
    X: Matrix,
    y: Matrix,
    window: int = 1000,
    *,
    unpenalised: Sequence[int] = (),
    blocks: int = 10,
    penalties: int = 100,
    min_ratio: float = 0.01,
    rule: Rule = "one_se",
    full_path: bool = False,
    progress: Progress | None = None,
) -> RollingLasso:
    """Forecast each row from a LASSO cross-validated on the `window` rows before it.

    Row t of X must be known before y[t], and y[t] by the time that row t + 1 is forecast. The last y is never
    read, so it may be NaN. The options are those of `fit_windows`.
    """
    options = Options(unpenalised, blocks, penalties, min_ratio, rule, full_path)
    columns, target = as_columns(X, y)
    if not 0 < window < len(target):
        raise NewsVolError(
            f"A window of {window:,} rows leaves none of the {len(target):,} rows to forecast."
        )
    require_finite("X", columns, np.ones(len(target), bool))
    origins = np.arange(len(target))
    splits = walk_forward(origins, origins + 1, min_train=window, max_train=window)
    rows = columns.tocsr()
    by_penalty: list[np.ndarray] = []

    def forecasting(paths: Iterable[WindowPath]) -> Iterator[WindowPath]:
        for split, path in zip(splits, paths, strict=True):
            row = rows[split.test].toarray()[0, path.columns]
            by_penalty.append(path.intercepts + (path.coefficients * row).sum(axis=1))
            yield path

    paths = window_paths(columns, target, [split.train for split in splits], options, progress)
    fits = _collect(forecasting(paths), columns.shape[1], options)
    return RollingLasso(
        **vars(fits),
        forecasts=np.array([made[step] for made, step in zip(by_penalty, fits.penalty_indices, strict=True)]),
        path_forecasts=np.array(by_penalty) if full_path else None,
    )


def _collect(paths: Iterable[WindowPath], width: int, options: Options) -> LassoFits:
    """Keep each window's chosen fit; whole paths of coefficients would not fit in memory."""
    steps, intercepts, penalties, curves = [], [], [], []
    values, columns = [np.empty(0)], [np.empty(0, int)]
    for path in paths:
        step = path.choose(options.rule)
        kept = np.flatnonzero(path.coefficients[step])
        steps.append(step)
        intercepts.append(path.intercepts[step])
        penalties.append(path.penalties[step])
        values.append(path.coefficients[step, kept])
        columns.append(path.columns[kept])
        if options.full_path:
            curves.append((path.penalties, path.errors, path.standard_errors))
    starts = np.cumsum([len(kept) for kept in columns])
    return LassoFits(
        intercepts=np.array(intercepts),
        coefficients=sparse.csr_array(
            (np.concatenate(values), np.concatenate(columns), starts), (len(steps), width)
        ),
        penalties=np.array(penalties),
        penalty_indices=np.array(steps, int),
        path=CrossValidation(*np.reshape(curves, (-1, 3, options.penalties)).swapaxes(0, 1))
        if options.full_path
        else None,
    )
