"""The out-of-sample record of one target: losses, tests and interval coverage, for any period."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from newsvol.evaluation.comparisons import (
    LEVEL,
    Comparison,
    clark_west_gains,
    confidence_set,
    diebold_mariano,
    holm,
    rolling_diebold_mariano,
)
from newsvol.evaluation.losses import LOSSES, mincer_zarnowitz_r2
from newsvol.studies.volatility.settings import MODELS, TWINS

ROLLING_SESSIONS = 250
# A test is not trusted on fewer sessions than this, or on fewer labels that do not overlap.
FEWEST_SESSIONS, FEWEST_HORIZONS = 20, 5
ALL_DAYS, NEWS_DAYS = "All days", "News days"


@dataclass(frozen=True, eq=False)
class Record:
    """Arrays of sessions by stocks, NaN where there is no forecast. Every model has the same rows.

    `covered` says whether each model's interval held the outcome, and `news` whether a story had come since
    the close two sessions before.
    """

    horizon: int
    dates: pd.DatetimeIndex
    tickers: pd.Index
    actual: np.ndarray
    forecasts: dict[str, np.ndarray]
    covered: dict[str, np.ndarray]
    news: np.ndarray

    @classmethod
    def of(cls, frames: dict[str, pd.DataFrame], target: str) -> Self:
        """From a result's `forecasts`, `intervals` and `news_days`."""
        chosen = (frames["forecasts"]["target"] == target).to_numpy()
        rows, bands, days = frames["forecasts"], frames["intervals"], frames["news_days"]
        if not chosen.all():
            rows, bands = rows[chosen], bands[chosen]
        session, dates = pd.factorize(rows["date"], sort=True)
        stock, tickers = pd.factorize(rows["ticker"], sort=True)
        tickers = pd.Index(list(tickers))
        model, models = pd.factorize(rows["model"])
        place = session * len(tickers) + stock
        actual = np.full((len(dates), len(tickers)), np.nan)
        actual.ravel()[place] = rows["actual"].to_numpy(float)
        place += model * actual.size

        def by_model(values: pd.Series) -> dict[str, np.ndarray]:
            tables = np.full((len(models), *actual.shape), np.nan)
            tables.ravel()[place] = values.to_numpy()
            return {name: tables[list(models).index(name)] for name in MODELS if name in list(models)}

        inside = rows["actual"].between(bands["lower"], bands["upper"])
        seen = days.assign(ticker=days["ticker"].astype(str)).pivot(
            index="date", columns="ticker", values="seen"
        )
        return cls(
            horizon_of(target),
            pd.DatetimeIndex(dates, name="date"),
            tickers,
            actual,
            by_model(rows["forecast"]),
            by_model(inside),
            seen.reindex(index=dates, columns=tickers).to_numpy(float) > 0,
        )

    def between(self, start: object = None, end: object = None) -> "Record":
        rows = self.dates.slice_indexer(*(pd.Timestamp(day) if day else None for day in (start, end)))
        stocks = np.isfinite(self.actual[rows]).any(axis=0)

        def cut(table: np.ndarray) -> np.ndarray:
            return table[rows][:, stocks]

        forecasts, covered = (
            {model: cut(part[model]) for model in part} for part in (self.forecasts, self.covered)
        )
        return Record(
            self.horizon,
            self.dates[rows],
            self.tickers[stocks],
            cut(self.actual),
            forecasts,
            covered,
            cut(self.news),
        )

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(model, twin) for model, twin in TWINS.items() if model in self.forecasts]

    @property
    def fewest_sessions(self) -> int:
        return fewest_sessions(self.horizon)

    def loss(self, model: str, name: str = "qlike") -> np.ndarray:
        return LOSSES[name].of(self.actual, self.forecasts[model])

    def gain(self, model: str, twin: str, name: str = "qlike") -> np.ndarray:
        """The twin's loss less the model's; rounding error between equal forecasts is no gain."""
        same = np.abs(self.forecasts[model] / self.forecasts[twin] - 1) < 1e-7
        return np.where(same, 0, self.loss(twin, name) - self.loss(model, name))

    def pooled_test(self, gains: np.ndarray) -> Comparison:
        """Stocks move together, so their gains are averaged by date before they are tested."""
        return self._test(by_date(gains))

    def stock_tests(self, gains: np.ndarray) -> pd.DataFrame:
        """Each stock's `statistic` and its two-sided `p_holm`, corrected for the number of stocks.

        Both are missing for a stock with too few sessions.
        """
        tests = [self._test(column) for column in gains.T]
        corrected = holm(np.array([test.p_differs for test in tests]))
        table = pd.DataFrame({"statistic": [float(test.statistic) for test in tests], "p_holm": corrected})
        table.loc[[test.nobs < self.fewest_sessions for test in tests]] = np.nan
        return table

    def _test(self, gains: np.ndarray) -> Comparison:
        gains = gains[np.isfinite(gains)]
        if len(gains) < self.fewest_sessions:
            return Comparison(np.zeros(()), len(gains))
        return diebold_mariano(gains, self.horizon)


def fewest_sessions(horizon: int) -> int:
    return max(FEWEST_SESSIONS, FEWEST_HORIZONS * horizon)


def target_of(horizon: int) -> str:
    return f"variance_h{horizon}"


def horizon_of(target: str) -> int:
    return int(target.removeprefix("variance_h"))


def by_date(values: np.ndarray) -> np.ndarray:
    return pd.DataFrame(values).mean(axis=1).to_numpy()


def accuracy_frames(record: Record, seed: int) -> dict[str, pd.DataFrame]:
    frames = {"accuracy": accuracy(record, seed)}
    return frames | {"tests": tests(record), "by_stock": by_stock(record)} if record.pairs else frames


def accuracy(record: Record, seed: int) -> pd.DataFrame:
    """Each model's five losses, its place in the confidence set and its intervals' coverage, best first."""
    held = np.isfinite(record.actual)
    rows = [
        {"model": model}
        | {name: loss.score(np.nanmean(record.loss(model, name))) for name, loss in LOSSES.items()}
        | {
            "r2": np.mean(
                [
                    mincer_zarnowitz_r2(y[own], f[own])
                    for y, f, own in zip(record.actual.T, table.T, held.T, strict=True)
                ]
            ),
            "coverage": np.nanmean(record.covered[model]),
        }
        for model, table in record.forecasts.items()
    ]
    table = pd.DataFrame(rows).set_index("model")
    if "lhar" in table.index:
        table.insert(1, "qlike_ratio", table["qlike"] / table.loc["lhar", "qlike"])
    if len(record.dates) >= record.fewest_sessions:
        losses = pd.DataFrame({model: by_date(record.loss(model)) for model in record.forecasts})
        table["confidence_p"] = confidence_set(losses, seed, record.horizon)
    return table.assign(forecasts=held.sum()).sort_values("qlike", kind="stable").reset_index()


def tests(record: Record) -> pd.DataFrame:
    """Each model that reads news against its twin: on every loss, and on news days alone. Too few give no test."""
    rows = []
    for model, twin in record.pairs:
        for days, name in [*((ALL_DAYS, name) for name in LOSSES), (NEWS_DAYS, "qlike")]:
            held = np.isfinite(record.actual) & (record.news | (days == ALL_DAYS))
            if not held.any():
                continue
            with_news, without = (
                LOSSES[name].score(record.loss(each, name)[held].mean()) for each in (model, twin)
            )
            gains = np.where(held, record.gain(model, twin, name), np.nan)
            pooled, stocks = record.pooled_test(gains), record.stock_tests(gains)
            decided = stocks["p_holm"] < LEVEL
            tested = {
                "statistic": float(pooled.statistic),
                "p_value": float(pooled.p_better),
                "stocks_better": (decided & (stocks["statistic"] > 0)).mean(),
                "stocks_worse": (decided & (stocks["statistic"] < 0)).mean(),
                "clark_west_p": _clark_west(record, model, twin) if name == "mse" else np.nan,
            }
            rows.append(
                {
                    "model": model,
                    "twin": twin,
                    "days": days,
                    "loss": name,
                    "with_news": with_news,
                    "without_news": without,
                    "ratio": with_news / without,
                    **(tested if pooled.nobs >= record.fewest_sessions else dict.fromkeys(tested, np.nan)),
                    "forecasts": held.sum(),
                }
            )
    return pd.DataFrame(rows)


def by_stock(record: Record) -> pd.DataFrame:
    """Each stock's QLIKE with and without news, and its Holm-corrected test."""
    parts = []
    for model, twin in record.pairs:
        with_news, without = (np.nanmean(record.loss(each), axis=0) for each in (model, twin))
        losses = {"with_news": with_news, "without_news": without, "ratio": with_news / without}
        counts = {"forecasts": np.isfinite(record.actual).sum(axis=0)}
        table = pd.DataFrame({"ticker": record.tickers, "model": model} | losses)
        parts.append(table.join(record.stock_tests(record.gain(model, twin))).assign(**counts))
    return pd.concat(parts, ignore_index=True)


def cumulative_gain(record: Record, ticker: str | None = None) -> pd.DataFrame:
    """By date, each news model's QLIKE gain over its twin so far: one stock's, or the stocks' mean."""
    stocks = slice(None) if ticker is None else record.tickers == ticker
    gains = {model: by_date(record.gain(model, twin)[:, stocks]) for model, twin in record.pairs}
    return pd.DataFrame(gains, index=record.dates).dropna().cumsum()


def rolling_test(record: Record, model: str, twin: str, loss: str) -> pd.DataFrame:
    """By date, the share of stocks on which news was `better` or `worse` over their last 250 forecasts."""
    outcomes = np.full(record.actual.shape, np.nan)
    for stock, gains in enumerate(record.gain(model, twin, loss).T):
        held = np.flatnonzero(np.isfinite(gains))
        if len(held) >= ROLLING_SESSIONS:
            test = rolling_diebold_mariano(gains[held], ROLLING_SESSIONS, record.horizon)
            outcomes[held[ROLLING_SESSIONS - 1 :], stock] = np.sign(test.statistic) * (test.p_differs < LEVEL)
    shares = {"better": by_date(np.maximum(outcomes, 0)), "worse": by_date(np.maximum(-outcomes, 0))}
    return pd.DataFrame(shares, index=record.dates).dropna().abs()


def _clark_west(record: Record, model: str, twin: str) -> float:
    gains = clark_west_gains(record.actual, record.forecasts[twin], record.forecasts[model])
    return float(record.pooled_test(np.where(record.gain(model, twin, "mse") == 0, 0, gains)).p_better)
