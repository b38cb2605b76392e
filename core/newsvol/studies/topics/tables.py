"""The words that go with the topics study's tables."""

from newsvol.studies.result import Column, Wording
from newsvol.studies.topic_modelling.stories import STORY_COLUMNS

_COLUMNS = STORY_COLUMNS | {
    "share": Column("Share", ".1%"),
    "weight": Column("Weight", ".4f"),
    "lift": Column("Lift", ",.1f"),
    "coherence": Column("Coherence", ".3f"),
    "stability": Column("Stability", ".2f"),
    "with_vix": Column("With VIX", "+.2f"),
    "x": Column("Map, across", "+.3f"),
    "y": Column("Map, up", "+.3f"),
    "vix": Column("VIX", ".2f"),
    "stories": Column("Stories", ","),
    "alpha": Column("Alpha", "g"),
    "beta": Column("Beta", "g"),
    "likelihood": Column("Held-out likelihood", ".3f"),
    "diversity": Column("Diversity", ".0%"),
    "forecast_loss": Column("Forecast loss", ".3f"),
    "mean_rank": Column("Mean rank", ".1f"),
}
_TITLES = {
    "overview": (
        "Topics",
        "With VIX is the correlation of a session's share with that day's log VIX: no forecast.",
    ),
    "topics": ("Each topic's top words", ""),
    "words": ("Words at any relevance", "Lift is a word's weight in the topic over its share of all words."),
    "shares": ("Each topic's share by session", ""),
    "sessions": ("Stories and VIX by session", ""),
    "examples": ("Representative stories", ""),
    "stories": ("Each story's topics", "Topic 0 marks a story with no word in the vocabulary."),
    "sweep": (
        "Sweep",
        "Forecast loss is squared error over the random walk's. Lower is better for it and the rank.",
    ),
}
_BLANKS = {
    "overview": {"with_vix": "a correlation needs 20 sessions with stories and a VIX that changes"},
    "sessions": {"vix": "the project has no close of VIX for that session"},
}
as_tables = Wording(_TITLES, _COLUMNS, blanks=_BLANKS).tables
