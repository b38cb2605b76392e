"""The sentence and key figures that open a VIX result.

The verdict rests on one comparison, fixed in advance: the first pair of `TWINS` that the run holds, on the
change at its shortest horizon, by a one-sided Diebold-Mariano test of squared error at the 5% level.
"""

import pandas as pd

from newsvol.evaluation.comparisons import LEVEL, p_is
from newsvol.studies.evidence import Evidence
from newsvol.studies.result import Column, Figure
from newsvol.studies.vix.settings import BASELINES, HORIZONS, TWINS, VixSettings, parts_of, target_of

FEWEST_SESSIONS = 30


def judge(frames: dict[str, pd.DataFrame]) -> tuple[str, bool, list[Figure]]:
    """The verdict, whether topics helped, and the key figures."""
    days, tests = frames["forecasts"]["date"], frames["tests"]
    counted = Figure(
        "Sessions forecast", f"{days.nunique():,}", f"{days.min():%Y-%m-%d} to {days.max():%Y-%m-%d}"
    )
    if tests.empty:
        return "No model with topics was run, so this run cannot say whether news helps.", False, [counted]

    test = tests.iloc[0]
    model, twin, (kind, horizon) = test["model"], TWINS[test["model"]], parts_of(test["target"])
    accuracy = frames["accuracy"].set_index(["target", "model"])
    own, nobs = accuracy.loc[test["target"]], int(accuracy.loc[(test["target"], model), "nobs"])
    tested = nobs >= FEWEST_SESSIONS * horizon
    helped = bool(tested and test["saving"] > 0 and test["p"] < LEVEL)
    p = p_is(test["p"])
    subject = f"the {'change in' if kind == 'change' else 'direction of'} VIX over {HORIZONS[horizon]}"
    size = f"{abs(test['saving']):.2%}" if abs(test["saving"]) >= 1e-4 else "under 0.01%"
    way = "lower" if test["saving"] > 0 else "higher"
    error = f"the squared error for {subject} was {size} {way} with topics"
    if not tested:
        verdict = f"There are too few sessions ({nobs}) to tell whether news helped."
    elif helped:
        verdict = f"News helped: {error} ({p})."
    elif test["saving"] == 0:
        verdict = f"News did not help: topics never earned a place in the forecast of {subject}."
    else:
        verdict = (
            f"News did not help: {error}{', which chance could explain' * int(test['saving'] > 0)} ({p})."
        )

    baseline = "the random walk's" if kind == "change" else "the majority's"
    relative, hits = own["relative"], own["hits"]
    majority = accuracy.loc[(target_of("rise", horizon), BASELINES["rise"]), "hits"]
    figures = [
        Figure(f"Error over {baseline}", f"{relative[model]:.3f}", f"{relative[twin]:.3f} without news"),
        *[Figure("Diebold-Mariano", f"{test['statistic']:.2f}", f"{p}, one-sided")] * tested,
        Figure(
            "Direction called",
            f"{hits[model]:.1%}",
            f"{hits[twin]:.1%} without news, {majority:.1%} majority",
        ),
        counted,
    ]
    return verdict, helped, figures


def evidence(frames: dict[str, pd.DataFrame], settings: VixSettings) -> Evidence | None:
    if frames["tests"].empty:
        return None
    test, trades = frames["tests"].iloc[0], frames.get("trades")
    target, model = test["target"], test["model"]
    nobs = frames["accuracy"].set_index(["target", "model"]).at[(target, model), "nobs"]
    if nobs < FEWEST_SESSIONS * parts_of(target)[1]:
        return None
    returns = None
    if trades is not None and (own := (trades["target"] == target) & (trades["model"] == model)).any():
        returns = trades[own].set_index("date")["profit"]
    measure = Column("Fall in squared error", ".2%")
    return Evidence(
        model, TWINS[model], target, measure, test["saving"], test["statistic"], test["p"], returns
    )


def for_verdict(settings: VixSettings) -> VixSettings:
    models = tuple(settings.pairs)[:1] or settings.models
    return settings.model_copy(update={"models": models, "horizons": (min(settings.horizons),)})
