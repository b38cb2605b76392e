"""A sweep over the number of topics, the priors and seeds.

It sees only the first half of the sessions, and leaves the rest for the VIX study to test on. Each fit learns
from the first two thirds of that half, and the last third is held out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.features.topic_shares import topic_measures
from newsvol.features.vix import VixHistory
from newsvol.jobs.progress import Progress
from newsvol.models.shrunk import FEWEST_ROWS, ridge
from newsvol.models.topics import quality
from newsvol.models.topics.corpus import Corpus
from newsvol.models.topics.engines import Design, TopicModel, fit_topics
from newsvol.studies.topic_modelling.reading import Reading, prepare
from newsvol.studies.topics.settings import TopicsSettings
from newsvol.text.sentiment import score_stories
from newsvol.text.wordlists import builtin_word_list

# Each measure, and whether more of it is better.
MEASURES = {
    "coherence": True,
    "likelihood": True,
    "diversity": True,
    "stability": True,
    "forecast_loss": False,
}
_VARIED = ["topics", "alpha", "beta"]
_FORECASTER = "Penalty 1"


@dataclass(frozen=True, eq=False)
class Sweep:
    """The `points` so far, of `total`. Nothing after a point's day `until` went into it."""

    points: pd.DataFrame
    total: int

    @property
    def recommended(self) -> int:
        return recommended(self.points)

    def settings_at(self, point: int, settings: TopicsSettings) -> TopicsSettings:
        return settings.parse(dict(settings) | chosen_at(self.points, point) | {"tune": False})


def recommended(points: pd.DataFrame) -> int:
    """The point with the best mean rank over the measures; of equals, that with the fewest topics."""
    return int(points["mean_rank"].argmin())


def chosen_at(points: pd.DataFrame, point: int) -> dict[str, object]:
    varied = {key: points[key].iloc[point].item() for key in _VARIED}
    return varied | {"tuned_until": points["until"].iloc[point].date()}


@dataclass(frozen=True, eq=False)
class _Span:
    """`whole` is `fitted` and then `held_out`. Each story has a `row`, and each row the next `change` in ln
    VIX.
    """

    fitted: Corpus
    held_out: Corpus
    whole: Corpus
    row: np.ndarray
    sentiment: np.ndarray
    change: np.ndarray


def sweep(
    reading: Reading,
    vix: VixHistory | None,
    settings: TopicsSettings,
    progress: Progress,
    report: Callable[[Sweep], object] = lambda _: None,
) -> Sweep:
    """`report` is given the sweep so far as each point is finished."""
    span, until = _development_span(reading, vix, settings, progress)
    designs = [
        replace(settings.design(), topics=int(topics), alpha=float(alpha), beta=float(beta))
        for topics, alpha, beta in product(settings.try_topics, settings.try_alphas, settings.try_betas)
    ]
    progress.begin("Sweeping", len(designs), "points")
    found = []
    for point in progress.map_cached(_measure, ((span, design, settings.try_seeds) for design in designs)):
        found.append(point)
        points = pd.DataFrame(found).dropna(axis=1, how="all")
        ranks = [points[name].rank(ascending=not more) for name, more in MEASURES.items() if name in points]
        so_far = Sweep(
            points.assign(mean_rank=pd.concat(ranks, axis=1).mean(axis=1), until=until), len(designs)
        )
        report(so_far)
    return so_far


def _development_span(
    reading: Reading, vix: VixHistory | None, settings: TopicsSettings, progress: Progress
) -> tuple[_Span, np.datetime64]:
    sessions, row = np.unique(reading.sessions, return_inverse=True)
    if len(sessions) < 6:
        raise NewsVolError(f"A sweep needs stories on 6 sessions or more; these are on {len(sessions)}.")
    rows = len(sessions) // 2
    cut, end = np.searchsorted(row, [2 * rows // 3, rows])
    most = settings.model_copy(update={"topics": max(map(int, settings.try_topics))})
    vocabulary, fitted = prepare(reading.terms.take(slice(cut)), most, " in the first third of the period")
    held_out, whole = (vocabulary.encode(reading.terms.take(part)) for part in (slice(cut, end), slice(end)))
    sentiment = progress.cached(score_stories, reading.stories.iloc[:end], builtin_word_list())["sentiment"]
    dates, change = reading.clock.dates[sessions[:rows]], np.full(rows, np.nan)
    if vix is not None:
        origins = np.searchsorted(vix.dates, dates).clip(max=len(vix.dates) - 1)
        change[:-1] = vix.change(origins[:-1], 1)
    span = _Span(fitted, held_out, whole, row[:end], sentiment.to_numpy(), change)
    return span, dates[-1]


def _measure(task: tuple[_Span, Design, int]) -> dict[str, float]:
    span, design, seeds = task
    models = [fit_topics(span.fitted, replace(design, seed=design.seed + step)) for step in range(seeds)]
    tops = [quality.top_words(model.word_weights) for model in models]
    by_seed = {
        "coherence": [quality.coherence(span.fitted, top).mean() for top in tops],
        "likelihood": [quality.held_out_likelihood(model, span.held_out) for model in models],
        "diversity": [quality.diversity(top) for top in tops],
        "stability": [
            quality.stability(a.word_weights, b.word_weights).mean() for a, b in combinations(models, 2)
        ],
        "forecast_loss": [_forecast_loss(model, span) for model in models],
    }
    means = {name: float(np.mean(values)) for name, values in by_seed.items()}
    return {key: getattr(design, key) for key in _VARIED} | means


def _forecast_loss(model: TopicModel, span: _Span) -> float:
    """A ridge regression's squared error on the next session's change in ln VIX, over the random walk's."""
    known, later = np.isfinite(span.change), np.arange(len(span.change)) >= span.row[len(span.fitted)]
    train, test = known & ~later, known & later
    if min(train.sum(), test.sum()) < FEWEST_ROWS or not span.change[test].any():
        return np.nan
    x, _ = topic_measures(model.shares(span.whole), span.sentiment, span.row, len(span.change))
    errors = span.change[test] - ridge(x[train], span.change[train], 0)[_FORECASTER].predict(x[test])
    return float(errors @ errors / (span.change[test] @ span.change[test]))
