"""The models that each stock fits to its own history: the HAR family, LHAR with news, and GARCH."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from newsvol.features import har
from newsvol.features.measures import Measures
from newsvol.market.sessions import SessionClock
from newsvol.market.variance import DailyVariance
from newsvol.models.garch import garch_variances
from newsvol.models.least_squares import LinearFit, least_squares
from newsvol.studies.volatility.forecasts import (
    FEWEST_LABELS,
    Forecasts,
    Output,
    Unbanded,
    from_logs,
    leading_drivers,
    schedule,
    stacked,
    with_interval,
    within,
)
from newsvol.studies.volatility.inputs import StockNews
from newsvol.studies.volatility.sample import Stock
from newsvol.studies.volatility.settings import MODELS, VolatilitySettings

TERMS: dict[str, Callable[[DailyVariance], har.Terms]] = {
    "har": har.har_terms,
    "harq": har.harq_terms,
    "shar": har.shar_terms,
    "har_cj": har.har_cj_terms,
    "lhar": har.lhar_terms,
    "lhar_news": har.lhar_terms,
}
IN_LEVELS = ("har", "harq", "shar")
OWN_MODELS = tuple(model for model in MODELS if model in (*TERMS, "garch"))


@dataclass(frozen=True, eq=False)
class StockTask:
    """`period` holds the sessions that the in-sample tables describe. A task with no `news` makes none."""

    stock: Stock
    clock: SessionClock
    period: range
    news: StockNews | None
    models: list[str]
    coverages: tuple[float, ...]
    settings: VolatilitySettings


@dataclass(frozen=True, eq=False)
class Design:
    """A model's columns for every session: the price terms, which number `terms`, and then any measures, which
    the `catalogue` describes.
    """

    model: str
    values: np.ndarray
    names: np.ndarray
    terms: int
    catalogue: pd.DataFrame | None

    @cached_property
    def sparse(self) -> csc_array:
        """Read down the columns, as they lie in memory. Most measures are zero on most sessions."""
        held = self.values.T != 0
        places = np.flatnonzero(held)
        starts = np.searchsorted(places, np.arange(len(held) + 1) * len(self.values))
        return csc_array((self.values.T[held], places % len(self.values), starts), self.values.shape)


@dataclass(frozen=True, eq=False)
class _Fold:
    """One fit's sessions. `window` is the place of its training sessions among all the labelled ones."""

    train: np.ndarray
    test: np.ndarray
    window: slice


def design_of(model: str, daily: DailyVariance, measures: Measures | None = None) -> Design:
    terms = TERMS[model](daily)
    values, names = list(terms.values()), list(terms)
    if measures:
        values, names = [*values, *measures.values.T], [*names, *measures.catalogue["name"]]
    return Design(
        model, np.array(values).T, np.array(names, object), len(terms), measures and measures.catalogue
    )


def linear_fits(
    design: Design, label: np.ndarray, rows: np.ndarray, windows: list[slice], settings: VolatilitySettings
) -> Iterator[tuple[np.ndarray, LinearFit]]:
    """For each window of `rows`, the columns that have a weight and the fit on them. No penalty means OLS."""
    y = label[rows]
    free = range(0 if design.model.startswith("lhar") and settings.penalise_har else design.terms)
    if len(free) == len(design.names):
        x = design.values[rows]
        for window in windows:
            yield np.arange(design.terms), least_squares(x[window], y[window])
        return
    from newsvol.models.lasso import fit_windows

    fits = fit_windows(design.sparse[rows], y, windows, unpenalised=free, rule=settings.lasso_rule)
    weights = fits.coefficients
    for number, window in enumerate(windows):
        held = slice(weights.indptr[number], weights.indptr[number + 1])
        columns = weights.indices[held]
        means = design.values.T[np.ix_(columns, rows[window])].mean(axis=1)
        yield columns, LinearFit(fits.intercepts[number], weights.data[held], means)


def forecast_stock(task: StockTask, with_news: Design | None) -> Output:
    stock, settings = task.stock, task.settings
    output = Output()
    for horizon in settings.horizons:
        label = har.mean_ahead(stock.daily.variance, horizon)
        labelled = stock.rows[np.isfinite(label[stock.rows])]
        folds = list(_folds(task, labelled, horizon))
        for model in task.models if folds else ():
            keys = {"ticker": stock.ticker, "horizon": horizon, "model": model}
            if model == "garch":
                bands = [_garch(stock.daily.ret, label, fold, horizon, task.coverages) for fold in folds]
            else:
                design = with_news or design_of(model, stock.daily)
                bands = _linear(design, label, labelled, folds, task, output, keys)
            output.unbanded.append(
                Unbanded(stacked([{"session": fold.test} for fold in folds], **keys), bands)
            )
    if with_news and with_news.catalogue is not None and output.weights:
        used = with_news.catalogue["name"].isin(pd.concat(output.weights)["measure"])
        output.catalogues.append(with_news.catalogue[used])
    return output


def _folds(task: StockTask, labelled: np.ndarray, horizon: int) -> Iterator[_Fold]:
    rows = task.stock.rows
    for split in schedule(rows, task.stock.first, horizon, task.clock, task.settings):
        window = slice(*map(int, np.searchsorted(labelled, rows[[split.train.start, split.train.stop]])))
        if window.stop - window.start >= FEWEST_LABELS:
            yield _Fold(labelled[window], rows[split.test], window)


def _linear(
    design: Design,
    label: np.ndarray,
    labelled: np.ndarray,
    folds: list[_Fold],
    task: StockTask,
    output: Output,
    keys: dict[str, object],
) -> list[Forecasts]:
    """Each fold's forecasts with their interval. The fits' weights and the news' effects go to `output`."""
    y = label if design.model in IN_LEVELS else np.log(label)
    fits = linear_fits(design, y, labelled, [fold.window for fold in folds], task.settings)
    bands, weights, drivers = [], [], []
    for fold, (columns, fit) in zip(folds, fits, strict=True):
        train = design.values[np.ix_(fold.train, columns)]
        test = design.values[np.ix_(fold.test, columns)]
        news = columns >= design.terms
        # Price terms are left free: in a crisis they rightly pass all that the window held.
        bounded = np.where(news, within(test, train), test)
        leave = _from_levels if design.model in IN_LEVELS else from_logs
        bands.append(leave(fit.predict(bounded), fit.predict(train), y[fold.train], task.coverages))
        names = np.append("Constant", design.names[columns])
        sessions = np.full(len(names), fold.test[0])
        weights.append(
            {"session": sessions, "measure": names, "weight": np.append(fit.intercept, fit.slopes)}
        )
        moved = leading_drivers(fit.effects(bounded)[:, news], test[:, news], list(names[1:][news]))
        drivers.append({"session": fold.test[moved.pop("row")]} | moved)
    output.weights.append(stacked(weights, **keys))
    output.drivers.append(stacked(drivers, **keys))
    return bands


def _from_levels(
    predicted: np.ndarray, fitted: np.ndarray, label: np.ndarray, coverages: tuple[float, ...]
) -> Forecasts:
    """A model in levels can forecast less than any variance seen, or a negative one; the mean then stands in."""

    def sane(values: np.ndarray) -> np.ndarray:
        return np.where(values < label.min(), label.mean(), np.minimum(values, label.max()))

    return with_interval(sane(predicted), label / sane(fitted), coverages)


def _garch(
    returns: np.ndarray, label: np.ndarray, fold: _Fold, horizon: int, coverages: tuple[float, ...]
) -> Forecasts:
    """GARCH describes close-to-close returns, so the training window rescales it to the variance measured."""
    start = fold.train[0]
    logs = np.log(garch_variances(returns[start : fold.test[-1] + 1], fold.test[0] - start, horizon))
    return from_logs(logs[fold.test - start], logs[fold.train - start], np.log(label[fold.train]), coverages)
