import numpy as np
import pandas as pd

from newsvol.features.surprises import (
    choose_indicators,
    earnings_measures,
    macro_measures,
    standard_indicators,
)
from newsvol.store.kinds import SURPRISES


def releases(**columns):
    return SURPRISES.conform(pd.DataFrame(columns))


def by_name(measures):
    return pd.DataFrame(measures.values, columns=measures.catalogue["name"])


def test_a_release_is_known_by_its_timing_and_only_flagged_until_eight_precede_it(clock):
    days = clock.dates[2:20:2]
    rows = releases(date=days, timing=["after_close"] * 8 + ["before_open"], surprise=[1, -1] * 4 + [3])
    table = by_name(earnings_measures(rows, clock))
    assert np.flatnonzero(table["EPS, overnight: released"]).tolist() == [*range(3, 18, 2), 18]
    assert np.flatnonzero(table["EPS, overnight: surprise"]).tolist() == [18]
    assert np.isclose(table.loc[19, "EPS, daily: surprise"], 3 / np.sqrt(8 / 7))


def test_surprises_that_differ_only_by_rounding_set_no_scale(clock):
    expected = np.arange(1, 13) / 10
    rows = releases(date=clock.dates[:12], actual=expected + 0.01, expected=expected)
    table = by_name(earnings_measures(rows, clock))
    assert table["EPS, daily: released"].sum() == 12
    assert not table["EPS, daily: surprise"].any()


def test_standard_indicators_come_first_and_then_the_most_frequent(clock):
    events = ["Nonfarm Payrolls (Jan)", "GDP (QoQ) (Q3)", "Core CPI m/m", "ADP Non-Farm Employment Change"]
    events += ["Rig Count (Jan)", "Rig Count (Feb)", *(f"Survey {n}" for n in range(12))]
    rows = pd.concat(
        [
            releases(date=clock.dates[0], event=events, currency="USD", surprise=1.0),
            releases(date=clock.dates[0], event=["CPI y/y"], currency="EUR", surprise=1.0),
            releases(date=clock.dates[:5], event="Chair Speaks", currency="USD"),
            releases(date=clock.dates[:5], event="EPS", ticker="AAA", surprise=1.0),
        ]
    )
    indicators = choose_indicators(rows, "USD")
    assert len(indicators) == 10
    assert [indicator.name for indicator in indicators[:3]] == ["GDP", "Payrolls", "Rig Count"]
    assert not {"Chair Speaks", "EPS", "Consumer prices"} & {indicator.name for indicator in indicators}
    assert by_name(macro_measures(rows, clock, indicators)).filter(like="daily: released").iloc[2].all()


def test_the_ten_are_recognised_in_a_real_calendar(shared):
    calendar = pd.read_csv(shared / "data/macro-calendar/forex_factory_calendar_2015.csv")
    rows = releases(event=calendar["Event"], currency=calendar["Currency"], surprise=1.0)
    assert choose_indicators(rows, "USD") == standard_indicators("USD")
