import numpy as np
import pytest

from lookahead import assert_no_look_ahead, looks_ahead
from markets import market, nothing
from newsvol.demo import INDEX
from newsvol.features import har
from newsvol.jobs.progress import Progress
from newsvol.market.returns import with_reference_close
from newsvol.studies.volatility import STUDY, forecasts, own_models
from newsvol.studies.volatility.settings import MODELS

QUICK = {"min_window": 120, "window": 200, "refit_every": 40}


def settings(**values):
    return STUDY.settings.parse(QUICK | values)


def test_the_default_models_see_nothing_after_the_open():
    assert_no_look_ahead(STUDY, market(stocks=3), settings())


def test_forecasts_from_the_previous_close_see_nothing_after_it():
    chosen = settings(
        origin="previous_close", models="lhar,combined,pooled_news", horizons="1,22", market=INDEX
    )
    assert_no_look_ahead(STUDY, market(stocks=3), chosen, share=0.4)


def test_every_model_on_intraday_bars_sees_nothing_ahead():
    chosen = settings(
        tickers=INDEX, models=",".join(set(MODELS) - {"lhar_news"}), horizons=5, refit_every=100
    )
    assert_no_look_ahead(STUDY, market(stocks=3), chosen, share=0.3)


def test_a_fit_made_at_the_very_cut_sees_nothing_ahead():
    chosen = settings(models="lhar,combined", horizons=5, refit_every=1, start="2024-11-01")
    assert_no_look_ahead(STUDY, market(stocks=3), chosen)


def test_a_stock_whose_news_or_prices_begin_later_changes_no_earlier_forecast():
    first, second, *_ = sorted(market().names("news"))
    data = market(
        news=lambda news: news[~(news["tickers"].str.contains(first) & (news["time"] < "2024-09-01"))],
        prices=lambda prices: prices[(prices["ticker"] != second) | (prices["date"] > "2024-01-15")],
    )
    assert_no_look_ahead(STUDY, data, settings(models="lhar,combined"), date=np.datetime64("2024-06-03"))


def test_a_close_altered_apart_from_its_adjusted_close_does_not_move_that_days_forecast():
    def forecasts_with(factor):
        def altered(prices):
            closes = prices["close"].mask(prices["date"] == "2024-06-05", prices["close"] * factor)
            return with_reference_close(prices.assign(close=closes))

        chosen = settings(models="combined", start="2024-06-05", end="2024-06-05")
        return STUDY.run(market(stocks=3, prices=altered), chosen, Progress()).frames()["forecasts"][
            "forecast"
        ]

    assert forecasts_with(1.05).tolist() == forecasts_with(1).tolist()


def test_an_index_is_not_pooled_with_a_stock_that_no_story_has_named_yet():
    late = market(stocks=2).names("news")[0]
    data = market(
        stocks=2,
        news=lambda news: news[~(news["tickers"].str.contains(late) & (news["time"] < "2024-09-01"))],
    )
    chosen = settings(tickers=f"{INDEX},{late}", models="combined", refit_every=250)
    assert_no_look_ahead(STUDY, data, chosen, date=np.datetime64("2024-06-03"))


def test_a_quiet_spell_before_the_cut_is_no_leak():
    data = market(stocks=2, news=lambda news: news[~news["time"].between("2024-05-20", "2024-06-10")])
    assert_no_look_ahead(STUDY, data, settings(models="lhar"), date=np.datetime64("2024-06-03"))


@pytest.fixture
def leaks():
    """Whether the test finds a leak in LHAR, refitted daily."""

    def run(**values):
        chosen = settings(models="lhar", refit_every=1, start="2024-10-01", **values)
        return looks_ahead(STUDY, market(stocks=2, surprises=nothing), chosen)

    return run


def test_it_finds_no_leak_where_none_is_planted(leaks):
    assert not leaks(horizons="1,5")


def test_it_catches_the_same_days_range(leaks, monkeypatch):
    def with_todays_range(daily):
        return har.lhar_terms(daily) | {"Today": np.nan_to_num(np.log(daily.variance))}

    monkeypatch.setitem(own_models.TERMS, "lhar", with_todays_range)
    assert leaks()


def test_it_catches_a_full_sample_scaler(leaks, monkeypatch):
    def scaled_on_everything(daily):
        # OLS undoes a linear scaler, so this one feeds a squashing function.
        terms = har.lhar_terms(daily).items()
        return {name: np.tanh((term - np.nanmean(term)) / np.nanstd(term)) for name, term in terms}

    monkeypatch.setitem(own_models.TERMS, "lhar", scaled_on_everything)
    assert leaks()


def test_it_catches_an_unpurged_label(leaks, monkeypatch):
    def as_if_labels_ended_at_once(sessions, first, horizon, clock, settings):
        return forecasts.schedule(sessions, first, 1, clock, settings)

    monkeypatch.setattr(own_models, "schedule", as_if_labels_ended_at_once)
    assert leaks(horizons=5)


def test_fitted_topics_reach_the_models_and_see_nothing_ahead():
    chosen = settings(models="combined", fitted_topics=6, start="2024-09-03")
    weights = STUDY.run(market(stocks=3), chosen, Progress()).frames()["weights"]
    assert weights.loc[weights["measure"].str.startswith("Topic 6 ("), "weight"].abs().max() > 0
    assert_no_look_ahead(STUDY, market(stocks=3), chosen, share=0.1)
