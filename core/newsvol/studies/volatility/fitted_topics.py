"""Topics fitted once, to the headlines from before a sample's first forecast, for use as news measures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsvol.errors import SettingError
from newsvol.jobs.progress import Progress
from newsvol.store.topic_names import TopicName
from newsvol.studies.dataset import Dataset
from newsvol.studies.topic_modelling.settings import TopicSettings
from newsvol.studies.volatility.sample import Sample
from newsvol.studies.volatility.settings import VolatilitySettings
from newsvol.text.terms import Terms, split_terms


@dataclass(frozen=True, eq=False)
class StoryTopics:
    """`shares` has a row for each story, and a column for each of the `names`."""

    names: list[str]
    shares: np.ndarray

    def of(self, stories: np.ndarray) -> "StoryTopics":
        return StoryTopics(self.names, self.shares[stories])


def fit_story_topics(
    data: Dataset, sample: Sample, settings: VolatilitySettings, progress: Progress
) -> StoryTopics:
    headlines = data.rows("news").loc[sample.stories.index, "headline"]
    terms = progress.cached(split_terms, headlines, companies=data.rows("companies"))
    early = sample.stories["session"].to_numpy() < sample.first
    progress.begin("Fitting topics", 1, "fits")
    try:
        [fitted] = progress.map_cached(
            _fit,
            [
                (
                    terms,
                    early,
                    TopicSettings(topics=settings.fitted_topics, seed=settings.seed),
                    data.topic_names,
                )
            ],
        )
    except SettingError:
        raise SettingError(
            "fitted_topics",
            f"The {early.sum():,} stories before the first forecast are too few for {settings.fitted_topics} topics.",
        ) from None
    return fitted


def _fit(task: tuple[Terms, np.ndarray, TopicSettings, Sequence[TopicName]]) -> StoryTopics:
    from newsvol.models.topics.engines import fit_topics
    from newsvol.studies.topic_modelling.reading import prepare
    from newsvol.studies.topic_modelling.words import names_among, word_rows

    terms, early, settings, saved = task
    vocabulary, corpus = prepare(terms.take(early), settings)
    model = fit_topics(corpus, settings.design())
    called = names_among(word_rows(model.word_weights, vocabulary.describe(terms)), saved)
    names = [f"Topic {topic} ({words})" for topic, words in called.items()]
    return StoryTopics(names, model.shares(vocabulary.encode(terms)))
