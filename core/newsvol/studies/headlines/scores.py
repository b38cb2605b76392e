"""How good the forecasts were, and the verdict.

The verdict rests on one comparison, fixed in advance: the logit on text and prices against the same logit on
prices alone, by a one-sided Diebold-Mariano test at the 5% level of each period's mean Brier score over all the
run's targets.
"""

import numpy as np
import pandas as pd

from newsvol.evaluation import classification
from newsvol.evaluation.comparisons import LEVEL, diebold_mariano, p_is
from newsvol.studies.evidence import Evidence
from newsvol.studies.headlines.sample import KEYS
from newsvol.studies.headlines.settings import NULL, TARGETS, TWIN, WITH_NEWS, HeadlinesSettings
from newsvol.studies.result import Column, Figure

FEWEST_PERIODS = 6
ROC_POINTS = 101


def side_by_side(forecasts: pd.DataFrame) -> pd.DataFrame:
    """A row for each document and target, with `actual` and a column for each model."""
    return forecasts.pivot(
        index=[*KEYS, "target", "actual"], columns="model", values="forecast"
    ).reset_index()


def score_frames(task: tuple[pd.DataFrame, str, int]) -> dict[str, pd.DataFrame]:
    """The tables of one model on one target, from that target's rows of `side_by_side`."""
    rows, model, seed = task
    actual, forecast = rows["actual"].to_numpy(), rows[model].to_numpy()
    card = classification.scorecard(actual, forecast, rows[NULL].to_numpy(), rows["date"].to_numpy(), seed)
    by_period = pd.DataFrame(
        [
            (date, classification.auc(actual[own], forecast[own]), len(own))
            for date, own in rows.groupby("date").indices.items()
        ],
        columns=["date", "auc", "documents"],
    )
    accuracy = card["value"].to_dict() | {"period_auc": by_period["auc"].mean(), "documents": len(rows)}
    accuracy |= {f"{score}_{end}": card.loc[score, end] for score in card.index for end in ("lower", "upper")}
    grid = np.linspace(0, 1, ROC_POINTS)
    roc = {
        "false_positives": grid,
        "true_positives": np.interp(grid, *classification.roc_curve(actual, forecast)),
    }
    frames = {
        "accuracy": pd.DataFrame([accuracy]),
        "auc_by_period": by_period,
        "roc": pd.DataFrame(roc),
        "calibration": classification.reliability(actual, forecast),
    }
    keys = {"target": rows["target"].iloc[0], "model": model}
    return {name: frame.assign(**keys)[[*keys, *frame]] for name, frame in frames.items()}


def news_tests(rows: pd.DataFrame) -> pd.DataFrame:
    """The verdict's test, as the target "all", and then the same test on each target."""
    tests = []
    for target in ("all", *TARGETS):
        own = rows if target == "all" else rows[rows["target"] == target]
        if len(own):
            errors = {model: classification.brier(own["actual"], own[model]) for model in (WITH_NEWS, TWIN)}
            with_news, without = pd.DataFrame(errors).groupby(own["date"]).mean().to_numpy().T
            test = diebold_mariano(without - with_news)
            tests.append(
                (
                    target,
                    with_news.mean(),
                    without.mean(),
                    float(test.statistic),
                    float(test.p_better),
                    test.nobs,
                )
            )
    return pd.DataFrame(
        tests, columns=["target", "with_news", "without_news", "statistic", "p_value", "periods"]
    )


def judge(frames: dict[str, pd.DataFrame], settings: HeadlinesSettings) -> tuple[str, bool, list[Figure]]:
    """The verdict, whether news helped, and the key figures."""
    forecasts, period = frames["forecasts"], settings.period
    span = " to ".join(
        dict.fromkeys(period_name(forecasts["date"].agg(end), settings) for end in ("min", "max"))
    )
    counted = Figure("Documents", f"{len(forecasts[KEYS].drop_duplicates()):,}", span)
    if "tests" not in frames:
        return (
            "No model that reads news was run, so this run cannot say whether news helps.",
            False,
            [counted],
        )

    test, stocks = frames["tests"].iloc[0], forecasts["ticker"].nunique()
    saving = 1 - test["with_news"] / test["without_news"]
    enough = test["periods"] >= FEWEST_PERIODS
    helped = bool(enough and test["p_value"] < LEVEL)
    p = p_is(test["p_value"])
    size = f"{abs(saving):.1%}" if abs(saving) >= 0.0005 else "under 0.1%"
    error = (
        f"the error of next-{period} forecasts for {stocks:,} stock{'s' * (stocks > 1)} was "
        f"{size} {'lower' if saving > 0 else 'higher'} with headlines than with prices alone"
    )
    if not enough:
        verdict = f"There are too few {period}s ({test['periods']}) to tell whether news helped."
    elif helped:
        verdict = f"News helped: {error} ({p})."
    elif abs(saving) < 1e-9:
        verdict = "News did not help: the headlines changed no forecast."
    else:
        verdict = f"News did not help: {error}{', which chance could explain' if saving > 0 else ''} ({p})."

    figures = [Figure("Brier score", f"{test['with_news']:.4f}", f"{test['without_news']:.4f} without news")]
    auc = frames["accuracy"].set_index(["target", "model"])["auc"]
    figures += [
        Figure(
            f"AUC, {words.lower()}", f"{auc[target, WITH_NEWS]:.3f}", f"{auc[target, TWIN]:.3f} without news"
        )
        for target, words in TARGETS.items()
        if np.isfinite(auc.get((target, TWIN), np.nan))
    ]
    return verdict, helped, [*figures, counted]


def evidence(frames: dict[str, pd.DataFrame], settings: HeadlinesSettings) -> Evidence | None:
    if "tests" not in frames or (test := frames["tests"].iloc[0])["periods"] < FEWEST_PERIODS:
        return None
    measure, saving = Column("Fall in Brier score", ".2%"), 1 - test["with_news"] / test["without_news"]
    return Evidence(WITH_NEWS, TWIN, test["target"], measure, saving, test["statistic"], test["p_value"])


def for_verdict(settings: HeadlinesSettings) -> HeadlinesSettings:
    models = (WITH_NEWS,) if WITH_NEWS in settings.all_models else settings.models
    return settings.model_copy(update={"models": models, "lime_documents": 0})


def period_name(date: pd.Timestamp, settings: HeadlinesSettings) -> str:
    return f"Q{date.quarter} {date.year}" if settings.period == "quarter" else f"{date:%b %Y}"
