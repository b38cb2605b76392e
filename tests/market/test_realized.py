import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from market.frames import bar_rows, clock_of, session_bars
from newsvol.market.realized import daily_from_bars, missing_bars, realized_measures
from newsvol.market.sessions import session_clock
from newsvol.store.kinds import BARS, PRICES

CLOCK = clock_of("2024-01-02", "2024-06-28")
MINUTE = np.timedelta64(60, "s")


def measured(returns, **options):
    return realized_measures(session_bars(CLOCK.opens[0], returns), CLOCK, **options).iloc[0]


def plain_measures(r):
    """The equations of docs/variance.md, a term at a time."""
    m = len(r)

    def bipower(z, keep):
        return math.pi / 2 * m * np.mean([z[j] * z[j - 1] for j in range(1, m) if keep[j] and keep[j - 1]])

    def tripower(z):
        return m**2 * np.mean([z[j] * z[j - 1] * z[j - 2] for j in range(2, m)]) / 0.8308609**3

    def statistic(b, q):
        return math.sqrt(m) * (1 - b / rv) / math.sqrt((math.pi**2 / 4 + math.pi - 5) * max(1, q / b**2))

    def local_variance(j, keep):
        near = [k for k in range(m) if 2 <= abs(k - j) <= 25 and keep[k]]
        return np.average(r[near] ** 2, weights=[math.exp(-(((k - j) / 25) ** 2) / 2) for k in near])

    every = keep = [True] * m
    for _ in range(50):
        limit = 9 * np.array([local_variance(j, keep) for j in range(m)])
        keep, before = list(r**2 <= limit), keep
        if keep == before:
            break
    rv, bv, tq = sum(r**2), bipower(abs(r), every), tripower(abs(r) ** (4 / 3))
    ctbv = bipower(np.where(keep, abs(r), 1.0943662 * limit**0.5), every)
    ctz = statistic(ctbv, tripower(np.where(keep, abs(r) ** (4 / 3), 1.1293574 * limit ** (2 / 3))))
    tbv = bipower(abs(r), keep)
    jump = max(rv - tbv, 0) * (ctz > 3.0902)
    parts = {
        "rs_pos": sum(r[r > 0] ** 2),
        "rs_neg": sum(r[r < 0] ** 2),
        "jump": jump,
        "continuous": rv - jump,
    }
    return parts | {
        "rv": rv,
        "bv": bv,
        "rq": m / 3 * sum(r**4),
        "tq": tq,
        "tbv": tbv,
        "bns": statistic(bv, tq),
        "ctz": ctz,
    }


def two_adjacent_jumps():
    returns = 0.1 * (-1.0) ** np.arange(78)
    returns[39:41] = 1
    return returns


def test_reference_values_for_two_adjacent_jumps():
    # Computed from the equations, independently of this code.
    expected = {"rv": 2.76, "bv": 3.086921, "bns": -1.084371, "tbv": 1.225221, "ctz": 5.357335}
    expected |= {"jump": 2.76 - 1.225221, "continuous": 1.225221}
    assert measured(two_adjacent_jumps())[list(expected)].to_dict() == pytest.approx(expected, abs=2e-6)


def test_the_jump_level_decides_what_is_a_jump():
    assert measured(two_adjacent_jumps(), jump_level=1 - 1e-9)["jump"] == 0


@given(st.integers(0, 1000), st.integers(39, 78), st.integers(0, 4))
def test_the_kernel_agrees_with_the_plain_equations(seed, count, jumps):
    rng = np.random.default_rng(seed)
    returns = 0.1 * rng.standard_t(5, count) * (rng.random(count) > 0.1)
    returns[rng.integers(count, size=jumps)] += rng.normal(0, 1, jumps)
    found, expected = measured(returns), plain_measures(returns)
    powers = {"rq": 2, "tq": 2, "bns": 0, "ctz": 0}
    unscaled = {name: found[name] / found["scale"] ** powers.get(name, 1) for name in expected}
    assert unscaled == pytest.approx(expected, rel=1e-7, abs=1e-9)


@pytest.mark.parametrize(
    ("jumps", "bns", "ctz", "tolerance"),
    [([], 0.002, 0.002, 0.002), ([8], 0.62, 0.89, 0.03), ([6, 6], 0, 0.62, 0.03)],
)
def test_simulated_rejection_rates(jumps, bns, ctz, tolerance):
    clock = session_clock()
    opens = clock.opens[clock.closes - clock.opens == 390 * MINUTE][:8000]
    returns = np.random.default_rng(1).standard_normal((len(opens), 78))
    returns[:, 39 : 39 + len(jumps)] += jumps
    returns[::2] *= -1
    found = realized_measures(session_bars(opens, 0.1 * returns), clock)
    assert (found[["bns", "ctz"]] > 3.0902).mean().tolist() == pytest.approx([bns, ctz], abs=tolerance)


@pytest.mark.parametrize("minutes", [0.5, 1])
def test_finer_bars_are_sampled_at_the_previous_tick(minutes):
    rng = np.random.default_rng(0)
    bars = session_bars(CLOCK.opens[0], rng.normal(0, 0.05, int(390 / minutes)), minutes)
    bars = bars[(rng.random(len(bars)) < 0.25) | bars.index.isin([0, len(bars) - 1])]
    grid = bars["start"].iloc[0] + pd.to_timedelta(np.arange(5, 395, 5), "min")
    ticks = [100, *(bars.loc[bars["end"] <= time, "close"].iloc[-1] for time in grid)]
    found = realized_measures(bars.sample(frac=1, random_state=0), CLOCK).iloc[0]
    assert (found["returns"], found["rv"]) == pytest.approx((78, np.sum((100 * np.diff(np.log(ticks))) ** 2)))


def test_coarser_bars_are_taken_as_they_are():
    found = realized_measures(session_bars(CLOCK.opens[0], np.full(26, 0.2), 15), CLOCK).iloc[0]
    assert (found["returns"], found["rv"], found["scale"]) == pytest.approx((26, 26 * 0.04, 1))


def test_the_night_and_extended_hours_are_left_out():
    returns = np.tile(np.concatenate([np.full(12, 3), np.full(78, 0.1), np.full(12, -3)]), (2, 1))
    found = realized_measures(session_bars(CLOCK.opens[:2] - 60 * MINUTE, returns), CLOCK)
    assert_allclose(found["rv"], [0.78, 0.78])


def test_bars_with_only_closes_start_from_the_first_of_them():
    bars = session_bars(CLOCK.opens[0], np.full(78, 0.1)).assign(open=np.nan)
    assert realized_measures(bars, CLOCK).loc[0, ["returns", "rv"]].tolist() == pytest.approx([77, 0.77])


def test_a_half_day_is_whole_at_its_own_close():
    clock = clock_of("2024-11-29", "2024-11-29")
    bars = session_bars(clock.opens, np.full(78, 0.1))
    assert realized_measures(bars, clock).loc[0, ["returns", "rv", "scale"]].tolist() == pytest.approx(
        [42, 0.42, 1]
    )
    assert missing_bars(bars, clock).empty


def test_lunch_is_no_run_of_zero_returns_and_the_move_across_it_counts():
    clock = clock_of("2024-11-05", "2024-11-05", "XTKS")
    bars = session_bars(clock.opens, np.full(78, 0.1))
    found = realized_measures(bars, clock).iloc[0]
    assert (found["returns"], found["rv"]) == pytest.approx((66, 0.65 + 1.3**2))
    assert missing_bars(bars.drop(range(30, 42)), clock).empty


def test_a_session_without_its_first_hour_is_scaled_by_that_hours_past_share():
    day = np.concatenate([np.full(12, 0.3), np.full(66, 0.1)]) * (-1) ** np.arange(78)
    bars = session_bars(CLOCK.opens[:101], np.tile(day, (101, 1))).drop(range(7800, 7812))
    found = realized_measures(bars, CLOCK)
    assert found["rv"].iloc[-1] == pytest.approx(np.sum(day**2), rel=0.015)
    assert found["coverage"].iloc[-1] == 66 / 78
    assert np.isnan(daily_from_bars(bars, CLOCK)["open"].iloc[-1])


def test_less_than_half_a_session_is_not_measured():
    found = measured(np.full(38, 0.1))
    assert found[["rv", "jump", "continuous"]].isna().all()
    assert found["coverage"] == 38 / 78


def test_a_flat_session_has_no_jump():
    assert measured(np.zeros(78))[["rv", "jump", "continuous"]].tolist() == [0, 0, 0]


def test_daily_prices_agree_with_a_groupby():
    bars = session_bars(CLOCK.opens[:5], np.random.default_rng(0).normal(0, 0.1, (5, 78)))
    rules = {"open": "first", "high": "max", "low": "min", "close": "last", "volume": "sum"}
    expected = bars.groupby(bars["start"].dt.tz_convert(None).dt.normalize().rename("date")).agg(rules)
    expected = PRICES.conform(
        expected.reset_index().assign(ticker="ABC", ret=lambda d: d["close"].pct_change())
    )
    pd.testing.assert_frame_equal(daily_from_bars(bars, CLOCK), expected)


def test_missing_bars_lists_short_and_absent_sessions():
    bars = session_bars(CLOCK.opens[[0, 1, 3]], np.full((3, 78), 0.1)).drop([78, 79, 100, 233])
    expected = [[78, 75, 10, 0], [78, 0, np.nan, np.nan], [78, 77, 0, 5]]
    assert_allclose(missing_bars(bars, CLOCK).set_index("date").loc[CLOCK.dates[1:4]], expected)
    assert len(missing_bars(bars, CLOCK)) == 3


@pytest.mark.parametrize("function", [realized_measures, daily_from_bars, missing_bars])
def test_no_bars_in_regular_hours_give_no_rows(function):
    assert function(BARS.empty(), CLOCK).empty
    assert function(bar_rows(CLOCK.closes[:3], [0.1] * 3), CLOCK).empty


def test_spy_agrees_with_published_measures(spy_bars, shared):
    # From R's highfrequency package, which computed them from another vendor's trades.
    published = pd.read_csv(
        shared / "data/realized-variance/spy_realized_measures_2014_2019.csv", parse_dates=["DT"]
    )
    both = realized_measures(spy_bars, session_clock()).merge(published, left_on="date", right_on="DT")
    whole, ratio = both["scale"] == 1, both["rv"] / both["RV5"] / 1e4
    assert whole.sum() > 450
    assert ratio[whole].between(0.93, 1.07).all()
    assert (both["bv"] / both["BPV5"] / 1e4)[whole].median() == pytest.approx(1, abs=0.03)
    assert (ratio / both["scale"])[~whole].mean() < 0.8
    assert ratio[~whole].mean() == pytest.approx(1, abs=0.1)


def test_spys_55_short_sessions_are_counted(spy_bars):
    short = missing_bars(spy_bars, session_clock())
    assert short["minutes_late"].tolist() == [60] * 55
    assert (
        realized_measures(spy_bars, session_clock()).query("scale > 1")["date"].tolist()
        == short["date"].tolist()
    )
