"""What a session's stories were about, as measures for the VIX and volatility studies."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import entr

from newsvol.features.measures import DAY, Block, Measures, Origin, sum_before, tabulate
from newsvol.market.sessions import SessionClock

MEANS = (5, 22)
# The place of the measures that belong to no one topic.
FLOW = -1


def mean_shares(
    shares: np.ndarray, row: np.ndarray, rows: int, signs: np.ndarray | None = None
) -> np.ndarray:
    """For each row, the mean over its stories of each topic's share, times the story's sign if one is given.

    `row` gives each story's row. A story with no share in any topic does not count.
    """
    counted = shares.any(axis=1)
    weights = (counted if signs is None else counted * signs).astype(shares.dtype)
    sums = csr_array((weights, (row, np.arange(len(row)))), shape=(rows, len(row))) @ shares
    return sums / np.maximum(np.bincount(row, counted, rows), 1)[:, None]


def topic_measures(
    shares: np.ndarray, sentiment: np.ndarray, row: np.ndarray, rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """The measures of rows in time order, each known at its close, and each column's topic or else `FLOW`.

    For each topic: its mean share, that share less its means over the last 5 and 22 rows, and its tone (the
    mean of share times sentiment). Then the entropy of the mean shares, and the log of the number of stories
    less its mean over 22 rows.
    """
    daily = mean_shares(shares, row, rows)
    by_topic = [daily, *(departure(daily, span) for span in MEANS), mean_shares(shares, row, rows, sentiment)]
    flow = [entr(daily).sum(axis=1), departure(np.log1p(np.bincount(row, minlength=rows)), max(MEANS))]
    owners = np.append(np.tile(np.arange(shares.shape[1]), len(by_topic)), [FLOW] * len(flow))
    return np.column_stack([*by_topic, *flow]), owners


def share_measures(
    stories: pd.DataFrame, shares: np.ndarray, names: Sequence[str], clock: SessionClock, origin: Origin
) -> Measures:
    """ln(1 + each topic's summed share of the stories), on the day before and, from the open, overnight."""

    def by_session(counted: np.ndarray) -> np.ndarray:
        return np.array([np.bincount(stories["session"], own * counted, len(clock)) for own in shares.T])

    sums = {("daily", DAY): sum_before(by_session(np.ones(len(stories))), DAY)}
    if origin == "open":
        sums["overnight", 0] = by_session(stories["overnight"].to_numpy())
    blocks = [Block(*horizon, [("share (log)", np.log1p(summed))]) for horizon, summed in sums.items()]
    return tabulate("topics", names, len(clock), blocks)


def departure(values: np.ndarray, span: int) -> np.ndarray:
    """Each row less the mean of the `span` rows that end with it, or of as many as there are."""
    return values - pd.DataFrame(values).rolling(span, min_periods=1).mean().to_numpy().reshape(values.shape)
