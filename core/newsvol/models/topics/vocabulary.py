"""The words and phrases that a fit reads, learned from its own stories alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.funnel import Funnel, Step
from newsvol.models.topics.corpus import Corpus
from newsvol.text.terms import Terms, is_japanese, split_terms

# Two neighbouring words are a phrase if they are together this often, and in this share of their uses.
PHRASE_COUNT, PHRASE_SHARE = 20, 0.4


@dataclass(frozen=True)
class Limits:
    """A word is kept if it is in `min_stories` stories or more, and in at most the share `max_share` of them.

    A stop word is given as it is written, and a phrase as its two words joined by "_".
    """

    stop_words: tuple[str, ...] = ()
    min_stories: int = 5
    max_share: float = 0.2
    max_words: int = 20_000
    phrases: bool = True


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Among n terms, a word's key is its term's id and a phrase's is n (1 + first id) + second id.

    `keys` and `phrases` are sorted, and `stories` counts the stories that hold each key.
    """

    keys: np.ndarray
    phrases: np.ndarray
    stories: np.ndarray
    funnel: list[Step]

    def __len__(self) -> int:
        return len(self.keys)

    def encode(self, terms: Terms) -> Corpus:
        joined = _with_phrases(terms, self.phrases)
        numbers = pd.Index(self.keys).get_indexer(joined.words).astype(np.int32)
        return Corpus(numbers, joined.offsets, len(self)).only(numbers >= 0)

    def describe(self, terms: Terms) -> pd.DataFrame:
        """Each key's `term`, which is the same in every fit, the `word` to show, and its `stories`."""
        first, second = np.divmod(self.keys, max(len(terms.vocabulary), 1))
        gaps = np.array(["" if is_japanese(word) else " " for word in terms.readable[second]], object)
        return pd.DataFrame(
            {
                name: np.where(first > 0, spelt[first - 1] + gap + spelt[second], spelt[second])
                for name, spelt, gap in (("term", terms.vocabulary, " "), ("word", terms.readable, gaps))
            }
        ).assign(stories=self.stories)


def learn_vocabulary(terms: Terms, limits: Limits) -> Vocabulary:
    stopped = _keys_of(limits.stop_words, terms)
    phrases = _find_phrases(terms, stopped) if limits.phrases else np.empty(0, np.int64)
    joined = _with_phrases(terms, phrases)
    numbers, keys = pd.factorize(joined.words, sort=True)
    stories = np.bincount(Corpus(numbers, joined.offsets, len(keys)).counts().indices, minlength=len(keys))

    funnel, kept = Funnel("words", len(keys), "Distinct words and phrases"), np.ones(len(keys), bool)
    for stage, passes, reason in (
        ("Not stopped", ~np.isin(keys, stopped), "among your stop words"),
        ("Common enough", stories >= limits.min_stories, f"in fewer than {limits.min_stories:,} stories"),
        (
            "Not too common",
            stories <= limits.max_share * len(terms),
            f"in over {limits.max_share:.0%} of the stories",
        ),
    ):
        kept &= passes
        funnel.keep(stage, kept.sum(), reason)
    kept[np.argsort(-stories * kept, kind="stable")[limits.max_words :]] = False
    funnel.keep("In the vocabulary", kept.sum(), f"not among the {limits.max_words:,} commonest")
    return Vocabulary(keys[kept], phrases, stories[kept], funnel.steps)


def _keys_of(written: tuple[str, ...], terms: Terms) -> np.ndarray:
    """An entry also counts as it is spelt, because Japanese out of its context may be cut otherwise."""
    known = pd.Index(terms.vocabulary)
    spelt = [entry.split("_") for entry in written]
    split = split_terms(pd.Series([" ".join(words) for words in spelt], dtype=str))
    stems = [split.vocabulary[ids] for ids in np.split(split.ids, split.offsets[1:-1])]
    found = (known.get_indexer(words) for words in (*spelt, *stems) if len(words) in (1, 2))
    keys = [ids[-1] + (len(ids) - 1) * len(known) * (1 + ids[0]) for ids in found if ids.min() >= 0]
    return np.array(keys, np.int64)


def _neighbours(terms: Terms) -> tuple[np.ndarray, np.ndarray]:
    """The places of the terms that another follows in their story, and the key of each such pair."""
    followed = np.ones(len(terms.ids) + 1, bool)
    followed[terms.offsets - 1] = False
    places = np.flatnonzero(followed[:-1])
    return places, np.int64(len(terms.vocabulary)) * (1 + terms.ids[places]) + terms.ids[places + 1]


def _find_phrases(terms: Terms, stopped: np.ndarray) -> np.ndarray:
    pairs, counts = np.unique(_neighbours(terms)[1], return_counts=True)
    pairs, counts = pairs[counts >= PHRASE_COUNT], counts[counts >= PHRASE_COUNT]
    first, second = np.divmod(pairs - len(terms.vocabulary), len(terms.vocabulary))
    uses = np.bincount(terms.ids)
    bound = 2 * counts >= PHRASE_SHARE * (uses[first] + uses[second])
    return pairs[bound & ~np.isin(first, stopped) & ~np.isin(second, stopped)]


def _with_phrases(terms: Terms, phrases: np.ndarray) -> Corpus:
    """The stories as keys. Where phrases overlap, the first wins."""
    places, pairs = _neighbours(terms)
    listed = pd.Index(phrases).get_indexer(pairs) >= 0
    places, pairs = places[listed], pairs[listed]
    run_starts = np.maximum.accumulate(np.where(np.diff(places, prepend=-2) > 1, places, 0))
    taken = (places - run_starts) % 2 == 0
    keys, kept = terms.ids.astype(np.int64), np.ones(len(terms.ids), bool)
    keys[places[taken]] = pairs[taken]
    kept[places[taken] + 1] = False
    return Corpus(keys, terms.offsets, 0).only(kept)
