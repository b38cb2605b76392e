"""A sample as one table with a row for each session and stock, for the pooled models."""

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


@dataclass(frozen=True, eq=False)
class Panel:
    """Rows are in session order. `level` is each row's anchor in logs, and `labels` are by horizon.

    `columns` describes the columns of `values`: `name`; `block` (lhar, prices or news); `group`, under which a
    driver is shown; whether it is `shared` by all stocks; and whether it is `core`.
    """

    sessions: np.ndarray
    tickers: np.ndarray
    level: np.ndarray
    labels: dict[int, np.ndarray]
    values: np.ndarray
    columns: pd.DataFrame

    def __getitem__(self, rows: slice) -> "Panel":
        return replace(
            self,
            sessions=self.sessions[rows],
            tickers=self.tickers[rows],
            level=self.level[rows],
            labels={horizon: label[rows] for horizon, label in self.labels.items()},
            values=self.values[rows],
        )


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
        picked = table[sessions] if table.ndim == 1 else table[active]
        values.append(np.nan_to_num(picked, posinf=0, neginf=0).astype(np.float32))

    progress.begin("Measuring news flow", len(dailies), "stocks")
    by_stock = list(progress.map(inputs.pooled_measures, ((own, news.flow) for own in news.by_stock)))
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

    columns = [dict(zip(own.catalogue["name"], own.values.T, strict=True)) for own in by_stock]
    catalogue = pd.concat([own.catalogue for own in by_stock]).drop_duplicates("name")
    nothing = np.zeros(len(clock))
    for name, group in zip(catalogue["name"], catalogue["group"], strict=True):
        table = np.column_stack([own.get(name, nothing) for own in columns])
        add(name, "news", name, table[:, 0] if group == "macro" else table)
    for measures in shared:
        for name, column in zip(measures.catalogue["name"], measures.values.T, strict=True):
            add(name, "news", name, column)

    panel = Panel(
        sessions,
        np.array([stock.ticker for stock in sample.stocks], object)[stocks],
        variance_level(dailies)[sessions, stocks],
        {
            horizon: np.column_stack([har.mean_ahead(daily.variance, horizon) for daily in dailies])[active]
            for horizon in settings.horizons
        },
        np.column_stack(values),
        pd.DataFrame(described, columns=["name", "block", "group", "shared", "core"]),
    )
    return panel, pd.concat([catalogue, *(measures.catalogue for measures in shared)])
