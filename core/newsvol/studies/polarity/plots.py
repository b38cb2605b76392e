"""The main plots and tables of a polarity run, for the scorer that gives the verdict."""

import pandas as pd

from newsvol.studies.plots import DATES, Curves, Plot, Ranking, Trace, extremes, lines
from newsvol.studies.polarity.settings import MODEL_NAMES, TWIN, PolaritySettings
from newsvol.studies.result import Column, Result, Table
from newsvol.studies.tabulating import among, narrowed


def plots(result: Result, settings: PolaritySettings) -> dict[str, Plot]:
    frames, model = result.frames(), settings.scorers[0]
    name = MODEL_NAMES[model]

    def rows(table: str, of: str = model) -> pd.DataFrame:
        return frames[table][frames[table]["model"] == of]

    daily, twin = (rows("equity", of).set_index("date") for of in (model, TWIN))
    sums = pd.DataFrame({"Net": daily["net"], "Gross": daily["gross"], "No news, net": twin["net"]}).cumsum()
    fifths = rows("quantiles").set_index("quantile")[["day_0", "traded"]]
    return {
        "strategy": Curves(
            f"Long-short strategy: {name}",
            DATES,
            Column("Sum of daily returns", "+.0%"),
            lines(sums, {}, grey=["No news, net"]),
            f"As a share of one leg's capital. Net is after {settings.cost:g} bp a trade and borrowing.",
            baseline=0,
        ),
        "events": Curves(
            "Abnormal return around stories",
            Column("Sessions from day 0", "d"),
            Column("Cumulative, percent"),
            [_path(rows("paths"), side, colour) for colour, side in enumerate(("positive", "negative"))],
            f"The highest and lowest fifth of the scores of {name}. Bands are two standard errors.",
            baseline=0,
        ),
        "fifths": Curves(
            "Abnormal return by fifth of the score",
            Column("Fifth, from the lowest scores", "d"),
            Column("Mean, basis points"),
            lines(fifths, {"day_0": "Day 0", "traded": "First tradable session"}, grey=["day_0"]),
            "Day 0 holds the move that a story may only be reporting. Only the other could be traded.",
            baseline=0,
        ),
        "words": Ranking(
            "The most positive and negative words",
            Column("Weight", "+.3f"),
            extremes(frames["words"].set_index("word")["weight"]),
            result.tables["words"].note,
        ),
    }


def main_tables(result: Result, settings: PolaritySettings) -> dict[str, Table]:
    own = among(result, "quantiles", "alphas").items()
    return among(result, "tests", "correlations", "performance") | {
        name: narrowed(table, model=settings.scorers[0]) for name, table in own
    }


def _path(paths: pd.DataFrame, side: str, colour: int) -> Trace:
    own = paths[paths["side"] == side].set_index("day")
    band = (own["car"] - 2 * own["error"], own["car"] + 2 * own["error"])
    return Trace(f"{side.capitalize()} stories", own["car"], colour, band=band)
