"""The models fitted to all of a sample's stocks at once: pooled LHAR, XGBoost and the combined forecast."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.market.splits import Split
from newsvol.models.boosting import boost
from newsvol.models.gamma import gamma_ridge
from newsvol.models.least_squares import LinearFit, least_squares, row_blocks
from newsvol.studies.volatility.forecasts import (
    FEWEST_LABELS,
    Output,
    Unbanded,
    coverages_for,
    from_logs,
    leading_drivers,
    schedule,
    stacked,
    within,
)
from newsvol.studies.volatility.panel import Panel
from newsvol.studies.volatility.sample import Sample
from newsvol.studies.volatility.settings import VolatilitySettings

# The blocks of the panel's columns that each model reads.
POOLED_MODELS = {
    "pooled": ("lhar",),
    "pooled_news": ("lhar", "news"),
    "xgboost": ("prices",),
    "xgboost_news": ("prices", "news"),
    "combined_prices": ("prices",),
    "combined": ("prices", "news"),
}
FITS_PER_TASK = 8
# The combined model's ridge penalties, as numbers of rows of evidence that a weight is zero. A term that all
# stocks share is seen only once a session, however many stocks there are, so its prior counts in sessions.
CORE_PRIOR_ROWS, PRICE_PRIOR_ROWS, NEWS_PRIOR_ROWS = 30, 500, 5000
SHARED_PRICE_PRIOR_SESSIONS, SHARED_NEWS_PRIOR_SESSIONS = 150, 3000


@dataclass(frozen=True, eq=False)
class PooledTask:
    panel: Panel
    splits: list[Split]
    horizon: int
    model: str
    coverages: tuple[float, ...]
    seed: int

    @property
    def bytes_needed(self) -> int:
        """The panel as sent and as received, and one fit's matrix, each of single precision."""
        return 3 * 4 * len(self.panel.sessions) * len(self.panel.columns)


def plan(
    panel: Panel, sample: Sample, models: list[str], settings: VolatilitySettings
) -> Iterator[PooledTask]:
    """Tasks of a few fits each, which carry only the rows and columns that they read."""
    for horizon in settings.horizons:
        splits = schedule(panel.sessions, sample.first, horizon, sample.clock, settings)
        for at in range(0, len(splits), FITS_PER_TASK):
            some = splits[at : at + FITS_PER_TASK]
            start = some[0].train.start
            shifted = [
                Split(*(slice(rows.start - start, rows.stop - start) for rows in (split.train, split.test)))
                for split in some
            ]
            for model in models:
                read = panel.part(slice(start, some[-1].test.stop), POOLED_MODELS[model], horizon)
                yield PooledTask(
                    read, shifted, horizon, model, coverages_for(settings.interval), settings.seed
                )


def forecast_pool(task: PooledTask) -> Output:
    panel, model, columns = task.panel, task.model, task.panel.columns
    anchor = np.zeros(len(panel.level)) if model.startswith("pooled") else panel.level
    y = np.log(panel.labels[task.horizon]) - anchor
    forecasts, keyed, scales, drivers, weights = [], [], [], [], []
    for split in task.splits:
        labelled = split.train.start + np.flatnonzero(np.isfinite(y[split.train]))
        if len(labelled) < FEWEST_LABELS:
            continue
        train, test = panel.matrix(labelled), np.asfortranarray(panel.matrix(np.r_[split.test]))
        sessions, tickers = panel.sessions[split.test], panel.tickers[panel.stocks[split.test]]
        linear = _linear_fit(model, train, y[labelled], columns, len(np.unique(panel.sessions[labelled])))
        fit = boost(train, np.exp(y[labelled]), task.seed) if model.startswith("xgboost") else linear
        bounded = within(test, train)
        # Trees fit their training rows too closely for those errors to give an interval; the linear fit's do.
        fitted = np.concatenate([linear.predict(train[rows]) for rows in row_blocks(train)])
        del train
        forecasts.append(from_logs(fit.predict(bounded), fitted, y[labelled], task.coverages))
        keyed.append({"session": sessions, "ticker": tickers})
        scales.append(np.exp(anchor[split.test]))
        if "news" in POOLED_MODELS[model]:
            for moved in _drivers(fit.effects(bounded), test, columns):
                rows = moved.pop("row")
                drivers.append({"session": sessions[rows], "ticker": tickers[rows]} | moved)
        if fit is linear:
            names = np.append("Constant", columns["name"].to_numpy(object))
            first_used = np.full(len(names), sessions[0])
            weights.append(
                {
                    "session": first_used,
                    "measure": names,
                    "weight": np.append(linear.intercept, linear.slopes),
                }
            )
    keys = {"horizon": task.horizon, "model": model}
    return Output(
        unbanded=[Unbanded(stacked(keyed, **keys), forecasts, np.concatenate(scales))] if forecasts else [],
        drivers=[stacked(drivers, **keys)] if drivers else [],
        weights=[stacked(weights, ticker="", **keys)] if weights else [],
    )


def _linear_fit(
    model: str, x: np.ndarray, log_y: np.ndarray, columns: pd.DataFrame, sessions: int
) -> LinearFit:
    if model.startswith("pooled"):
        return least_squares(x, log_y)
    news = columns["block"] == "news"
    own = np.select([columns["core"], news], [CORE_PRIOR_ROWS, NEWS_PRIOR_ROWS], PRICE_PRIOR_ROWS)
    shared = np.where(news, SHARED_NEWS_PRIOR_SESSIONS, SHARED_PRICE_PRIOR_SESSIONS) * columns["shared"]
    return gamma_ridge(x, np.exp(log_y), own / len(x) + shared.to_numpy() / sessions)


def _drivers(
    effects: np.ndarray, values: np.ndarray, columns: pd.DataFrame
) -> Iterator[dict[str, np.ndarray]]:
    """The leading news measures one by one, and the price terms summed by group."""
    news = (columns["block"] == "news").to_numpy()
    yield leading_drivers(effects[:, news], values[:, news].astype(float), columns["name"][news].tolist())
    groups = pd.get_dummies(columns["group"][~news], dtype=float)
    summed = effects[:, ~news] @ groups.to_numpy()
    yield leading_drivers(summed, np.full(summed.shape, np.nan), groups.columns.tolist())
