"""The volatility study, step by step."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError, SettingError
from newsvol.jobs.progress import Progress
from newsvol.studies.dataset import Dataset
from newsvol.studies.result import Result, Table
from newsvol.studies.volatility import assembly, in_sample, scores
from newsvol.studies.volatility.forecasts import SCHEDULE, Output, coverages_for
from newsvol.studies.volatility.inputs import SampleNews, StockNews
from newsvol.studies.volatility.own_models import OWN_MODELS, StockTask, design_of, forecast_stock
from newsvol.studies.volatility.panel import build_panel
from newsvol.studies.volatility.pooled_models import POOLED_MODELS, forecast_pool, plan
from newsvol.studies.volatility.sample import Sample, Stock, select
from newsvol.studies.volatility.settings import HORIZONS, MODELS, VolatilitySettings
from newsvol.studies.volatility.tables import LOSS_NAMES, as_tables
from newsvol.studies.volatility.verdict import judge

# The models that need more than a variance: the field that they read, and its name.
_NEEDS = {
    "harq": ("quarticity", "quarticity"),
    "shar": ("semi_up", "semivariances"),
    "garch": ("ret", "returns"),
}


def run(data: Dataset, settings: VolatilitySettings, progress: Progress) -> Result:
    selection = select(data, settings, progress)
    samples = selection.samples
    models, model_notes = _runnable_models(samples, settings)

    parts, fits = [], []
    for sample in samples:
        news = SampleNews.gather(data, sample, settings, progress)
        output, its_fits = _fit_stocks(sample, news, models, settings, progress)
        output.extend(_forecast_pooled(data, sample, news, models, settings, progress), settings.interval)
        fits += its_fits
        progress.begin("Gathering the forecasts")
        if output.forecasts:
            parts.append(assembly.sample_frames(sample, news, output, models, settings))
    frames = assembly.run_frames(parts) if parts else {}
    if not parts or frames["forecasts"].empty:
        raise NewsVolError(
            "No forecast has an outcome to be scored on. Import a longer history, shorten the warm-up or the "
            "horizon, or widen the dates."
        )

    records, notes = [], [*selection.notes, *model_notes]
    for horizon in sorted(settings.horizons):
        if (frames["forecasts"]["target"] == scores.target_of(horizon)).any():
            records.append(scores.Record.of(frames, scores.target_of(horizon)))
        else:
            notes.append(f"No forecast over {HORIZONS[horizon]} has an outcome to be scored on.")
    verdict, helped, figures = judge(records[0])
    frames |= _score(records, settings, progress)
    frames |= in_sample.fit_frames(fits) | in_sample.news_frames(samples, settings)

    sessions = assembly.sessions_funnel(samples, int(np.isfinite(records[0].actual).sum()), settings)
    funnel = [*selection.funnel, *sessions.steps]
    return Result(verdict, helped, figures, as_tables(frames), funnel, notes)


def describe(data: Dataset, settings: VolatilitySettings, progress: Progress) -> dict[str, Table]:
    """The in-sample tables alone, for the period from `settings.start` to `settings.end`."""
    samples = select(data, settings, progress).samples
    fits = []
    for sample in samples:
        fits += _fit_stocks(
            sample, SampleNews.gather(data, sample, settings, progress), [], settings, progress
        )[1]
    return as_tables(in_sample.fit_frames(fits) | in_sample.news_frames(samples, settings))


def origins(rows: pd.DataFrame, data: Dataset, settings: VolatilitySettings) -> np.ndarray:
    return data.edges(rows, settings.origin)


def _runnable_models(samples: list[Sample], settings: VolatilitySettings) -> tuple[list[str], list[str]]:
    dailies = [stock.daily for sample in samples for stock in sample.forecast_stocks]
    models, notes = settings.all_models, []
    if unsplit := sum(not daily.has_jumps for daily in dailies):
        notes.append(
            f"For {unsplit} of {len(dailies)} the variance has no jump split, so LHAR has no jump terms."
        )
    for model in [model for model in models if model in _NEEDS]:
        field, words = _NEEDS[model]
        lacking = sum(np.isnan(getattr(daily, field)).all() for daily in dailies)
        if lacking == len(dailies):
            models.remove(model)
            notes.append(f"{MODELS[model]} was left out: it needs {words}, which no ticker here has.")
        elif lacking:
            outcome = "they are not scored" if model == "garch" else "it is HAR for them"
            notes.append(f"{MODELS[model]} needs {words}, which {lacking} of {len(dailies)} lack: {outcome}.")
    if not models:
        raise SettingError("models", notes[-1])
    return models, notes


def _fit_stocks(
    sample: Sample, news: SampleNews, models: list[str], settings: VolatilitySettings, progress: Progress
) -> tuple[Output, list[in_sample.StockFit]]:
    """Each stock's own forecasts and its in-sample fits, made together because they read the same measures."""
    period = in_sample.period_of(sample, settings)
    coverages, fitting = (
        coverages_for(settings.interval),
        settings.only(*SCHEDULE, "penalise_har", "lasso_rule"),
    )

    def tasks_of(stock: Stock, its_news: StockNews) -> Iterator[StockTask]:
        """One for each model, so that a model is not fitted again when another is added."""
        for model in OWN_MODELS:
            if model == "lhar_news" and model in settings.models:
                yield StockTask(
                    stock, sample.clock, period, its_news, [model] * (model in models), coverages, fitting
                )
            elif model in models:
                yield StockTask(stock, sample.clock, range(0), None, [model], coverages, fitting)

    tasks = [
        task
        for stock, its_news in zip(sample.stocks, news.by_stock, strict=True)
        if stock.first <= sample.last
        for task in tasks_of(stock, its_news)
    ]
    output, fits = Output(), []
    progress.begin("Fitting each stock", len(tasks), "fits")
    for its_output, its_fits in progress.map_cached(_fit_stock, tasks):
        output.extend(its_output, settings.interval)
        fits += its_fits
    return output, fits


def _fit_stock(task: StockTask) -> tuple[Output, list[in_sample.StockFit]]:
    design = design_of("lhar_news", task.stock.daily, task.news.measures()) if task.news else None
    return forecast_stock(task, design), in_sample.fit_stock(task, design) if design else []


def _forecast_pooled(
    data: Dataset,
    sample: Sample,
    news: SampleNews,
    models: list[str],
    settings: VolatilitySettings,
    progress: Progress,
) -> Output:
    output = Output()
    if pooled := [model for model in models if model in POOLED_MODELS]:
        panel, catalogue = build_panel(data, sample, news, settings, progress)
        output.catalogues.append(catalogue)
        tasks = list(plan(panel, sample, pooled, settings))
        progress.begin("Fitting the stocks together", len(tasks), "steps")
        for part in progress.map_cached(
            forecast_pool, tasks, max((task.bytes_needed for task in tasks), default=0)
        ):
            output.extend(part, settings.interval)
    return output


def _score(
    records: list[scores.Record], settings: VolatilitySettings, progress: Progress
) -> dict[str, pd.DataFrame]:
    progress.begin("Testing the forecasts", len(records), "horizons")
    parts = list(progress.map_cached(_score_target, [(record, settings.seed) for record in records]))
    return {name: pd.concat([part[name] for part in parts], ignore_index=True) for name in parts[0]}


def _score_target(task: tuple[scores.Record, int]) -> dict[str, pd.DataFrame]:
    record, seed = task
    frames = scores.accuracy_frames(record, seed)
    if record.pairs:
        gains = scores.cumulative_gain(record).reset_index()
        frames["cumulative_gain"] = gains.melt("date", var_name="model", value_name="gain")
        frames["rolling_test"] = pd.concat(
            scores.rolling_test(record, model, twin, loss).reset_index().assign(model=model, loss=loss)
            for model, twin in record.pairs
            for loss in LOSS_NAMES
        )
    return {name: frame.assign(target=scores.target_of(record.horizon)) for name, frame in frames.items()}
