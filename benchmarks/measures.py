"""CPU time of the text tools and the news measures on simulated headlines, beside the usual ways to do each.

    python benchmarks/measures.py [STORIES]

The peers do less: they know no negations, capitals or Japanese. They run on a sample, and are scaled up.
"""

import re
import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.feature_extraction.text import CountVectorizer

from newsvol.features.channels import choose_channels
from newsvol.features.news import news_measures
from newsvol.features.stories import prepare_stories, stories_by_ticker
from newsvol.market.sessions import SessionClock, session_clock
from newsvol.store.kinds import COMPANIES, NEWS
from newsvol.text.names import mask_names, tag_stories
from newsvol.text.sentiment import score_stories
from newsvol.text.topics import assign_topics, default_topic_rules
from newsvol.text.wordlists import builtin_word_list

COMPANY_COUNT = 4000
PEER_SAMPLE = 20_000


def simulate(size: int, clock: SessionClock) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Headlines of a company's name and nine words, with Zipf frequencies."""
    random = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    invented = ["".join(random.choice(letters, random.integers(3, 9))) for _ in range(30_000)]
    meaningful = sorted(
        word for word in builtin_word_list().negative | builtin_word_list().positive if word.isascii()
    )
    meaningful += ["not", "earnings", "merger", "lawsuit", "regulator", "downgrade", "dividend"] * 40
    words = np.array(
        invented[:50] + random.permutation(invented[50:5000] + meaningful).tolist() + invented[5000:], object
    )
    names = np.array([f"{word.title()}ex" for word in invented[-COMPANY_COUNT:]], object)
    tickers = np.array([f"T{number}" for number in range(COMPANY_COUNT)], object)

    def zipf(count: int, shape: int | tuple[int, int]) -> np.ndarray:
        weights = 1 / np.arange(1, count + 1)
        return random.choice(count, shape, p=weights / weights.sum())

    company = zipf(COMPANY_COUNT, size)
    seconds = np.sort(random.integers(*clock.closes[[0, -1]].astype(int), size))
    news = {
        "time": pd.to_datetime(seconds, unit="s", utc=True),
        "tickers": tickers[company],
        "headline": [
            " ".join(row) for row in np.column_stack([names[company], words[zipf(len(words), (size, 9))]])
        ],
    }
    companies = {"ticker": tickers, "name": names + " Inc."}
    return NEWS.conform(pd.DataFrame(news)), COMPANIES.conform(pd.DataFrame(companies))


def word_counter() -> CountVectorizer:
    words = builtin_word_list()
    return CountVectorizer(vocabulary=sorted(words.positive | words.negative))


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def main(size: int) -> None:
    pa.set_cpu_count(1)
    clock = session_clock().between(np.datetime64("2007-01-01"), np.datetime64("2014-02-25"))
    news, companies = simulate(size, clock)
    words, rules = builtin_word_list(), default_topic_rules()
    prepare_stories(news[:10], clock, words, rules)

    sample = news["headline"][:PEER_SAMPLE].tolist()
    counter = word_counter()
    topic_patterns = [
        re.compile(r"\b(?:" + line.replace(", ", "|").replace("*", r"\w*") + r")\b", re.IGNORECASE)
        for line in rules.values()
    ]
    any_name = re.compile(r"\b(?:" + "|".join(companies["name"].str.removesuffix(" Inc.")) + r")\b")
    races = [
        (
            "sentiment",
            lambda: score_stories(news, words),
            "CountVectorizer",
            lambda: counter.transform(sample),
        ),
        (
            "topics",
            lambda: assign_topics(news, rules),
            "re",
            lambda: [p.search(t) for p in topic_patterns for t in sample],
        ),
        (
            "tagging",
            lambda: tag_stories(news["headline"], companies),
            "re",
            lambda: [any_name.findall(t) for t in sample],
        ),
        (
            "masking",
            lambda: mask_names(news["headline"], companies),
            "re",
            lambda: [any_name.sub("", t) for t in sample],
        ),
    ]
    print(f"{size:,} simulated headlines, {COMPANY_COUNT:,} companies")
    for job, ours, peer, theirs in races:
        own, other = cpu_seconds(ours), cpu_seconds(theirs) * size / len(sample)
        print(f"{job:10} {own:6.2f} s   {peer} {other:.1f} s   {other / own:.1f}x")

    began = time.process_time()
    stories = prepare_stories(news, clock, words, rules)
    by_ticker, channels = stories_by_ticker(stories), choose_channels(stories)
    print(f"preparing, splitting by ticker and choosing channels {time.process_time() - began:.2f} s")
    own_stories = stories.iloc[by_ticker["T20"]]
    seconds = np.median([cpu_seconds(lambda: news_measures(own_stories, clock, channels)) for _ in range(9)])
    print(f"one ticker, {len(clock):,} sessions, {len(channels)} channels: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
