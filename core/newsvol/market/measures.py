"""The equations of realized variance and its jump tests. Each row of an array is a session's M returns."""

import numpy as np

VARIANCES = ("rv", "bv", "rs_pos", "rs_neg", "tbv")
QUARTICITIES = ("rq", "tq")
STATISTICS = ("bns", "ctz")

MU = 0.8308609  # E|Z|^(4/3)
THETA = np.pi**2 / 4 + np.pi - 5
# E[|Z|^g given |Z| > 3] / 3^g, for g = 1 and 4/3: what a return beyond its threshold counts as.
BEYOND_1, BEYOND_4_3 = 1.0943662, 1.1293574


def measure_returns(returns: np.ndarray) -> dict[str, np.ndarray]:
    """The VARIANCES, QUARTICITIES and STATISTICS of each row of percent log returns; NaN where undefined."""
    from newsvol.market.local_variance import local_variances

    count = returns.shape[1]
    sizes, squares = np.abs(returns), returns**2
    powers = sizes * np.cbrt(sizes)
    thresholds = 9 * local_variances(squares)
    beyond = squares > thresholds
    limits = np.sqrt(thresholds[beyond])
    corrected_sizes, corrected_powers = sizes.copy(), powers.copy()
    corrected_sizes[beyond], corrected_powers[beyond] = BEYOND_1 * limits, BEYOND_4_3 * limits ** (4 / 3)
    with np.errstate(divide="ignore", invalid="ignore"):
        rv, bv, tq = squares.sum(axis=1), _bipower(sizes, count - 1), _tripower(powers)
        ctbv, cttq = _bipower(corrected_sizes, count - 1), _tripower(corrected_powers)
        return {
            "rv": rv,
            "bv": bv,
            "rs_pos": (squares * (returns > 0)).sum(axis=1),
            "rs_neg": (squares * (returns < 0)).sum(axis=1),
            "tbv": _bipower(sizes * ~beyond, np.count_nonzero(~(beyond[:, 1:] | beyond[:, :-1]), axis=1)),
            "rq": count / 3 * (squares**2).sum(axis=1),
            "tq": tq,
            "bns": _jump_statistic(count, rv, bv, tq),
            "ctz": _jump_statistic(count, rv, ctbv, cttq),
        }


def _bipower(sizes: np.ndarray, pairs: np.ndarray | int) -> np.ndarray:
    """(pi/2) M avg(|r_j||r_j-1|), over this many pairs."""
    return np.pi / 2 * sizes.shape[1] * (sizes[:, 1:] * sizes[:, :-1]).sum(axis=1) / pairs


def _tripower(powers: np.ndarray) -> np.ndarray:
    """mu^-3 M^2 avg(|r_j r_j-1 r_j-2|^(4/3)), from the powers |r|^(4/3)."""
    triples = powers[:, 2:] * powers[:, 1:-1] * powers[:, :-2]
    return powers.shape[1] ** 2 * triples.sum(axis=1) / triples.shape[1] / MU**3


def _jump_statistic(count: int, rv: np.ndarray, bipower: np.ndarray, quarticity: np.ndarray) -> np.ndarray:
    """sqrt(M) (1 - B/RV) / sqrt(theta max(1, Q/B^2)), standard normal where there is no jump."""
    return np.sqrt(count) * (1 - bipower / rv) / np.sqrt(THETA * np.maximum(1, quarticity / bipower**2))
