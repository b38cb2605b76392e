"""The main plots and tables of a volatility run: those of the verdict's model and twin, at the shortest horizon."""

from dataclasses import replace

import pandas as pd

from newsvol.studies.plots import DATES, Curves, Plot, Ranking, extremes, lines
from newsvol.studies.result import Column, Result, Table
from newsvol.studies.tabulating import among, narrowed
from newsvol.studies.volatility.review import Review
from newsvol.studies.volatility.scores import ROLLING_SESSIONS
from newsvol.studies.volatility.settings import VolatilitySettings


def plots(result: Result, settings: VolatilitySettings) -> dict[str, Plot]:
    review, frames = Review(result, settings), result.frames()
    target = next(iter(review.targets))
    shown = review.pairs[0] if review.pairs else tuple(review.models)[:1]
    forecasts = _forecasts(frames["forecasts"], review, target, shown[0])
    if not review.pairs:
        return {"forecasts": forecasts}

    name = review.models[shown[0]]
    stocks = frames["by_stock"].query("target == @target and model == @shown[0]").set_index("ticker")
    found: dict[str, Plot] = {
        "gain": Curves(
            "Gain from news over time",
            DATES,
            Column("Cumulative fall in QLIKE"),
            lines(review.cumulative_gain(target), review.models),
            "Each twin's loss less its model's, summed over the sessions. It rises while news helps.",
            baseline=0,
        ),
        "forecasts": forecasts,
        "stocks": Ranking(
            "Where news helped most and least",
            Column("Fall in QLIKE with news", "+.2%"),
            extremes(1 - stocks["ratio"], 8),
            f"{name} against its no-news twin. Among many stocks, some gain by chance alone.",
        ),
    }
    if len(rolling := review.rolling_test(target, "qlike")):
        found["rolling_test"] = Curves(
            "Stocks on which news was better or worse",
            DATES,
            Column("Share of stocks", ".0%"),
            lines(rolling, {"better": "News better", "worse": "News worse"}),
            f"{name} against its twin at the 5% level, over the last {ROLLING_SESSIONS} forecasts.",
        )
    if (learned := review.drivers(target).get("news_weights")) and len(learned.frame):
        found["measures"] = Ranking(
            "The news measures with most weight",
            Column("Mean weight on log variance", "+.4f"),
            extremes(learned.frame.head(12).set_index("measure")["weight"]),
            "In the combined model, over its walk-forward fits.",
        )
    return found


def main_tables(result: Result, settings: VolatilitySettings) -> dict[str, Table]:
    tables = among(result, "tests", "accuracy", "by_stock", "selected", "coefficients")
    if "tests" in tables:
        tested = tables["tests"].frame.iloc[0]
        stocks = narrowed(tables["by_stock"], model=tested["model"], target=tested["target"])
        # By the size of the statistic, so that a table which is cut shows the losses as well as the gains.
        clearest = stocks.frame.sort_values("statistic", key=abs, ascending=False)
        tables["by_stock"] = replace(stocks, frame=clearest, title="By stock, the clearest differences first")
    return tables


def _forecasts(rows: pd.DataFrame, review: Review, target: str, model: str) -> Curves:
    own = rows[(rows["target"] == target) & (rows["model"] == model)]
    stocks = review.tickers[0] if len(review.tickers) == 1 else f"the mean of {len(review.tickers):,} stocks"
    return Curves(
        "Forecast and actual variance",
        DATES,
        Column("Variance, percent squared"),
        lines(
            own.groupby("date")[["actual", "forecast"]].mean(),
            {"actual": "Actual", "forecast": review.models[model]},
            grey=["actual"],
        ),
        f"Out of sample, for {stocks}. Horizon: {review.targets[target].lower()}.",
        log=True,
    )
