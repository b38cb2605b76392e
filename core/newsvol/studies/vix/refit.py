"""The walk forward: at each step, fit topics and forecasters to the past, and forecast until the next step."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from newsvol.features.topic_shares import FLOW, topic_measures
from newsvol.features.vix import VixHistory
from newsvol.jobs.progress import Progress
from newsvol.market.splits import walk_forward
from newsvol.models import shrunk
from newsvol.models.least_squares import least_squares
from newsvol.models.topics.engines import fit_topics
from newsvol.models.topics.vocabulary import Vocabulary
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
_WITH_TOPICS = {twin: model for model, twin in TWINS.items()}


@dataclass(frozen=True, eq=False)
class Window:
    """The `origins` (sessions) that a fit may learn from and, from position `first`, those that it forecasts.

    `terms`, `sentiment` and `row` (a position among the origins) have an entry for each of their stories.
    `day` is the date of the first forecast.
    """

    origins: np.ndarray
    first: int
    day: np.datetime64
    terms: Terms
    sentiment: np.ndarray
    row: np.ndarray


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
class _Topics:
    """A window's topics. `news` has a row for each origin, and `owners` gives each of its columns' topic."""

    origins: np.ndarray
    first: int
    vocabulary: Vocabulary
    word_weights: np.ndarray
    leading: pd.DataFrame
    news: np.ndarray
    owners: np.ndarray


@dataclass(frozen=True, eq=False)
class _Lesson:
    """One target of one window, for a `model` of prices alone. With `news`, also for the one whose twin it is."""

    origins: np.ndarray
    first: int
    vix: VixHistory
    kind: str
    horizon: int
    model: str
    news: np.ndarray | None
    seed: int


@dataclass(frozen=True, eq=False)
class _Forecast:
    """With `validated`, what its validation found; with `effects`, each topic measure's part in it."""

    model: str
    values: np.ndarray
    validated: dict[str, object] | None = None
    effects: np.ndarray | None = None


def refit_all(
    windows: Iterable[Window], count: int, vix: VixHistory, settings: VixSettings, progress: Progress
) -> list[Refit]:
    """Each fit is a task of its own, so that other models, horizons or later data leave it as it is."""
    spelled: list[Terms] = []

    def unspelled(window: Window) -> tuple[Window, VixSettings]:
        # Spellings depend on every story, later ones too, and serve only to show the words.
        terms = window.terms.compact()
        spelled.append(terms)
        return replace(window, terms=replace(terms, spellings=terms.vocabulary)), settings.for_fitting()

    progress.begin("Fitting the topics", count, "refits")
    fitted, words = [], []
    for topics in progress.map_cached(_fit_topics, map(unspelled, windows)):
        words.append(word_rows(topics.word_weights, topics.vocabulary.describe(spelled.pop(0))))
        fitted.append(topics)

    lessons = [list(_lessons(topics, vix, settings)) for topics in fitted]
    progress.begin("Walking forward", sum(map(len, lessons)), "fits")
    made = iter(list(progress.map_cached(_learn, (lesson for own in lessons for lesson in own))))
    return [
        _gathered(topics, its_words, [(lesson, each) for lesson in own for each in next(made)], vix)
        for topics, its_words, own in zip(fitted, words, lessons, strict=True)
    ]


def outcome(vix: VixHistory, origins: np.ndarray, kind: str, horizon: int) -> np.ndarray:
    """The change in ln VIX, or 1 for a rise and 0 otherwise; NaN where VIX has no close at the horizon."""
    change = vix.change(origins, horizon)
    return change if kind == "change" else np.heaviside(change, 0)


def training_rows(origins: np.ndarray, first: int, horizon: int) -> np.ndarray:
    """The rows whose outcome was known at the origin `first`."""
    until = origins[: first + 1]
    splits = walk_forward(until, until + horizon, min_train=0, max_train=None, first=first)
    return np.arange(first)[splits[0].train]


def _fit_topics(task: tuple[Window, VixSettings]) -> _Topics:
    window, settings = task
    vocabulary, corpus = prepare(
        window.terms.take(window.row <= window.first), settings, f" up to {window.day}"
    )
    model = fit_topics(corpus, settings.design())
    shares = model.shares(vocabulary.encode(window.terms))
    news, owners = topic_measures(shares, window.sentiment, window.row, len(window.origins))
    leading = leading_topics(shares[window.row >= window.first])
    return _Topics(window.origins, window.first, vocabulary, model.word_weights, leading, news, owners)


def _lessons(topics: _Topics, vix: VixHistory, settings: VixSettings) -> Iterator[_Lesson]:
    for kind, baseline in BASELINES.items():
        for horizon in sorted(settings.horizons):
            known = vix.until(topics.origins[-1], horizon)
            for model in (baseline, "har", *TWINS.values()):
                if model in settings.all_models and (model, kind) != ("naive_bayes", "change"):
                    news = topics.news if model in settings.pairs.values() else None
                    yield _Lesson(
                        topics.origins, topics.first, known, kind, horizon, model, news, settings.seed
                    )


def _learn(lesson: _Lesson) -> list[_Forecast]:
    """A learner corrects the baseline from prices, and then what is left from topics.

    So where topics earn no weight, a model and its twin forecast alike.
    """
    origins, horizon, model, test = lesson.origins, lesson.horizon, lesson.model, slice(lesson.first, None)
    actual = outcome(lesson.vix, origins, lesson.kind, horizon)
    train = training_rows(origins, lesson.first, horizon)
    train = train[np.isfinite(actual[train])]
    if len(train) < shrunk.FEWEST_ROWS:
        return []
    low, high = (LEAST_CHANCE, 1 - LEAST_CHANCE) if lesson.kind == "rise" else (-np.inf, np.inf)
    base = np.full(len(origins), actual[train].mean() if lesson.kind == "rise" else 0.0)
    if model in BASELINES.values():
        return [_Forecast(model, base[test].clip(low, high))]
    if model == "har":
        terms = lesson.vix.har_terms(origins)
        return [
            _Forecast(model, least_squares(terms[train], actual[train]).predict(terms[test]).clip(low, high))
        ]

    def corrected(x: np.ndarray, so_far: np.ndarray) -> tuple[shrunk.Shrunk, np.ndarray]:
        left = (actual - so_far)[train]
        stage = shrunk.fit_shrunk(LEARNERS[model], x[train], left, origins[train], horizon, lesson.seed)
        return stage, (so_far + stage.predict(x)).clip(low, high)

    stage, without = corrected(lesson.vix.price_measures(origins, horizon), base)
    made = [_Forecast(model, without[test], _validated(stage))]
    if lesson.news is not None:
        stage, with_topics = corrected(lesson.news, without)
        made.append(
            _Forecast(
                _WITH_TOPICS[model], with_topics[test], _validated(stage), stage.effects(lesson.news[test])
            )
        )
    return made


def _validated(stage: shrunk.Shrunk) -> dict[str, object]:
    return {"choice": stage.choice, "statistic": stage.statistic, "weight": stage.weight}


def _gathered(
    topics: _Topics, words: pd.DataFrame, learned: list[tuple[_Lesson, _Forecast]], vix: VixHistory
) -> Refit:
    dates = vix.dates[topics.origins[topics.first :]]
    forecasts, effects, fits = [], [], []
    for lesson, made in learned:
        keys = {"target": target_of(lesson.kind, lesson.horizon), "model": made.model}
        forecasts.append(pd.DataFrame({"date": dates, **keys, "forecast": made.values}))
        if made.validated:
            fits.append({"date": dates[0], **keys, **made.validated})
        if made.effects is not None and made.effects.any():
            effects.append(_by_topic(made.effects, topics.owners, dates).assign(**keys))
    return Refit(words, topics.leading, pd.concat(forecasts), effects, fits)


def _by_topic(effects: np.ndarray, owners: np.ndarray, dates: np.ndarray) -> pd.DataFrame:
    summed = (
        pd.DataFrame(effects.T.astype(float), columns=pd.Index(dates, name="date"))
        .groupby(owners - FLOW)
        .sum()
    )
    rows = summed.rename_axis("topic").stack().rename("effect").reset_index()
    return rows[rows["effect"] != 0]
