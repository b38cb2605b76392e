"""Explaining a run's forecasts. A run keeps its documents and calibrations, from which a fit is made again."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import Any

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.evaluation.classification import Calibration
from newsvol.evaluation.explanations import Explanation, Shortlist, contributions, explain, shortlist
from newsvol.jobs.progress import Progress
from newsvol.models.classifiers.documents import Classifier, Documents
from newsvol.models.classifiers.linear import Logit
from newsvol.studies.headlines.forecasts import PRICE_MEASURES, Corpus, Lesson, folds
from newsvol.studies.headlines.sample import KEYS
from newsvol.studies.headlines.settings import NULL, TWIN, WITH_NEWS, HeadlinesSettings

# Networks compute in single precision, which differs a little from one processor to another.
REFIT_TOLERANCE = 0.01
_FIT = ["target", "model", "date"]
_LOGITS = (TWIN, WITH_NEWS, "logit")
INFLUENCES = [*KEYS, "target", "model", "term", "word", "influence"]


@dataclass(frozen=True, eq=False)
class Reading:
    """One forecast, explained. A linear model also gives the exact parts of its calibrated log odds."""

    lime: Explanation
    parts: pd.DataFrame | None


@dataclass(frozen=True, eq=False)
class _Task:
    """A logit comes fitted, and so is kept apart from LIME's settings. Other models cannot all be pickled.

    Nor does a logit's task hold the number of words, which is taken from its shortlists afterwards.
    """

    model: Lesson | Classifier
    with_parts: bool
    calibration: Calibration
    documents: Documents
    forecasts: np.ndarray
    settings: HeadlinesSettings


def surest(forecasts: pd.DataFrame, target: str, model: str, most: int) -> pd.DataFrame:
    """The `most` true positives with the highest forecast, and the `most` true negatives with the lowest.

    A forecast calls a class by lying on its side of the base rate, since a calibrated chance of a class that
    holds a quarter of the stocks may never reach one half.
    """
    own, null = (
        forecasts[(forecasts["target"] == target) & (forecasts["model"] == m)] for m in (model, NULL)
    )
    above = own["forecast"] > null["forecast"].to_numpy()
    positives = own[above & (own["actual"] == 1)].nlargest(most, "forecast")
    return pd.concat([positives, own[~above & (own["actual"] == 0)].nsmallest(most, "forecast")]).sort_index()


def read_forecasts(
    chosen: pd.DataFrame,
    corpus: Corpus,
    fits: pd.DataFrame,
    settings: HeadlinesSettings,
    progress: Progress,
    with_parts: bool = True,
) -> Iterator[tuple[dict[str, Any], Reading]]:
    """Explain some rows of a table of forecasts, each by the fit that made it."""
    groups = list(chosen.groupby(_FIT))
    calibrations = {
        tuple(key): Calibration(intercept, slope)
        for *key, intercept, slope in fits[[*_FIT, "intercept", "slope"]].itertuples(index=False)
    }
    schedule = {
        (target, fold.date): fold
        for target in set(chosen["target"])
        for fold in folds(corpus.rows, target, settings)
    }
    places = {key: place for place, key in enumerate(_keys(corpus.rows))}

    def lesson(target: str, model: str, date: pd.Timestamp) -> Lesson:
        return Lesson.of(model, schedule[target, date], corpus, settings)

    linear = [key for key, _ in groups if key[1] in _LOGITS]
    progress.begin("Fitting the models to explain", len(linear), "fits")
    logits = dict(zip(linear, progress.map_cached(Lesson.fit, starmap(lesson, linear)), strict=True))
    tasks = (
        _Task(
            logits.get((target, model, date)) or lesson(target, model, date),
            with_parts,
            calibrations[target, model, date],
            corpus.documents.take(np.array([places[key] for key in _keys(rows)])),
            rows["forecast"].to_numpy(),
            settings.only("lime_samples", "seed", *["lime_words"] * (model not in _LOGITS)),
        )
        for (target, model, date), rows in groups
    )
    progress.begin("Explaining with LIME", len(groups), "fits")
    for (_, rows), readings in zip(groups, progress.map_cached(_read, tasks), strict=True):
        for row, (lime, parts) in zip(rows.to_dict("records"), readings, strict=True):
            yield (
                row,
                Reading(
                    lime.explanation(settings.lime_words) if isinstance(lime, Shortlist) else lime, parts
                ),
            )


def word_frames(
    chosen: pd.DataFrame, corpus: Corpus, fits: pd.DataFrame, settings: HeadlinesSettings, progress: Progress
) -> dict[str, pd.DataFrame]:
    """`influences`, the words of each chosen forecast, and `words`, their mean and sum, the largest sum first."""
    terms = corpus.terms
    rows = []
    for row, reading in read_forecasts(chosen, corpus, fits, settings, progress, with_parts=False):
        keys, ids = [row[key] for key in INFLUENCES[:4]], reading.lime.ids
        words_of = zip(terms.vocabulary[ids], terms.readable[ids], reading.lime.influences, strict=True)
        rows += [(*keys, *word) for word in words_of]
    influences = pd.DataFrame(rows, columns=INFLUENCES).astype({"date": "datetime64[s]", "influence": float})
    by_word = influences.groupby(["target", "model", "word", "term"], as_index=False)["influence"]
    words = by_word.agg(documents="size", mean_influence="mean", summed_influence="sum")
    words = words[words["documents"] >= settings.lime_floor]
    words = words.sort_values("summed_influence", key=np.abs, ascending=False, kind="stable")
    return {"words": words, "influences": influences}


def _keys(rows: pd.DataFrame) -> Iterator[tuple[object, ...]]:
    return zip(*(rows[key] for key in KEYS), strict=True)


def _read(task: _Task) -> list[tuple[Explanation | Shortlist, pd.DataFrame | None]]:
    model, settings = task.model.fit() if isinstance(task.model, Lesson) else task.model, task.settings
    if np.abs(task.calibration(model.scores(task.documents)) - task.forecasts).max() > REFIT_TOLERANCE:
        raise NewsVolError(
            "This computer or version does not repeat the run's fit, so an explanation would be of another "
            "model. Run the study again."
        )
    documents = [task.documents.take(slice(row, row + 1)) for row in range(len(task.documents))]
    calibration, samples, seed = task.calibration, settings.lime_samples, settings.seed
    if not isinstance(model, Logit):
        return [
            (explain(model, calibration, each, samples, settings.lime_words, seed), None)
            for each in documents
        ]
    return [
        (
            shortlist(model, calibration, each, samples, seed),
            _parts(model, calibration, each) if task.with_parts else None,
        )
        for each in documents
    ]


def _parts(model: Logit, calibration: Calibration, document: Documents) -> pd.DataFrame:
    """A row has a term's `id`, or else -1 and the `part`'s name."""
    ids, of_words = contributions(model, document)
    sizes = calibration.slope * np.concatenate([[model.intercept], model.price_parts(document)[0], of_words])
    sizes[0] += calibration.intercept
    names = ["Starting point", *PRICE_MEASURES]
    parts = {"id": np.append([-1] * len(names), ids), "part": names + [""] * len(ids), "contribution": sizes}
    return pd.DataFrame(parts)[sizes != 0]
