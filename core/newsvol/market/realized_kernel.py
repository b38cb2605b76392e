"""The compiled loops behind `realized_measures`. Times are seconds, and returns are percent log returns."""

import math

import numpy as np
from numba import njit

MEASURES = ("rv", "bv", "rs_pos", "rs_neg", "tbv", "rq", "tq", "bns", "ctz", "returns", "coverage", "scale")
VARIANCES, QUARTICITIES = 5, 7  # where each group ends in MEASURES

MU = 0.8308609  # E|Z|^(4/3)
THETA = math.pi**2 / 4 + math.pi - 5
# E[|Z|^g given |Z| > 3] / 3^g, for g = 1 and 4/3: what a return beyond the threshold counts as.
BEYOND_1, BEYOND_4_3 = 1.0943662, 1.1293574
REACH = 25
OFFSETS = np.arange(-REACH, REACH + 1)
WEIGHTS = np.where(np.abs(OFFSETS) >= 2, np.exp(-((OFFSETS / REACH) ** 2) / 2), 0.0)

FIVE_MINUTES = 300
MOST_CELLS = 24 * 12 + 1
# A thinly traded stock may start or stop this much short of the bell and still have a whole session.
EDGE_FORGIVEN = 15 * 60
LEAST_COVERAGE = 0.5


@njit(cache=True, nogil=True, error_model="numpy")
def local_variances(squares: np.ndarray) -> np.ndarray:
    """V_j: the weighted mean of the kept squared returns around j, repeated until the kept set is stable."""
    count = len(squares)
    # Padded by REACH on both sides, so that the window of return j always starts at j.
    sums, weights = np.zeros(count + 2 * REACH), np.zeros(count + 2 * REACH)
    kept = np.zeros(count, np.bool_)
    variances = np.full(count, np.inf)
    for _ in range(50):
        stable = True
        for j in range(count):
            if (squares[j] <= 9 * variances[j]) != kept[j]:
                kept[j], stable = not kept[j], False
                sign = 1.0 if kept[j] else -1.0
                _spread(sums[j : j + len(WEIGHTS)], sign * squares[j])
                _spread(weights[j : j + len(WEIGHTS)], sign)
        if stable:
            break
        for j in range(count):
            total, weight = sums[j + REACH], weights[j + REACH]
            # Taking returns out again leaves rounding dust where the exact sums are zero.
            variances[j] = np.inf if weight < 1e-9 else 0.0 if total < 1e-12 else total / weight
    return variances


@njit(cache=True, nogil=True, inline="always")
def _spread(window: np.ndarray, amount: float) -> None:
    for i in range(len(window)):
        window[i] += WEIGHTS[i] * amount


@njit(cache=True, nogil=True, error_model="numpy")
def bipower(sizes: np.ndarray, counted: np.ndarray) -> float:
    """(pi/2) M avg(|r_j||r_j-1|) over the pairs in which both are counted."""
    total, pairs = 0.0, 0
    for j in range(1, len(sizes)):
        if counted[j] and counted[j - 1]:
            total += sizes[j] * sizes[j - 1]
            pairs += 1
    return math.pi / 2 * len(sizes) * total / pairs if pairs else np.nan


@njit(cache=True, nogil=True, error_model="numpy")
def tripower(powers: np.ndarray) -> float:
    """mu^-3 M^2 avg(|r_j r_j-1 r_j-2|^(4/3)), from the powers |r|^(4/3)."""
    count, total = len(powers), 0.0
    for j in range(2, count):
        total += powers[j] * powers[j - 1] * powers[j - 2]
    return count**2 * total / (count - 2) / MU**3 if count > 2 else np.nan


@njit(cache=True, nogil=True, error_model="numpy")
def jump_statistic(count: int, rv: float, variation: float, quarticity: float) -> float:
    """sqrt(M) (1 - B/RV) / sqrt(theta max(1, Q/B^2)), standard normal where there is no jump."""
    if not (variation > 0 and quarticity >= 0):
        return np.nan
    return math.sqrt(count) * (1 - variation / rv) / math.sqrt(THETA * max(1.0, quarticity / variation**2))


@njit(cache=True, nogil=True, error_model="numpy")
def measure(returns: np.ndarray, out: np.ndarray) -> None:
    """Write one session's measures to `out`, in the order of MEASURES as far as `returns`."""
    count = len(returns)
    sizes, squares = np.abs(returns), returns * returns
    powers = sizes * np.cbrt(sizes)
    every = np.ones(count, np.bool_)
    up = down = fourth = 0.0
    for j in range(count):
        up += squares[j] * (returns[j] > 0)
        down += squares[j] * (returns[j] < 0)
        fourth += squares[j] ** 2
    rv, bv, tq = up + down, bipower(sizes, every), tripower(powers)

    thresholds = 9 * local_variances(squares)
    kept = squares <= thresholds
    tbv = bipower(sizes, kept)
    for j in range(count):
        if not kept[j]:
            sizes[j] = BEYOND_1 * math.sqrt(thresholds[j])
            powers[j] = BEYOND_4_3 * thresholds[j] ** (2 / 3)
    bns = jump_statistic(count, rv, bv, tq)
    ctz = jump_statistic(count, rv, bipower(sizes, every), tripower(powers))
    for at, value in enumerate((rv, bv, up, down, tbv, count / 3 * fourth, tq, bns, ctz, float(count))):
        out[at] = value


@njit(cache=True, nogil=True, error_model="numpy")
def previous_tick_returns(cells: np.ndarray, closes: np.ndarray, first: int, price: float) -> np.ndarray:
    """The return of each grid cell from `first` on, starting at `price`; 0 where no bar ends."""
    returns = np.zeros(cells[-1] - first + 1)
    for bar in range(len(cells)):
        if bar == len(cells) - 1 or cells[bar + 1] != cells[bar]:
            returns[cells[bar] - first] = 100 * math.log(closes[bar] / price)
            price = closes[bar]
    return returns


@njit(cache=True, nogil=True, error_model="numpy")
def measure_sessions(
    bounds: np.ndarray,
    lengths: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    opens: np.ndarray,
    closes: np.ndarray,
) -> np.ndarray:
    """MEASURES for each session s, which traded `lengths[s]` seconds, from the bars `bounds[s]:bounds[s+1]`.

    `starts` and `ends` are the seconds traded before each bar's edges. A session whose bars start late or end
    early is scaled up by the share of variance that its hours held in the earlier whole sessions of its
    length.
    """
    out = np.full((len(lengths), len(MEASURES)), np.nan)
    shares = np.zeros((MOST_CELLS + 1, MOST_CELLS))
    for session in range(len(lengths)):
        a, b, length = bounds[session], bounds[session + 1], lengths[session]
        step = max(FIVE_MINUTES, (ends[a:b] - starts[a:b]).max())
        # Without an opening price the path starts at the first close.
        began, price, a = (starts[a], opens[a], a) if opens[a] > 0 else (ends[a], closes[a], a + 1)
        covered = ends[b - 1] - began
        out[session, -2] = covered / length
        if covered < LEAST_COVERAGE * length:
            continue
        cells = (ends[a:b] - 1) // step
        first = min(cells[0], (began + step // 2) // step)
        returns = previous_tick_returns(cells, closes[a:b], first, price)
        measure(returns, out[session])

        whole_cells = (length - 1) // step + 1
        profile = shares[whole_cells, :whole_cells]
        held = profile[first : first + len(returns)]
        scale = 1.0
        if length - covered > EDGE_FORGIVEN:
            # One session's worth of an even profile stands in until there is history.
            scale = (profile.sum() + 1) / (held.sum() + covered / length)
        elif out[session, 0] > 0:
            held += returns * returns / out[session, 0]
        out[session, :VARIANCES] *= scale
        out[session, VARIANCES:QUARTICITIES] *= scale**2
        out[session, -1] = scale
    return out
