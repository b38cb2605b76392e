"""Forecasters of a faint signal, which shrink to none unless later rows bear out what earlier rows taught.

A learner fits several candidates. They are tried on two later blocks of the training rows, each after
learning from the rows before it. With y the outcomes, f the best candidate's forecasts, and t the Newey-West
statistic of the mean of y f, that candidate is fitted to all the rows and its forecasts are multiplied by

    weight = min(1, sum(y f) / sum(f²)) (1 - (2 / t)²) if t > 2, and otherwise 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np
from scipy.special import expit, logit

from newsvol.market.splits import walk_forward
from newsvol.models.least_squares import LinearFit, bartlett_sum, newey_west_lags, standardise

if TYPE_CHECKING:
    from xgboost import Booster

LEAST_T = 2.0
FIRST_BLOCK, BLOCKS = 0.4, 2
FEWEST_ROWS = 20
DEPTHS, TREES, BINS = (1, 3), (10, 25, 50), 16
PENALTIES = (0.1, 1.0, 10.0)
# A crash's few days would otherwise decide every split.
TRIMMED = 0.01


class Predictor(Protocol):
    def predict(self, x: np.ndarray) -> np.ndarray:
        """How far each row's outcome should be from the training rows' mean."""

    def effects(self, x: np.ndarray) -> np.ndarray:
        """Each column's part in each row's prediction."""


Learner = Callable[[np.ndarray, np.ndarray, int], dict[str, Predictor]]


@dataclass(frozen=True, eq=False)
class Shrunk:
    """`choice` names the best candidate. Inputs are bounded by the training rows' `low` and `high`."""

    choice: str
    statistic: float
    weight: float
    predictor: Predictor | None
    low: np.ndarray
    high: np.ndarray

    def predict(self, x: np.ndarray) -> np.ndarray:
        if self.predictor is None:
            return np.zeros(len(x))
        return self.weight * self.predictor.predict(x.clip(self.low, self.high))

    def effects(self, x: np.ndarray) -> np.ndarray:
        if self.predictor is None:
            return np.zeros(x.shape)
        return self.weight * self.predictor.effects(x.clip(self.low, self.high))


def fit_shrunk(
    learner: Learner, x: np.ndarray, y: np.ndarray, sessions: np.ndarray, horizon: int, seed: int
) -> Shrunk:
    """Row i was known at the close of `sessions[i]`, and its outcome `horizon` sessions later."""
    first = int(FIRST_BLOCK * len(y))
    block = -(-(len(y) - first) // BLOCKS)
    splits = walk_forward(
        sessions, sessions + horizon, min_train=FEWEST_ROWS, max_train=None, refit_every=block, first=first
    )
    bounds = x.min(axis=0), x.max(axis=0)
    if not splits:
        return Shrunk("", 0.0, 0.0, None, *bounds)
    tried: dict[str, list[np.ndarray]] = {}
    for split in splits:
        seen = x[split.train]
        unseen = x[split.test].clip(seen.min(axis=0), seen.max(axis=0))
        for name, candidate in learner(seen, y[split.train], seed).items():
            tried.setdefault(name, []).append(candidate.predict(unseen))
    actual = y[splits[0].test.start :]
    trials = {name: _Trial.of(actual, np.concatenate(parts), horizon) for name, parts in tried.items()}
    choice = max(trials, key=lambda name: trials[name].gain)
    best = trials[choice]
    if best.statistic <= LEAST_T:
        return Shrunk(choice, best.statistic, 0.0, None, *bounds)
    weight = best.slope * (1 - (LEAST_T / best.statistic) ** 2)
    return Shrunk(choice, best.statistic, weight, learner(x, y, seed)[choice], *bounds)


@dataclass(frozen=True)
class _Trial:
    """`gain` is the fall in squared error from the forecasts times `slope`."""

    slope: float
    gain: float
    statistic: float

    @classmethod
    def of(cls, actual: np.ndarray, forecast: np.ndarray, horizon: int) -> "_Trial":
        products, size = actual * forecast, forecast @ forecast
        # Bartlett's weights taper, so twice the overlap is needed to count most of it.
        variance = bartlett_sum(products - products.mean(), newey_west_lags(len(actual), 2 * horizon))
        if variance < 1e-24:
            return cls(0.0, 0.0, 0.0)
        slope = float(np.clip(products.sum() / size, 0, 1))
        return cls(slope, slope * (2 * products.sum() - slope * size), products.sum() / np.sqrt(variance))


@dataclass(frozen=True)
class _Trees:
    booster: "Booster"
    trees: int

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.booster.inplace_predict(x, iteration_range=(0, self.trees)).astype(float)

    def effects(self, x: np.ndarray) -> np.ndarray:
        """SHAP values. Their constant is all but zero, since the outcomes are centred."""
        from xgboost import DMatrix

        rows = DMatrix(x, nthread=1)
        return self.booster.predict(rows, pred_contribs=True, iteration_range=(0, self.trees))[:, :-1]


def boosted_trees(x: np.ndarray, y: np.ndarray, seed: int) -> dict[str, Predictor]:
    import xgboost

    rows = xgboost.QuantileDMatrix(x, _centred(y), max_bin=BINS, nthread=1)
    parameters = {
        "eta": 0.1,
        "base_score": 0.0,
        "min_child_weight": max(10, len(y) / 40),
        "colsample_bytree": 0.7,
        "max_bin": BINS,
        "nthread": 1,
        "seed": seed,
    }
    candidates: dict[str, Predictor] = {}
    for depth in DEPTHS:
        booster = xgboost.Booster(parameters | {"max_depth": depth}, [rows])
        for tree in range(max(TREES)):
            booster.update(rows, tree)
        candidates |= {f"{trees} trees of depth {depth}": _Trees(booster, trees) for trees in TREES}
    return candidates


def ridge(x: np.ndarray, y: np.ndarray, seed: int) -> dict[str, Predictor]:
    """On standardised columns, with each penalty multiplied by the number of rows."""
    z, means, scales = standardise(x)
    gram, moments = z.T @ z / len(y), z.T @ _centred(y) / len(y)
    slopes = {each: scales * np.linalg.solve(gram + each * np.eye(len(gram)), moments) for each in PENALTIES}
    return {f"Penalty {each:g}": LinearFit(-means @ own, own, means) for each, own in slopes.items()}


@dataclass(frozen=True, eq=False)
class _NaiveBayes:
    """`means` and `variances` have a row for each class; `rate` is the share of the second."""

    rate: float
    means: np.ndarray
    variances: np.ndarray

    def predict(self, x: np.ndarray) -> np.ndarray:
        return expit(logit(self.rate) + self._log_ratios(x).sum(axis=1)) - self.rate

    def effects(self, x: np.ndarray) -> np.ndarray:
        """The change in probability, shared out as the change in log odds is."""
        ratios = self._log_ratios(x)
        totals = ratios.sum(axis=1)
        return ratios * np.divide(self.predict(x), totals, out=np.zeros(len(x)), where=totals != 0)[:, None]

    def _log_ratios(self, x: np.ndarray) -> np.ndarray:
        misfit = (x[:, None] - self.means) ** 2 / self.variances + np.log(self.variances)
        return (misfit[:, 0] - misfit[:, 1]) / 2


def naive_bayes(x: np.ndarray, y: np.ndarray, seed: int) -> dict[str, Predictor]:
    """Gaussian naive Bayes for whether y is positive. A class's variance is averaged with the whole's."""
    rose = y > 0
    classes = [x[~rose], x[rose]] if 0 < rose.mean() < 1 else [x, x]
    means = np.array([rows.mean(axis=0) for rows in classes])
    variances = np.array([rows.var(axis=0) + x.var(axis=0) for rows in classes]) / 2 + 1e-12
    return {"Gaussian": _NaiveBayes(float(rose.mean()), means, variances)}


def _centred(y: np.ndarray) -> np.ndarray:
    trimmed = y.clip(*np.quantile(y, [TRIMMED, 1 - TRIMMED]))
    return trimmed - trimmed.mean()
