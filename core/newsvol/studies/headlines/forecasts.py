"""The walk forward: a fit for each period, target and model, calibrated on the model's earlier forecasts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import logit

from newsvol.evaluation.classification import Calibration, platt
from newsvol.jobs.progress import Progress
from newsvol.market.splits import walk_forward
from newsvol.models.classifiers.documents import Classifier, Documents
from newsvol.studies.headlines.sample import KEYS
from newsvol.studies.headlines.settings import NULL, HeadlinesSettings
from newsvol.text.terms import Terms, split_terms

FEWEST_TO_FIT = 4
# Each model's module under newsvol.models.classifiers, which loads only when a worker fits it.
_FITTERS: dict[str, tuple[str, str, dict[str, bool]]] = {
    "null_classifier": ("linear", "fit_null", {}),
    "prices_only": ("linear", "fit_logit", {"words": False, "prices": True}),
    "logit_prices": ("linear", "fit_logit", {"words": True, "prices": True}),
    "logit": ("linear", "fit_logit", {"words": True, "prices": False}),
    "svm": ("svm", "fit_svm", {}),
    "dense": ("networks", "fit_dense", {}),
    "lstm": ("networks", "fit_lstm", {}),
    "fasttext": ("fast_text", "fit_fasttext", {}),
}
PRICE_MEASURES = (
    "Last period's drift",
    "Last year's drift",
    "Beta",
    "Last period's volatility",
    "Last period's adjusted volatility",
    "Last year's adjusted volatility",
)


@dataclass(frozen=True, eq=False)
class Corpus:
    """The `documents` table, with each row's terms both as written and as the models read them."""

    rows: pd.DataFrame
    terms: Terms
    documents: Documents

    @classmethod
    def read(cls, frames: dict[str, pd.DataFrame], settings: HeadlinesSettings, progress: Progress) -> Self:
        """From the tables `documents`, `headlines` and `companies`, which a run keeps."""
        rows = frames["documents"]
        which, distinct = pd.factorize(frames["headlines"]["headline"].fillna(""))
        terms = progress.cached(
            split_terms, pd.Series(distinct), companies=frames["companies"], stem=settings.stem
        ).take(which)
        terms = replace(terms, offsets=terms.offsets[np.append(0, rows["stories"].cumsum())])
        return cls(rows, terms, Documents.of(terms, _price_measures(rows), rows["date"].to_numpy()))


@dataclass(frozen=True, eq=False)
class Fold:
    """One period's forecasts of one target. `train` and `test` are positions among the documents.

    A fold of the warm-up is not `reported`, and serves only to calibrate later ones.
    """

    target: str
    date: pd.Timestamp
    train: np.ndarray
    labels: np.ndarray
    test: np.ndarray
    reported: bool


@dataclass(frozen=True, eq=False)
class Lesson:
    """All that decides a fit: the same lesson always gives the same model."""

    model: str
    documents: Documents
    labels: np.ndarray
    seed: int

    @classmethod
    def of(cls, model: str, fold: Fold, corpus: Corpus, settings: HeadlinesSettings) -> Self:
        return cls(model, corpus.documents.take(fold.train), fold.labels, settings.seed)

    def fit(self) -> Classifier:
        module, function, options = _FITTERS[self.model]
        fitter = getattr(import_module(f"newsvol.models.classifiers.{module}"), function)
        return fitter(self.documents, self.labels, self.seed, **options)


def outcomes(rows: pd.DataFrame, target: str) -> pd.Series:
    """The documents that a target covers, with their class, or NaN while it is unknown."""
    return rows["beat"] if target == "trend" else rows.loc[rows["volatility_target"] == target, "calm"]


def folds(rows: pd.DataFrame, target: str, settings: HeadlinesSettings) -> Iterator[Fold]:
    labels = outcomes(rows, target)
    dates = rows.loc[labels.index, "date"].to_numpy()
    period = np.unique(dates, return_inverse=True)[1]
    # A label ends at the close at which the next period is forecast.
    for split in walk_forward(
        period, period + 1, min_train=settings.min_window // 2, max_train=settings.window
    ):
        train, first = labels.iloc[split.train].dropna(), split.test.start
        if len(train) >= FEWEST_TO_FIT and train.nunique() == 2:
            date = pd.Timestamp(dates[first])
            reported = period[first] >= settings.min_window and date.date() >= (settings.start or date.date())
            test = labels.index[split.test].to_numpy()
            yield Fold(target, date, train.index.to_numpy(), train.to_numpy(), test, bool(reported))


def forecast(
    corpus: Corpus, schedule: list[Fold], model: str, settings: HeadlinesSettings, progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A model's probabilities in the reported folds, and the calibration of each of those fits."""
    tasks = (_task(model, fold, corpus, settings) for fold in schedule)
    scored = list(progress.map_cached(_score, tasks))
    progress.begin("Calibrating")
    [calibrations] = progress.map_cached(_calibrate, [(schedule, scored, len(corpus.rows), model == NULL)])
    reported = [
        (fold, scores, calibration)
        for fold, (scores, _), calibration in zip(schedule, scored, calibrations, strict=True)
        if calibration
    ]
    rows = corpus.rows.iloc[np.concatenate([fold.test for fold, _, _ in reported])]
    targets = np.concatenate([np.repeat(fold.target, len(fold.test)) for fold, _, _ in reported])
    forecasts = rows[KEYS].assign(
        target=targets,
        model=model,
        forecast=np.concatenate([calibration(scores) for _, scores, calibration in reported]),
        actual=np.where(targets == "trend", rows["beat"], rows["calm"]),
        state=rows["state"],
    )
    return forecasts, pd.DataFrame(
        {"date": fold.date, "target": fold.target, "model": model, "documents": len(fold.train)}
        | vars(calibration)
        for fold, _, calibration in reported
    )


def _task(model: str, fold: Fold, corpus: Corpus, settings: HeadlinesSettings) -> tuple[Lesson, Documents]:
    """The terms are numbered afresh, so that the task is the same after later stories have brought new ones."""
    read, cut = corpus.documents.take(np.append(fold.train, fold.test)), len(fold.train)
    read = Documents.of(read.terms.compact(), read.prices, read.periods)
    return Lesson(model, read.take(slice(cut)), fold.labels, settings.seed), read.take(slice(cut, None))


def _score(task: tuple[Lesson, Documents]) -> tuple[np.ndarray, float]:
    """The test documents' scores, and the training documents' mean score."""
    lesson, test = task
    model = lesson.fit()
    return model.scores(test), float(model.scores(lesson.documents).mean())


def _calibrate(
    task: tuple[list[Fold], list[tuple[np.ndarray, float]], int, bool],
) -> list[Calibration | None]:
    """Each reported fold's calibration, from the scores that earlier folds gave its training documents."""
    schedule, scored, documents, is_null = task
    # For each target and document: the out-of-sample score, and the log odds of its fit's base rate.
    earlier = {fold.target: np.full((2, documents), np.nan) for fold in schedule}
    calibrations = []
    for fold, (scores, centre) in zip(schedule, scored, strict=True):
        base, (past_scores, past_bases) = logit(fold.labels.mean()), earlier[fold.target]
        past_scores[fold.test], past_bases[fold.test] = scores - centre, base
        calibration = Calibration(base, 0.0)
        if fold.reported and not is_null:
            known = np.isfinite(past_scores[fold.train])
            scaling = platt(fold.labels[known], *earlier[fold.target][:, fold.train[known]])
            calibration = Calibration(base + scaling.intercept - scaling.slope * centre, scaling.slope)
        calibrations.append(calibration if fold.reported else None)
    return calibrations


def _price_measures(rows: pd.DataFrame) -> np.ndarray:
    """`PRICE_MEASURES`. Drifts are over the market's, and volatilities against those of the stock's peers."""

    def against_peers(volatility: pd.Series) -> pd.Series:
        logs = np.log(volatility)
        return logs - logs.groupby([rows["date"], rows["volatility_target"]]).transform("median")

    return np.column_stack(
        [
            (rows["past_drift"] - rows["past_market_drift"]) / rows["past_volatility"],
            (rows["year_drift"] - rows["year_market_drift"]) / rows["year_volatility"],
            rows["beta"],
            against_peers(rows["past_volatility"]),
            against_peers(rows["past_volatility"] / rows["divisor"]),
            against_peers(rows["year_volatility"] / rows["divisor"]),
        ]
    )
