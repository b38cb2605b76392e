"""Topics by keyword, for stories that came with none.

Rules map a topic to its keywords and phrases, separated by commas. They match whole words whatever the case,
and a word that ends in * matches every word that begins so. No other sign has a meaning.
"""

import re
import tomllib
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from newsvol.jobs.progress import Progress

SEPARATOR = "; "


def default_topic_rules() -> dict[str, str]:
    rules = tomllib.loads((files("newsvol_resources") / "topic_rules.toml").read_text("utf-8"))
    return {topic: " ".join(keywords.split()) for topic, keywords in rules.items()}


def split_topics(topics: str) -> list[str]:
    """The topics in a story's `topic`, which lists them with commas, semicolons or bars."""
    return [topic.strip() for topic in re.split("[,;|]", topics) if topic.strip()]


def assign_topics(
    news: "pd.DataFrame", rules: dict[str, str], progress: "Progress | None" = None
) -> "pd.Series":
    """Each story's own `topic`, or else every topic with a keyword in its headline, joined by "; ".

    A body mentions too much in passing, so it is read only where there is no headline.
    """
    # Settings forms ask this module for the default rules, and should not wait for these.
    import numpy as np

    from newsvol.text.phrases import Phrases
    from newsvol.text.tokens import in_chunks

    keywords = [(topic, keyword) for topic, line in rules.items() for keyword in re.split("[,，、\n]", line)]
    phrases = Phrases([keyword for _, keyword in keywords], prefixes=True)
    topic_of = np.array([topic for topic, _ in keywords], object)

    topics = news["topic"].fillna("").str.strip()
    unlabelled = (topics == "").to_numpy()
    headlines = news["headline"].fillna("")
    texts = headlines.where(headlines != "", news["body"])[unlabelled]
    assigned: list[str] = []
    for _, (tokens,) in in_chunks(progress, "Assigning topics", texts):
        assigned += phrases.find(tokens).labels(tokens, topic_of, SEPARATOR)
    topics[unlabelled] = assigned
    return topics.rename("topics")
