"""Reading the stories, and a preview of what the preparation leaves of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.errors import SettingError
from newsvol.jobs.progress import Progress
from newsvol.models.topics.vocabulary import learn_vocabulary
from newsvol.studies.dataset import Dataset
from newsvol.studies.topic_modelling.reading import Reading, read_stories
from newsvol.studies.topics.settings import TopicsSettings
from newsvol.text.terms import is_japanese

SHOWN_WORDS, SHOWN_STORIES = 150, 60
# The settings that change which stories are read, or their terms. The others only choose among those terms.
_READING = ("tickers", "source", "start", "end", "market", "bodies", "mask_names")


@dataclass(frozen=True, eq=False)
class Preview:
    """The commonest `words`, each with the `entry` that would stop it, and some `stories` with what is
    `read`.
    """

    words: pd.DataFrame
    stories: pd.DataFrame
    summary: str


def read(data: Dataset, settings: TopicsSettings, progress: Progress) -> Reading:
    """On the clock of `settings.market`, or else of the exchange where most of the project's tickers trade."""
    if settings.market and settings.market not in data.exchanges:
        raise SettingError("market", f"The project has no prices for {settings.market}.")
    clock = data.clock(settings.market) if settings.market else data.main_clock()
    return read_stories(data, settings, clock, settings.start, settings.end, progress)


def reading_key(settings: TopicsSettings) -> tuple[object, ...]:
    """While this and the data stay the same, a reading can be used again."""
    return tuple(getattr(settings, key) for key in _READING)


def preview(reading: Reading, settings: TopicsSettings) -> Preview:
    vocabulary = learn_vocabulary(reading.terms, settings.limits())
    described = vocabulary.describe(reading.terms)
    words = described.nlargest(SHOWN_WORDS, "stories")
    entries = [
        term if is_japanese(word) else word for term, word in zip(words["term"], words["word"], strict=True)
    ]
    rows = np.unique(np.linspace(0, len(reading.stories) - 1, SHOWN_STORIES).astype(int))
    corpus = vocabulary.encode(reading.terms.take(rows))
    kept = np.split(described["word"].to_numpy()[corpus.words], corpus.offsets[1:-1])
    losses = [f"{step.lost:,} {step.reason}" for step in vocabulary.funnel if step.lost]
    return Preview(
        words.assign(entry=[entry.replace(" ", "_") for entry in entries]),
        reading.stories[["headline"]].iloc[rows].assign(read=[" · ".join(own) for own in kept]),
        f"{len(reading.stories):,} stories in {len(vocabulary):,} words and phrases"
        + (f". Left out: {'; '.join(losses)}." if losses else "."),
    )
