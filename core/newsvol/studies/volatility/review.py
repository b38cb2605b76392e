"""Questions to a finished volatility run: its series, its record in any period, and what moved a forecast."""

import datetime
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from newsvol.features.channels import Channel, membership
from newsvol.features.news_flow import MARKET_NEWS
from newsvol.features.stories import place_on_clock
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import ONE_DAY, session_clock
from newsvol.store import news
from newsvol.store.project import Project
from newsvol.studies.result import Result, Table
from newsvol.studies.runs import Run, data_of
from newsvol.studies.volatility import scores
from newsvol.studies.volatility.in_sample import most_selected
from newsvol.studies.volatility.method import describe
from newsvol.studies.volatility.settings import MODELS, TWINS, VolatilitySettings
from newsvol.studies.volatility.tables import LOSS_NAMES, TARGETS, as_tables
from newsvol.text.topics import assign_topics

Day = datetime.date | np.datetime64 | str
IN_SAMPLE = ("selected", "coefficients", "fit", "news_statistics", "provider_overlap")


class Review:
    """`settings` are the run's own; they hold its origin, seed and topic rules."""

    losses = LOSS_NAMES

    def __init__(self, result: Result, settings: VolatilitySettings) -> None:
        self._frames = result.frames()
        self._settings = settings
        self._stocks = self._frames["stocks"].set_index("ticker")
        self._records: dict[str, scores.Record] = {}
        scored = self._frames["accuracy"]
        self.targets = {target: words for target, words in TARGETS.items() if target in set(scored["target"])}
        self.models = {model: words for model, words in MODELS.items() if model in set(scored["model"])}
        self.pairs = [(model, twin) for model, twin in TWINS.items() if model in self.models]
        self.first, self.last = self._frames["forecasts"]["date"].agg(["min", "max"])
        self.tickers: list[str] = sorted(self._frames["forecasts"]["ticker"].unique())

    def source(self, ticker: str) -> str:
        return str(self._stocks.loc[ticker, "source"])

    def series(self, ticker: str, target: str) -> pd.DataFrame:
        """By date, `actual` and each model's forecast, in percent squared."""
        record = self._record(target)
        stock = record.tickers == ticker
        columns = {"actual": record.actual} | record.forecasts
        by_date = {name: scores.by_date(table[:, stock]) for name, table in columns.items()}
        return pd.DataFrame(by_date, index=record.dates).dropna()

    def most_moved(self, date: Day, target: str) -> str | None:
        """The stock on which news made the most difference to the verdict's loss that day, for good or ill."""
        record = self._record(target).between(date, date)
        gains = np.abs(record.gain(*self.pairs[0]))
        return record.tickers[np.nanargmax(gains)] if gains.size else None

    def interval(self, ticker: str, target: str, model: str) -> pd.DataFrame:
        return self._rows("intervals", ticker=ticker, target=target, model=model).set_index("date")[
            ["lower", "upper"]
        ]

    def news_days(self, ticker: str) -> pd.Series:
        stories = self._rows("news_days", ticker=ticker).set_index("date")["stories"]
        return stories[stories > 0]

    def explain(self, ticker: str, date: Day, target: str) -> Table:
        """The measures that moved a forecast, each with its effect as a share of the forecast without it."""
        rows = self._rows("drivers", ticker=ticker, target=target, date=pd.Timestamp(date))
        rows = rows.sort_values("effect", key=np.abs, ascending=False).astype({"model": str, "measure": str})
        moved = rows[["model", "measure", "value"]].assign(effect=np.expm1(rows["effect"]))
        note = "How far each measure moved the forecast, against its usual value."
        return replace(as_tables({"drivers": moved})["drivers"], note=note)

    def is_news(self, measure: str | None) -> bool:
        """Whether a driver is a news measure, and not a group of price terms."""
        return measure in self._measures

    def strongest_moment(self, measure: str, target: str, start: Day | None, end: Day | None) -> pd.DataFrame:
        """The driver's row, if there is one, for the forecast in the period that the measure moved most."""
        moved = self._in_period(self._rows("drivers", measure=measure, target=target), start, end)
        return moved.sort_values("effect", key=np.abs).tail(1)

    def stories(self, project: Project, ticker: str, date: Day, measure: str | None = None) -> pd.DataFrame:
        """A session's stories and those of the one before, or else those in a measure's channel and period.

        `seen` says whether the story was known when the session was forecast.
        """
        stock, reads = self._stocks.loc[ticker], self._measures.get(measure or "")
        clock = session_clock(stock["exchange"])
        session = int(np.searchsorted(clock.dates, np.datetime64(pd.Timestamp(date), "s")))
        back = int(reads["sessions_back"]) if reads else 1
        everything = stock["market_wide"] or (reads and reads["group"] == MARKET_NEWS)
        after, until = (
            pd.Timestamp(instant)
            for instant in (clock.closes[session - back - 1] - 2 * ONE_DAY, clock.closes[session])
        )
        wanted = news.NewsFilter(tickers=() if everything else (ticker,), after=after, until=until)
        stories = news.search(project, wanted, limit=None)
        placed = place_on_clock(stories, clock)
        age = session - placed["session"]
        stories = stories.assign(seen=placed["known"] < clock.edges(self._settings.origin)[session])
        if not reads:
            return stories[age.between(0, 1)]
        stories = stories[age.between(1, back) if back else (age == 0) & placed["overnight"]]
        return stories[self._in_channel(stories, reads)] if reads["group"] == "news" else stories

    def accuracy(self, target: str, start: Day | None = None, end: Day | None = None) -> dict[str, Table]:
        """`accuracy`, `tests` and `by_stock` for the period; nothing if it holds no forecast."""
        whole = self._record(target)
        record = whole.between(start, end)
        if len(record.dates) == len(whole.dates):
            return self._stored(("accuracy", "tests", "by_stock"), target)
        return as_tables(scores.accuracy_frames(record, self._settings.seed)) if len(record.dates) else {}

    def cumulative_gain(self, target: str, ticker: str | None = None) -> pd.DataFrame:
        """By date, with a column for each model that reads news."""
        return scores.cumulative_gain(self._record(target), ticker)

    def rolling_test(self, target: str, loss: str, model: str | None = None) -> pd.DataFrame:
        """By date, `better` and `worse`, for the verdict's model unless another is named."""
        if not self.pairs:
            return pd.DataFrame(columns=["better", "worse"], index=pd.DatetimeIndex([], name="date"))
        rows = self._rows("rolling_test", target=target, loss=loss, model=model or self.pairs[0][0])
        return rows.set_index("date")[["better", "worse"]]

    def drivers(self, target: str, start: Day | None = None, end: Day | None = None) -> dict[str, Table]:
        """What the fits made in the period learned, and the run's own in-sample tables.

        `refit_period` makes the in-sample tables for another period.
        """
        weights = self._in_period(self._rows("weights", target=target), start, end)
        lasso, combined = (weights[weights["model"] == model] for model in ("lhar_news", "combined"))
        frames = {}
        if len(combined):
            by_measure = _of_news(combined, self._measures).groupby(level=0, sort=False)
            learned = by_measure.agg(weight="mean", positive=lambda weight: (weight > 0).mean())
            frames["news_weights"] = learned.sort_values("weight", key=np.abs, ascending=False).reset_index()
        if len(lasso):
            fits = int((lasso["measure"] == "Constant").sum())
            frames["selected_rolling"] = most_selected(_of_news(lasso, self._measures), fits)
        return as_tables(frames) | self._stored(IN_SAMPLE, target)

    @cached_property
    def _measures(self) -> dict[str, dict]:
        return self._frames["measures"].set_index("name").to_dict("index")

    def _in_channel(self, stories: pd.DataFrame, reads: dict) -> np.ndarray:
        source, topic = (
            None if pd.isna(reads[field]) else reads[field] for field in ("only_source", "topic")
        )
        channel = Channel("", source, tuple(reads["excluded"].splitlines()), topic, int(reads["importance"]))
        prepared = stories.fillna({"source": "", "importance": 1})
        return membership(
            prepared.assign(topics=assign_topics(stories, self._settings.topic_rules)), [channel]
        )[0]

    def _in_period(self, rows: pd.DataFrame, start: Day | None, end: Day | None) -> pd.DataFrame:
        return rows[rows["date"].between(pd.Timestamp(start or self.first), pd.Timestamp(end or self.last))]

    def _record(self, target: str) -> scores.Record:
        if target not in self._records:
            self._records[target] = scores.Record.of(self._frames, target)
        return self._records[target]

    def _rows(self, name: str, **wanted: object) -> pd.DataFrame:
        frame = self._frames[name]
        return frame[np.logical_and.reduce([frame[column] == value for column, value in wanted.items()])]

    def _stored(self, names: tuple[str, ...], target: str) -> dict[str, Table]:
        frames = {name: self._frames[name] for name in names if name in self._frames}
        return as_tables({name: _for_target(frame, target) for name, frame in frames.items()})


def refit_period(
    project: Project, run: Run, target: str, start: Day | None, end: Day | None, progress: Progress
) -> dict[str, Table]:
    """A run's in-sample tables, fitted again to another period of the same data."""
    data, settings = data_of(project, run), run.settings
    period = {"start": start or settings.start, "end": end or settings.end}
    tables = describe(data, VolatilitySettings.parse(dict(settings) | period), progress)
    return {name: replace(table, frame=_for_target(table.frame, target)) for name, table in tables.items()}


def _for_target(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    """The rows of one target, where a frame has several."""
    return frame[frame["target"] == target].drop(columns="target") if "target" in frame else frame


def _of_news(weights: pd.DataFrame, measures: dict[str, dict]) -> pd.Series:
    return (
        weights.astype({"measure": str})
        .set_index("measure")["weight"]
        .loc[lambda own: own.index.isin(measures)]
    )
