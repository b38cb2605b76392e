"""Following topics from one refit to the next. It serves the display alone: no forecast depends on it."""

import numpy as np
import pandas as pd

from newsvol.studies.topic_modelling.words import LEADING_WORDS, Signature, partners, signatures


def follow(fits: list[pd.DataFrame]) -> list[np.ndarray]:
    """For each fit's frame of words, the lasting number of each of its topics; position 0 holds 0.

    A topic takes the number of the earlier topic that it is most like, as that was last seen, or else a new
    one.
    """
    known: list[Signature] = []
    numbers = []
    for words in fits:
        topics = list(signatures(words).values())
        found = partners(topics, known)
        for position, topic in enumerate(topics):
            if found[position] < 0:
                found[position] = len(known)
                known.append(topic)
            known[found[position]] = topic
        numbers.append(np.append(0, found + 1))
    return numbers


def lasting_words(fits: list[pd.DataFrame], numbers: list[np.ndarray]) -> pd.DataFrame:
    """The leading words of each lasting topic, by their mean weight over the fits that had it."""
    rows = pd.concat(
        words.assign(topic=own[words["topic"]]) for words, own in zip(fits, numbers, strict=True)
    )
    words = rows.groupby(["topic", "term"], as_index=False).agg(
        word=("word", "last"), weight=("weight", "sum")
    )
    words["weight"] /= np.bincount(np.concatenate(numbers))[words["topic"]]
    words = words.sort_values(["topic", "weight"], ascending=[True, False])
    return words.groupby("topic").head(LEADING_WORDS).reset_index(drop=True)
