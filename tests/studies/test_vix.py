from functools import cache

import numpy as np
import pandas as pd
import pytest

from lookahead import assert_no_look_ahead, looks_ahead
from markets import market, nothing
from newsvol.errors import NewsVolError, SettingError
from newsvol.jobs.progress import Progress
from newsvol.studies.vix import STUDY, lineage, refit, trading
from newsvol.studies.vix.review import Review

QUICK = {"topics": 8, "sweeps": 40, "horizons": 1, "models": "linear_topics", "refit_every": 250}


def settings(**values):
    return STUDY.settings.parse(QUICK | values)


def run(data=None, **values):
    return STUDY.run(data or market(), settings(**values), Progress())


@cache
def long_run(effect):
    return run(market(0, effect, years=6), models="har,xgboost_topics,naive_bayes_topics", refit_every=320)


def test_the_planted_effect_is_found_and_credit_is_the_first_driver():
    result = long_run(True)
    assert result.news_helped
    assert result.verdict.startswith("News helped")
    first = result.frames()["drivers"].iloc[0]
    assert (first["target"], first["model"]) == ("change_h1", "xgboost_topics")
    assert "credit" in first["name"]


def test_without_an_effect_the_verdict_is_no_and_topics_do_no_harm():
    result = long_run(False)
    assert result.news_helped is False
    assert result.frames()["accuracy"].set_index("model").loc["xgboost_topics", "relative"].max() < 1.02


def test_outcomes_are_the_change_from_the_origins_close_and_the_last_origin_is_pending():
    frames = run(horizons=5).frames()
    vix = np.log(market().rows("series").set_index("date")["value"])
    rows = frames["forecasts"]
    assert list(rows) == ["date", "ticker", "target", "model", "forecast", "actual"]
    assert rows.notna().all(axis=None)
    change = (vix.shift(-5) - vix)[rows["date"]].to_numpy()
    assert rows["actual"].to_numpy() == pytest.approx(
        np.where(rows["target"] == "change_h5", change, change > 0)
    )
    told = set(frames["stories"]["session"])
    assert set(frames["pending"]["date"]) == told & set(vix.index[-5:]) != set()


def test_contributions_add_up_to_what_topics_changed_and_saved():
    review, frames = Review(long_run(True)), long_run(True).frames()
    series = review.series("change_h1")
    added = series["xgboost_topics"] - series["xgboost"]
    day = added.abs().idxmax()
    effects = review.explain("change_h1", "xgboost_topics", day)
    assert effects["effect"].sum() == pytest.approx(added[day], abs=1e-4)
    assert len(review.stories_on(day, effects["topic"].iloc[0]))
    saved = review.table("drivers", target="change_h1", model="xgboost_topics").frame["saving"].sum()
    assert saved == pytest.approx(frames["tests"]["saving"].iloc[0], abs=1e-3)
    assert review.cumulative_gain("change_h1").iloc[-1, 0] == pytest.approx(frames["tests"]["saving"].iloc[0])


def test_direction_scores_agree_with_scikit_learn():
    from sklearn.metrics import accuracy_score, brier_score_loss, roc_auc_score

    review = Review(long_run(True))
    rows = review.series("rise_h1").dropna()
    found = review.table("accuracy", target="rise_h1", model="naive_bayes_topics").frame.iloc[0]
    rose, chance = rows["actual"], rows["naive_bayes_topics"]
    expected = [
        brier_score_loss(rose, chance),
        roc_auc_score(rose, chance),
        accuracy_score(rose, chance > 0.5),
    ]
    assert found[["mse", "auc", "hits"]].tolist() == pytest.approx(expected)


def test_no_model_sees_anything_after_the_close():
    models = "har,xgboost_topics,linear_topics,naive_bayes_topics"
    chosen = settings(models=models, start="2024-06-03", sweeps=20)
    data = market(years=3)
    assert STUDY.run(data, chosen, Progress()).frames()["contributions"]["model"].nunique() == 3
    assert_no_look_ahead(STUDY, data, chosen)


def dated(news):
    return news.assign(
        date=news["time"].dt.tz_localize(None).dt.normalize(), time=news["time"].where(news.index < 0)
    )


@pytest.fixture
def leaks():
    """Whether the test finds a leak at a refit, on stories that have only a date."""
    chosen = settings(models="har,linear_topics", horizons=5, start="2024-11-01", refit_every=20, sweeps=10)
    return lambda: looks_ahead(STUDY, market(news=dated), chosen, date=np.datetime64("2024-12-02"))


def test_a_fit_made_at_the_very_cut_sees_nothing_ahead(leaks):
    assert not leaks()


def test_the_look_ahead_test_catches_an_unpurged_outcome(leaks, monkeypatch):
    monkeypatch.setattr(refit, "training_rows", lambda origins, first, horizon: np.arange(first))
    assert leaks()


def test_the_look_ahead_test_catches_topics_fitted_to_later_stories(monkeypatch):
    from newsvol.text.terms import Terms

    take = Terms.take
    monkeypatch.setattr(Terms, "take", lambda terms, rows: terms if rows.dtype == bool else take(terms, rows))
    assert looks_ahead(STUDY, market(years=3), settings(start="2024-06-03", sweeps=20))


def test_forecasts_begin_after_the_data_on_which_the_settings_were_tuned():
    assert run(tuned_until="2024-06-03").frames()["forecasts"]["date"].min() == pd.Timestamp("2024-06-04")


def test_a_topic_keeps_its_number_across_refits_even_after_a_gap():
    def fit(*terms):
        return pd.DataFrame({"topic": range(1, len(terms) + 1), "term": terms, "word": terms, "weight": 1.0})

    numbers = lineage.follow([fit("oil", "bank"), fit("war", "oil"), fit("bank", "war")])
    assert [own.tolist() for own in numbers] == [[0, 1, 2], [0, 3, 1], [0, 2, 3]]


def test_the_trading_test_earns_the_next_return_less_its_costs():
    days = pd.bdate_range("2024-01-08", periods=4).as_unit("s")
    rows = pd.concat(
        pd.DataFrame(
            {"date": days[:3], "target": "change_h1", "model": model, "forecast": forecast, "actual": 0.0}
        )
        for model, forecast in (("random_walk", 0.0), ("har", [0.1, -0.1, 0.0]))
    )
    frames = trading.trade(rows, pd.Series([9, 0.02, 0.03, 0.04], days), settings(cost=10, borrowing=2.52))
    earned = frames["trades"].query("model == 'har'")["profit"]
    assert earned.tolist() == pytest.approx([0.02 - 0.001, -0.03 - 0.002 - 0.0001, -0.001])


def test_a_product_that_tracks_vix_is_traded_and_spot_vix_is_refused():
    data = market(series=lambda vix: pd.concat([vix, vix.assign(name="Tracker")]), years=3)
    sharpe = run(data, trade="tracker").frames()["trading"].set_index("model")["sharpe"]
    assert sharpe["linear_topics"] > max(sharpe["linear"], 1)
    with pytest.raises(SettingError, match="cannot be traded"):
        settings(trade="^vix")
    with pytest.raises(SettingError, match="no prices or series named 'VXX'"):
        run(trade="VXX")


@pytest.mark.parametrize(
    ("edits", "values", "said"),
    [
        ({"series": lambda vix: vix.assign(name="VSTOXX")}, {}, "no series named VIX .*VSTOXX"),
        ({"series": lambda vix: vix.head(100)}, {}, r"Only \d+ sessions"),
        ({}, {"start": "2030-01-01"}, "No session is left"),
        ({}, {"start": "2024-12-26", "horizons": 5}, "No forecast has an outcome"),
    ],
)
def test_thin_data_says_what_is_missing(edits, values, said):
    with pytest.raises(NewsVolError, match=said):
        run(market(**edits), **values)


def test_gaps_in_news_and_vix_are_counted_and_baselines_alone_give_no_verdict():
    data = market(
        news=lambda news: news[news["time"].dt.month != 3],
        series=lambda vix: vix[vix["date"].dt.day != 15],
        factors=nothing,
    )
    result = run(data, models="har")
    lost = {step.stage: step.lost for step in result.funnel}
    assert min(lost["With VIX"], lost["With a story"], lost["On a session with VIX"]) > 10
    assert "cannot say" in result.verdict
