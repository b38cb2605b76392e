"""How scores line up with abnormal returns: what they explain, and what they predict.

`scores` has a row for each story and stock. Its moves are in deviations: `scar`, `day_0`, `day_1`, and `traded`,
that of the session after the first close at which the story could be traded.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.evaluation.comparisons import Comparison, diebold_mariano
from newsvol.features.event_study import AbnormalReturns
from newsvol.models.least_squares import least_squares
from newsvol.studies.polarity.fitting import MOVE_LIMIT

MOVES = ["scar", "day_0", "day_1", "traded"]
FEWEST_EVENTS = 10
QUANTILES = 5


@dataclass(frozen=True)
class Prediction:
    """Rank correlations with the tradable move: the score's beyond day 0's move, and that move's own."""

    partial: float
    twin: float
    test: Comparison


def by_event(scores: pd.DataFrame, models: list[str], *also: str) -> pd.DataFrame:
    """A row for each stock and day 0, with its stories' mean score."""
    events = scores.groupby(["date", "ticker", *also], observed=True)
    return events[models].mean().join(events[[*MOVES, "deviation", "event"]].first()).reset_index()


def rank_correlation(first: pd.Series, second: pd.Series) -> float:
    """Spearman's, where both are known; NaN with too few rows or a constant."""
    both = first.notna() & second.notna()
    x, y = first[both].rank().to_numpy(), second[both].rank().to_numpy()
    return float(np.corrcoef(x, y)[0, 1]) if len(x) >= FEWEST_EVENTS and np.ptp(x) and np.ptp(y) else np.nan


def predict_beyond_prices(scores: pd.DataFrame, model: str) -> Prediction:
    """Does the score tell anything of the tradable move that day 0's move does not?

    The ranks of both are cleared of day 0's move. Their products are summed by date, since stocks move
    together, and the mean of the sums is tested with Newey-West errors.
    """
    events = by_event(scores, [model], "tradable").dropna(subset=["day_0", "traded"])
    if len(events) < FEWEST_EVENTS:
        return Prediction(np.nan, np.nan, Comparison(np.zeros(()), len(events)))
    ranks = events[[model, "traded", "day_0"]].rank(pct=True)
    known = np.column_stack([ranks["day_0"], events["day_0"].clip(-MOVE_LIMIT, MOVE_LIMIT)])
    score, move = (y - least_squares(known, y).predict(known) for y in ranks[[model, "traded"]].to_numpy().T)
    daily = pd.Series(score * move).groupby(events["tradable"].to_numpy()).sum()
    partial = score @ move / np.sqrt(score @ score * (move @ move)) if np.ptp(score) > 1e-9 else 0.0
    twin = rank_correlation(events["day_0"], events["traded"])
    return Prediction(float(partial), twin, diebold_mariano(daily.to_numpy()))


def correlations(scores: pd.DataFrame, models: list[str]) -> pd.DataFrame:
    """A row for each question, and a column for each model."""
    events = by_event(scores, models)
    questions = {"all": (events, "scar")}
    for timing, stories in scores.groupby("timing", observed=True):
        questions[timing] = by_event(stories, models), "scar"
    questions |= {move: (events, move) for move in ("day_0", "day_1")}
    questions["traded"] = by_event(scores, models, "tradable"), "traded"
    return pd.DataFrame([{"question": name} | _line(*asked, models) for name, asked in questions.items()])


def correlations_by_year(scores: pd.DataFrame, models: list[str]) -> pd.DataFrame:
    events = by_event(scores, models)
    years = events.groupby(events["date"].dt.year)
    return pd.DataFrame([{"year": str(year)} | _line(own, "scar", models) for year, own in years])


def prediction_tests(scores: pd.DataFrame, models: list[str]) -> pd.DataFrame:
    found = {model: predict_beyond_prices(scores, model) for model in models}
    return pd.DataFrame(
        [
            (
                model,
                each.partial,
                float(each.test.statistic),
                float(each.test.p_better),
                each.test.nobs,
                each.twin,
            )
            for model, each in found.items()
        ],
        columns=["model", "partial", "statistic", "p", "sessions", "twin"],
    )


def quantile_of(scores: pd.Series) -> pd.Series:
    """1 for the lowest fifth to 5 for the highest. Equal scores stay together, at their middle rank."""
    return (QUANTILES * (scores.rank() - 0.5) / len(scores)).astype(int) + 1


def returns_by_quantile(scores: pd.DataFrame, models: list[str]) -> pd.DataFrame:
    """Mean abnormal returns in basis points, by fifths of the whole period's scores."""
    events = by_event(scores, models)
    moves = events[["day_0", "day_1", "traded"]].mul(1e4 * events["deviation"], axis=0)
    parts = []
    for model in models:
        groups = moves.assign(score=events[model], scar=events["scar"]).groupby(quantile_of(events[model]))
        means = groups.mean()[["score", "scar", *moves]].rename_axis("quantile")
        parts.append(means.assign(model=model, events=groups.size()).reset_index())
    return pd.concat(parts, ignore_index=True)[["model", "quantile", "events", "score", "scar", *moves]]


def event_paths(scores: pd.DataFrame, models: list[str], abnormal: AbnormalReturns) -> pd.DataFrame:
    """Mean cumulative abnormal return in percent, and its standard error, for the highest and lowest fifth."""
    events, parts = by_event(scores, models), []
    for model in models:
        quantile, middle = quantile_of(events[model]), events[model].median()
        for side, sign, end in (("positive", 1, quantile.max()), ("negative", -1, quantile.min())):
            chosen = events.loc[(quantile == end) & (sign * (events[model] - middle) > 0), "event"]
            paths = pd.DataFrame(100 * np.nancumsum(abnormal.values[chosen], axis=1))
            path = {"day": abnormal.days, "car": paths.mean(), "error": paths.sem(), "events": len(paths)}
            parts.append(pd.DataFrame({"model": model, "side": side, "quantile": end} | path))
    return pd.concat(parts, ignore_index=True)


def _line(events: pd.DataFrame, move: str, models: list[str]) -> dict[str, float]:
    found = {model: rank_correlation(events[model], events[move]) for model in models}
    return {"events": int(events[move].count())} | found
