from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from market.frames import clock_of, price_rows, random_days, session_bars
from newsvol.market.sessions import instants, session_clock
from newsvol.market.variance import RANGE_NAMES, DailyVariance, variance_sources
from newsvol.store.kinds import BARS, REALIZED

NAN = np.nan
CLOCK = clock_of("2021-01-01", "2021-06-24")
FROM_BARS, IMPORTED, RANGES, SQUARES = range(4)
ARRAYS = [field.name for field in fields(DailyVariance) if field.type is np.ndarray]


def sources(prices=None, bars=None, realized=None, clock=CLOCK, **options):
    return variance_sources(
        price_rows({"close": []}) if prices is None else prices,
        BARS.empty() if bars is None else bars,
        REALIZED.empty() if realized is None else realized,
        clock,
        **options,
    )


def measures(**columns):
    rows = pd.DataFrame(columns)
    return REALIZED.conform(rows.assign(ticker="ABC", date=CLOCK.dates[: len(rows)]))


def test_all_four_sources_are_listed_even_without_data():
    listed = sources()
    names = ["Intraday bars", "Imported realized measures", "Garman-Klass range", "Squared returns"]
    assert [source.source for source in listed] == names
    assert_array_equal([getattr(s, name) for s in listed for name in ARRAYS], np.full((36, len(CLOCK)), NAN))


@pytest.mark.parametrize("estimator", RANGE_NAMES)
def test_range_estimators_follow_their_equations(estimator):
    u, d, c = 100 * np.log([1.03, 0.98, 1.01])
    expected = {
        "parkinson": (u - d) ** 2 / (4 * np.log(2)),
        "garman_klass": (u - d) ** 2 / 2 - (2 * np.log(2) - 1) * c**2,
        "rogers_satchell": u * (u - c) + d * (d - c),
    }
    prices = price_rows({"open": [91, 100], "high": [92, 103], "low": [89, 98], "close": [90, 101]})
    ranges = sources(prices, estimator=estimator)[RANGES]
    assert (ranges.source, ranges.has_jumps) == (RANGE_NAMES[estimator], False)
    assert ranges.variance[1] == pytest.approx(expected[estimator])
    assert (ranges.gap[1], ranges.ret[1]) == pytest.approx(100 * np.log([100 / 90, 101 / 90]))


@pytest.mark.parametrize("estimator", RANGE_NAMES)
def test_range_estimators_recover_a_brownian_variance(estimator):
    paths = 100 * np.exp(np.random.default_rng(0).normal(0, 0.02 / 5000**0.5, (1000, 5000)).cumsum(axis=1))
    prices = price_rows({"open": 100, "high": paths.max(1), "low": paths.min(1), "close": paths[:, -1]})
    ranges = sources(prices, clock=session_clock(), estimator=estimator)[RANGES]
    assert np.nanmean(ranges.variance) == pytest.approx(4, rel=0.08)


def test_closes_alone_give_squared_returns_and_no_gap():
    listed = sources(price_rows({"close": [100, 102, 101]}))
    assert np.isnan(listed[RANGES].variance).all()
    assert_allclose(listed[SQUARES].variance[:4], (100 * np.log([NAN, 1.02, 101 / 102, NAN])) ** 2)


def test_squared_returns_hold_the_gap_so_it_is_not_offered():
    listed = sources(price_rows(random_days(3)))
    assert np.isfinite(listed[RANGES].gap).any()
    assert np.isnan(listed[SQUARES].gap).all()


def test_a_zero_range_takes_the_least_earlier_variance_unless_nothing_traded():
    highs = [100, 102, 101, 100, 100, 100.1]
    rows = {"open": 100, "high": highs, "low": 100, "close": 100, "volume": [5, 5, 5, 5, 0, 5]}
    expected = (100 * np.log([NAN, 1.02, 1.01, 1.01, NAN, 1.001])) ** 2 / 2
    assert_allclose(sources(price_rows(rows))[RANGES].variance[:6], expected)


def test_a_move_across_missing_sessions_is_no_daily_move():
    rows = {"date": CLOCK.dates[[0, 1, 9, 10]], "open": [99, 101, 119, 121], "close": [100, 102, 120, 122]}
    ranges = sources(price_rows(rows))[RANGES]
    assert np.flatnonzero(np.isfinite(ranges.ret)).tolist() == [1, 10]
    assert np.flatnonzero(np.isfinite(ranges.gap)).tolist() == [1, 10]


def test_imported_jumps_are_the_files_own_or_the_excess_over_bipower():
    rows = measures(rv=[2, 2, 2], bv=[1.5, 1.5, 2.5], jump=[0.1, NAN, NAN], rq=[4, 5, 6], rs_neg=[1.2, 1, 1])
    imported = sources(realized=rows)[IMPORTED]
    assert imported.has_jumps
    assert_allclose([imported.jump[:3], imported.continuous[:3]], [[0.1, 0.5, 0], [1.9, 1.5, 2]])
    assert (imported.quarticity[0], imported.semi_down[0]) == (4, 1.2)


def test_imported_variance_alone_has_no_jumps_and_its_returns_are_screened():
    imported = sources(realized=measures(rv=[2, 3, 2], ret=[0.01, -0.75, NAN]))[IMPORTED]
    assert not imported.has_jumps
    assert np.isnan([imported.jump, imported.continuous, imported.gap]).all()
    assert_allclose(imported.ret[:3], [100 * np.log(1.01), NAN, NAN])


@pytest.mark.parametrize(
    ("minutes", "source", "has_jumps"),
    [(1, "5-minute bars", True), (15, "15-minute bars", True), (65, "65-minute bars", False)],
)
def test_bars_are_named_by_the_returns_taken_from_them(minutes, source, has_jumps):
    returns = np.random.default_rng(0).normal(0, 0.1, (2, 390 // minutes))
    intraday = sources(bars=session_bars(CLOCK.opens[:2], returns, minutes))[FROM_BARS]
    assert (intraday.source, intraday.has_jumps) == (source, has_jumps)
    assert np.isfinite(intraday.continuous).sum() == 2 * has_jumps
    assert intraday.ret[1] == pytest.approx(returns[1].sum())


def test_returns_come_from_daily_prices_on_the_sessions_that_have_them():
    bars = session_bars(CLOCK.opens[:4], np.full((4, 78), 0.01))
    intraday = sources(price_rows({"close": [100, 103, 25.75]}), bars)[FROM_BARS]
    assert_allclose(intraday.ret[:4], [NAN, 100 * np.log(1.03), NAN, 0.78])


@given(st.integers(0, 1000), st.integers(0, 119), st.sampled_from([0, 120, 390]))
def test_nothing_known_at_an_instant_depends_on_what_came_later(seed, day, minutes):
    rng = np.random.default_rng(seed)
    prices = price_rows(random_days(seed))
    start = rng.integers(100)
    bars = session_bars(CLOCK.opens[start:], rng.standard_t(4, (120 - start, 78)) / 10)
    session = bars.index // 78
    bars = bars[(bars.index % 78 >= 12) | (session % 7 > 0)]
    realized = measures(rv=rng.exponential(1, 120).round(1), bv=rng.exponential(1, 120))[rng.integers(100) :]

    now, closed = CLOCK.opens[day] + 60 * minutes, day + (minutes == 390)
    cut = prices.head(day + 1).copy()
    cut.loc[closed:, ["high", "low", "close", "volume", "ret"]] = NAN
    begun = bars[instants(bars["start"]) <= now].copy()
    begun.loc[instants(begun["end"]) > now, ["high", "low", "close", "volume"]] = NAN
    early = sources(cut, begun, realized[realized.index < closed])
    for whole, part in zip(sources(prices, bars, realized), early, strict=True):
        assert not (whole.variance <= 0).any()
        assert not (whole.continuous <= 0).any()
        for name in ARRAYS:
            known = slice(day + 1 if name == "gap" else closed)
            assert_array_equal(getattr(part, name)[known], getattr(whole, name)[known], name)


def test_an_index_with_stale_opens_has_ranges_but_no_gaps(sp500):
    ranges = sources(sp500, clock=clock_of("2000-01-01", "2005-12-31"))[RANGES]
    assert (ranges.variance > 0).all()
    assert np.isnan(ranges.gap).all()


def test_the_march_2020_crash_is_measured_though_its_first_hours_are_missing(spy_bars):
    intraday = sources(bars=spy_bars, clock=clock_of("2020-03-09", "2020-03-27"))[FROM_BARS]
    assert intraday.variance.min() > 4
    assert np.isnan(intraday.gap).all()
