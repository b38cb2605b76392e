"""Channels: the streams, by provider, topic and importance, that news measures are made from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from newsvol.text.topics import split_topics

MOST_CHANNELS = 31
MOST_PROVIDERS = 3
MOST_TOPICS = 6
SMALLEST_PROVIDER_SHARE = 0.05
ALL_NEWS = "All news"
IMPORTANCE = {2: "medium importance and up", 3: "high importance and up", 4: "top importance"}


@dataclass(frozen=True)
class Channel:
    """The stories of a provider, on a topic (None for any), of at least some importance.

    With no `source` it takes every provider but the `excluded`. `provider` is only what to call them.
    """

    provider: str = ""
    source: str | None = None
    excluded: tuple[str, ...] = ()
    topic: str | None = None
    importance: int = 1

    @property
    def name(self) -> str:
        return " / ".join(
            filter(None, (self.provider, self.topic or ALL_NEWS, IMPORTANCE.get(self.importance)))
        )


def membership(stories: pd.DataFrame, channels: Sequence[Channel]) -> np.ndarray:
    """Whether each channel (a row) holds each prepared story (a column). Topics match whatever their case."""
    source_codes, sources = pd.factorize(stories["source"])
    topic_codes, listings = pd.factorize(stories["topics"])
    topics = [{None, *split_topics(listing.casefold())} for listing in listings.tolist()]
    importance, providers = stories["importance"].to_numpy(), sources.tolist()
    held = np.empty((len(channels), len(stories)), bool)
    for row, channel in enumerate(channels):
        topic = channel.topic and channel.topic.casefold()
        provided = np.array(
            [channel.source in (None, s) and s not in channel.excluded for s in providers], bool
        )
        on_topic = np.array([topic in listed for listed in topics], bool)
        held[row] = provided[source_codes] & on_topic[topic_codes] & (importance >= channel.importance)
    return held


def choose_channels(stories: pd.DataFrame) -> list[Channel]:
    """At most 31 channels that suit these prepared stories, which must precede the first forecast.

    Each provider has all its news and its six commonest topics, at each level of importance that it uses.
    Past the limit the emptiest go. Any story, whoever sends it and when, is in one provider's "All news".
    """
    sizes: dict[Channel, float] = {}
    for provider in choose_providers(stories):
        own = stories[membership(stories, [provider])[0]]
        levels = [1, *np.unique(own["importance"])[1:].tolist()]
        topics = [None, *common_topics(own)[:MOST_TOPICS]]
        candidates = [
            replace(provider, topic=topic, importance=level) for topic in topics for level in levels
        ]
        for channel, size in zip(candidates, membership(own, candidates).sum(axis=1), strict=True):
            if channel == provider:
                sizes[channel] = np.inf
            elif 0 < size < len(own):
                sizes[channel] = size
    kept = set(sorted(sizes, key=lambda channel: -sizes[channel])[:MOST_CHANNELS])
    return [channel for channel in sizes if channel in kept]


def choose_providers(stories: pd.DataFrame) -> list[Channel]:
    """All the news of up to three providers, largest first. The last also takes every source not named."""
    counts = stories["source"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    enough = SMALLEST_PROVIDER_SHARE * len(stories)
    named = [source for source, count in counts.items() if source and count >= enough][:MOST_PROVIDERS]
    rest = "Other providers"
    if named and counts.drop(named).sum() < enough:
        rest = f"{named.pop()} and others"
    named = named[: MOST_PROVIDERS - 1]
    if not named:
        return [Channel()]
    return [*(Channel(source, source) for source in named), Channel(rest, excluded=tuple(named))]


def common_topics(stories: pd.DataFrame) -> list[str]:
    """The topics of prepared stories, commonest first, each in one of the spellings used."""
    counts: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for listing, count in stories["topics"].value_counts().sort_index().items():
        for topic in split_topics(listing):
            counts[spelling.setdefault(topic.casefold(), topic)] += count
    return [topic for topic, _ in counts.most_common() if topic.casefold() != ALL_NEWS.casefold()]
