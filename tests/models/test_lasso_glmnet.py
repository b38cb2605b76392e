"""The LASSO against R's cv.glmnet, where that is installed."""

import runpy
import shutil
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from newsvol.models.lasso import fit_windows


@pytest.fixture(scope="module")
def cv_glmnet(pytestconfig):
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(glmnet)"]).returncode:
        pytest.skip("needs R with glmnet")
    return runpy.run_path(pytestconfig.rootpath / "benchmarks" / "lasso_glmnet.py")["cv_glmnet"]


@pytest.mark.parametrize("unpenalised", [[], [0, 1, 2]])
def test_chooses_and_forecasts_as_glmnet_does_on_unequal_blocks(cv_glmnet, unpenalised):
    random = np.random.default_rng(0)
    counts = random.poisson(random.uniform(0.05, 1, 20), (300, 20))
    X = np.column_stack([random.standard_normal((300, 3)), counts, np.sqrt(counts), np.zeros((300, 30))])
    y = X[:, :8] @ [1, 0.5, 0, 0.8, -0.8, 0.6, 0.5, -0.4] + random.standard_normal(300)
    windows = [slice(0, 153), slice(0, 207), slice(41, 299)]
    fits = fit_windows(X, y, windows, unpenalised=unpenalised)
    path = fit_windows(X, y, windows, unpenalised=unpenalised, full_path=True).path
    glmnet = cv_glmnet(sparse.csc_array(X), y, windows, unpenalised, path.penalties)

    chosen = np.arange(len(windows)), fits.penalty_indices
    forecasts = fits.intercepts + (fits.coefficients * X[[rows.stop for rows in windows]]).sum(axis=1)
    assert fits.penalty_indices.min() > 0
    assert_array_equal(fits.penalty_indices, glmnet["step"])
    assert_allclose(forecasts, glmnet["forecast"], atol=1e-3)
    assert_allclose(path.errors[chosen], glmnet["error"], rtol=1e-4)
    assert_allclose(path.standard_errors[chosen], glmnet["standard_error"], rtol=1e-3)
