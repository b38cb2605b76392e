"""Topic fitting against tomotopy, coherence against gensim, and the memory of a million headlines.

    python benchmarks/topics.py HEADLINES.csv [--only fit|articles|coherence|million]

The file needs a column `headline`. Times are CPU seconds on one core. Both samplers get the same words,
priors and sweeps; tomotopy's tuning of alpha is off, and its time leaves out loading the documents. For want
of public articles, a long text here is 60 consecutive headlines. tomotopy is not a dependency: `pip install
tomotopy`.
"""

import argparse
import resource
import time
from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from newsvol.models.topics.engines import Design, fit_topics
from newsvol.models.topics.quality import coherence, top_words
from newsvol.models.topics.vocabulary import Limits, learn_vocabulary
from newsvol.text.terms import split_terms

SEEDS = (1, 2, 3)
HEADLINES_AN_ARTICLE = 60


def timed(work, *arguments):
    began = time.process_time()
    outcome = work(*arguments)
    return time.process_time() - began, outcome


def prepared(texts):
    terms = split_terms(texts)
    return learn_vocabulary(terms, Limits(max_share=1)).encode(terms)


def with_tomotopy(corpus, design):
    import tomotopy

    model = tomotopy.LDAModel(k=design.topics, alpha=design.alpha, eta=design.beta, seed=design.seed)
    model.optim_interval = 0
    for text in filter(None, corpus.texts()):
        model.add_doc(text)
    seconds, _ = timed(lambda: model.train(design.sweeps, workers=1))
    return seconds, np.array([[int(w) for w, _ in model.get_topic_words(k)] for k in range(design.topics)])


def with_newsvol(corpus, design):
    fit_topics(corpus, replace(design, sweeps=1))
    seconds, model = timed(fit_topics, corpus, design)
    return seconds, top_words(model.word_weights)


def compare_fits(label, corpus, sweeps):
    print(f"{label}: {len(corpus):,} texts, {len(corpus.words):,} words, {sweeps} sweeps, mean of 3 seeds")
    for topics in (20, 50):
        designs = [Design(topics=topics, sweeps=sweeps, seed=seed) for seed in SEEDS]
        fits = [[fit(corpus, design) for fit in (with_newsvol, with_tomotopy)] for design in designs]
        ours, theirs = np.mean([[(s, coherence(corpus, top).mean()) for s, top in pair] for pair in fits], 0)
        print(
            f"  {topics} topics: {ours[0]:.2f} s against tomotopy's {theirs[0]:.2f} s, "
            f"{theirs[0] / ours[0]:.1f}x; NPMI {ours[1]:.4f} against {theirs[1]:.4f}",
            flush=True,
        )


def compare_coherence(corpus):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    top = top_words(fit_topics(corpus, Design(sweeps=50)).word_weights)
    texts = corpus.texts()
    peer = CoherenceModel(
        topics=top.astype(str).tolist(),
        texts=texts,
        dictionary=Dictionary(texts),
        coherence="c_npmi",
        processes=1,
    )
    coherence(corpus, top)
    (ours, found), (theirs, expected) = timed(coherence, corpus, top), timed(peer.get_coherence_per_topic)
    print(
        f"Coherence: {ours * 1000:.1f} ms against gensim's {theirs:.2f} s, {theirs / ours:.0f}x; "
        f"largest difference {np.abs(found - expected).max():.1e}"
    )


def fit_a_million(headlines):
    """The whole study, from text to tables. Run it by itself: the peak is that of the process."""
    from newsvol.jobs.progress import Progress
    from newsvol.store.kinds import KINDS
    from newsvol.studies.dataset import Dataset
    from newsvol.studies.topics import STUDY

    times = pd.date_range("2010-01-01", "2020-01-01", periods=1_000_000, tz="UTC").floor("s")
    news = pd.DataFrame({"time": times, "tickers": "", "headline": np.resize(headlines, len(times))})
    frames = {name: kind.empty() for name, kind in KINDS.items()} | {"news": KINDS["news"].conform(news)}
    seconds, _ = timed(STUDY.run, Dataset.from_frames(frames, {}), STUDY.settings(), Progress())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"A million headlines (the file's, repeated): {seconds:.0f} s, peak memory {peak:.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--only", choices=["fit", "articles", "coherence", "million"])
    parser.add_argument("--sweeps", type=int, default=100)
    options = parser.parse_args()
    headlines = pd.read_csv(options.file)["headline"].dropna()
    if options.only in (None, "million"):
        fit_a_million(headlines)
    if options.only in (None, "fit"):
        compare_fits("Headlines", prepared(headlines), options.sweeps)
    if options.only in (None, "articles"):
        articles = headlines.groupby(np.arange(len(headlines)) // HEADLINES_AN_ARTICLE).agg(". ".join)
        compare_fits("Long texts", prepared(articles), options.sweeps)
    if options.only in (None, "coherence"):
        compare_coherence(prepared(headlines))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
