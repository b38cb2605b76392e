"""The paper's in-sample tables for a period: what the LASSO selects, and the regression on what it selected.

These fits see the whole period, so they describe it and never forecast.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from newsvol.evaluation.comparisons import LEVEL
from newsvol.features.har import mean_ahead
from newsvol.features.statistics import news_statistics, provider_overlap
from newsvol.models.least_squares import regress
from newsvol.studies.volatility.forecasts import FEWEST_LABELS
from newsvol.studies.volatility.own_models import Design, StockTask, linear_fits
from newsvol.studies.volatility.sample import Sample
from newsvol.studies.volatility.scores import target_of
from newsvol.studies.volatility.settings import VolatilitySettings


@dataclass(frozen=True, eq=False)
class StockFit:
    """One stock's LASSO weights, and the OLS fits without and with the news that it selected."""

    target: str
    weights: pd.Series
    terms: pd.DataFrame
    r2: tuple[float, float]
    f_test_p: float


def period_of(sample: Sample, settings: VolatilitySettings) -> range:
    """The sessions described: from the start if one is set, else from the first story, warm-up included."""
    begins = np.searchsorted(sample.clock.dates, np.datetime64(settings.start or "1900"))
    return range(max(int(begins), int(sample.stories["session"].min())), sample.last + 1)


def fit_stock(own: StockTask, design: Design) -> list[StockFit]:
    fits = []
    for horizon in own.settings.horizons:
        label = np.log(mean_ahead(own.stock.daily.variance, horizon))
        rows = own.stock.rows[np.isin(own.stock.rows, own.period) & np.isfinite(label[own.stock.rows])]
        if len(rows) < 2 * FEWEST_LABELS:
            continue
        [(columns, lasso)] = linear_fits(design, label, rows, [slice(0, len(rows))], own.settings)
        terms = np.arange(design.terms)
        base, full = (
            regress(design.values[np.ix_(rows, kept)], label[rows], horizon)
            for kept in (terms, np.union1d(terms, columns))
        )
        added, free = full.rank - base.rank, full.nobs - full.rank
        f_test_p = fdtrc(added, free, (base.ssr / full.ssr - 1) * free / added) if added and free > 0 else 1.0
        shown = design.terms + 1
        estimates = {
            "measure": ["Constant", *design.names[terms]],
            "without_news": base.params,
            "t_without": base.tvalues,
            "with_news": full.params[:shown],
            "t_with": full.tvalues[:shown],
        }
        weights = pd.Series(lasso.slopes, design.names[columns])
        fits.append(
            StockFit(
                target_of(horizon), weights, pd.DataFrame(estimates), (base.rsquared, full.rsquared), f_test_p
            )
        )
    return fits


def fit_frames(fits: list[StockFit]) -> dict[str, pd.DataFrame]:
    """`selected`, `coefficients` and `fit`: shares of the stocks and means over them, for each target."""
    selected, coefficients, quality = [], [], []
    for target in dict.fromkeys(fit.target for fit in fits):
        own = [fit for fit in fits if fit.target == target]
        selected.append(
            most_selected(pd.concat([fit.weights for fit in own]), len(own)).assign(target=target)
        )
        means = (
            pd.concat([fit.terms for fit in own]).groupby("measure", sort=False).mean().dropna().reset_index()
        )
        coefficients.append(means.assign(change=means["with_news"] - means["without_news"], target=target))
        without, with_news = np.mean([fit.r2 for fit in own], axis=0)
        rejected = np.mean([fit.f_test_p < LEVEL for fit in own])
        row = {"r2_without": without, "r2_with": with_news, "f_test_rejects": rejected, "stocks": len(own)}
        quality.append(pd.DataFrame([row | {"target": target}]))
    parts = {"selected": selected, "coefficients": coefficients, "fit": quality}
    return {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items() if frames}


def most_selected(weights: pd.Series, fits: int) -> pd.DataFrame:
    """From weights indexed by measure: the share of the fits that took each, and with which sign."""
    signs = pd.DataFrame({"selected": weights != 0, "positive": weights > 0, "negative": weights < 0})
    shares = signs.groupby(weights.index.astype(str), sort=False).sum() / fits
    shares = shares[shares["selected"] > 0].sort_values("selected", ascending=False, kind="stable")
    return shares.rename_axis("measure").reset_index()


def news_frames(samples: list[Sample], settings: VolatilitySettings) -> dict[str, pd.DataFrame]:
    """`news_statistics` and `provider_overlap`, for the largest sample."""
    sample = max(samples, key=lambda sample: len(sample.stocks))
    arguments = (
        sample.stories,
        {stock.ticker: stock.stories for stock in sample.stocks},
        period_of(sample, settings),
    )
    return {"news_statistics": news_statistics(*arguments), "provider_overlap": provider_overlap(*arguments)}
