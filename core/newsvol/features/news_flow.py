"""A few dozen news measures for the pooled models, each set against what is usual for the stock.

Three stories in a night are an event for most firms and a quiet night for a large bank.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from newsvol.features.channels import MOST_TOPICS, Channel, common_topics, membership
from newsvol.features.measures import (
    DAY,
    MONTH,
    WEEK,
    Block,
    Measures,
    Origin,
    join_measures,
    sum_before,
    tabulate,
)
from newsvol.market.sessions import SessionClock

MARKET_NEWS = "market news"
USUAL_HALF_LIFE = 120
PRE_MARKET = np.timedelta64(4, "h")
LATE_SESSION = np.timedelta64(2, "h")


def flow_channels(stories: pd.DataFrame) -> list[Channel]:
    """All news, its commonest topics, and its important part where a provider says which that is."""
    topics = [Channel(topic=topic) for topic in common_topics(stories)[:MOST_TOPICS]]
    return [Channel(), *topics, *([Channel(importance=3)] if (stories["importance"] >= 3).any() else [])]


def flow_measures(
    stories: pd.DataFrame,
    clock: SessionClock,
    channels: Sequence[Channel],
    origin: Origin,
    group: str = "news",
) -> Measures:
    """Unusual flow in each channel, and by tone, subject and hour in the first, which holds all news."""
    session, overnight, known = (stories[column].to_numpy() for column in ("session", "overnight", "known"))
    tone = stories["sentiment"].to_numpy()
    pre_market = known >= clock.opens[session] - PRE_MARKET
    kinds = {
        "negative stories": tone < 0,
        "positive stories": tone > 0,
        "stories on this stock alone": ~stories["tickers"].str.contains(" ", regex=False).to_numpy(bool),
    }

    def unusual(held: np.ndarray) -> np.ndarray:
        counts = np.array([np.bincount(session, row, len(clock)) for row in np.atleast_2d(held)])
        return np.sqrt(counts) - _usual(np.sqrt(counts))

    def blocks(night: dict[str, np.ndarray], day: dict[str, np.ndarray]) -> list[Block]:
        daily = Block(
            "daily", DAY, [(f"unusual {name}", sum_before(unusual(held), DAY)) for name, held in day.items()]
        )
        if origin != "open":
            return [daily]
        nightly = [(f"unusual {name}", unusual(held & overnight)) for name, held in night.items()]
        return [daily, Block("overnight", 0, nightly)]

    held = membership(stories, channels)
    names = [
        channel.name if group == "news" else f"{group.capitalize()}: {channel.name}" for channel in channels
    ]
    hours = {
        "stories while trading": ~overnight,
        "late stories": known >= clock.closes[session] - LATE_SESSION,
    }
    detail = [
        *blocks(kinds | {"pre-market stories": pre_market}, kinds | hours),
        Block("weekly", WEEK, [("unusual stories", sum_before(unusual(held[0]), WEEK) / WEEK)]),
    ]
    return join_measures(
        [
            tabulate(group, names, len(clock), blocks({"stories": held}, {"stories": held})),
            tabulate(group, names[:1], len(clock), detail),
        ]
    )


def _usual(values: np.ndarray) -> np.ndarray:
    """At t, the exponentially weighted mean up to t - 1, counted from the first session with any story.

    Until a month has passed, the sessions that are missing count as empty.
    """
    begun = np.maximum.accumulate(values > 0, axis=-1)
    sums = pd.DataFrame(np.vstack([values, begun]).T).ewm(halflife=USUAL_HALF_LIFE).sum().shift(fill_value=0)
    total, weight = np.split(sums.to_numpy().T, 2)
    return total / np.maximum(weight, MONTH)
