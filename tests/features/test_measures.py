import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from features.naive_measures import Naive
from newsvol.features.channels import choose_channels
from newsvol.features.measures import join_measures
from newsvol.features.news import news_measures, stories_behind
from newsvol.features.search import search_measures
from newsvol.features.stories import prepare_stories
from newsvol.features.surprises import earnings_measures, macro_measures, standard_indicators
from newsvol.store.kinds import TRENDS
from newsvol.text.topics import default_topic_rules
from newsvol.text.wordlists import builtin_word_list

EVENT_OF = {
    "Consumer confidence": "CB Consumer Confidence",
    "Consumer prices": "CPI m/m",
    "Rate decision": "Federal Funds Rate",
    "GDP": "Advance GDP q/q",
    "Industrial production": "Industrial Production m/m",
    "Trade balance": "Trade Balance",
    "Jobless claims": "Unemployment Claims",
    "Payrolls": "Non-Farm Employment Change",
    "Producer prices": "PPI m/m",
    "Retail sales": "Retail Sales m/m",
}


def prepared(news, clock):
    return prepare_stories(news, clock, builtin_word_list(), default_topic_rules())


@pytest.fixture(scope="module")
def channels(news, clock):
    return choose_channels(prepared(news, clock))


def every_measure(news, surprises, trends, clock, channels, origin):
    return join_measures(
        [
            news_measures(prepared(news, clock), clock, channels, origin),
            earnings_measures(surprises[surprises["ticker"] == "AAA"], clock, origin),
            macro_measures(surprises, clock, standard_indicators("USD"), origin),
            search_measures(trends, clock, origin),
        ]
    )


def test_there_are_5159_measures_and_each_equals_a_naive_loop(news, surprises, trends, clock, channels):
    naive = Naive(clock)
    tables = [naive.search(trends), naive.surprises("EPS", surprises[surprises["event"] == "EPS"])]
    tables += [
        naive.surprises(f"USD {name}", surprises[surprises["event"] == e]) for name, e in EVENT_OF.items()
    ]
    for channel in channels:
        own = news[news["source"] == channel.provider.split()[0]]
        own = own[own["importance"].fillna(1) >= channel.importance]
        tables.append(naive.news(channel.name, own[own["topic"] == channel.topic] if channel.topic else own))
    expected = pd.concat([pd.DataFrame(table, dtype=float) for table in tables], axis=1)

    measures = every_measure(news, surprises, trends, clock, channels, "open")
    catalogue = measures.catalogue
    assert len(channels) == 31
    assert measures.values.shape == expected.shape == (len(clock), 5159)
    assert catalogue["name"].is_unique
    assert catalogue["group"].value_counts().to_dict() == {
        "news": 4774,
        "macro": 320,
        "search": 33,
        "earnings": 32,
    }
    np.testing.assert_allclose(measures.values, expected[catalogue["name"]], rtol=1e-9, atol=1e-9)

    horizons = catalogue.loc[catalogue["channel"] == channels[0].name, "horizon"].value_counts()
    assert horizons[["daily", "overnight", "weekly", "monthly"]].tolist() == [28, 16, 19, 19]
    # The comparison means something only if every kind of measure takes more than one value somewhere.
    kinds = catalogue["group"] + catalogue["name"].str.split(", ", n=1).str[1]
    assert pd.Series(np.ptp(measures.values, axis=0) > 0).groupby(kinds).any().all()


def test_the_previous_close_has_the_same_news_and_surprises_less_the_night(
    news, surprises, trends, clock, channels
):
    at_open, at_close = (
        every_measure(news, surprises, trends, clock, channels, o) for o in ("open", "previous_close")
    )
    kept = (at_open.catalogue["horizon"] != "overnight").to_numpy()
    assert at_close.catalogue["name"].tolist() == at_open.catalogue["name"][kept].tolist()
    np.testing.assert_array_equal(at_close.values[:, :-33], at_open.values[:, kept][:, :-33])


def with_periods(trends, frequencies):
    tables = []
    for frequency in frequencies:
        means = trends.groupby(trends["start"].dt.to_period(frequency))["value"].mean()
        ends = means.index.end_time.normalize()
        tables.append(pd.DataFrame({"start": means.index.start_time, "end": ends, "value": means.to_numpy()}))
    return TRENDS.conform(pd.concat(tables, ignore_index=True))


@settings(max_examples=20)
@given(
    session=st.integers(1, 37),
    origin=st.sampled_from(["open", "previous_close"]),
    frequencies=st.sampled_from(["D", "W", "M", "DM", "DW"]),
    cut=st.booleans(),
)
def test_what_comes_after_an_origin_changes_no_row_up_to_it(
    news, surprises, trends, clock, channels, session, origin, frequencies, cut
):
    instant = clock.opens[session] if origin == "open" else clock.closes[session - 1]
    random = np.random.default_rng(session)

    def altered(rows, known, columns):
        later = known >= instant
        rows = rows.copy()
        for column in columns:
            rows.loc[later, column] = random.permutation(rows.loc[later, column].to_numpy(object)).tolist()
        return rows[~later] if cut else rows

    trends = with_periods(trends, frequencies)
    before = every_measure(news, surprises, trends, clock, channels[::5], origin).values
    after = every_measure(
        altered(news, clock.known_at(news), ["headline", "source", "topic", "importance"]),
        altered(surprises, clock.known_at(surprises), ["surprise"]),
        altered(trends, clock.end_of_day(trends["end"]), ["value"]),
        clock,
        channels[::5],
        origin,
    ).values
    np.testing.assert_array_equal(after[: session + 1], before[: session + 1])
    assert np.isfinite(after).all()
    assert not np.array_equal(after, before)


def test_the_stories_behind_a_measure_are_enough_to_compute_it(news, clock, channels):
    stories = prepared(news, clock)
    measures = news_measures(stories, clock, channels[:3])
    for place, measure in measures.catalogue.iloc[::9].iterrows():
        behind = stories_behind(stories, channels, measure, 30)
        assert news_measures(behind, clock, channels[:3]).values[30, place] == measures.values[30, place]


@pytest.mark.parametrize(
    ("name", "sessions"), [("overnight: stories", 1), ("daily: stories", 1), ("weekly: stories a day", 5)]
)
def test_the_stories_behind_a_count_are_just_those_counted(news, clock, channels, name, sessions):
    stories = prepared(news, clock)
    measures = news_measures(stories, clock, channels)
    place = measures.catalogue["name"].tolist().index(f"{channels[1].name}, {name}")
    counts = [
        len(stories_behind(stories, channels, measures.catalogue.iloc[place], t)) for t in range(len(clock))
    ]
    np.testing.assert_allclose(counts, sessions * measures.values[:, place])


def test_no_data_gives_the_same_columns_and_none_varies(news, surprises, trends, clock, channels):
    measures = every_measure(news[:0], surprises[:0], trends[:0], clock, channels, "open")
    assert measures.values.shape == (len(clock), 5159)
    assert not np.ptp(measures.values, axis=0).any()
