import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from newsvol.demo import INDEX, simulate, simulation, write_demo
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.market.realized import daily_from_bars, missing_bars, realized_measures
from newsvol.market.sessions import session_clock
from newsvol.store import rows
from newsvol.store.kinds import KINDS

SMALL = {"stocks": 4, "years": 1}


@pytest.fixture(scope="module")
def market():
    return simulate()


def test_every_frame_has_its_kinds_columns_and_no_repeated_key(market):
    assert set(market) == set(KINDS) - {"realized", "wordlist"}
    for name, frame in market.items():
        assert frame.dtypes.to_dict() == KINDS[name].empty().dtypes.to_dict()
        assert len(frame)
        assert not frame.duplicated(list(KINDS[name].key)).any()


def test_a_seed_repeats_and_another_differs():
    first, again, other = simulate(5, **SMALL), simulate(5, **SMALL), simulate(6, **SMALL)
    assert all(first[kind].equals(again[kind]) for kind in first)
    assert {kind for kind in first if first[kind].equals(other[kind])} == {"companies"}


def test_effects_change_prices_and_leave_the_news_as_it_was():
    planted, plain = simulate(effect=True, **SMALL), simulate(effect=False, **SMALL)
    same = {kind for kind in planted if planted[kind].equals(plain[kind])}
    assert same == {"news", "surprises", "trends", "companies"}


@pytest.mark.parametrize("effect", [True, False])
def test_prices_owe_something_to_the_news_only_where_effects_are_planted(monkeypatch, effect):
    before, draw = simulate(effect=effect, **SMALL), simulation.draw_events
    monkeypatch.setattr(simulation, "draw_events", lambda rng, *rest: draw(np.random.default_rng(99), *rest))
    after = simulate(effect=effect, **SMALL)
    assert not before["news"].equals(after["news"])
    for kind in ("prices", "bars", "factors", "series"):
        assert before[kind].equals(after[kind]) != effect


@pytest.mark.parametrize(
    "options", [{"seed": -1}, {"stocks": 0}, {"stocks": 31}, {"years": 0}, {"years": 99}]
)
def test_an_impossible_market_is_refused(options):
    with pytest.raises(NewsVolError, match=r"seed|stocks"):
        simulate(**options)


def test_every_ticker_has_a_sound_row_for_every_session(market):
    prices, clock = market["prices"], session_clock()
    sessions = clock.between(np.datetime64("2019-01-01"), np.datetime64("2024-12-31")).dates
    assert set(prices["ticker"]) == set(market["companies"]["ticker"])
    np.testing.assert_array_equal(prices["date"], np.tile(sessions, 31))
    for candles in (prices, market["bars"]):
        body = candles[["open", "close"]]
        assert (
            (candles["low"] > 0)
            & (candles["low"] <= body.min(axis=1))
            & (candles["high"] >= body.max(axis=1))
        ).all()


def test_the_indexs_bars_add_up_to_its_daily_prices_and_the_market_factor(market):
    index = market["prices"][market["prices"]["ticker"] == INDEX]
    columns = ["open", "high", "low", "close", "volume"]
    assert missing_bars(market["bars"], session_clock()).empty
    assert_allclose(daily_from_bars(market["bars"], session_clock())[columns], index[columns])
    assert_allclose((market["factors"]["mkt_rf"] + market["factors"]["rf"])[1:], index["ret"][1:], atol=1e-5)


def test_volatility_is_persistent_shared_leveraged_and_jumps(market):
    returns = market["prices"].pivot(index="date", columns="ticker", values="ret")
    index = returns.pop(INDEX).reset_index(drop=True)
    measures = realized_measures(market["bars"], session_clock())
    log_variance, vix = np.log(measures["rv"]), market["series"]["value"]
    assert (returns.std() * 252**0.5).between(0.15, 0.6).all()
    assert returns.kurt().min() > 0.5
    assert log_variance.autocorr(1) > 0.6
    assert log_variance.autocorr(10) > 0.3
    assert np.log((returns**2).mean(axis=1)).reset_index(drop=True).corr(log_variance) > 0.4
    assert index.corr(log_variance.shift(-1) - log_variance.shift()) < -0.1
    assert 0.003 < (measures["jump"] > 0).mean() < 0.1
    assert np.log(vix).corr(log_variance.shift(-1)) > 0.7
    assert np.log(vix).diff().corr(index) < -0.5


def test_the_news_is_varied_finished_and_labelled_simulated(market):
    news = market["news"]
    tickers = news["tickers"].str.split()
    assert news["headline"].nunique() > 0.4 * len(news)
    assert not (news["headline"] + news["body"].fillna("")).str.contains(r"[][{}|]|\bnan\b|None").any()
    assert set(tickers.map(len)) == {0, 1, 2}
    assert set(tickers.explode().dropna()) == set(market["companies"]["ticker"]) - {INDEX}
    assert news["time"].dt.hour.nunique() == 24
    assert news.groupby("source")["importance"].nunique().to_dict() == {
        "Simulated Daily": 0,
        "Simulated Wire": 4,
    }
    assert news["body"].count() > 1000
    assert news["body"].dropna().str.endswith("This story is simulated.").all()


def test_earnings_fall_outside_trading_hours_on_the_day_of_their_story(market):
    clock = session_clock()
    earnings = market["surprises"].dropna(subset="ticker")
    stories = market["news"].assign(session=clock.session_of(clock.known_at(market["news"])))
    told = pd.MultiIndex.from_frame(stories[["tickers", "session"]])
    reported = pd.MultiIndex.from_arrays(
        [earnings["ticker"], clock.first_open_after(clock.known_at(earnings))]
    )
    assert len(earnings) == 30 * 24
    assert reported.isin(told).all()


def test_the_demo_project_holds_the_simulated_rows(tmp_path, market):
    project = write_demo(tmp_path / "demo.newsvol")
    assert {kind: len(rows.read(project, kind)) for kind in market} == {
        kind: len(market[kind]) for kind in market
    }
    assert_allclose(rows.read(project, "prices")["ret"], market["prices"]["ret"])


def test_the_demo_never_replaces_a_file(tmp_path):
    path = tmp_path / "mine.newsvol"
    path.write_text("mine")
    with pytest.raises(NewsVolError, match="already exists"):
        write_demo(path)
    assert path.read_text() == "mine"


@pytest.mark.parametrize("reports", [1, 4])
def test_cancel_leaves_nothing_behind(tmp_path, reports):
    seen = []

    def cancel_in_time(status):
        seen.append(status)
        if len(seen) == reports:
            progress.cancel()

    progress = Progress(cancel_in_time)
    with pytest.raises(Cancelled):
        write_demo(tmp_path / "demo.newsvol", progress=progress)
    assert list(tmp_path.iterdir()) == []
