"""Ridge regression of a variance on the QLIKE loss itself: a Gamma model with a log link."""

import numpy as np

from newsvol.models.least_squares import LinearFit, standardise

# One session at a hundred times its forecast would otherwise set the weights. Past this ratio the loss is linear.
LARGEST_RATIO = 10.0
STEPS = 8


def gamma_ridge(x: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> LinearFit:
    """ln f = a + x b, minimising mean QLIKE(y, f) + sum(penalties b² var(x)) / 2, by Fisher scoring.

    The expected Hessian does not depend on b, so it is inverted once. The steps start from the ridge
    regression of ln y. Last, the intercept is set so that the mean of y / f is 1, extreme sessions included.
    """
    z, means, scales = standardise(x)
    inverse = np.linalg.inv(z.T @ z / len(z) + np.diag(penalties))
    log_y = np.log(y)
    intercept, weights = log_y.mean(), inverse @ (z.T @ log_y) / len(z)
    for _ in range(STEPS):
        excess = np.minimum(np.exp(log_y - intercept - z @ weights), LARGEST_RATIO) - 1
        intercept += np.log1p(excess.mean())
        weights += inverse @ (z.T @ excess / len(z) - penalties * weights)
    slopes = weights * scales
    return LinearFit(float(np.log(np.exp(log_y - z @ weights).mean()) - means @ slopes), slopes, means)
