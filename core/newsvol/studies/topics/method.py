"""The topics study, step by step. It describes the period that it reads, and forecasts nothing."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from newsvol.features.topic_shares import mean_shares
from newsvol.features.vix import VixHistory
from newsvol.jobs.progress import Progress
from newsvol.models.topics import quality
from newsvol.models.topics.corpus import Corpus
from newsvol.models.topics.engines import Design, fit_topics
from newsvol.studies.dataset import Dataset
from newsvol.studies.result import Figure, Result
from newsvol.studies.topic_modelling.reading import prepare, vix_history
from newsvol.studies.topic_modelling.stories import leading_topics, story_rows
from newsvol.studies.topic_modelling.words import LEADING_WORDS, SAME_TOPIC, labels, word_rows
from newsvol.studies.topics import tuning
from newsvol.studies.topics.preparation import read
from newsvol.studies.topics.settings import TopicsSettings
from newsvol.studies.topics.tables import as_tables

RELEVANCES = np.linspace(0, 1, 11)
EXAMPLES = 20


@dataclass(frozen=True, eq=False)
class _Fit:
    """Topics from the largest to the smallest. `shares` has a row for each story."""

    weights: np.ndarray
    sizes: np.ndarray
    coherence: np.ndarray
    shares: np.ndarray


def run(data: Dataset, settings: TopicsSettings, progress: Progress) -> Result:
    reading, vix = read(data, settings, progress), vix_history(data, "")
    frames, notes = {}, []
    if settings.tune:
        sweep = tuning.sweep(reading, vix, settings, progress)
        frames["sweep"], settings = sweep.points, sweep.settings_at(sweep.recommended, settings)
        notes.append(
            f"The sweep chose {settings.topics} topics, alpha {settings.alpha} and beta {settings.beta}."
        )

    progress.begin("Choosing the words")
    vocabulary, corpus = prepare(reading.terms, settings)
    sessions, row = np.unique(reading.sessions, return_inverse=True)
    design = settings.design()
    progress.begin("Fitting the topics, and again with another seed", 2, "fits")
    fit, again = progress.map_cached(
        _fit, [(corpus, each) for each in (design, replace(design, seed=design.seed + 1))]
    )

    progress.begin("Describing the topics")
    words = _relevant_words(fit, corpus, vocabulary.describe(reading.terms))
    dates, topics = reading.clock.dates[sessions], np.arange(1, settings.topics + 1)
    stories = story_rows(reading.stories, reading.clock.dates, leading_topics(fit.shares))
    overview = _overview(fit, again, words)
    by_session = mean_shares(fit.shares, row, len(sessions))
    daily = pd.DataFrame(by_session, pd.Index(dates, name="date"), topics)
    frames = {
        "overview": overview,
        "topics": _ranked(words),
        "words": words,
        "shares": daily.reset_index()
        .melt("date", var_name="topic", value_name="share")
        .astype({"topic": int}),
        "sessions": pd.DataFrame({"date": dates, "stories": np.bincount(row), "vix": _closes(vix, dates)}),
        "examples": _examples(stories, corpus),
        "stories": stories,
    } | frames
    overview["with_vix"] = _correlations(by_session, frames["sessions"]["vix"].to_numpy())

    used = int(np.count_nonzero(corpus.lengths))
    reading.funnel.keep("Used", used, "no word in the vocabulary")
    notes.append(
        "These topics were fitted to the whole period, so they describe it and test nothing. "
        "The VIX study fits its own to the past alone."
    )
    verdict, figures = _summarise(overview, fit, used, dates)
    return Result(
        verdict, None, figures, as_tables(frames), [*reading.funnel.steps, *vocabulary.funnel], notes
    )


def _fit(task: tuple[Corpus, Design]) -> _Fit:
    corpus, design = task
    model = fit_topics(corpus, design)
    shares = model.shares(corpus)
    sizes = shares.sum(axis=0, dtype=float)
    order = np.argsort(-sizes, kind="stable")
    weights, shares = model.word_weights[order], shares[:, order]
    coherence = quality.coherence(corpus, quality.top_words(weights))
    return _Fit(weights, sizes[order] / sizes.sum(), coherence, shares)


def _relevant_words(fit: _Fit, corpus: Corpus, described: pd.DataFrame) -> pd.DataFrame:
    """The words that lead a topic at any relevance, with their `lift`: weight over share of all words."""
    overall = np.bincount(corpus.words, minlength=corpus.size) / len(corpus.words)
    log_weights, listed = np.log(fit.weights), np.zeros(fit.weights.shape, bool)
    for relevance in RELEVANCES:
        top = quality.top_words(log_weights - (1 - relevance) * np.log(overall), LEADING_WORDS)
        np.put_along_axis(listed, top, True, axis=1)
    words = word_rows(fit.weights, described.assign(lift=overall), np.argwhere(listed))
    return words.assign(lift=words["weight"] / words.pop("lift"))


def _ranked(words: pd.DataFrame) -> pd.DataFrame:
    leading = words.groupby("topic").head(LEADING_WORDS)
    return leading.assign(rank=leading.groupby("topic").cumcount() + 1)[["topic", "rank", "word", "weight"]]


def _overview(fit: _Fit, again: _Fit, words: pd.DataFrame) -> pd.DataFrame:
    names, places = labels(words), quality.map_places(fit.weights)
    first = words.groupby("topic").head(quality.TOP_WORDS).groupby("topic")["word"].agg(", ".join)
    return pd.DataFrame(
        {
            "topic": list(names),
            "name": list(names.values()),
            "share": fit.sizes,
            "coherence": fit.coherence,
            "stability": quality.stability(fit.weights, again.weights),
            "with_vix": np.nan,
            "words": first.array,
            "x": places[:, 0],
            "y": places[:, 1],
        }
    )


def _closes(vix: VixHistory | None, dates: np.ndarray) -> np.ndarray:
    if vix is None:
        return np.full(len(dates), np.nan)
    return pd.Series(np.exp(vix.log_vix).round(6), vix.dates).reindex(dates).to_numpy()


def _correlations(daily: np.ndarray, vix: np.ndarray) -> np.ndarray:
    return pd.DataFrame(np.column_stack([daily, np.log(vix)])).corr(min_periods=20).to_numpy()[-1, :-1]


def _examples(stories: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Each topic's purest stories. Two words are all on one topic too easily, so a share is scaled by n / (n
    + 1).
    """
    purity = stories["share"].to_numpy() * corpus.lengths / (corpus.lengths + 1)
    topic = stories["topic"].to_numpy()
    order = np.lexsort((-purity, topic))
    order = order[topic[order] > 0]
    rank = np.arange(len(order)) - np.searchsorted(topic[order], topic[order])
    best = stories.iloc[order[rank < 10 * EXAMPLES]]
    return best.drop_duplicates("headline").groupby("topic").head(EXAMPLES)


def _summarise(overview: pd.DataFrame, fit: _Fit, used: int, dates: np.ndarray) -> tuple[str, list[Figure]]:
    coherent, stable = (
        int((overview["coherence"] > 0).sum()),
        int((overview["stability"] >= SAME_TOPIC).sum()),
    )
    verdict = (
        f"Of {len(overview)} topics in {used:,} stories, {coherent} held together better than chance, "
        f"and {stable} came back with another seed."
    )
    first, last = np.datetime_as_string(dates[[0, -1]], "D")
    return verdict, [
        Figure("Coherence", f"{overview['coherence'].mean():.3f}", "NPMI; 0 is chance"),
        Figure("Stability", f"{overview['stability'].mean():.2f}", "1 is the same with another seed"),
        Figure(
            "Diversity",
            f"{quality.diversity(quality.top_words(fit.weights)):.0%}",
            "of top words are distinct",
        ),
        Figure("Stories", f"{used:,}", f"{first} to {last}"),
    ]
