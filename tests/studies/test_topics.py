import datetime
from functools import cache

import numpy as np
import pandas as pd
import pytest

from markets import market, nothing
from newsvol.errors import NewsVolError, SettingError
from newsvol.jobs.progress import Progress
from newsvol.store.project import Project
from newsvol.studies.topic_modelling import words
from newsvol.studies.topic_modelling.reading import vix_history
from newsvol.studies.topics import STUDY, preparation, tuning
from newsvol.studies.topics.review import Review

PLANTED = {
    "credit": {"credit", "lenders", "borrowers", "defaults", "liquidity", "collateral", "spreads"},
    "trade": {"trade", "tariffs", "exporters", "envoys", "duties", "quotas", "treaty"},
    "policy": {"inflation", "policymakers", "governor", "committee", "minutes", "speeches", "stimulus"},
    "commodities": {"oil", "grain", "metals", "producers", "refiners", "miners", "harvest"},
    "earnings": {"earnings", "quarterly", "results", "guidance", "estimates", "consensus", "sales"},
    "mergers": {"merger", "takeover", "acquisition", "bidders", "suitors", "dealmakers", "synergies"},
    "litigation": {"lawsuit", "court", "judges", "juries", "plaintiffs", "verdicts", "appeals"},
    "regulation": {"regulators", "watchdogs", "inspectors", "audits", "permits", "oversight", "agencies"},
    "ratings": {"upgrades", "downgrades", "analysts", "brokers", "strategists", "rankings", "coverage"},
    "financing": {"dividend", "buyback", "bonds", "treasurers", "underwriters", "coupons", "payouts"},
}
SWEEP = {"try_topics": "2,6", "try_alphas": "0.1", "sweeps": 30}


def run(data=None, **values):
    return STUDY.run(
        data or market(), STUDY.settings.parse({"topics": 8, "sweeps": 100} | values), Progress()
    )


small = cache(run)


def topic_with(result, word):
    listed = result.frames()["words"]
    return int(listed.loc[listed.loc[listed["word"] == word, "weight"].idxmax(), "topic"])


def test_each_planted_theme_is_recovered_as_a_topic_of_its_own():
    result = STUDY.run(market(stocks=30, years=2), STUDY.settings(), Progress())
    listed = result.frames()["topics"]
    assert list(listed) == ["topic", "rank", "word", "weight"]
    top = listed[listed["rank"] <= 20].groupby("topic")["word"].agg(set)
    overlap = pd.DataFrame(
        {theme: top.map(lambda own, wanted=wanted: len(own & wanted)) for theme, wanted in PLANTED.items()}
    )
    assert overlap.max().min() >= 5
    assert overlap.idxmax().is_unique
    assert result.news_helped is None


def test_the_tables_agree_with_one_another_and_with_the_funnel():
    frames, steps = small().frames(), [step for step in small().funnel if step.subject == "stories"]
    assert steps[0].kept == len(market().rows("news"))
    assert steps[-1].kept == (frames["stories"]["topic"] > 0).sum()
    assert frames["overview"]["share"].sum() == pytest.approx(1)
    assert frames["shares"].groupby("date")["share"].sum().to_numpy() == pytest.approx(1, abs=1e-4)
    assert not frames["words"]["word"].isin(market().rows("companies")["ticker"].str.lower()).any()


def test_filters_choose_the_stories():
    ticker = market().names("news")[0]
    stories = run(tickers=ticker, source="simulated wire", start="2024-01-01", topics=3).frames()["stories"]
    assert stories["tickers"].str.contains(ticker).all()
    assert set(stories["source"]) == {"Simulated Wire"}
    assert stories["session"].min() >= pd.Timestamp("2024-01-01")


def test_relevance_runs_from_the_commonest_words_to_the_most_particular():
    review, topic = Review(small()), topic_with(small(), "credit")
    assert review.top_words(topic, 1, 10)["weight"].is_monotonic_decreasing
    assert review.top_words(topic, 0, 10)["lift"].is_monotonic_decreasing
    spike = review.share(topic)["share"].idxmax()
    assert review.stories_on(spike, topic)["headline"].str.contains("redit|enders|orrowers").any()


@pytest.mark.parametrize(
    ("values", "field", "said"),
    [
        ({"source": "Nobody"}, "source", "Simulated Daily, Simulated Wire"),
        ({"tickers": "NONE"}, "tickers", "No story names NONE"),
        ({"min_stories": 99_999}, "topics", "leave 0 words"),
        ({"try_topics": "5,x"}, "try_topics", "whole numbers from 2 to 200"),
    ],
)
def test_what_cannot_be_done_is_said_beside_its_setting(values, field, said):
    with pytest.raises(SettingError, match=said) as refusal:
        run(**values)
    assert refusal.value.field == field


def test_thin_data_gives_a_result_or_says_what_is_missing():
    few = market(news=lambda news: news.head(12), series=nothing)
    assert len(run(few, topics=2, min_stories=1, max_share=1).frames()["overview"]) == 2
    with pytest.raises(NewsVolError, match="No story is left"):
        run(start="2031-01-01")


def sweep(data, report=lambda _: None):
    settings = STUDY.settings.parse(SWEEP)
    reading = preparation.read(data, settings, Progress())
    return tuning.sweep(reading, vix_history(data, ""), settings, Progress(), report)


def test_a_sweep_reports_each_point_and_sees_nothing_after_its_span():
    reports = []
    whole = sweep(market(), reports.append)
    assert [len(each.points) for each in reports] == [1, 2]
    assert set(tuning.MEASURES) <= set(whole.points)
    assert whole.points["likelihood"].is_monotonic_increasing
    until = whole.points["until"].iloc[0]
    after = (until + pd.Timedelta(hours=22)).tz_localize("UTC")
    altered = market(
        news=lambda news: news.assign(headline=news["headline"].where(news["time"] < after, "credit crisis")),
        series=lambda vix: vix.assign(value=vix["value"].where(vix["date"] <= until, 99.0)),
    )
    pd.testing.assert_frame_equal(sweep(altered).points, whole.points)


def test_a_tuned_run_hands_over_what_the_sweep_chose_and_when():
    result = run(tune=True, **SWEEP)
    chosen = Review(result).tuned()
    assert chosen["topics"] == len(result.frames()["overview"])
    assert datetime.date(2023, 12, 1) < chosen["tuned_until"] < datetime.date(2024, 2, 1)


def test_a_name_follows_its_topic_into_other_fits_and_nowhere_else(tmp_path):
    project, other = Project.create(tmp_path / "names.newsvol"), run(seed=5, topics=12, start="2023-06-01")
    first, second = small().frames()["words"], other.frames()["words"]
    words.rename(project, first, topic_with(small(), "tariffs"), " Trade'; -- <b>wars ")
    named = words.named(project, other).frames()["overview"].set_index("topic")["name"]
    [found] = named[named == "Trade'; -- <b>wars"].index
    assert {"tariffs", "trade"} <= set(Review(other).top_words(found, 1, 5)["word"])
    words.rename(project, second, found, "Tariffs")
    assert words.names_in(project, first)[topic_with(small(), "tariffs")] == "Tariffs"
    words.rename(project, second, found, "")
    assert words.names_in(project, first) == words.labels(first)


def test_real_headlines_give_coherent_topics(shared):
    rows = pd.read_csv(shared / "data/reuters-2006-2013/headlines.csv.gz").iloc[::3]
    stories = {
        "time": pd.to_datetime(rows["published_iso"], utc=True).array,
        "headline": rows["headline"].array,
    }
    data = market(
        news=lambda news: pd.DataFrame(stories).reindex(columns=news.columns).astype(news.dtypes),
        companies=nothing,
    )
    overview = run(data, topics=20).frames()["overview"]
    assert np.mean(overview["coherence"] > 0) > 0.5
    assert overview["words"].str.contains("fed.*rate|rate.*fed").any()
