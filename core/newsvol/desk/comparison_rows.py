"""The rows that several runs all forecast, and each run's loss on them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.evaluation.classification import brier
from newsvol.evaluation.losses import LOSSES, qlike

KEYS = ["date", "ticker"]


def rank_loss(actual: np.ndarray, score: np.ndarray) -> np.ndarray:
    """1 less the product of the standardised ranks, whose mean is 1 less Spearman's correlation.

    Scores of different scorers have no common scale, and a squared error would reward the more timid.
    """
    ranks = pd.DataFrame({"actual": actual, "score": score}).rank()
    scaled = ((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0)
    return 1 - scaled.prod(axis=1).to_numpy()


@dataclass(frozen=True)
class Scoring:
    """How forecasts in `unit` are scored. A test needs `fewest` dates for each session of the horizon."""

    name: str
    loss: Callable[[np.ndarray, np.ndarray], np.ndarray]
    unit: str
    fewest: int
    positive: bool = False
    caveat: str = ""


_SCORINGS = {
    "variance": Scoring("QLIKE", qlike, "Variance, %²", 20, positive=True),
    "change": Scoring("squared error", LOSSES["mse"].of, "Change in log VIX", 30),
    "rise": Scoring("Brier score", brier, "Probability", 30),
    "scar": Scoring(
        "rank loss",
        rank_loss,
        "Score",
        20,
        caveat="The rank loss is 1 less the rank correlation of score and SCAR. SCAR includes the story's own "
        "day, so this compares how well the scores explain moves, and not how well they predict them.",
    ),
}
_BY_PERIOD = Scoring("Brier score", brier, "Probability", 6)


def scoring_of(target: str) -> tuple[Scoring, int]:
    """The target's scoring, and the sessions over which one outcome overlaps the next."""
    kind, *horizon = re.split(r"_h(?=\d+$)", target)
    return _SCORINGS.get(kind, _BY_PERIOD), int(horizon[0]) if horizon else 1


@dataclass(frozen=True, eq=False)
class CommonRows:
    """`forecasts` has a column for each run, by date and ticker. `actual` is the first run's outcome, and is
    `disputed` where another run's differs. `sizes` counts each run's own rows.
    """

    forecasts: pd.DataFrame
    actual: pd.Series
    disputed: pd.Series
    sizes: pd.Series

    def daily_losses(self, scoring: Scoring) -> pd.DataFrame:
        """Each run's mean loss by date, over the rows whose outcome is agreed."""
        agreed, actual = self.forecasts[~self.disputed], self.actual[~self.disputed].to_numpy(float)
        losses = {name: scoring.loss(actual, own.to_numpy(float)) for name, own in agreed.items()}
        return pd.DataFrame(losses, agreed.index).groupby("date").mean()


def common_rows(runs: dict[str, pd.DataFrame]) -> CommonRows:
    """Each frame holds one model's rows of `forecasts` for one target."""
    keyed = {
        name: rows.astype({"ticker": "str"}).set_index(KEYS)[["forecast", "actual"]].dropna()
        for name, rows in runs.items()
    }
    joined = pd.concat(keyed, axis=1, join="inner").sort_index()
    forecasts, actuals = (joined.xs(column, axis=1, level=1) for column in ("forecast", "actual"))
    outcomes = actuals.to_numpy(float)
    disputed = ~np.isclose(outcomes, outcomes[:, :1], rtol=1e-6, atol=1e-12).all(axis=1)
    sizes = pd.Series({name: len(rows) for name, rows in keyed.items()})
    return CommonRows(forecasts, actuals.iloc[:, 0], pd.Series(disputed, joined.index), sizes)
