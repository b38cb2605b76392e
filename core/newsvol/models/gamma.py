"""Ridge regression of a variance on the QLIKE loss itself: a Gamma model with a log link."""

import numpy as np

from newsvol.models.least_squares import LinearFit, Standardised

# One session at a hundred times its forecast would otherwise set the weights. Past this ratio the loss is linear.
LARGEST_RATIO = 10.0
STEPS = 8


def gamma_ridge(x: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> LinearFit:
    """ln f = a + x b, minimising mean QLIKE(y, f) + sum(penalties b² var(x)) / 2, by Fisher scoring.

    The expected Hessian does not depend on b, so it is inverted once. The steps start from the ridge
    regression of ln y. Last, the intercept is set so that the mean of y / f is 1, extreme sessions included.
    """
    design, log_y = Standardised(x), np.log(y)
    gram, moments = np.zeros((x.shape[1],) * 2), np.zeros(x.shape[1])
    for rows, z in design:
        gram += z.T @ z
        moments += z.T @ log_y[rows]
    inverse = np.linalg.inv(gram / len(y) + np.diag(penalties))
    intercept, weights = log_y.mean(), inverse @ moments / len(y)
    excess = np.empty(len(y))
    for _ in range(STEPS):
        moments[:] = 0
        for rows, z in design:
            excess[rows] = np.minimum(np.exp(log_y[rows] - intercept - z @ weights), LARGEST_RATIO) - 1
            moments += z.T @ excess[rows]
        intercept += np.log1p(excess.mean())
        weights += inverse @ (moments / len(y) - penalties * weights)
    slopes, fitted = weights * design.scales, np.concatenate([z @ weights for _, z in design])
    return LinearFit(
        float(np.log(np.exp(log_y - fitted).mean()) - design.means @ slopes), slopes, design.means
    )
