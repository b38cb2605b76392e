from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from lookahead import assert_no_look_ahead, looks_ahead
from markets import market, nothing
from newsvol.demo import INDEX
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.market.returns import with_reference_close
from newsvol.market.splits import walk_forward
from newsvol.store.kinds import KINDS
from newsvol.studies.headlines import STUDY, forecasts, method
from newsvol.studies.headlines.review import Review
from newsvol.studies.headlines.sample import select

QUICK = {"lime_documents": 0, "models": "logit_prices"}
LAST_QUARTER, COMING_QUARTER = pd.Timestamp("2024-10-01"), pd.Timestamp("2025-01-02")


def settings(**values):
    return STUDY.settings.parse(QUICK | values)


def small(**edits):
    return market(stocks=10, years=2, **edits)


def run(data, **values):
    return STUDY.run(data, settings(**values), Progress())


@cache
def demo():
    chosen = STUDY.settings.parse({"targets": "trend", "lime_documents": 60, "lime_samples": 500})
    return STUDY.run(market(stocks=30, years=6), chosen, Progress()), chosen


@cache
def short_run():
    return run(small(), market=INDEX)


def test_on_the_demo_headlines_beat_prices_and_lime_ranks_the_planted_words_first():
    result, _ = demo()
    scores = result.frames()["accuracy"].set_index("model")
    assert result.news_helped
    assert result.verdict.startswith("News helped")
    assert scores.loc["logit", "auc_lower"] > scores.loc["prices_only", "auc_upper"]
    assert scores.loc["logit", "brier_skill_lower"] > 0
    leading = result.frames()["words"].head(4).set_index("word")["mean_influence"]
    assert np.sign(leading).to_dict() == {"backlog": 1, "bookings": 1, "glut": -1, "markdowns": -1}


def test_the_probabilities_are_calibrated():
    bins = demo()[0].frames()["calibration"].query("model == 'logit'")
    assert np.ptp(bins["forecast"]) > 0.4
    assert (bins["forecast"] - bins["actual"]).abs().max() < 0.15


def test_without_effects_the_verdict_is_no():
    result = run(market(effect=False, stocks=12, years=4))
    assert result.news_helped is False
    assert result.verdict.startswith("News did not help")


def test_an_explanation_is_of_the_forecast_that_was_made():
    review = Review(*demo())
    best = review.screen(COMING_QUARTER, "trend", "logit_prices").frame.iloc[0]
    explained = review.explain(best["ticker"], COMING_QUARTER, "trend", "logit_prices", Progress())
    assert expit(explained.exact["weight"].sum()) == pytest.approx(best["forecast"])
    assert not review.caution("trend", "logit_prices")
    assert "may be noise" in review.caution("trend", "prices_only")
    assert {"backlog", "bookings"} <= set(explained.lime["word"])
    assert len(explained.headlines) == best["stories"]
    assert explained.headlines["time"].between("2024-09-30 20:00Z", "2024-12-31 21:00Z").all()
    assert review.stories_with("glut", "trend", "logit")["headline"].str.contains("glut").all()


def test_a_fit_that_cannot_be_repeated_is_not_explained():
    result, chosen = demo()
    pending = result.tables["pending"]
    altered = replace(pending, frame=pending.frame.assign(forecast=1.0))
    review = Review(replace(result, tables=result.tables | {"pending": altered}), chosen)
    with pytest.raises(NewsVolError, match="Run the study again"):
        review.explain("ARVELO", COMING_QUARTER, "trend", "logit", Progress())


def test_the_targets_match_a_plain_computation_from_the_closes():
    closes = small().rows("prices").pivot(index="date", columns="ticker", values="close")
    returns = np.log(closes).diff()
    past, now, year = (
        returns["2024-07-01":"2024-09-30"],
        returns[LAST_QUARTER:],
        returns[:"2024-09-30"][-252:],
    )
    past_drift, drift = (span.mean() + span.var() / 2 for span in (past, now))
    beta = (year.cov()[INDEX] / year[INDEX].var()).drop(INDEX)
    beta = beta.clip(*beta.quantile([0.05, 0.95]))
    adjusted = (now.std() / (beta - beta.min() + 0.1)).dropna()
    expected = {("trend", ticker): drift[ticker] > drift[INDEX] for ticker in beta.index}
    for rose, own in adjusted.groupby(past_drift.drop(INDEX) > 0):
        target = "growth_volatility" if rose else "fall_volatility"
        expected |= {(target, t): own[t] < own.quantile(0.25) for t in own.index if len(own) >= 4}
    documents = short_run().frames()["documents"].query("date == @LAST_QUARTER").set_index("ticker")
    found = {
        (target, ticker): label
        for target in ("trend", "growth_volatility", "fall_volatility")
        for ticker, label in forecasts.outcomes(documents, target).dropna().items()
    }
    assert len(found) > 10
    assert found == expected


def test_a_story_joins_the_quarter_of_the_first_close_after_it():
    times = pd.to_datetime(["2024-06-28 19:59Z", "2024-06-28 20:00Z", None, None]).as_unit("s")
    days = pd.to_datetime([None, None, "2024-06-27", "2024-06-28"]).as_unit("s")
    data = small(news=lambda news: news.head(4).assign(time=times, date=days, tickers="ARVELO"))
    documents = select(data, settings(), Progress()).documents
    assert documents.set_index("date")["stories"].to_dict() == {
        pd.Timestamp("2024-07-01"): 2,
        LAST_QUARTER: 2,
    }


def test_the_tables_keep_the_contract_and_the_funnel_accounts_for_them():
    result = short_run()
    rows, pending = result.frames()["forecasts"], result.frames()["pending"]
    assert list(rows) == ["date", "ticker", "target", "model", "forecast", "actual"]
    assert rows.notna().all(axis=None)
    assert rows["forecast"].between(0, 1, "neither").all()
    assert set(rows["model"].value_counts()) == {result.funnel[-1].kept}
    assert set(pending["date"]) == {COMING_QUARTER}
    assert all(step.reason for step in result.funnel if step.lost)
    assert result.verdict.startswith("There are too few quarters (3)")


def test_in_mid_quarter_the_screen_offers_the_coming_quarter_as_provisional():
    data = small(
        prices=lambda rows: rows[rows["date"] < "2024-11-15"],
        news=lambda rows: rows[rows["time"] < "2024-11-15"],
    )
    result = run(data, targets="trend")
    periods = Review(result, settings()).periods("trend")
    assert list(periods.values())[:3] == ["Q1 2025 (provisional)", "Q4 2024 (open)", "Q3 2024"]
    assert any("only part of a quarter" in note for note in result.notes)


def test_months_and_dates_can_be_chosen():
    result = run(
        small(), period="month", models="prices_only", targets="trend", start="2024-01-15", end="2024-04-30"
    )
    assert result.frames()["forecasts"]["date"].dt.strftime("%m-%d").unique().tolist() == [
        "02-01",
        "03-01",
        "04-01",
    ]
    assert result.verdict.startswith("No model that reads news")


@pytest.mark.parametrize(
    ("edits", "values", "message"),
    [
        ({"news": lambda news: news.assign(tickers="")}, {}, "No story names"),
        ({"news": lambda news: news[news["time"] > "2024-05-01"]}, {}, "needs 6 quarters.*Period to month"),
        (
            {"news": lambda news: news.assign(time=news["time"] - pd.Timedelta(days=4000))},
            {},
            "dates overlap",
        ),
        (
            {"news": lambda news: news.assign(time=news["time"] + pd.Timedelta(days=40000))},
            {},
            "dates overlap",
        ),
        ({}, {"tickers": "NOPE"}, "no daily prices for NOPE"),
        ({}, {"min_stories": 5000}, "Fewest stories"),
    ],
)
def test_thin_data_is_refused_with_what_is_missing(edits, values, message):
    with pytest.raises(NewsVolError, match=message):
        run(small(**edits), **values)


def test_the_networks_say_what_to_install(monkeypatch):
    monkeypatch.setattr(method, "find_spec", lambda name: None)
    with pytest.raises(NewsVolError, match=r"LSTM.*newsvol\[deep\]"):
        run(small(), models="lstm")


def test_cancel_stops_the_fits():
    progress = Progress(lambda status: status.unit == "fits" and status.done and progress.cancel())
    with pytest.raises(Cancelled):
        STUDY.run(small(), settings(), progress)


def test_nothing_after_a_quarters_origin_changes_its_forecasts():
    data = small(
        factors=nothing,
        news=lambda news: news[~news["tickers"].str.contains("ARVELO") | (news["time"] > "2024-08-01")],
    )
    assert_no_look_ahead(STUDY, data, settings(min_window=3), date=np.datetime64("2024-07-01"))


def test_a_ticker_that_lists_later_changes_no_earlier_forecast():
    def written_of(news):
        return news.assign(
            headline=news["headline"].mask(news.index % 200 == 0, news["headline"] + " at NEWCO" * 20)
        )

    def with_listing(prices):
        late = prices[(prices["ticker"] == "ARVELO") & (prices["date"] > "2024-08-01")]
        return pd.concat([prices, late.assign(ticker="NEWCO")], ignore_index=True)

    data = small(news=written_of, prices=with_listing, companies=nothing)
    chosen = settings(min_window=3, models="logit", targets="growth_volatility", adjust_for_beta=False)
    assert_no_look_ahead(STUDY, data, chosen, date=np.datetime64("2024-07-01"))
    assert "ARVELO" in set(STUDY.run(data, chosen, Progress()).frames()["companies"]["ticker"])


def test_the_look_ahead_test_catches_a_fit_that_knows_its_own_quarter(monkeypatch):
    def too_eager(*arguments, **options):
        splits = walk_forward(*arguments, **options)
        return [replace(split, train=slice(split.train.start, split.test.stop)) for split in splits]

    monkeypatch.setattr(forecasts, "walk_forward", too_eager)
    assert looks_ahead(STUDY, small(), settings(targets="trend"))


def test_it_runs_on_real_headlines(shared):
    real = pd.read_csv(shared / "data/reuters-2006-2013/headlines.csv.gz", nrows=25_000).dropna(
        subset="tickers"
    )
    closes = pd.read_csv(shared / "data/us-stock-prices/daily_ohlcv.csv.gz", parse_dates=["Date"])
    closes = (
        closes[closes["Date"] < "2009"].rename(columns=str.lower).rename(columns={"adj close": "adj_close"})
    )
    prices = KINDS["prices"].conform(closes.assign(ret=closes.groupby("ticker")["adj_close"].pct_change()))
    news = KINDS["news"].conform(real.assign(time=pd.to_datetime(real["published_iso"], utc=True)))
    data = small(
        news=lambda _: news, prices=lambda _: with_reference_close(prices), factors=nothing, companies=nothing
    )
    result = run(data, targets="trend,fall_volatility")
    auc = result.frames()["accuracy"].set_index(["target", "model"])["auc"]
    assert 0.3 < auc["trend", "logit_prices"] < 0.65
    assert auc["fall_volatility", "prices_only"] > 0.65
    assert any("no company name" in note for note in result.notes)
