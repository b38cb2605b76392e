"""XGBoost on the QLIKE loss."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from newsvol.models.gamma import LARGEST_RATIO

if TYPE_CHECKING:
    from xgboost import Booster

TREES = 120
BINS = 32


@dataclass(frozen=True)
class Trees:
    booster: "Booster"

    def predict(self, x: np.ndarray) -> np.ndarray:
        """The log of the forecast."""
        return self.booster.inplace_predict(x, predict_type="margin").astype(float)

    def effects(self, x: np.ndarray) -> np.ndarray:
        """Each column's part in each row's log forecast, followed down the trees' paths."""
        from xgboost import DMatrix

        return self.booster.predict(DMatrix(x, nthread=1), pred_contribs=True, approx_contribs=True)[:, :-1]


def boost(x: np.ndarray, y: np.ndarray, seed: int) -> Trees:
    """Shallow trees for a positive `y` near 1. The Gamma deviance that they minimise is twice QLIKE."""
    import xgboost

    parameters = {
        "objective": "reg:gamma",
        "eta": 0.07,
        "max_depth": 4,
        "min_child_weight": min(200, len(y) / 25),
        "subsample": 0.5,
        "max_bin": BINS,
        "nthread": 1,
        "seed": seed,
    }
    rows = xgboost.QuantileDMatrix(x, np.minimum(y, LARGEST_RATIO), max_bin=BINS, nthread=1)
    return Trees(xgboost.train(parameters, rows, TREES))
