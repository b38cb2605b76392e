"""Invented documents whose class depends on planted words, for the tests of classifiers and explanations."""

import numpy as np
import pandas as pd
from scipy.special import expit

from newsvol.models.classifiers.documents import Documents
from newsvol.text.terms import split_terms

FILLERS = [f"{first}{second}x" for first in "bcdfghjklmnp" for second in "aeiouyrstvw"]


def planted(count, seed=0):
    """Texts, their terms, documents and labels. "surge" makes class 1 likely, and "slump" class 0."""
    random = np.random.default_rng(seed)
    sides, frequency = random.integers(-1, 2, count), 1 / np.arange(3, len(FILLERS) + 3)
    texts = []
    for side in sides:
        words = random.choice(FILLERS, random.integers(15, 50), p=frequency / frequency.sum()).tolist()
        words += ["surge" if side > 0 else "slump"] * abs(side) * int(random.integers(1, 4))
        texts.append(" ".join(random.permutation(words)))
    prices = random.normal(size=(count, 2))
    labels = (random.random(count) < expit(3 * sides + 0.5 * prices[:, 0])).astype(float)
    terms = split_terms(pd.Series(texts), stem=False, stop_words=())
    return texts, terms, Documents.of(terms, prices, np.arange(count) // 50), labels
