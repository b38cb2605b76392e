"""The LASSO against plain twins: optimality conditions, scikit-learn and a naive cross-validation loop."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.linear_model import lasso_path

import newsvol
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.models.lasso import fit_windows, solver


def simulated(seed, rows=153, columns=40):
    """Three dense columns, then sparse ones, on scales far apart; the first six matter."""
    random = np.random.default_rng(seed)
    X = random.standard_normal((rows, columns))
    X[:, 3:] *= random.random((rows, columns - 3)) < random.uniform(0.15, 0.95, columns - 3)
    y = 2 + X[:, :6] @ [1, -0.5, 0.1, 1.2, -0.9, 0.6] + random.standard_normal(rows)
    return X * 10 ** random.uniform(-3, 3, columns), y


def awkward(seed, rows=120):
    """Counts and their transformations: rare, constant, duplicated, collinear and heavy-tailed columns."""
    random = np.random.default_rng(seed)
    dense = random.standard_normal((rows, 2))
    counts = random.poisson(10 ** random.uniform(-2.3, 0.3, 25), (rows, 25))
    words = counts * random.lognormal(4, 1.5, counts.shape)
    shapes = [counts, counts > 0, counts == 0, counts > 1, np.sqrt(counts), counts**2, words, words**4]
    X = np.column_stack(
        [dense, dense.sum(axis=1), np.full(rows, 0.1), *shapes, counts[:, 1:] + counts[:, :-1]]
    )
    return X, dense[:, 0] + (counts[:, :8] > 0).sum(axis=1) + 0.3 * random.standard_normal(rows)


def plain_path(X, y, unpenalised, grid):
    """Intercepts and coefficients by scikit-learn, with the unpenalised columns projected out first."""
    free = np.column_stack([np.ones(len(y)), X[:, unpenalised]])
    penalised = np.setdiff1d(np.arange(X.shape[1]), unpenalised)
    sds = X[:, penalised].std(axis=0)
    both = np.column_stack([y, X[:, penalised] / sds])
    both -= free @ np.linalg.lstsq(free, both)[0]
    coefficients = np.zeros((X.shape[1], len(grid)))
    path = lasso_path(both[:, 1:], both[:, 0], alphas=grid, tol=1e-13, max_iter=100_000)[1]
    coefficients[penalised] = path / sds[:, None]
    rest = np.linalg.lstsq(free, y[:, None] - X @ coefficients)[0]
    coefficients[unpenalised] = rest[1:]
    return rest[0], coefficients


def plain_cross_validation(X, y, unpenalised, grid, blocks):
    block_of_row = np.arange(len(y)) * blocks // len(y)
    errors = []
    for block in range(blocks):
        held = block_of_row == block
        intercepts, coefficients = plain_path(X[~held], y[~held], unpenalised, grid)
        errors.append(((y[held, None] - intercepts - X[held] @ coefficients) ** 2).mean(axis=0))
    sizes = np.bincount(block_of_row)
    mean = np.average(errors, axis=0, weights=sizes)
    return mean, np.sqrt(np.average((errors - mean) ** 2, axis=0, weights=sizes) / (blocks - 1))


def assert_optimal(X, y, fits, unpenalised):
    """The Karush-Kuhn-Tucker conditions of the first fit."""
    coefficients, penalty = fits.coefficients.toarray()[0], fits.penalties[0]
    residuals = y - fits.intercepts[0] - X @ coefficients
    varies = np.ptp(X, axis=0) > 0
    gradients = (X - X.mean(axis=0)).T @ residuals / len(y) / np.where(varies, X.std(axis=0), np.inf)
    limits = np.where(np.isin(np.arange(X.shape[1]), unpenalised), 0, penalty)
    active = coefficients != 0
    assert abs(residuals.mean()) < 1e-8
    assert not active[~varies].any()
    assert np.all(np.abs(gradients) <= limits + 1e-8)
    assert_allclose(gradients[active], (limits * np.sign(coefficients))[active], atol=1e-8)


def fit_all(X, y, **options):
    return fit_windows(X, y, [slice(None)], **options)


@pytest.mark.parametrize("rule", ["one_se", "min"])
@pytest.mark.parametrize(("unpenalised", "blocks"), [([], 10), ([0, 2, 7], 10), ([1], 3), ([1], 19)])
def test_matches_a_naive_cross_validation_loop(unpenalised, blocks, rule):
    X, y = simulated(0)
    fits = fit_all(X, y, unpenalised=unpenalised, blocks=blocks, rule=rule, full_path=True)
    grid = fits.path.penalties[0]
    errors, standard_errors = plain_cross_validation(X, y, unpenalised, grid, blocks)
    assert_allclose(fits.path.errors[0], errors, rtol=1e-8)
    assert_allclose(fits.path.standard_errors[0], standard_errors, rtol=1e-7)

    best = errors.argmin()
    step = best if rule == "min" else np.flatnonzero(errors <= errors[best] + standard_errors[best])[0]
    intercepts, coefficients = plain_path(X, y, unpenalised, grid)
    assert (fits.penalty_indices[0], fits.penalties[0]) == (step, grid[step])
    assert_allclose(fits.intercepts[0], intercepts[step], rtol=1e-8)
    assert_allclose(fits.coefficients.toarray()[0], coefficients[:, step], rtol=1e-6)


def test_the_grid_starts_where_the_first_penalised_column_would_enter():
    X, y = simulated(1)
    grid = fit_all(X, y, unpenalised=[0], penalties=20, min_ratio=0.1, full_path=True).path.penalties[0]
    _, coefficients = plain_path(X, y, [0], grid[0] * np.array([1 + 1e-6, 1 - 1e-6]))
    assert np.count_nonzero(coefficients[1:], axis=0).tolist() == [0, 1]
    assert_allclose(grid, np.geomspace(grid[0], grid[0] / 10, 20))


@pytest.mark.parametrize("seed", range(20))
def test_fits_are_optimal_on_awkward_columns(seed):
    X, y = awkward(seed, rows=[12, 31, 120, 257][seed % 4])
    unpenalised = range(8 * (seed % 3 > 0))
    fits = fit_all(X, y, unpenalised=unpenalised, rule="min", min_ratio=1e-3, full_path=True)
    assert np.isfinite(fits.path.errors).all()
    assert_optimal(X, y, fits, unpenalised)


@pytest.mark.parametrize("seed", range(4))
def test_each_fold_is_fitted_as_if_it_were_a_window(seed):
    """An outlier in the held-out block, or a column that varies only there, must leave no trace in a fold."""
    X, y = simulated(seed, rows=150)
    X[:, 10] = 7.3
    X[20, 10], X[140, 3] = 1.0, 1e9 * X[:, 3].std()
    fits = fit_all(X, y, penalties=10, full_path=True)
    X[:, 10] = np.where(X[:, 10] == 7.3, 0, 1)
    expected = 0
    for held in np.arange(150).reshape(10, 15):
        train = np.delete(X, held, axis=0)
        varies = np.ptp(train, axis=0) > 0
        intercepts, coefficients = plain_path(
            train[:, varies], np.delete(y, held), [], fits.path.penalties[0]
        )
        expected += ((y[held, None] - intercepts - X[held][:, varies] @ coefficients) ** 2).mean(axis=0) / 10
    assert_allclose(fits.path.errors[0], expected, rtol=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_moving_averages_with_an_outlier_match_the_naive_loop(seed):
    """They are screened by their changes, unless the outlier makes that inexact."""
    random = np.random.default_rng(seed)
    events = (random.random((30, 200)) < 0.08) * random.lognormal(0, 0.5, (30, 200))
    X = np.column_stack([np.convolve(series, np.ones(6))[:200] for series in events])
    y = X[:, :5].sum(axis=1) + random.standard_normal(200)
    X[45:51, :2] += 1e8 * random.random((6, 2))
    path = fit_all(X, y, penalties=30, full_path=True).path
    assert_allclose(path.errors[0], plain_cross_validation(X, y, [], path.penalties[0], 10)[0], rtol=1e-6)


def test_stopping_early_chooses_what_the_full_path_chooses():
    X, y = simulated(2, rows=400, columns=300)
    windows = [slice(max(0, stop - 250), stop) for stop in range(101, 400, 22)]
    early, full = (fit_windows(X, y, windows, unpenalised=[0], full_path=mode) for mode in (False, True))
    assert early.path is None
    assert_array_equal(early.penalty_indices, full.penalty_indices)
    assert_allclose(early.coefficients.toarray(), full.coefficients.toarray(), rtol=1e-12)


def test_running_out_of_room_changes_nothing(monkeypatch):
    X, y = awkward(0)
    roomy = fit_all(X, y, full_path=True)
    monkeypatch.setattr(solver, "FIRST_SLOTS", 2)
    assert_allclose(fit_all(X, y, full_path=True).path.errors, roomy.path.errors, rtol=1e-12)


@pytest.mark.parametrize("extra", ["none", "constant", "collinear"])
def test_with_nothing_to_select_it_is_least_squares(extra):
    X, y = simulated(3)
    X = X[:, :3]
    others = {"none": X[:, :0], "constant": np.full((len(y), 2), 0.1), "collinear": X[:, :2] - X[:, 1:]}[
        extra
    ]
    fits = fit_all(np.column_stack([X, others]), y, unpenalised=range(3))
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y)[0]
    assert_allclose([*fits.intercepts, *fits.coefficients.data], expected, rtol=1e-9)
    assert (fits.penalties[0], fits.penalty_indices[0]) == (0, 0)


@pytest.mark.parametrize("level", [0.0, 0.1])
def test_a_constant_target_is_its_own_forecast(level):
    X, y = simulated(3)
    result = newsvol.rolling_lasso(X, np.full(len(y), level), 150, unpenalised=[0])
    assert result.forecasts.tolist() == [level] * 3


def test_a_design_with_no_columns_gives_the_mean():
    _, y = simulated(3)
    assert_allclose(fit_all(np.empty((len(y), 0)), y).intercepts, y.mean())


def test_shifting_and_scaling_columns_changes_no_forecast():
    X, y = simulated(4)
    X = X / X.std(axis=0)
    moved = (X + 1e6) * np.geomspace(1e-100, 1e100, X.shape[1])
    plain, other = (newsvol.rolling_lasso(design, y, 140, unpenalised=[0]) for design in (X, moved))
    assert_allclose(other.forecasts, plain.forecasts, atol=1e-7)


@pytest.mark.parametrize("unpenalised", [[], [42, 41, 40, 3]])
def test_the_first_of_columns_that_are_equal_in_the_window_takes_the_weight(unpenalised):
    X, y = simulated(5)
    wider = np.column_stack([X, X[:, 3], -3 * X[:, 3], X[:, 3] + 1])
    wider[150:, 40:] = 99
    plain = fit_windows(X, y, [slice(150)], unpenalised=unpenalised[3:]).coefficients.toarray()[0]
    fits = fit_windows(wider, y, [slice(150)], unpenalised=unpenalised)
    assert plain[3] != 0
    assert_allclose(fits.coefficients.toarray()[0], [*plain, 0, 0, 0], rtol=1e-9)


def test_the_first_of_columns_that_are_equal_in_a_fold_takes_the_weight():
    X, y = simulated(5, rows=150)
    twin = np.append(X[:135, 3], np.zeros(15))
    wider = np.column_stack([X, twin])
    fits = fit_all(wider, y, penalties=10, full_path=True)
    expected = 0
    for held in np.arange(150).reshape(10, 15):
        design = X if held[0] == 135 else wider
        train = np.delete(design, held, axis=0)
        intercepts, coefficients = plain_path(train, np.delete(y, held), [], fits.path.penalties[0])
        expected += ((y[held, None] - intercepts - design[held] @ coefficients) ** 2).mean(axis=0) / 10
    assert_allclose(fits.path.errors[0], expected, rtol=1e-7)


@pytest.mark.parametrize("seed", range(4))
def test_a_window_depends_on_no_other_row_window_or_empty_column(seed):
    X, y = awkward(seed, rows=200)
    rows, options = slice(40, 163), {"unpenalised": [0, 1, 2], "rule": "min"}
    alone = fit_all(X[rows], y[rows], **options)
    wider = np.insert(X, [5, 5, 60], 0, axis=1)
    wider[:40], wider[163:], y[163:] = 1e15, np.random.default_rng(0).random(wider[163:].shape), -1e9
    among = fit_windows(wider, y, [slice(100), slice(39, 162), rows, slice(41, 200)], **options)
    assert (among.intercepts[2], among.penalties[2]) == (alone.intercepts[0], alone.penalties[0])
    assert_array_equal(
        among.coefficients.toarray()[2], np.insert(alone.coefficients.toarray()[0], [5, 5, 60], 0)
    )


def test_no_fit_on_the_path_is_touched_by_the_window_before():
    X, y = awkward(1, rows=140)
    together = newsvol.rolling_lasso(X, y, 120, full_path=True).path_forecasts
    for i, forecasts in enumerate(together):
        alone = newsvol.rolling_lasso(X[i : i + 121], y[i : i + 121], 120, full_path=True)
        assert_array_equal(forecasts, alone.path_forecasts[0])


def test_a_rolling_forecast_comes_from_the_rows_just_before_it():
    X, y = simulated(6)
    y[-1] = np.nan
    result = newsvol.rolling_lasso(X, y, window=149, unpenalised=[1], full_path=True)
    assert result.forecasts.shape == (4,)
    for i, step in enumerate(result.penalty_indices):
        intercepts, coefficients = plain_path(X[i : 149 + i], y[i : 149 + i], [1], result.path.penalties[i])
        assert_allclose(result.path_forecasts[i], intercepts + X[149 + i] @ coefficients, atol=1e-7)
        assert result.forecasts[i] == result.path_forecasts[i, step]
    assert_allclose(result.forecasts, result.intercepts + (result.coefficients * X[149:]).sum(axis=1))


@pytest.mark.parametrize(
    "convert", [pd.DataFrame, sparse.csr_matrix, sparse.coo_array, np.asfortranarray, list]
)
def test_any_kind_of_table_gives_the_same_fit(convert):
    X, y = simulated(7)
    assert_array_equal(
        fit_all(convert(X), pd.Series(y)).coefficients.toarray(), fit_all(X, y).coefficients.toarray()
    )


def test_no_windows_give_no_fits():
    fits = fit_windows(*simulated(7), [], full_path=True)
    assert (fits.coefficients.shape, fits.path.errors.shape) == ((0, 40), (0, 100))


def test_a_missing_value_is_named_if_a_window_reads_it():
    X, y = simulated(8)
    X[100, 5], y[60] = np.inf, np.nan
    assert np.isfinite(fit_windows(X, y, [slice(60)]).intercepts).all()
    with pytest.raises(NewsVolError, match=r"y has a missing .* row 60 "):
        fit_windows(X, y, [slice(61)])
    with pytest.raises(NewsVolError, match=r"X has a missing .* row 100, column 5"):
        newsvol.rolling_lasso(X[:101], np.nan_to_num(y[:101]), 100)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"windows": [slice(9)]}, "9 rows cannot be split"),
        ({"windows": [slice(0, 154)]}, "between 0 and 153"),
        ({"windows": [slice(0, 100, 2)]}, "consecutive"),
        ({"y": np.zeros(5)}, "one y for each"),
        ({"X": pd.DataFrame({"ticker": ["A"] * 153})}, "only numbers"),
        ({"unpenalised": [40]}, "from 0 to 39"),
        ({"unpenalised": [True, False]}, "positions"),
        ({"blocks": 2}, "at least 3 blocks"),
        ({"penalties": 0}, "at least one penalty"),
        ({"min_ratio": 1}, "between 0 and 1"),
        ({"rule": "1se"}, "one_se"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, cause):
    X, y = simulated(8)
    with pytest.raises(NewsVolError, match=cause):
        fit_windows(**{"X": X, "y": y, "windows": [slice(100)]} | change)


def test_a_window_as_long_as_the_data_is_refused():
    with pytest.raises(NewsVolError, match="none of the 153 rows"):
        newsvol.rolling_lasso(*simulated(8), window=153)


def test_cancel_stops_the_fits():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        newsvol.rolling_lasso(*simulated(8), window=100, progress=progress)


def test_importing_the_package_loads_no_numerical_library():
    code = "import sys, newsvol; print({'numpy', 'numba'} & set(sys.modules), hasattr(newsvol, 'other'))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set() False"
