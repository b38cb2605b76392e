"""The walk forward: when scorers are refitted, and what one refit does."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

from newsvol.features.subjects import learn_names, places_of_learned, relevance
from newsvol.market.splits import Split, walk_forward
from newsvol.models.sestm import TopicScorer, fit_sestm
from newsvol.models.word_scorers import Examples, LinearScorer, fit_ridge, fit_svr
from newsvol.studies.polarity.settings import TWIN, PolaritySettings
from newsvol.studies.polarity.texts import Texts
from newsvol.text.terms import Terms

FEWEST_STORIES = 3
TRIAL_SHARE = 0.25
MONTHS = {"month": 1, "quarter": 3, "year": 12}
# Single moves beyond this many deviations would decide the twin's slope alone.
MOVE_LIMIT = 3.0
# Roughly what a refit needs, over the several copies of the counts, for each term of each story.
BYTES_PER_TERM = 64

Scorer = LinearScorer | TopicScorer


@dataclass(frozen=True, eq=False)
class Refit:
    """The mentions up to the end of one test period, and their stories' texts. `split.test` may be empty."""

    mentions: pd.DataFrame
    split: Split
    headlines: Terms
    counts: csr_matrix
    parts: np.ndarray
    allowed: np.ndarray
    listed: np.ndarray
    priors: np.ndarray
    settings: PolaritySettings


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A scorer, the terms that it weighs, and how many of its training stories hold each."""

    terms: np.ndarray
    stories: np.ndarray
    scorer: Scorer


@dataclass(frozen=True, eq=False)
class Fitted:
    """`scores` has the test rows' `relevance` and a column for each model; `names` are the terms masked as such."""

    scores: pd.DataFrame
    lexicons: dict[str, Lexicon]
    names: np.ndarray


def schedule(mentions: pd.DataFrame, settings: PolaritySettings) -> list[Split]:
    """A fit for each calendar period, made before its first story from the labels that had ended by then."""
    dates = mentions["date"].to_numpy()
    months = dates.astype("datetime64[M]").astype(int)
    age = months - months[0]
    length = MONTHS.get(settings.refit) or np.select([age < 12, age < 24], [1, 3], 12)
    opens = np.flatnonzero(np.diff(months - months % length, prepend=months[0]) > 0)
    if settings.start:
        first = np.searchsorted(dates, np.datetime64(settings.start))
        opens = np.union1d(opens[opens > first], [first])
    labelled = np.append(0, np.cumsum(mentions["scar"].notna()))
    found = (_split_at(mentions.iloc[:stop], start) for start, stop in pairwise([*opens, len(mentions)]))
    return [split for split in found if split and labelled[split.train.stop] >= settings.min_train]


def refits(
    mentions: pd.DataFrame, splits: list[Split], texts: Texts, settings: PolaritySettings
) -> Iterator[Refit]:
    counts, settings = texts.terms.counts(), settings.only("models", "favour_subject", "svr_window", "seed")
    for split in splits:
        known = mentions.iloc[: split.test.stop]
        stories = slice(known["story"].max() + 1)
        about_terms = texts.parts, texts.allowed, texts.listed, texts.priors
        # A worker needs no spellings, and they are most of what would be sent to it.
        headlines = texts.headlines.take(stories)
        headlines = Terms(headlines.ids, headlines.offsets, *[np.arange(len(headlines.vocabulary))] * 2)
        yield Refit(known, split, headlines, counts[stories], *about_terms, settings)


def fit(task: Refit) -> Fitted:
    settings, mentions = task.settings, task.mentions
    past = mentions.iloc[task.split.train]
    is_name = np.diff(_names(task.counts, past).indptr) > 0
    usable = task.allowed & ~is_name & ~is_name[task.parts].any(axis=1)
    mentions = mentions.assign(relevance=_relevance(task) if settings.favour_subject else 1.0)
    train, test = mentions.iloc[task.split.train].dropna(subset="scar"), mentions.iloc[task.split.test]

    scores, lexicons = test[["relevance"]].copy(), {}
    for model in settings.scorers:
        recent = model == "svr" and len(test)
        lexicon = lexicons[model] = _learn(
            model, _latest(train, settings.svr_window) if recent else train, usable, task
        )
        counts = task.counts[test["story"].to_numpy()][:, lexicon.terms]
        scores[model] = test["relevance"] * (
            test["tone"] if model == "wordlist" else lexicon.scorer.score(counts)
        )
    scores[TWIN] = _follow_through(train) * test["day_0"].fillna(0)
    return Fitted(scores, lexicons, np.flatnonzero(is_name & (task.parts[:, 0] == np.arange(len(is_name)))))


def _split_at(mentions: pd.DataFrame, row: int) -> Split | None:
    """The rows from `row` on, and those whose labels had ended at the close before theirs."""
    sessions, ends = mentions["session"].to_numpy(), mentions["label_ends"].to_numpy() + 1
    splits = walk_forward(
        sessions, ends, min_train=1, max_train=None, refit_every=max(len(ends), 1), first=row
    )
    return next(iter(splits), None)


def _names(counts: csr_matrix, past: pd.DataFrame, stocks: int = 0) -> csr_matrix:
    stock = past["stock"].to_numpy()
    return learn_names(counts, past["story"].to_numpy(), stock, max(stocks, stock.max() + 1))


def _relevance(task: Refit) -> np.ndarray:
    mentions = task.mentions
    story, stock = mentions["story"].to_numpy(), mentions["stock"].to_numpy()
    names = _names(task.headlines.counts(), mentions.iloc[task.split.train], stock.max() + 1)
    learned = places_of_learned(task.headlines.take(story), stock, names)
    return relevance(
        story, mentions["tags"].to_numpy(), mentions["place"].to_numpy(), learned, task.split.train
    )


def _latest(train: pd.DataFrame, sessions: int) -> pd.DataFrame:
    return train[train["session"] >= train["session"].unique()[-sessions:][0]]


def _learn(model: str, train: pd.DataFrame, usable: np.ndarray, task: Refit) -> Lexicon:
    story = train["story"].to_numpy()
    distinct = np.flatnonzero(np.bincount(story))
    holding = np.bincount(task.counts[distinct].indices, minlength=len(usable))
    common, is_word = holding >= FEWEST_STORIES, task.parts[:, 0] == np.arange(len(usable))
    wanted = {"combined": common | task.priors.any(axis=1), "wordlist": task.listed != 0}
    terms = np.flatnonzero(wanted.get(model, common & is_word) & usable & (holding > 0))
    idf = np.log(len(distinct) / holding[terms])
    if model == "wordlist" or not len(terms):
        return Lexicon(terms, holding[terms], LinearScorer(task.listed[terms], idf, 0.0))

    event = train["event"].to_numpy()
    shares = 1 / np.bincount(event)[event]
    examples = Examples(
        task.counts[story][:, terms], train["scar"].to_numpy(), shares, train["relevance"].to_numpy()
    )
    trial = _split_at(train, int((1 - TRIAL_SHARE) * len(train)))
    scorer: Scorer
    if model == "combined":
        scorer = fit_ridge(examples, idf, task.priors[terms])
    elif model == "svr":
        scorer = fit_svr(examples, idf, trial, task.settings.seed)
    else:
        scorer = fit_sestm(examples, trial)
    return Lexicon(terms, holding[terms], scorer)


def _follow_through(train: pd.DataFrame) -> float:
    """The slope of the first tradable session's abnormal return on day 0's: momentum, or reversal."""
    moves = train.drop_duplicates("event")[["day_0", "traded"]].dropna().clip(-MOVE_LIMIT, MOVE_LIMIT)
    spread = moves["day_0"] @ moves["day_0"]
    return float(moves["day_0"] @ moves["traded"] / spread) if spread else 0.0
