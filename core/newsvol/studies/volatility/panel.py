"""A sample as one table with a row for each session and stock, for the pooled models."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from newsvol.features import har
from newsvol.features.measures import Measures
from newsvol.features.news_flow import MARKET_NEWS, flow_measures
from newsvol.features.price_state import price_terms, variance_level
from newsvol.jobs.progress import Progress
from newsvol.studies.dataset import Dataset
from newsvol.studies.volatility import inputs
from newsvol.studies.volatility.sample import Sample
from newsvol.studies.volatility.settings import VolatilitySettings

ROWS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Panel:
    """Rows are in session order. `level` is each row's anchor in logs, and `labels` are by horizon.

    `stocks` are positions among the `tickers`. `columns` describes each of `values`: `name`; `block` (lhar,
    prices or news); `group`, under which a driver is shown; whether it is `core`; and whether it is `shared` by
    all stocks. A shared one has a value for each session of the clock, and any other for each row.
    """

    sessions: np.ndarray
    stocks: np.ndarray
    tickers: np.ndarray
    level: np.ndarray
    labels: dict[int, np.ndarray]
    values: list[np.ndarray]
    columns: pd.DataFrame

    def part(self, rows: slice, blocks: Collection[str], horizon: int) -> "Panel":
        """Views of these rows and blocks, which hold nothing of a later session."""
        sessions, columns = self.sessions[rows], self.columns[self.columns["block"].isin(blocks)]
        values = [
            self.values[place][slice(sessions[-1] + 1) if shared else rows]
            for place, shared in columns["shared"].items()
        ]
        labels = {horizon: self.labels[horizon][rows]}
        return Panel(
            sessions,
            self.stocks[rows],
            self.tickers,
            self.level[rows],
            labels,
            values,
            columns.reset_index(drop=True),
        )

    def matrix(self, rows: np.ndarray) -> np.ndarray:
        """These rows of every column, filled a few at a time so that the writes stay in the processor's cache."""
        matrix, shared = np.empty((len(rows), len(self.values)), np.float32), self.columns["shared"].tolist()
        for at in range(0, len(rows), ROWS_AT_ONCE):
            some = rows[at : at + ROWS_AT_ONCE]
            places = some, self.sessions[some]
            matrix[at : at + ROWS_AT_ONCE] = np.array(
                [values[places[is_shared]] for values, is_shared in zip(self.values, shared, strict=True)]
            ).T
        return matrix


def build_panel(
    data: Dataset, sample: Sample, news: inputs.SampleNews, settings: VolatilitySettings, progress: Progress
) -> tuple[Panel, pd.DataFrame]:
    """The panel, and the catalogue of its news measures. A stock joins once a story has named it."""
    clock, dailies = sample.clock, [stock.daily for stock in sample.stocks]
    active = np.zeros((len(clock), len(dailies)), bool)
    for number, stock in enumerate(sample.stocks):
        active[stock.rows[stock.rows >= stock.covered], number] = True
    sessions, stocks = np.nonzero(active)
    described, values = [], []

    def add(name: str, block: str, group: str, table: np.ndarray, core: bool = False) -> None:
        progress.check()
        described.append((name, block, group, table.ndim == 1, core))
        values.append(_finite(table if table.ndim == 1 else table[active]))

    shared: list[Measures] = []
    if not sample.market_wide:
        shared = [flow_measures(sample.stories, clock, news.flow[:1], settings.origin, MARKET_NEWS)]

    progress.begin("Describing prices")
    if {"pooled", "pooled_news"} & set(settings.all_models):
        unsplit = [har.lhar_terms(replace(daily, has_jumps=False)) for daily in dailies]
        for name in unsplit[0]:
            add(name, "lhar", name, np.column_stack([terms[name] for terms in unsplit]))
    market, vix = inputs.market_return(data, sample, settings), inputs.vix(data, sample, settings)
    for term in price_terms(dailies, active, clock, settings.origin, market, vix):
        add(term.name, "prices", term.group, term.values, term.core)

    progress.begin("Measuring news flow", len(dailies), "stocks")
    measured, catalogue = _news_columns(news, sessions, stocks, progress)
    for name, group in zip(catalogue["name"], catalogue["group"], strict=True):
        described.append((name, "news", name, group == "macro", False))
        values.append(measured[name])
    for measures in shared:
        for name, column in zip(measures.catalogue["name"], measures.values.T, strict=True):
            add(name, "news", name, column)

    panel = Panel(
        sessions,
        stocks.astype(np.int32),
        np.array([stock.ticker for stock in sample.stocks], object),
        variance_level(dailies)[sessions, stocks],
        {
            horizon: np.column_stack([har.mean_ahead(daily.variance, horizon) for daily in dailies])[active]
            for horizon in settings.horizons
        },
        values,
        pd.DataFrame(described, columns=["name", "block", "group", "shared", "core"]),
    )
    return panel, pd.concat([catalogue, *(measures.catalogue for measures in shared)])


def _news_columns(
    news: inputs.SampleNews, sessions: np.ndarray, stocks: np.ndarray, progress: Progress
) -> tuple[dict[str, np.ndarray], pd.DataFrame]:
    """Each measure's values as the panel holds them, filled in stock by stock, and their catalogue."""
    columns: dict[str, np.ndarray] = {}
    catalogues = []
    tasks = ((own, news.flow) for own in news.by_stock)
    for stock, own in enumerate(progress.map(inputs.pooled_measures, tasks)):
        rows = np.flatnonzero(stocks == stock)
        catalogues.append(own.catalogue)
        for name, group, values in zip(
            own.catalogue["name"], own.catalogue["group"], _finite(own.values.T), strict=True
        ):
            if name not in columns:
                columns[name] = values if group == "macro" else np.zeros(len(sessions), np.float32)
            if group != "macro":
                columns[name][rows] = values[sessions[rows]]
    return columns, pd.concat(catalogues).drop_duplicates("name")


def _finite(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values, posinf=0, neginf=0).astype(np.float32)
