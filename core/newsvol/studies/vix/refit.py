"""One step of the walk forward: fit topics and forecasters to the past, and forecast until the next step."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.features.topic_shares import FLOW, topic_measures
from newsvol.features.vix import VixHistory
from newsvol.market.splits import walk_forward
from newsvol.models import shrunk
from newsvol.models.least_squares import least_squares
from newsvol.models.topics.engines import fit_topics
from newsvol.studies.topic_modelling.reading import prepare
from newsvol.studies.topic_modelling.stories import leading_topics
from newsvol.studies.topic_modelling.words import word_rows
from newsvol.studies.vix.settings import BASELINES, TWINS, VixSettings, target_of
from newsvol.text.terms import Terms

LEARNERS: dict[str, shrunk.Learner] = {
    "xgboost": shrunk.boosted_trees,
    "linear": shrunk.ridge,
    "naive_bayes": shrunk.naive_bayes,
}
LEAST_CHANCE = 0.02


@dataclass(frozen=True, eq=False)
class Window:
    """The `origins` (sessions) that a fit may learn from and, from position `first`, those that it forecasts.

    `terms`, `sentiment` and `row` (a position among the origins) have an entry for each of their stories.
    """

    origins: np.ndarray
    first: int
    terms: Terms
    sentiment: np.ndarray
    row: np.ndarray
    vix: VixHistory
    settings: VixSettings


@dataclass(frozen=True, eq=False)
class Refit:
    """Topics count from 1 within this fit, and 0 is the flow of news. `leading` has the forecast sessions'
    stories.
    """

    words: pd.DataFrame
    leading: pd.DataFrame
    forecasts: pd.DataFrame
    effects: list[pd.DataFrame]
    fits: list[dict[str, object]]


@dataclass(frozen=True, eq=False)
class _Forecast:
    """With `stage`, the part of it that was validated; with `effects`, each topic measure's part in it."""

    model: str
    values: np.ndarray
    stage: shrunk.Shrunk | None = None
    effects: np.ndarray | None = None


def refit(window: Window) -> Refit:
    settings, origins, first = window.settings, window.origins, window.first
    dates = window.vix.dates[origins[first:]]
    known = window.terms.take(window.row <= first)
    vocabulary, corpus = prepare(known, settings, f" up to {dates[0].astype('datetime64[D]')}")
    model = fit_topics(corpus, settings.design())
    shares = model.shares(vocabulary.encode(window.terms))
    news, owners = topic_measures(shares, window.sentiment, window.row, len(origins))

    forecasts, effects, fits = [], [], []
    for kind in BASELINES:
        for horizon in sorted(settings.horizons):
            for made in _forecast(window, news, kind, horizon):
                keys = {"target": target_of(kind, horizon), "model": made.model}
                forecasts.append(pd.DataFrame({"date": dates, **keys, "forecast": made.values}))
                if stage := made.stage:
                    found = {"choice": stage.choice, "statistic": stage.statistic, "weight": stage.weight}
                    fits.append({"date": dates[0], **keys, **found})
                if made.effects is not None and made.effects.any():
                    effects.append(_by_topic(made.effects, owners, dates).assign(**keys))
    words = word_rows(model.word_weights, vocabulary.describe(known))
    return Refit(words, leading_topics(shares[window.row >= first]), pd.concat(forecasts), effects, fits)


def outcome(vix: VixHistory, origins: np.ndarray, kind: str, horizon: int) -> np.ndarray:
    """The change in ln VIX, or 1 for a rise and 0 otherwise; NaN where VIX has no close at the horizon."""
    change = vix.change(origins, horizon)
    return change if kind == "change" else np.heaviside(change, 0)


def training_rows(origins: np.ndarray, first: int, horizon: int) -> np.ndarray:
    """The rows whose outcome was known at the origin `first`."""
    until = origins[: first + 1]
    splits = walk_forward(until, until + horizon, min_train=0, max_train=None, first=first)
    return np.arange(first)[splits[0].train]


def _forecast(window: Window, news: np.ndarray, kind: str, horizon: int) -> Iterator[_Forecast]:
    """Each learner corrects the baseline from prices, and then what is left from topics.

    So where topics earn no weight, a model and its twin forecast alike.
    """
    settings, origins, test = window.settings, window.origins, slice(window.first, None)
    actual = outcome(window.vix, origins, kind, horizon)
    train = training_rows(origins, window.first, horizon)
    train = train[np.isfinite(actual[train])]
    if len(train) < shrunk.FEWEST_ROWS:
        return
    low, high = (LEAST_CHANCE, 1 - LEAST_CHANCE) if kind == "rise" else (-np.inf, np.inf)
    base = np.full(len(origins), actual[train].mean() if kind == "rise" else 0.0)
    yield _Forecast(BASELINES[kind], base[test].clip(low, high))
    if "har" in settings.models:
        terms = window.vix.har_terms(origins)
        yield _Forecast(
            "har", least_squares(terms[train], actual[train]).predict(terms[test]).clip(low, high)
        )

    def corrected(twin: str, x: np.ndarray, so_far: np.ndarray) -> tuple[shrunk.Shrunk, np.ndarray]:
        left = (actual - so_far)[train]
        stage = shrunk.fit_shrunk(LEARNERS[twin], x[train], left, origins[train], horizon, settings.seed)
        return stage, (so_far + stage.predict(x)).clip(low, high)

    prices = window.vix.price_measures(origins, horizon)
    for model, twin in TWINS.items():
        if twin not in settings.all_models or (twin, kind) == ("naive_bayes", "change"):
            continue
        stage, without = corrected(twin, prices, base)
        yield _Forecast(twin, without[test], stage)
        if model in settings.models:
            stage, with_topics = corrected(twin, news, without)
            yield _Forecast(model, with_topics[test], stage, stage.effects(news[test]))


def _by_topic(effects: np.ndarray, owners: np.ndarray, dates: np.ndarray) -> pd.DataFrame:
    summed = (
        pd.DataFrame(effects.T.astype(float), columns=pd.Index(dates, name="date"))
        .groupby(owners - FLOW)
        .sum()
    )
    rows = summed.rename_axis("topic").stack().rename("effect").reset_index()
    return rows[rows["effect"] != 0]
