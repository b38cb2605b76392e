"""Which of the firms tagged on a story it is about, and which words only name a firm.

Where no company names were imported the tags give them away: "citigroup" is hardly ever written except in
stories tagged C.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

from newsvol.jobs.progress import Progress
from newsvol.text.names import CompanyFinder
from newsvol.text.terms import Terms
from newsvol.text.tokens import in_chunks

# A name goes with its firm's tag this often, and too often for chance: less than e^-12 would be.
NAME_SHARE, NAME_SURPRISE = 0.8, 12
# Of a firm tagged on more of the stories than this, every word would pass for the name.
COMMONEST_FIRM = 0.4
NAMED_LATER, NOT_NAMED, NOBODY_NAMED = 0.5, 0.15, 0.2
# Disclosures seldom name their issuer, and many issuers file one title at once: there every tag is a subject.
USUALLY_NAMED = 0.25


def learn_names(counts: csr_matrix, story: np.ndarray, stock: np.ndarray, stocks: int) -> csr_matrix:
    """Terms by stocks, true where the term names the stock. Row `story[i]` of `counts` is tagged `stock[i]`."""
    used, story = np.unique(story, return_inverse=True)
    holds = counts[used].sign()
    tags = csr_matrix((np.ones(len(story), np.float32), (story, stock)), (len(used), stocks))
    together = (holds.T @ tags).tocoo()
    share = together.data / np.bincount(holds.indices, minlength=holds.shape[1])[together.row]
    usual = np.bincount(stock, minlength=stocks)[together.col] / len(used)
    names = (
        (share >= NAME_SHARE) & (usual < COMMONEST_FIRM) & (-together.data * np.log(usual) >= NAME_SURPRISE)
    )
    return csr_matrix((names[names], (together.row[names], together.col[names])), together.shape)


def places_of_learned(headlines: Terms, stock: np.ndarray, names: csr_matrix) -> np.ndarray:
    """How many terms of headline i come before a name of `stock[i]`; infinite if it has none."""
    at = np.flatnonzero(np.diff(names.indptr)[headlines.ids])
    row = np.searchsorted(headlines.offsets, at, side="right") - 1
    places = np.full(len(stock), np.inf)
    if len(at):
        own = np.asarray(names[headlines.ids[at], stock[row]]).ravel()
        np.minimum.at(places, row[own], (at - headlines.offsets[row])[own])
    return places


def places_of_listed(
    headlines: pd.Series, story: np.ndarray, tickers: pd.Index, companies: pd.DataFrame, progress: Progress
) -> np.ndarray:
    """Where in headline `story[i]` the company of `tickers[i]` is first named; infinite if it is not."""
    if companies.empty:
        return np.full(len(story), np.inf)
    finder, found = CompanyFinder(companies), []
    for rows, (tokens,) in in_chunks(progress, "Finding each story's subject", headlines):
        names = finder.find(tokens)
        keys = [rows.start + tokens.text[names.first], finder.tickers[names.phrase]]
        found.append(pd.Series(tokens.starts[names.first], keys))
    first = pd.concat(found).groupby(level=[0, 1]).min()
    return first.reindex(pd.MultiIndex.from_arrays([story, tickers])).fillna(np.inf).to_numpy(float)


def relevance(
    story: np.ndarray, tags: np.ndarray, listed: np.ndarray, learned: np.ndarray, earlier: slice
) -> np.ndarray:
    """How much each story counts for a firm tagged on it: 1 for the one that its headline names first.

    `listed` and `learned` are the places of the firm's name, and the first of them decides where it finds
    any. `tags` counts the story's tags, and the `earlier` rows show how often firms are named.
    """

    def first_of(places: np.ndarray) -> np.ndarray:
        return pd.Series(places).groupby(story).transform("min").to_numpy()

    places = np.where(np.isfinite(first_of(listed)), listed, learned)
    first, named = first_of(places), np.isfinite(np.minimum(listed, learned))
    shared = NOBODY_NAMED / tags if named[earlier].mean() > USUALLY_NAMED else 1
    return np.select([np.isinf(first), places == first, named], [shared, 1, NAMED_LATER], NOT_NAMED)
