"""The main plots and tables of a VIX run, for the verdict's model and target."""

from dataclasses import replace

from newsvol.studies.plots import DATES, Curves, Plot, Ranking, Trace, extremes, lines
from newsvol.studies.result import Column, Result, Table
from newsvol.studies.tabulating import among, narrowed
from newsvol.studies.vix.review import Review
from newsvol.studies.vix.settings import TWINS, VixSettings, parts_of, target_of
from newsvol.studies.vix.tables import WORDS


def plots(result: Result, settings: VixSettings) -> dict[str, Plot]:
    review, tests = Review(result), result.tables["tests"].frame
    level = Curves("VIX over the sessions forecast", DATES, Column("VIX"), [Trace("", review.vix, 0)])
    if tests.empty:
        return {"vix": level}

    target, model = tests.iloc[0][["target", "model"]]
    rise, pair = target_of("rise", parts_of(target)[1]), (model, TWINS[model])
    drivers = review.table("drivers", target=target, model=model).frame
    roc = review.table("roc", target=rise).frame.set_index("false_rate")
    found: dict[str, Plot] = {
        "gain": Curves(
            "Gain from topics over time",
            DATES,
            Column("Squared error saved", "+.1%"),
            lines(review.cumulative_gain(target), WORDS),
            f"{WORDS[target]}. As a share of each twin's whole error. It rises while news helps.",
            baseline=0,
        ),
        "vix": level,
        "topics": Ranking(
            "The error that each topic saved",
            Column("Share of the twin's squared error", "+.3%"),
            extremes(drivers.set_index("name")["saving"], 8),
            f"{WORDS[model]}. Below zero, the topic made the forecasts worse.",
        ),
        "direction": Curves(
            "Calling the direction of VIX",
            Column("False rises", ".0%"),
            Column("Rises caught", ".0%"),
            [
                Trace(WORDS[each], roc.loc[roc["model"] == each, "true_rate"], colour)
                for each, colour in zip(pair, (0, None), strict=True)
            ],
            f"{WORDS[rise]}. The dashed line is chance.",
            diagonal=True,
        ),
    }
    if "trades" in result.tables and len(trades := review.table("trades", target=target).frame):
        profits = trades.pivot(index="date", columns="model", values="profit")
        found["trading"] = Curves(
            f"Trading {settings.trade}",
            DATES,
            Column("Sum of net returns", "+.0%"),
            lines(profits.cumsum(), WORDS, grey=pair[1:]),
            result.tables["trading"].note,
            baseline=0,
        )
    return found


def main_tables(result: Result, settings: VixSettings) -> dict[str, Table]:
    tables = among(result, "tests", "accuracy", "trading")
    if len(tests := tables["tests"].frame):
        target, model = tests.iloc[0][["target", "model"]]
        twinned = tests[tests["against"] == tests["model"].map(TWINS)]
        tables["tests"] = replace(tables["tests"], frame=twinned, title="Each model against its no-news twin")
        tables["accuracy"] = narrowed(tables["accuracy"], target=target)
        tables["drivers"] = narrowed(result.tables["drivers"], target=target, model=model)
    return tables
