"""What a session's stories were about. Rows are in time order, and each is known at its session's close."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import entr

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
    """The measures, and the topic of each column or else `FLOW`.

    For each topic: its mean share, that share less its means over the last 5 and 22 rows, and its tone (the
    mean of share times sentiment). Then the entropy of the mean shares, and the log of the number of stories
    less its mean over 22 rows.
    """
    daily = mean_shares(shares, row, rows)
    by_topic = [daily, *(departure(daily, span) for span in MEANS), mean_shares(shares, row, rows, sentiment)]
    flow = [entr(daily).sum(axis=1), departure(np.log1p(np.bincount(row, minlength=rows)), max(MEANS))]
    owners = np.append(np.tile(np.arange(shares.shape[1]), len(by_topic)), [FLOW] * len(flow))
    return np.column_stack([*by_topic, *flow]), owners


def departure(values: np.ndarray, span: int) -> np.ndarray:
    """Each row less the mean of the `span` rows that end with it, or of as many as there are."""
    return values - pd.DataFrame(values).rolling(span, min_periods=1).mean().to_numpy().reshape(values.shape)
