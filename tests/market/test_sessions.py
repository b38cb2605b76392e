from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from market.frames import clock_of
from newsvol.errors import NewsVolError
from newsvol.market.sessions import instants, session_clock
from newsvol.store.kinds import NEWS, SURPRISES


def local(clock, *times):
    return instants(pd.DatetimeIndex(times).tz_localize(clock.zone))


def day_of(clock, sessions):
    return str(clock.dates[sessions[0]])[:10]


@pytest.mark.parametrize(
    ("exchange", "time", "session", "first_open"),
    [
        ("XNYS", "2024-03-05 09:29:59", "2024-03-05", "2024-03-05"),
        ("XNYS", "2024-03-05 09:30:00", "2024-03-05", "2024-03-06"),
        ("XNYS", "2024-03-05 15:59:59", "2024-03-05", "2024-03-06"),
        ("XNYS", "2024-03-05 16:00:00", "2024-03-06", "2024-03-06"),
        ("XNYS", "2024-03-28 17:00:00", "2024-04-01", "2024-04-01"),  # Good Friday and a weekend
        ("XNYS", "2012-10-29 11:00:00", "2012-10-31", "2012-10-31"),  # closed by a hurricane
        ("XNYS", "2001-09-11 08:00:00", "2001-09-17", "2001-09-17"),
        ("XNYS", "2024-11-29 12:59:59", "2024-11-29", "2024-12-02"),  # a half day
        ("XNYS", "2024-11-29 13:00:00", "2024-12-02", "2024-12-02"),
        ("XNYS", "1999-01-04 10:00:00", "1999-01-04", "1999-01-05"),
        ("XTKS", "2024-11-01 15:00:00", "2024-11-05", "2024-11-05"),  # the last 15:00 close, then a holiday
        ("XTKS", "2024-11-05 15:00:00", "2024-11-05", "2024-11-06"),
        ("XTKS", "2024-11-05 15:30:00", "2024-11-06", "2024-11-06"),
        ("XTKS", "2024-11-06 12:00:00", "2024-11-06", "2024-11-07"),  # lunch is no night
    ],
)
def test_a_story_falls_in_the_first_session_that_closes_after_it(exchange, time, session, first_open):
    clock = session_clock(exchange)
    assert day_of(clock, clock.session_of(local(clock, time))) == session
    assert day_of(clock, clock.first_open_after(local(clock, time))) == first_open


def test_the_open_moves_in_utc_when_the_clocks_change():
    assert clock_of("2024-03-08", "2024-03-11").opens.astype(str).tolist() == [
        "2024-03-08T14:30:00",
        "2024-03-11T13:30:00",
    ]
    assert clock_of("2024-10-25", "2024-10-28", "XLON").closes.astype(str).tolist() == [
        "2024-10-25T15:30:00",
        "2024-10-28T16:30:00",
    ]


def test_an_instant_after_the_last_close_has_no_session():
    clock = clock_of("2024-03-04", "2024-03-08")
    assert clock.session_of(clock.closes[-1:]).tolist() == [len(clock)] == [5]


def test_a_day_without_a_session_has_no_number():
    clock = clock_of("2024-07-01", "2024-07-08")
    days = pd.Series(pd.to_datetime(["2024-06-28", "2024-07-03", "2024-07-04", "2024-07-05", None]))
    assert clock.number_of(days).tolist() == [-1, 2, -1, 3, -1]


@pytest.mark.parametrize(
    ("exchange", "date", "known", "first_open"),
    [
        ("XNYS", "2024-03-05", "2024-03-06T05:00:00", "2024-03-06"),
        ("XNYS", "2024-03-10", "2024-03-11T04:00:00", "2024-03-11"),  # a day of 23 hours
        ("XNYS", "2024-07-03", "2024-07-04T04:00:00", "2024-07-05"),
        ("XTKS", "2024-11-05", "2024-11-05T15:00:00", "2024-11-06"),
        ("BVMF", "2017-10-14", "2017-10-15T03:00:00", "2017-10-16"),  # its midnight was skipped
    ],
)
def test_a_story_with_only_a_date_is_known_when_that_day_ends(exchange, date, known, first_open):
    clock = session_clock(exchange)
    known_at = clock.known_at(NEWS.conform(pd.DataFrame({"date": [date]})))
    assert known_at.astype(str).tolist() == [known]
    assert day_of(clock, clock.first_open_after(known_at)) == first_open


def test_earnings_are_known_on_their_side_of_the_session():
    clock = session_clock()
    rows = pd.DataFrame(
        {
            "time": [None, None, None, None, "2024-11-29T13:30:00Z"],
            "date": ["2024-11-29", "2024-11-29", "2024-11-29", "2024-11-28", None],
            "timing": ["before_open", "after_close", None, "before_open", None],
        }
    )
    expected = ("2024-11-29 09:29:59", "2024-11-29 13:00", "2024-11-30", "2024-11-29", "2024-11-29 08:30")
    np.testing.assert_array_equal(clock.known_at(SURPRISES.conform(rows)), local(clock, *expected))


def test_tokyos_lunch_adds_no_trading_minutes():
    clock = session_clock("XTKS")
    hours = ("08:00", "09:00:59", "11:29", "11:30", "12:10", "12:30", "12:31", "15:29")
    known = local(clock, *(f"2024-11-05 {hour}" for hour in hours))
    assert clock.trading_minute(known, clock.session_of(known)).tolist() == [
        0,
        0,
        149,
        150,
        150,
        150,
        151,
        329,
    ]


def test_an_unknown_exchange_is_refused_by_name():
    with pytest.raises(NewsVolError, match="'MOON' is not an exchange"):
        session_clock("MOON")


EXCHANGE = st.sampled_from(["XNYS", "XTKS", "XLON", "XHKG"])


@given(
    EXCHANGE, st.integers(0, 50), st.sampled_from(["opens", "closes"]), st.integers(-2, 2), st.integers(0, 30)
)
def test_sessions_and_minutes_agree_with_a_loop(exchange, number, edge, seconds, hours):
    clock = clock_of("2024-10-15", "2025-01-31", exchange)
    known = getattr(clock, edge)[number] + seconds + 3600 * hours
    session = next(s for s in range(len(clock)) if clock.closes[s] > known)
    minutes, end = 0, clock.opens[session] + 60
    while end <= known:
        minutes += not clock.break_starts[session] < end <= clock.break_ends[session]
        end += 60
    assert clock.session_of(known) == session
    assert clock.first_open_after(known) == next(s for s in range(len(clock)) if clock.opens[s] > known)
    assert clock.trading_minute(np.array([known]), np.array([session])) == minutes


@given(EXCHANGE, st.dates(datetime(1998, 1, 1).date(), datetime(2025, 1, 1).date()))
def test_the_end_of_a_day_agrees_with_zoneinfo(exchange, day):
    clock = session_clock(exchange)
    midnight = datetime.combine(day + timedelta(1), datetime.min.time(), ZoneInfo(clock.zone))
    assert clock.end_of_day(np.array([day], "datetime64[s]")).astype(int) == midnight.timestamp()
