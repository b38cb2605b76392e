"""The headlines study, step by step."""

from importlib.util import find_spec

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError, SettingError
from newsvol.funnel import Funnel
from newsvol.jobs.progress import Progress
from newsvol.studies.dataset import Dataset
from newsvol.studies.headlines import explain, scores
from newsvol.studies.headlines.forecasts import FEWEST_TO_FIT, Corpus, Fold, folds, forecast, outcomes
from newsvol.studies.headlines.sample import ENDED, OPEN, PROVISIONAL, select
from newsvol.studies.headlines.settings import MODELS, TARGETS, WITH_NEWS, HeadlinesSettings
from newsvol.studies.headlines.tables import as_tables
from newsvol.studies.result import FORECAST_KEYS, Result
from newsvol.studies.shortfall import shortfall


def run(data: Dataset, settings: HeadlinesSettings, progress: Progress) -> Result:
    require_libraries(settings.all_models)
    sample = select(data, settings, progress)
    companies = _companies(data, sample.listed)
    kept = {"documents": sample.documents, "headlines": sample.headlines, "companies": companies}
    corpus = Corpus.read(kept, settings, progress)
    targets = [target for target in TARGETS if target in settings.targets]
    schedule = [fold for target in targets for fold in folds(corpus.rows, target, settings)]
    funnel = _forecasts_funnel(data, corpus.rows, targets, schedule, settings)

    frames = _forecast(corpus, schedule, settings, progress)
    frames |= _score(frames["forecasts"], settings, progress)
    verdict, helped, figures = scores.judge(frames, settings)
    scored = list(frames["forecasts"]["target"].unique())
    if (model := settings.explained_model) and settings.lime_documents:
        chosen = [
            explain.surest(frames["forecasts"], target, model, settings.lime_documents) for target in scored
        ]
        frames |= explain.word_frames(pd.concat(chosen), corpus, frames["fits"], settings, progress)

    notes = sample.notes + [
        f"{TARGETS[target]} has no scores: it needs more periods with enough stocks."
        for target in targets
        if target not in scored
    ]
    if unnamed := len(set(corpus.rows["ticker"]) - set(data.names("companies"))):
        notes.append(
            f"The project has no company name for {unnamed:,} of the stocks, so a model may learn their "
            "names. Import company names to prevent it."
        )
    tables = as_tables(frames | {"publishers": sample.publishers} | kept)
    return Result(verdict, helped, figures, tables, [*sample.funnel, *funnel.steps], notes)


def origins(rows: pd.DataFrame, data: Dataset, settings: HeadlinesSettings) -> np.ndarray:
    return data.edges(rows, "previous_close")


def require_libraries(models: list[str]) -> None:
    networks = [MODELS[model] for model in models if model in ("dense", "lstm")]
    if networks and not (find_spec("jax") and find_spec("optax")):
        raise SettingError(
            "models",
            f"JAX is needed for {' and '.join(networks)}, and is not installed. "
            "Install it with: pip install 'newsvol[deep]'",
        )


def _companies(data: Dataset, listed: list[str]) -> pd.DataFrame:
    """What to mask: the names that the project has, and the tickers that were listed from the start.

    Masking a later listing's ticker would alter the headlines from before anyone knew of it.
    """
    named = data.rows("companies")
    others = pd.DataFrame({"ticker": sorted(set(listed) - set(named["ticker"]))}, dtype="str")
    return pd.concat([named, others], ignore_index=True).fillna("").astype("str")


def _forecasts_funnel(
    data: Dataset, rows: pd.DataFrame, targets: list[str], schedule: list[Fold], settings: HeadlinesSettings
) -> Funnel:
    """Counts each model's forecasts, and refuses a run that would score none."""
    made = [outcomes(rows.iloc[fold.test], fold.target) for fold in schedule if fold.reported]
    if not sum(labels.count() for labels in made):
        raise NewsVolError(
            f"{shortfall(data, set(rows['ticker']))}"
            f"No forecast has an outcome to be scored on. The study needs {settings.min_window + 2} "
            f"{settings.period}s of prices, with headlines in all but the last, and has headlines in "
            f"{rows['date'].nunique()}. A fit needs {FEWEST_TO_FIT} documents and both classes, and a volatility "
            "target four stocks that rose, or four that fell. Import more, widen the dates, shorten the warm-up"
            f"{', or set Period to month' if settings.period == 'quarter' else ''}."
        )
    labels = pd.concat(made)
    funnel = Funnel(
        "forecasts", sum(len(outcomes(rows, target)) for target in targets), "Documents by target"
    )
    funnel.keep("Forecast", len(labels), "in the warm-up, before the first date, or too few earlier outcomes")
    ended = (rows.loc[labels.index, "state"] == ENDED).sum()
    funnel.keep(f"The {settings.period} has ended", ended, "the outcome is not yet known")
    funnel.keep(
        "Scored", labels.count(), "prices on under half of the sessions, or under four stocks to rank"
    )
    return funnel


def _forecast(
    corpus: Corpus, schedule: list[Fold], settings: HeadlinesSettings, progress: Progress
) -> dict[str, pd.DataFrame]:
    made = []
    for model in settings.all_models:
        progress.begin(f"Fitting: {MODELS[model]}", len(schedule), "fits")
        made.append(forecast(corpus, schedule, model, settings, progress))
    rows, fits = (pd.concat(parts, ignore_index=True) for parts in zip(*made, strict=True))
    unscored = rows[[*FORECAST_KEYS, "forecast"]]
    return {
        "forecasts": rows.dropna(subset="actual").drop(columns="state").astype({"actual": int}),
        "pending": unscored[rows["state"] == OPEN],
        "provisional": unscored[rows["state"] == PROVISIONAL],
        "fits": fits,
    }


def _score(
    forecasts: pd.DataFrame, settings: HeadlinesSettings, progress: Progress
) -> dict[str, pd.DataFrame]:
    rows = scores.side_by_side(forecasts)
    tasks = [
        (rows[rows["target"] == target], model, settings.seed)
        for target in forecasts["target"].unique()
        for model in settings.all_models
    ]
    progress.begin("Scoring the forecasts", len(tasks), "models and targets")
    parts = list(progress.map_cached(scores.score_frames, tasks))
    frames = {name: pd.concat([part[name] for part in parts]) for name in parts[0]}
    return frames | ({"tests": scores.news_tests(rows)} if WITH_NEWS in rows else {})
