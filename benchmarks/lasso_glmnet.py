"""R's `cv.glmnet` on the same windows and blocks as `fit_windows`. Needs Rscript and the glmnet package."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse


def cv_glmnet(
    X: sparse.csc_array,
    y: np.ndarray,
    windows: Sequence[slice],
    unpenalised: Sequence[int],
    grids: np.ndarray | None = None,
) -> pd.DataFrame:
    """Each window's one-standard-error choice, its forecast of the next row and the CPU time it took.

    With `grids` (windows x penalties) glmnet converges tightly on those; without, it runs at its defaults.
    """
    arrays = {
        "y": y,
        "rows": X.indices,
        "starts": X.indptr,
        "values": X.data,
        "factors": ~np.isin(np.arange(X.shape[1]), unpenalised),
        "windows": [(rows.start, rows.stop) for rows in windows],
        "grids": grids,
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, values in arrays.items():
            if values is not None:
                np.asarray(values, float).tofile(Path(folder, name))
        one_core = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder], check=True, env=one_core)
        results = np.fromfile(Path(folder, "results")).reshape(len(windows), -1)
    return pd.DataFrame(results, columns=["step", "forecast", "error", "standard_error", "seconds"])
