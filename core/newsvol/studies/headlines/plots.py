"""The main plots and tables of a headlines run: the model that gives the verdict, beside its twin."""

import pandas as pd

from newsvol.studies.headlines.settings import MODELS, TARGETS, TWIN, WITH_NEWS, HeadlinesSettings
from newsvol.studies.plots import DATES, Curves, Plot, Ranking, Trace, extremes, lines
from newsvol.studies.result import Column, Result, Table
from newsvol.studies.tabulating import among


def plots(result: Result, settings: HeadlinesSettings) -> dict[str, Plot]:
    frames, found = result.frames(), dict[str, Plot]()
    model = WITH_NEWS if WITH_NEWS in settings.all_models else settings.all_models[-1]

    def by_target(table: str, across: str, up: str, of: str = model) -> list[Trace]:
        own = frames[table][frames[table]["model"] == of].set_index(across)
        return [
            Trace(words, own.loc[own["target"] == target, up], colour)
            for colour, (target, words) in enumerate(TARGETS.items())
            if (own["target"] == target).any()
        ]

    if model == WITH_NEWS:
        found["gain"] = Curves(
            "Gain from headlines over time",
            DATES,
            Column("Cumulative fall in Brier score"),
            lines(_gains(frames["forecasts"]).cumsum(), TARGETS),
            "The error with prices alone less that with headlines too. It rises while news helps.",
            baseline=0,
        )
    found["auc"] = Curves(
        f"AUC by {settings.period}",
        DATES,
        Column("AUC"),
        by_target("auc_by_period", "date", "auc"),
        f"{MODELS[model]}. Chance is 0.5.",
        baseline=0.5,
    )
    found["calibration"] = Curves(
        "Calibration",
        Column("Forecast probability", ".0%"),
        Column("How often it came", ".0%"),
        by_target("calibration", "forecast", "actual"),
        f"{MODELS[model]}, in fifths of the forecasts. On the dashed line they are right on average.",
        diagonal=True,
    )
    for target, name in TARGETS.items() if "words" in frames else ():
        words = frames["words"][frames["words"]["target"] == target]
        found[f"words_{target}"] = Ranking(
            f"Influential words: {name.lower()}",
            Column("Summed change in the probability", "+.3f"),
            extremes(words.set_index("word")["summed_influence"], 6),
            "By LIME, on the surest correct forecasts.",
        )
    return found


def main_tables(result: Result, settings: HeadlinesSettings) -> dict[str, Table]:
    return among(result, "tests", "accuracy", "publishers")


def _gains(forecasts: pd.DataFrame) -> pd.DataFrame:
    """By date and target, the twin's Brier score less the model's."""
    errors = forecasts.assign(error=(forecasts["forecast"] - forecasts["actual"]) ** 2)
    scores = errors.pivot_table("error", "date", ["model", "target"], observed=True)
    gains = scores[TWIN] - scores[WITH_NEWS]
    return gains[[target for target in TARGETS if target in gains]]
