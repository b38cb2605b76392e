"""The word lists: each term's weight in the fit to all the stories, and in the refits before it."""

import numpy as np
import pandas as pd

from newsvol.studies.polarity.fitting import Fitted
from newsvol.studies.polarity.texts import Texts

FEWEST_SHOWN = 10


def lexicon_frames(
    fits: list[Fitted], dates: list[pd.Timestamp], whole: Fitted, texts: Texts
) -> dict[str, pd.DataFrame]:
    """`lexicon` and `history` for every scorer, and `words` for the first. `fits` were made on `dates`."""
    lexicons, histories, vocabulary = [], [], texts.terms.vocabulary
    for model, lexicon in whole.lexicons.items():
        weighed = lexicon.scorer.scales > 0
        terms, weights = lexicon.terms[weighed], lexicon.scorer.weights[weighed]
        past = np.zeros((len(fits), len(terms)))
        for row, fitted in zip(past, fits, strict=True):
            earlier = fitted.lexicons[model]
            row[:] = pd.Series(earlier.scorer.weights, earlier.terms).reindex(terms, fill_value=0)
        held = np.count_nonzero(past, axis=0)
        agreeing = np.count_nonzero(past * weights > 0, axis=0)
        described = {
            "model": model,
            "term": vocabulary[terms],
            "word": texts.terms.readable[terms],
            "spellings": texts.terms.spellings[terms],
            "weight": weights,
            "scale": lexicon.scorer.scales[weighed],
            "stories": lexicon.stories[weighed],
            "refits": held,
            "stability": agreeing / np.where(held, held, np.nan),
            "listed": texts.listed[terms].astype(int),
        }
        lexicons.append(pd.DataFrame(described).sort_values("weight", ascending=False, kind="stable"))
        fit, term = np.nonzero(past)
        history = {"date": pd.DatetimeIndex(dates)[fit], "weight": past[fit, term].astype(np.float32)}
        histories.append(
            pd.DataFrame({"model": model, "term": pd.array(vocabulary[terms], "str")[term]} | history)
        )
    return {
        "words": common(lexicons[0])[["word", "weight", "stories"]].reset_index(drop=True),
        "lexicon": pd.concat(lexicons, ignore_index=True).astype(
            dict.fromkeys(("term", "word", "spellings"), "str")
        ),
        "history": pd.concat(histories, ignore_index=True),
        "in_use": _in_use(fits[-1], texts),
        "names": pd.DataFrame({"word": texts.terms.readable[whole.names]}, dtype="str"),
    }


def _in_use(latest: Fitted, texts: Texts) -> pd.DataFrame:
    """The terms of the first scorer in the latest refit, which scored the newest stories."""
    lexicon = next(iter(latest.lexicons.values()))
    named = {"term": texts.terms.vocabulary[lexicon.terms], "word": texts.terms.readable[lexicon.terms]}
    return pd.DataFrame(named, dtype="str").assign(weight=lexicon.scorer.weights, scale=lexicon.scorer.scales)


def common(lexicon: pd.DataFrame) -> pd.DataFrame:
    """The terms worth showing: a rarer one's weight is chance, or only what a word list gave it."""
    return lexicon[(lexicon["stories"] >= FEWEST_SHOWN) & (lexicon["weight"] != 0)]
