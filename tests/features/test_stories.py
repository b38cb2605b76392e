import numpy as np
import pandas as pd
import pytest

from newsvol.features.channels import Channel, choose_channels, membership
from newsvol.features.statistics import news_statistics, provider_overlap
from newsvol.features.stories import prepare_stories, stories_by_ticker
from newsvol.store.kinds import NEWS
from newsvol.text.topics import default_topic_rules
from newsvol.text.wordlists import builtin_word_list


def prepared(news, clock):
    return prepare_stories(news, clock, builtin_word_list(), default_topic_rules())


def stories_of(**columns):
    return pd.DataFrame({"source": "", "topics": "", "importance": 1} | columns)


def test_stories_are_placed_on_the_clock_and_those_outside_it_are_left(clock):
    times = ["10-11 12:00", "10-14 09:29", "10-14 09:30", "10-14 15:59", "10-14 16:00", "12-06 16:00", None]
    rows = {
        "time": pd.to_datetime([time and f"2019-{time}" for time in times]).tz_localize("America/New_York"),
        "date": pd.to_datetime([None] * 6 + ["2019-10-15"]),
        "headline": "Acme sued",
    }
    stories = prepared(NEWS.conform(pd.DataFrame(rows)).set_axis(list("abcdefg")), clock)
    assert stories[["session", "overnight", "timed", "minute"]].T.to_dict("list") == {
        "b": [0, True, True, 0],
        "c": [0, False, True, 0],
        "d": [0, False, True, 389],
        "e": [1, True, True, 0],
        "g": [2, True, False, 0],
    }
    assert stories.loc["b", ["topics", "sentiment", "words", "importance"]].tolist() == [
        "Litigation",
        -1,
        2,
        1,
    ]


def test_each_ticker_has_the_positions_of_its_stories():
    positions = stories_by_ticker(pd.DataFrame({"tickers": ["A B", "", "B", "AB"]}, index=[9, 9, 4, 1]))
    assert {ticker: own.tolist() for ticker, own in positions.items()} == {"A": [0], "AB": [3], "B": [0, 2]}


def test_one_provider_has_all_its_news_and_its_topics():
    stories = stories_of(source="Wire", topics=["Oil, Deals", "oil", "", "Oil|Gas", "Deals"])
    channels = choose_channels(stories)
    assert [channel.name for channel in channels] == ["All news", "Oil", "Deals", "Gas"]
    assert membership(stories, channels).sum(axis=1).tolist() == [5, 3, 2, 1]
    assert choose_channels(stories[:0]) == [Channel()]


@pytest.mark.parametrize("sources", [1, 2, 3, 5, 400])
def test_channels_are_bounded_and_every_story_counts_once(sources):
    random = np.random.default_rng(sources)
    stories = stories_of(
        source=random.integers(sources, size=3000).astype(str),
        topics=random.integers(90, size=3000).astype(str),
        importance=random.integers(1, 5, 3000),
    )
    channels = choose_channels(stories)
    assert len({channel.name for channel in channels}) == len(channels) <= 31
    whole = [channel for channel in channels if channel.topic is None and channel.importance == 1]
    with_later = pd.concat([stories, stories_of(source=["Newcomer", ""])])
    assert (membership(with_later, whole).sum(axis=0) == 1).all()


def test_statistics_are_medians_over_tickers(news, clock):
    stories = prepared(news, clock)
    by_ticker = stories_by_ticker(stories) | {"QUIET": np.zeros(0, int)}
    table = news_statistics(stories, by_ticker, range(5, 30)).set_index(["provider", "measure"])
    figures = []
    for positions in by_ticker.values():
        own = stories.iloc[positions].query("source == 'First'")
        daily = own.groupby("session")["words"].sum().reindex(range(5, 30), fill_value=0)
        figures.append(daily.describe([0.05, 0.5, 0.95])[["min", "5%", "50%", "95%", "max", "mean", "std"]])
    assert len(table) == 4
    np.testing.assert_allclose(table.loc["First", "words per day"], pd.DataFrame(figures).median())


def test_overlap_counts_the_days_that_providers_share():
    stories = stories_of(
        source=["A", "A", "A", "A", "B", "B", "B"],
        topics=["Oil", "Oil", "Oil", "Gas", "oil", "", "oil"],
        session=[0, 0, 1, 2, 0, 2, 50],
    )
    table = provider_overlap(stories, {"X": np.arange(7), "Y": np.zeros(0, int)}, range(10))
    assert table["topic"].tolist() == ["All news", "Oil"]
    np.testing.assert_allclose(table.iloc[:, 3:], [[200 / 3, 15, 10], [50, 10, 5]])
    assert provider_overlap(stories, {"X": np.arange(4)}, range(10)).empty
