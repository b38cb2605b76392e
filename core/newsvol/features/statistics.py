"""How much news each provider sends, and how far providers report on the same sessions.

Both tables take prepared stories, the positions of each ticker's (as `stories_by_ticker` gives them, with an
entry for every ticker that is to count) and a range of session numbers.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from newsvol.features.channels import ALL_NEWS, MOST_TOPICS, choose_providers, common_topics, membership

QUANTILES = {"min": 0.0, "quantile_5": 0.05, "median": 0.5, "quantile_95": 0.95, "max": 1.0}
OVERLAP = ["provider", "other_provider", "topic", "coincident_percent", "days_percent", "other_days_percent"]


def news_statistics(
    stories: pd.DataFrame, by_ticker: Mapping[str, np.ndarray], sessions: range
) -> pd.DataFrame:
    """Stories and words per session, by provider. Each figure is the median of the tickers' own."""
    stories, cells = _by_ticker_and_session(stories, by_ticker, sessions)
    providers = choose_providers(stories) if by_ticker and len(sessions) > 1 else []
    rows = []
    for provider, held in zip(providers, membership(stories, providers), strict=True):
        for measure, weights in (("stories", None), ("words", stories["words"].to_numpy()[held])):
            daily = np.bincount(cells[held], weights, len(by_ticker) * len(sessions)).reshape(
                len(by_ticker), -1
            )
            spread = np.quantile(daily, list(QUANTILES.values()), axis=1)
            figures = np.median([*spread, daily.mean(axis=1), daily.std(axis=1, ddof=1)], axis=1)
            rows.append((provider.provider or "All providers", f"{measure} per day", *figures))
    return pd.DataFrame(rows, columns=["provider", "measure", *QUANTILES, "mean", "deviation"])


def provider_overlap(
    stories: pd.DataFrame, by_ticker: Mapping[str, np.ndarray], sessions: range
) -> pd.DataFrame:
    """For each pair of providers and each topic they share, pooling tickers; no rows with a single provider.

    `coincident_percent` is the days on which both had a story over the days on which either had, and the
    other two figures are each provider's share of all days.
    """
    stories, cells = _by_ticker_and_session(stories, by_ticker, sessions)
    all_days = len(by_ticker) * len(sessions)
    rows = []
    for pair in combinations(choose_providers(stories), 2):
        topics, other_topics = (common_topics(stories[held]) for held in membership(stories, pair))
        covered = {topic.casefold() for topic in other_topics}
        shared = [topic for topic in topics if topic.casefold() in covered]
        for topic in (None, *shared[:MOST_TOPICS]):
            channels = [replace(provider, topic=topic) for provider in pair]
            days, other_days = (pd.unique(cells[held]) for held in membership(stories, channels))
            both = len(np.intersect1d(days, other_days, assume_unique=True))
            shares = (
                both / (len(days) + len(other_days) - both),
                len(days) / all_days,
                len(other_days) / all_days,
            )
            rows.append((pair[0].provider, pair[1].provider, topic or ALL_NEWS, *(100 * x for x in shares)))
    return pd.DataFrame(rows, columns=OVERLAP)


def _by_ticker_and_session(
    stories: pd.DataFrame, by_ticker: Mapping[str, np.ndarray], sessions: range
) -> tuple[pd.DataFrame, np.ndarray]:
    """The stories of those sessions, once for each ticker, and a number for each one's ticker and session."""
    positions = np.concatenate([np.zeros(0, int), *by_ticker.values()])
    ticker = np.repeat(np.arange(len(by_ticker)), [len(own) for own in by_ticker.values()])
    day = stories["session"].to_numpy()[positions] - sessions.start
    inside = (day >= 0) & (day < len(sessions))
    return stories.iloc[positions[inside]], (ticker * len(sessions) + day)[inside]
