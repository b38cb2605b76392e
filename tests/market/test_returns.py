import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from market.frames import price_rows, random_days
from newsvol.market.realized import daily_from_bars
from newsvol.market.returns import (
    has_stale_open,
    log_returns,
    opening_gaps,
    suspected_splits,
    with_reference_close,
)
from newsvol.market.sessions import session_clock

NAN = np.nan


def percent(ratio):
    return 100 * np.log(ratio)


def move(ratio, *, spread=0.01, volume=1000.0, **columns):
    """Three ordinary days, and a fourth that opens at `ratio` times the close before it."""
    opens = np.array([99, 101, 99.5, 100 * ratio])
    closes = np.array([100, 100, 100, 100.4 * ratio])
    rows = {"open": opens, "close": closes, "volume": [1000, 1000, 1000, volume]}
    rows |= {"high": np.maximum(opens, closes) * 1.01, "low": np.minimum(opens, closes) * (1 - spread)}
    return price_rows(rows | columns)


def test_the_reference_is_the_previous_close_restated_for_splits_and_dividends():
    prices = price_rows({"close": [100, 102, 50, 49], "adj_close": [49, 49.98, 49, 49]})
    assert_allclose(prices["reference"], [NAN, 100, 51, 49])
    assert prices["adjusted"].tolist() == [False, True, True, True]


def test_a_files_own_returns_count_as_adjusted():
    prices = price_rows({"close": [90, 100, 51, 25.5], "ret": [0.01, 0.111111, 0.02, -0.5]})
    assert_allclose(prices["reference"], [90 / 1.01, 90, 50, 51])
    assert_allclose(log_returns(prices)[2:], percent([1.02, 0.5]))


def test_one_tickers_close_is_never_anothers_reference():
    prices = price_rows({"ticker": ["A", "B", "A", "B"], "close": [10, 200, 11, 190]})
    assert_array_equal(prices["reference"], [NAN, NAN, 10, 200])
    assert not prices["adjusted"].any()


@pytest.mark.parametrize("ratio", [0.67, 0.51, 0.4, 0.31, 0.25, 0.05, 2.02, 8, 20])
def test_an_unadjusted_split_is_masked_and_listed(ratio):
    prices = move(ratio, volume=2000 / ratio)
    assert_allclose(log_returns(prices), [NAN, 0, 0, NAN])
    assert_allclose(opening_gaps(prices), [NAN, percent(1.01), percent(0.995), NAN])
    listed = suspected_splits(prices)
    assert listed["date"].tolist() == [prices["date"][3]]
    assert listed["ratio"][0] == pytest.approx(1.004 * ratio)


def test_a_split_is_masked_in_closes_alone():
    assert_allclose(log_returns(price_rows({"close": [100, 50.5, 40.4]})), [NAN, NAN, percent(0.8)])


def test_adjusted_closes_take_a_split_out_of_return_and_gap():
    prices = move(0.51, adj_close=[50, 50, 50, 100.4 * 0.51])
    assert (opening_gaps(prices)[3], log_returns(prices)[3]) == pytest.approx(percent([1.02, 1.02 * 1.004]))


def test_adjusted_closes_are_trusted_when_a_stock_halves():
    prices = move(0.5, adj_close=[100, 100, 100, 50.2])
    assert (opening_gaps(prices)[3], log_returns(prices)[3]) == pytest.approx(percent([0.5, 0.502]))


@pytest.mark.parametrize("turmoil", [{"spread": 0.25}, {"volume": 40_000}])
def test_a_halving_that_is_fought_over_is_a_crash_by_the_close(turmoil):
    prices = move(0.5, **turmoil)
    assert np.isnan(opening_gaps(prices)[3])
    assert log_returns(prices)[3] == pytest.approx(percent(0.502))


def test_an_open_of_zero_is_no_gap():
    assert_allclose(
        opening_gaps(price_rows({"open": [9, 0, 11], "close": [10.0] * 3})), [NAN, NAN, percent(1.1)]
    )


def test_opens_that_copy_the_close_do_not_give_it_away():
    closes = [100, 103, 99, 104.0]
    assert np.isnan(opening_gaps(price_rows({"open": closes, "close": closes}))).all()


def test_no_rows_give_no_results():
    prices = price_rows({"close": []})
    assert [len(f(prices)) for f in (log_returns, opening_gaps, suspected_splits, has_stale_open)] == [0] * 4


@given(st.integers(0, 1000), st.integers(0, 119))
def test_a_gap_needs_only_its_open_and_the_past(seed, day):
    prices = price_rows(random_days(seed))
    cut = prices.head(day + 1).copy()
    cut.loc[day, ["high", "low", "close", "adj_close", "volume", "ret"]] = NAN
    assert_array_equal(opening_gaps(cut), opening_gaps(prices)[: day + 1])
    assert_array_equal(log_returns(cut), [*log_returns(prices)[:day], NAN])


@given(st.integers(0, 1000), st.integers(1, 119), st.floats(0.3, 3))
def test_the_reference_does_not_move_with_its_own_days_close(seed, day, factor):
    rows = random_days(seed)
    altered = rows.assign(close=rows["close"] * np.where(rows.index >= day, factor, 1))
    known = (price_rows(frame).loc[:day, ["reference", "adjusted"]] for frame in (rows, altered))
    pd.testing.assert_frame_equal(*known, check_exact=True)


DROPPED = [[], ["adj_close"], ["adj_close", "volume"], ["adj_close", "open", "high", "low", "volume"]]


@pytest.mark.parametrize("dropped", DROPPED)
@pytest.mark.parametrize(
    ("ticker", "date", "ratio", "gap"),
    [
        ("AIG", "2008-09-15", 0.392, 0.586),
        ("AIG", "2008-09-16", 0.788, 0.389),
        ("STT", "2009-01-20", 0.41, 0.547),
    ],
)
def test_real_crashes_survive(us_stocks, dropped, ticker, date, ratio, gap):
    prices = price_rows(us_stocks[us_stocks["ticker"] == ticker].drop(columns=dropped))
    day = prices["date"] == date
    assert_allclose(log_returns(prices)[day], percent(ratio), atol=0.2)
    assert_allclose(opening_gaps(prices)[day], NAN if "open" in dropped else percent(gap), atol=0.2)


@pytest.mark.parametrize("dropped", DROPPED)
def test_a_spin_off_is_no_crash(us_stocks, dropped):
    prices = price_rows(us_stocks[us_stocks["ticker"] == "MO"].drop(columns=dropped))
    day = prices["date"] == "2008-03-31"
    moves = [log_returns(prices)[day], opening_gaps(prices)[day]]
    assert_allclose(moves, [[NAN], [NAN]] if dropped else [[-2.5], [1.4]], atol=0.2)


def test_the_spin_off_is_the_only_suspect_among_98_stocks_without_adjusted_closes(us_stocks):
    prices = price_rows(us_stocks.drop(columns="adj_close"))
    found = pd.concat(suspected_splits(rows) for _, rows in prices.groupby("ticker"))
    assert found[["ticker", "date"]].to_numpy().tolist() == [["MO", pd.Timestamp("2008-03-31")]]


def test_the_split_in_unadjusted_bars_is_no_crash(aapl_bars):
    prices = with_reference_close(daily_from_bars(aapl_bars, session_clock()))
    assert suspected_splits(prices)["date"].tolist() == [pd.Timestamp("2020-08-31")]
    assert min(np.nanmin(log_returns(prices)), np.nanmin(opening_gaps(prices))) > -20


def test_an_indexs_stale_opens_are_found_and_its_real_ones_kept(sp500):
    stale = has_stale_open(sp500)
    assert stale[sp500["date"].between("1999-02-01", "2005-12-31")].all()
    assert not stale[sp500["date"] > "2014"].any()
    assert_array_equal(np.isnan(opening_gaps(sp500))[1:], stale[1:])
