"""Parting the news from its prices, and changing nothing else about it.

News here is all that a model reads and its no-news twin does not: stories, surprises and search interest.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.desk.hindsight import Snapshot
from newsvol.studies.dataset import Dataset

WEEK = np.timedelta64(7, "D")
# Over two quarters: the longest forecast reads one quarter's news for the next, and a story moved back by
# less could report the very outcome. A short history has only short horizons, and keeps a quarter of itself.
NEAREST_WEEKS = 27
_A_MONDAY = np.datetime64("1970-01-05", "s")


@dataclass(frozen=True, eq=False)
class Shift:
    """Each of `weeks` gives its news to the one that is `steps` later; the last ones go round to the first.

    Weekdays and local times of day stay, and a week's stories and surprises move together.
    """

    weeks: np.ndarray
    steps: int

    def __str__(self) -> str:
        return f"Shifted by {self.steps} weeks"

    def apply(self, real: Snapshot) -> Dataset:
        data, frames = real.dataset(), real.frames
        stories, surprises = (self._moved(frames[kind], data) for kind in ("news", "surprises"))
        return real.dataset(news=stories, surprises=surprises, trends=self._rolled(frames["trends"]))

    def _moved(self, rows: pd.DataFrame, data: Dataset) -> pd.DataFrame:
        clock = data.main_clock()
        week = _weeks_of(rows, clock.zone)
        place = pd.Index(self.weeks).get_indexer(week)
        by = np.where(place >= 0, np.roll(self.weeks, -self.steps)[place] - week, 0) * WEEK
        local = rows["time"].dt.tz_convert(clock.zone).dt.tz_localize(None) + by
        time = local.dt.tz_localize(clock.zone, np.zeros(len(rows), bool), "shift_forward")
        moved = rows.assign(time=time.dt.tz_convert("UTC"), date=rows["date"] + by)
        return moved.iloc[np.argsort(clock.known_at(moved), kind="stable")]

    def _rolled(self, trends: pd.DataFrame) -> pd.DataFrame:
        """Months are not whole weeks, so a series keeps its dates, and its values go round by the same share."""
        days = (trends["end"] - trends["start"]).dt.days + 1
        inside = np.flatnonzero(pd.Series(_week_numbers(trends["end"])).between(*self.weeks[[0, -1]]))
        series = trends.fillna({"region": ""}).assign(length=np.digitize(days, [2, 28])).iloc[inside]
        values = trends["value"].to_numpy(copy=True)
        for own in series.groupby(["term", "region", "length"]).indices.values():
            rows = inside[own]
            unit = 7 if days.iloc[rows[0]] == 1 else 1
            values[rows] = np.roll(
                values[rows], unit * round(len(rows) * self.steps / len(self.weeks) / unit)
            )
        return trends.assign(value=values)


@dataclass(frozen=True)
class Shuffle:
    """Each stock's prices go under the ticker that `partners` gives it.

    That comes to giving it the partner's news, and leaves every headline beside the tag and the company
    name that belong to it.
    """

    partners: dict[str, str]

    def __str__(self) -> str:
        ticker = min(self.partners)
        return f"{ticker} with {self.partners[ticker]}'s news, and so on"

    def apply(self, real: Snapshot) -> Dataset:
        def renamed(rows: pd.DataFrame) -> pd.DataFrame:
            tickers = rows["ticker"].map(self.partners).fillna(rows["ticker"]).astype("str")
            return rows.assign(ticker=tickers).sort_values("ticker", kind="stable", ignore_index=True)

        return real.dataset(**{kind: renamed(real.frames[kind]) for kind in ("prices", "bars", "realized")})


def shifts(real: Snapshot, most: int, random: np.random.Generator) -> list[Shift]:
    """Up to `most` shifts, one from each equal stretch of those possible, since neighbours give like results.

    Only weeks that have news take part, so gaps in the coverage stay. The first and the last keep theirs, so
    that the news begins and ends when it did, and with it the forecasts.
    """
    zone = real.dataset().main_clock().zone
    stories, surprises = (_weeks_of(real.frames[kind], zone) for kind in ("news", "surprises"))
    weeks = np.union1d(stories, surprises)
    weeks = weeks[(weeks > stories.min()) & (weeks < stories.max())]
    nearest = min(NEAREST_WEEKS, len(weeks) // 4 + 1)
    stretches = np.array_split(np.arange(nearest, len(weeks) - nearest + 1), min(most, len(weeks) + 1))
    return [Shift(weeks, int(random.choice(steps))) for steps in stretches if len(steps)]


def shuffles(real: Snapshot, tickers: list[str], most: int, random: np.random.Generator) -> list[Shuffle]:
    """Up to `most` shuffles. Each exchange's stocks stand in a random ring, which each draw turns further.

    So no stock keeps its own news, unless it is alone on its exchange, and the real pairing is one turn like
    any other.
    """
    data, stocks = real.dataset(), pd.Series(random.permutation(sorted(tickers)), dtype=object)
    exchanges = stocks.map(lambda ticker: data.clock(ticker).exchange)
    rings = [ring.tolist() for _, ring in stocks.groupby(exchanges) if len(ring) > 1]
    turns = range(min(most, max(map(len, rings), default=1) - 1))
    return [
        Shuffle(
            {
                ticker: ring[(place + 1 + turn % (len(ring) - 1)) % len(ring)]
                for ring in rings
                for place, ticker in enumerate(ring)
            }
        )
        for turn in turns
    ]


def _weeks_of(rows: pd.DataFrame, zone: str) -> np.ndarray:
    return _week_numbers(rows["time"].dt.tz_convert(zone).dt.tz_localize(None).fillna(rows["date"]))


def _week_numbers(local: pd.Series) -> np.ndarray:
    return (local.to_numpy("datetime64[s]") - _A_MONDAY) // WEEK
