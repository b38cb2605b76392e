"""From the models' output to the run's frames: common rows, outcomes, dates and what the drivers read."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import TypeVar

import numpy as np
import pandas as pd

from newsvol.features.channels import Channel
from newsvol.features.har import mean_ahead
from newsvol.features.measures import CATALOGUE
from newsvol.funnel import Funnel
from newsvol.studies.result import FORECAST_KEYS
from newsvol.studies.volatility.forecasts import Output, joined
from newsvol.studies.volatility.inputs import SampleNews
from newsvol.studies.volatility.sample import Sample
from newsvol.studies.volatility.scores import target_of
from newsvol.studies.volatility.settings import MODELS, VolatilitySettings

_CATEGORIES = ("ticker", "target", "model", "measure")
Item = TypeVar("Item")


def sample_frames(
    sample: Sample, news: SampleNews, output: Output, models: list[str], settings: VolatilitySettings
) -> dict[str, pd.DataFrame]:
    """One sample's rows of the run's frames. `forecasts` still holds the bands and the rows with no outcome.

    It empties `output` as it goes, so that no table is held twice.
    """
    forecasts = _common_forecasts(sample, joined(_taken(output.forecasts)), models, settings)
    drivers = _keyed(_taken(output.drivers), sample, ["measure", "value", "effect"])
    weights = _keyed(_taken(output.weights), sample, ["measure", "weight"])
    return {
        "forecasts": forecasts,
        "drivers": drivers,
        "weights": weights,
        "measures": _measures(output.catalogues, [*news.channels, *news.flow]),
        "news_days": _news_days(sample, settings),
        "stocks": pd.DataFrame(
            {
                "ticker": stock.ticker,
                "exchange": sample.clock.exchange,
                "source": stock.daily.source,
                "jumps": stock.daily.has_jumps,
                "market_wide": sample.market_wide,
                "stories": len(stock.stories),
            }
            for stock in sample.forecast_stocks
        ),
    }


def run_frames(parts: list[dict[str, pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """All the samples' frames together, with the forecasts parted into scored and pending. It empties the parts."""
    frames = {}
    for name in list(parts[0]):
        if name not in ("forecasts", "drivers", "weights"):
            frames[name] = pd.concat([part[name] for part in parts], ignore_index=True)
            continue
        frame = joined([part.pop(name) for part in parts])
        for column in frame.columns.intersection(_CATEGORIES):
            names = frame[column].cat
            frame[column] = names.set_categories(names.categories[np.sort(names.codes.unique())])
        keys = frame["date"], frame["ticker"].cat.codes, frame["target"].cat.codes
        frames[name] = _moved(frame, np.lexsort(keys))
    frames["drivers"] = frames["drivers"].astype({"value": np.float32, "effect": np.float32})
    made = frames["forecasts"]
    pending = made.loc[made.pop("pending"), [*FORECAST_KEYS, "forecast", "lower", "upper"]]
    scored = _moved(made, made["actual"].notna().to_numpy())
    return frames | {
        "forecasts": scored[[*FORECAST_KEYS, "forecast", "actual"]],
        "intervals": scored[[*FORECAST_KEYS, "lower", "upper"]],
        "pending": pending,
        "measures": frames["measures"].drop_duplicates("name"),
    }


def sessions_funnel(samples: list[Sample], scored: int, settings: VolatilitySettings) -> Funnel:
    """Stock-sessions at the shortest horizon, from the start of the news to the last one forecast."""
    spanned = measured = warm = asked = 0
    for sample in samples:
        begins = int(sample.stories["session"].min())
        start = np.searchsorted(sample.clock.dates, np.datetime64(settings.start or "1900"))
        for stock in sample.forecast_stocks:
            rows = stock.rows[stock.rows <= sample.last]
            spanned += sample.last + 1 - begins
            measured += len(rows)
            asked += len(rows[rows >= start])
            warm += len(rows[rows >= stock.first])
    funnel = Funnel("stock-sessions", spanned, "In the span of the news")
    funnel.keep("With recent prices", measured, "no variance for the session or month before")
    funnel.keep("In the dates asked", asked, "before the start; they serve for training")
    funnel.keep("Enough history", warm, "in the warm-up, or before the stock's first story")
    funnel.keep("Scored", scored, "the outcome is unknown, or not every model could forecast it")
    return funnel


def _common_forecasts(
    sample: Sample, made: pd.DataFrame, models: list[str], settings: VolatilitySettings
) -> pd.DataFrame:
    """The rows that every model forecast, with their outcomes. It empties `made`.

    Each fact is worked out for a table of horizons by stocks by sessions, in which a row has its `cell`.
    """
    variance = [stock.daily.variance for stock in sample.stocks]
    labels = np.array([[mean_ahead(own, length) for own in variance] for length in settings.horizons])
    cell = _places(made["horizon"].astype("category"), settings.horizons) * len(variance)
    cell += _places(made["ticker"], [stock.ticker for stock in sample.stocks])
    cell = cell * len(sample.clock) + made["session"].to_numpy()

    session = np.arange(len(sample.clock))
    beyond = session > sample.last
    counts = np.bincount(cell[np.isfinite(made["forecast"])], minlength=labels.size).reshape(labels.shape)
    common = (counts == len(models)) & (session >= np.c_[[stock.first for stock in sample.stocks]])
    if settings.end:
        common &= ~beyond
    last_measured = np.c_[[np.flatnonzero(np.isfinite(own))[-1] for own in variance]]
    pending = beyond | np.array([session + length - 1 > last_measured for length in settings.horizons])

    kept = np.flatnonzero(common.ravel()[cell])
    kept = kept[np.argsort(_places(made["model"], MODELS).astype(np.int8)[kept], kind="stable")]
    rows, cell = _moved(made, kept), cell[kept]
    outcomes = {"actual": np.where(beyond, np.nan, labels).ravel()[cell], "pending": pending.ravel()[cell]}
    return _dated(rows.assign(**outcomes), sample)


def _places(column: pd.Series, among: Iterable[object]) -> np.ndarray:
    """The position of each value of a column of categories."""
    return pd.Index(list(among)).get_indexer(column.cat.categories).astype(np.int32)[column.cat.codes]


def _moved(frame: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """These rows. It empties the frame a column at a time, so that the table is not held twice."""
    return pd.DataFrame({name: frame.pop(name).array[rows] for name in list(frame)}, copy=False)


def _taken(items: list[Item]) -> list[Item]:
    taken, items[:] = items[:], []
    return taken


def _keyed(frames: list[pd.DataFrame], sample: Sample, columns: list[str]) -> pd.DataFrame:
    if frames:
        return _dated(joined(frames), sample)[[*FORECAST_KEYS, *columns]]
    types = {"date": "datetime64[s]"} | dict.fromkeys(_CATEGORIES, pd.CategoricalDtype(pd.Index([], "str")))
    return pd.DataFrame(
        {column: pd.Series(dtype=types.get(column, float)) for column in [*FORECAST_KEYS, *columns]}
    )


def _dated(rows: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    target = rows["horizon"].astype("category").cat.rename_categories(target_of)
    target = target.cat.set_categories(target.cat.categories.astype("str"), rename=True)
    return rows.assign(date=sample.clock.dates[rows["session"]], target=target).drop(
        columns=["session", "horizon"]
    )


def _news_days(sample: Sample, settings: VolatilitySettings) -> pd.DataFrame:
    """`stories` belong to the session. `seen` are the previous session's and, from the open, the night's."""
    session, overnight = (sample.stories[column].to_numpy() for column in ("session", "overnight"))
    parts = []
    for stock in sample.forecast_stocks:
        stories, night = (
            np.bincount(session[stock.stories], weights, len(sample.clock)).astype(int)
            for weights in (None, overnight[stock.stories])
        )
        seen = np.append(0, stories[:-1]) + night * (settings.origin == "open")
        rows = stock.first + np.flatnonzero((stories + seen)[stock.first : sample.last + 1])
        dates = sample.clock.dates[rows]
        parts.append(
            pd.DataFrame(
                {"date": dates, "ticker": stock.ticker, "stories": stories[rows], "seen": seen[rows]}
            )
        )
    return pd.concat(parts)


def _measures(catalogues: list[pd.DataFrame], channels: list[Channel]) -> pd.DataFrame:
    """The catalogue of the measures, each with the definition of its channel."""
    catalogue = pd.concat([pd.DataFrame(columns=list(CATALOGUE)).astype(CATALOGUE), *catalogues])
    defined = pd.DataFrame(
        asdict(channel) | {"channel": channel.name, "excluded": "\n".join(channel.excluded)}
        for channel in channels
    )
    defined = defined.astype({"source": "str", "topic": "str"}).rename(columns={"source": "only_source"})
    return catalogue.drop_duplicates("name").merge(defined.drop_duplicates("channel"), "left", "channel")
