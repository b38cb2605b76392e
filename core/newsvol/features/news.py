"""The 154 measures of a news channel: 28 daily, 16 overnight, 19 weekly, 19 monthly and 72 across periods.

In row t, "the day" is session t - 1, from the close of t - 2 to its own. A week and a month are the 5 and 22
sessions that end with it, and the night runs from its close to the open of t.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.features.channels import Channel, membership
from newsvol.features.measures import (
    CHANGES,
    DAY,
    SIZES,
    Block,
    Measures,
    Named,
    Origin,
    horizons_at,
    sum_before,
    tabulate,
    transformed,
)
from newsvol.market.sessions import SessionClock

# In a session of 390 minutes these give 78, 13 and 3 intervals.
BURST_MINUTES = (5, 30, 130)
BURST_POWERS = (2, 4)
_MINUTES_PER_DAY = 1440


@dataclass(frozen=True, eq=False)
class _Flow:
    """Stories and words per session over a period of `sessions`, and its sentiment; channels by sessions."""

    stories: np.ndarray
    words: np.ndarray
    sentiment: np.ndarray
    sessions: int = DAY

    def before(self, sessions: int) -> "_Flow":
        """At t, the flow over t - sessions to t - 1. Its sentiment is the sign of the daily mean."""
        stories, words, tone = (
            sum_before(daily, sessions) for daily in (self.stories, self.words, self.sentiment)
        )
        return _Flow(stories / sessions, words / sessions, np.sign(tone), sessions)

    @property
    def busy(self) -> np.ndarray:
        return self.stories >= (2 if self.sessions == DAY else 1)

    @property
    def busy_label(self) -> str:
        return "two or more stories" if self.sessions == DAY else "a story or more a day"

    @property
    def tones(self) -> dict[str, np.ndarray]:
        return {"positive": self.sentiment > 0, "negative": self.sentiment < 0}


class _Arrivals:
    """Stories as they fall into a table of channels by sessions, once for each channel that holds them."""

    def __init__(self, stories: pd.DataFrame, channels: Sequence[Channel], sessions: int) -> None:
        channel, story = np.nonzero(membership(stories, channels))
        session, self.words, self.labels, self.minute, self.timed = (
            stories[column].to_numpy()[story]
            for column in ("session", "words", "sentiment", "minute", "timed")
        )
        self.shape = (len(channels), sessions)
        self.cells = channel * sessions + session

    def total(self, cells: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(cells, weights, self.shape[0] * self.shape[1]).reshape(self.shape).astype(float)

    def flow(self) -> _Flow:
        stories, words, tone = (
            self.total(self.cells, weights) for weights in (None, self.words, self.labels)
        )
        return _Flow(stories, words, np.sign(tone))

    def mixed(self) -> np.ndarray:
        return (self.total(self.cells, self.labels > 0) > 0) & (self.total(self.cells, self.labels < 0) > 0)

    def bursts(self) -> Named:
        """The sum over a session's intervals of (stories or words)^k. A story with no time is in none."""
        for minutes in BURST_MINUTES:
            places = (self.cells * _MINUTES_PER_DAY + self.minute // minutes)[self.timed]
            intervals, interval_of = np.unique(places, return_inverse=True)
            for unit, weights in (("stories", None), ("words", self.words[self.timed])):
                amounts = np.bincount(interval_of, weights).astype(float)
                for power in BURST_POWERS:
                    name = f"burst of {unit} in {minutes} minutes (power {power})"
                    yield name, self.total(intervals // _MINUTES_PER_DAY, amounts**power)


def news_measures(
    stories: pd.DataFrame, clock: SessionClock, channels: Sequence[Channel], origin: Origin = "open"
) -> Measures:
    """The measures of stories prepared on this clock: 154 a channel, or 138 at the previous close."""
    arrivals = _Arrivals(stories, channels, len(clock))
    by_session = arrivals.flow()
    day = by_session.before(DAY)
    blocks = []
    for horizon, sessions in horizons_at(origin).items():
        if sessions == 0:
            night = _Arrivals(stories[stories["overnight"]], channels, len(clock))
            series = [*_amount_and_tone(night.flow()), ("both good and bad news", night.mixed())]
        elif sessions == DAY:
            within_day = [("both good and bad news", arrivals.mixed()), *arrivals.bursts()]
            series = [
                *_amount_and_tone(day),
                *((name, sum_before(values, DAY)) for name, values in within_day),
            ]
        else:
            series = [*_amount_and_tone(by_session.before(sessions)), *_bursts_by_day(by_session, sessions)]
        blocks.append(Block(horizon, sessions, series))
    for period, sessions in CHANGES.items():
        blocks.append(
            Block(f"{period} to day", sessions + DAY, _comparisons(day, day.before(sessions), period))
        )
    return tabulate("news", [channel.name for channel in channels], len(clock), blocks)


def stories_behind(
    stories: pd.DataFrame, channels: Sequence[Channel], measure: pd.Series, session: int
) -> pd.DataFrame:
    """The prepared stories in the channel and period that a catalogue row reads for `session`."""
    if measure["group"] != "news":
        return stories.iloc[:0]
    age, back = session - stories["session"], measure["sessions_back"]
    in_period = stories[age.between(1, back) if back else (age == 0) & stories["overnight"]]
    channel = {channel.name: channel for channel in channels}[measure["channel"]]
    return in_period[membership(in_period, [channel])[0]]


def _amount_and_tone(flow: _Flow) -> Named:
    per = "" if flow.sessions == DAY else " a day"
    yield from transformed(f"stories{per}", flow.stories, SIZES)
    yield "any story", flow.stories > 0
    yield from transformed(f"words{per}", flow.words, SIZES)
    yield from transformed("sentiment", flow.sentiment, ("", "positive", "negative"))
    yield flow.busy_label, flow.busy
    for tone, felt in flow.tones.items():
        yield f"{tone}, with {flow.busy_label}", felt & flow.busy


def _bursts_by_day(by_session: _Flow, sessions: int) -> Named:
    for unit, amounts in (("stories", by_session.stories), ("words", by_session.words)):
        for power in BURST_POWERS:
            yield f"burst of {unit} in a day (power {power})", sum_before(amounts**power, sessions)


def _comparisons(day: _Flow, earlier: _Flow, period: str) -> Named:
    """The day against the day, week or month before it: 24 measures."""
    change = day.stories - earlier.stories
    yield from transformed("change in stories", change)
    yield from transformed("change in words", day.words - earlier.words)
    yield f"{day.busy_label} after a busy {period}", day.busy & earlier.busy
    turned = day.sentiment * earlier.sentiment < 0
    yield "sentiment turned", turned
    for tone, felt in day.tones.items():
        yield f"sentiment turned {tone}", turned & felt
        yield f"more stories, and {tone}", (change > 0) & felt
        yield f"fewer stories after a {tone} {period}", (change < 0) & earlier.tones[tone]
        yield f"{tone} after a busy {period}", felt & earlier.busy
