"""The sentence and key figures that open a volatility result.

The verdict rests on one comparison, fixed in advance: the first pair of `TWINS` that the run holds, at its
shortest horizon, by a one-sided Diebold-Mariano test of QLIKE at the 5% level.
"""

import numpy as np
import pandas as pd

from newsvol.evaluation.comparisons import LEVEL, p_is
from newsvol.studies.evidence import Evidence
from newsvol.studies.result import Column, Figure
from newsvol.studies.volatility.scores import Record, fewest_sessions, horizon_of
from newsvol.studies.volatility.settings import MODELS, TWINS, VolatilitySettings


def judge(record: Record) -> tuple[str, bool, list[Figure]]:
    """The verdict, whether news helped, and the key figures."""
    stocks = record.tickers[0] if len(record.tickers) == 1 else f"{len(record.tickers):,} stocks"
    span = f"{record.dates[0]:%Y-%m-%d} to {record.dates[-1]:%Y-%m-%d}"
    counted = Figure("Forecasts", f"{np.isfinite(record.actual).sum():,}", span)
    if not record.pairs:
        return (
            "No model that reads news was run, so this run cannot say whether news helps.",
            False,
            [counted],
        )

    model, twin = record.pairs[0]
    gains = record.gain(model, twin)
    with_news, without = np.nanmean(record.loss(model)), np.nanmean(record.loss(twin))
    saving, test = np.nanmean(gains) / without, record.pooled_test(gains)
    helped = bool(saving > 0 and test.p_better < LEVEL)
    p = p_is(test.p_better)
    change = f"{_percent(abs(saving))} {'lower' if saving > 0 else 'higher'} than without it"
    error = f"the forecast error for {stocks} was {change}"
    tested = test.nobs >= record.fewest_sessions
    if not tested:
        verdict = (
            f"There are too few sessions ({test.nobs}) to tell whether news helped; "
            f"the test needs {record.fewest_sessions}."
        )
    elif helped:
        verdict = f"News helped: {error} ({p})."
    elif saving == 0:
        verdict = f"News did not help: no news measure earned a place in the model for {stocks}."
    else:
        verdict = f"News did not help: {error}{', which chance could explain' if saving > 0 else ''} ({p})."

    figures = [Figure(f"QLIKE, {MODELS[model]}", f"{with_news:.4f}", f"{without:.4f} without news")]
    if tested:
        figures.append(Figure("Diebold-Mariano", f"{test.statistic:.2f}", f"{p}, one-sided"))
    on_news_days = record.news & np.isfinite(gains)
    if on_news_days.any():
        losses = [record.loss(each)[on_news_days].mean() for each in (model, twin)]
        figures.append(Figure("QLIKE on news days", f"{losses[0]:.4f}", f"{losses[1]:.4f} without news"))
    if twin != "lhar" and "lhar" in record.forecasts:
        lhar = np.nanmean(record.loss("lhar"))
        figures.append(
            Figure("QLIKE over LHAR's", f"{with_news / lhar:.3f}", f"{without / lhar:.3f} without news")
        )
    return verdict, helped, [*figures, counted]


def evidence(frames: dict[str, pd.DataFrame], settings: VolatilitySettings) -> Evidence | None:
    if "tests" not in frames:
        return None
    test, rows = frames["tests"].query("loss == 'qlike'").iloc[0], frames["forecasts"]
    if rows.loc[rows["target"] == test["target"], "date"].nunique() < fewest_sessions(
        horizon_of(test["target"])
    ):
        return None
    measure, saving = Column("Fall in QLIKE", ".2%"), 1 - test["ratio"]
    return Evidence(
        test["model"], test["twin"], test["target"], measure, saving, test["statistic"], test["p_value"]
    )


def for_verdict(settings: VolatilitySettings) -> VolatilitySettings:
    models = [model for model in TWINS if model in settings.models][:1] or settings.models
    # GARCH cannot forecast every stock, and so narrows the rows on which all models are scored.
    narrowing = {"garch"} & set(settings.models)
    return settings.model_copy(
        update={"models": (*models, *narrowing), "horizons": (min(settings.horizons),)}
    )


def _percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.01 else f"{share:.2%}" if share >= 0.0001 else "under 0.01%"
