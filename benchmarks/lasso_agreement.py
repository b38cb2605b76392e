"""How often the rolling LASSO, at its defaults, chooses what a tightly converged cv.glmnet chooses.

    python benchmarks/lasso_agreement.py                   simulated designs of the paper's size
    python benchmarks/lasso_agreement.py DESIGN.npz ...    your own: arrays X and y, HAR columns first
    python benchmarks/lasso_agreement.py --no-glmnet       only the early stop against the full path

Half the windows leave the HAR columns unpenalised. At the paper's size glmnet takes minutes to converge on a
window's smallest penalties, far past the least error, so it is given the grid to `--past-minimum` steps
beyond the least error of the full path; 100 gives it all.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from lasso_design import HAR_COLUMNS, STOCKS, simulate
from lasso_glmnet import cv_glmnet
from scipy import sparse
from threadpoolctl import threadpool_limits

from newsvol.models.lasso import fit_windows


def compare(
    X: sparse.csc_array,
    y: np.ndarray,
    stops: np.ndarray,
    unpenalised: Sequence[int],
    options: argparse.Namespace,
) -> pd.DataFrame:
    windows = [slice(max(0, stop - 1000), stop) for stop in stops]
    fits = fit_windows(X, y, windows, unpenalised=unpenalised)
    full = fit_windows(X, y, windows, unpenalised=unpenalised, full_path=True)
    table = pd.DataFrame({"row": stops, "step": fits.penalty_indices, "full_path_step": full.penalty_indices})
    if not options.no_glmnet:
        steps = full.path.errors.argmin(axis=1).max() + options.past_minimum + 1
        glmnet = cv_glmnet(X, y, windows, unpenalised, full.path.penalties[:, :steps])
        forecasts = fits.intercepts + (fits.coefficients * X[stops]).sum(axis=1)
        table = table.assign(glmnet_step=glmnet["step"].astype(int), gap=abs(forecasts - glmnet["forecast"]))
    return table


def main(options: argparse.Namespace) -> None:
    random = np.random.default_rng(options.seed)
    outcomes = []
    for name in options.designs or STOCKS:
        if options.designs:
            with np.load(name) as arrays:
                X, y = sparse.csc_array(arrays["X"]), arrays["y"]
        else:
            X, y = simulate(name, 2531, int(random.integers(2**32)))
        stops = random.integers(250, len(y), options.windows)
        for half, unpenalised in ((stops[::2], range(0)), (stops[1::2], range(options.har_columns))):
            outcomes.append(compare(X, y, np.sort(half), unpenalised, options))
            print(
                f"{Path(name).stem}, {len(unpenalised)} unpenalised:\n{outcomes[-1].to_string(index=False)}",
                flush=True,
            )
    table = pd.concat(outcomes)
    print(f"The full path's penalty in {(table.step == table.full_path_step).sum()} of {len(table)} windows")
    if not options.no_glmnet:
        gaps = table.gap[table.step == table.glmnet_step]
        print(f"glmnet's penalty in {len(gaps)} of {len(table)}; there, forecasts within {gaps.max():.1e}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("designs", nargs="*", type=Path)
    parser.add_argument("--windows", type=int, default=4, help="for each design")
    parser.add_argument("--har-columns", type=int, default=len(HAR_COLUMNS))
    parser.add_argument("--past-minimum", type=int, default=12)
    parser.add_argument("--no-glmnet", action="store_true")
    parser.add_argument("--seed", type=int, default=2024)
    with threadpool_limits(1):
        main(parser.parse_args())
