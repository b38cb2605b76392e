from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsvol.errors import NewsVolError, SettingError
from newsvol.importing.spellings import read_parts

SPELLINGS = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%S.%f",
    "%Y/%m/%d %I:%M:%S %p",
    "%Y%m%d %H%M%S",
    "%Y%m%d%H%M%S",
    "%a, %d %b %Y %H:%M:%S",
    "%A, %B %d, %Y at %I:%M:%S%p",
    "%I:%M:%S %p %d-%b-%Y",
    "%d%b%Y:%H:%M:%S",
]
MOMENTS = st.datetimes(datetime(1950, 1, 1), datetime(2049, 1, 1))


def stories(*stamps):
    return "date,headline\n" + "".join(f'"{stamp}",Story {number}\n' for number, stamp in enumerate(stamps))


def utc(text):
    return pd.Timestamp(text, tz="UTC")


@given(st.lists(st.tuples(MOMENTS, st.sampled_from(SPELLINGS)), min_size=1, max_size=20))
def test_any_mix_of_spellings_reads_back_as_written(written):
    cells = pa.array(
        ["ignored", *(moment.strftime(spelling) for moment, spelling in written)], pa.large_string()
    )
    parts = read_parts(cells[1:])
    found = [
        datetime(year, month, day) + timedelta(seconds=int(clock))
        for year, month, day, clock in zip(parts.year, parts.month, parts.day, parts.clock, strict=True)
    ]
    assert found == [moment.replace(microsecond=0) for moment, _ in written]


@given(st.lists(st.text("0123456789-/.:, TZ+apmjan年İ", max_size=24)))
def test_any_text_gives_a_part_for_each_cell(cells):
    assert len(read_parts(pa.array(cells, pa.large_string())).year) == len(cells)


@pytest.mark.parametrize(
    "stamp",
    [
        "2024-03-15T13:30:00Z",
        "2024-03-15 19:00:00+05:30",
        "2024-03-15 09:30-04",
        "Fri Mar 15 2024 09:30:00 GMT-0400 (Eastern Daylight Time)",
        "March 15th, 2024 6:30 a.m. PT",
        "15.03.2024 14:30 MEZ",
        "2024-03-15 22:30:00 Asia/Tokyo",
        "1710509400",
        "1710509400.25",
        "1710509400000",
        "1710509400000000",
    ],
)
def test_a_stamp_that_gives_its_zone_overrides_the_option(read, stamp):
    assert read(stories(stamp), timezone="Australia/Sydney").rows["time"][0] == utc("2024-03-15 13:30")


def test_clock_times_follow_the_zones_changes_of_clock(read):
    moments = [datetime(2024, 1, 1, 11, 7) + timedelta(days=9 * step) for step in range(40)]
    rows = read(stories(*moments), timezone="europe/london").rows
    assert rows["time"].tolist() == [
        at.replace(tzinfo=ZoneInfo("Europe/London")).astimezone(UTC) for at in moments
    ]


def test_the_repeated_hour_is_read_as_the_later_one(read):
    assert read(stories("2024-11-03 01:30"), timezone="ET").rows["time"][0] == utc("2024-11-03 06:30")


@pytest.mark.parametrize("stamp", ["2024-03-15 09:30", "2024-03-15 09:30 IST"])
def test_a_clock_time_of_unknown_zone_is_asked_about(read, stamp):
    with pytest.raises(SettingError, match=f"'{stamp}' .line 3 of download.csv") as question:
        read(stories("2024-03-14", stamp))
    assert question.value.field == "timezone"


def test_a_workbooks_day_numbers_are_dates(read):
    rows = read(stories("45366", "45366.5625"), timezone="UTC").rows
    assert (rows["date"][0], rows["time"][1]) == (pd.Timestamp("2024-03-15"), utc("2024-03-15 13:30"))


@pytest.mark.parametrize(
    "stamp", ["2023-02-29", "2024-13-01", "2024-03-00", "2024-03-15 25:00Z", "2024-03", "5 days ago"]
)
def test_an_impossible_date_rejects_its_row_alone(read, stamp):
    reading = read(stories("2024-03-14", stamp))
    assert (len(reading.rows), reading.rejected["line"].tolist()) == (1, [3])


@pytest.mark.parametrize(
    ("stamps", "order", "first"),
    [
        (["02/05/2024", "13/05/2024"], None, "2024-05-02"),
        (["02/05/2024", "05/13/2024"], None, "2024-02-05"),
        (["02.05.2024"], None, "2024-05-02"),
        (["02/05/2024"], "dmy", "2024-05-02"),
        (["02/05/2024"], "mdy", "2024-02-05"),
        (["24/03/14", "24/03/15"], "ymd", "2024-03-14"),
        (["14/03/24", "15/03/24"], None, "2024-03-14"),
    ],
)
def test_one_date_order_holds_for_the_file(read, stamps, order, first):
    assert read(stories(*stamps), date_order=order).rows["date"][0] == pd.Timestamp(first)


@pytest.mark.parametrize(
    ("stamps", "order"),
    [
        (["13/05/2024", "05/14/2024"], None),
        (["24/03/14", "24/03/15"], None),
        (["02/05/2024", "05/13/2024"], "dmy"),
    ],
)
def test_a_date_order_in_doubt_is_asked_about(read, stamps, order):
    with pytest.raises(SettingError) as question:
        read(stories(*stamps), date_order=order)
    assert question.value.field == "date_order"


def test_midnight_is_an_hour_only_where_it_is_rare(read):
    hours = [f"2024-03-15T{hour:02}:00Z" for hour in range(8)]
    assert read(stories(*hours)).rows["time"].count() == 8
    assert read(stories(*hours, "2024-03-14T00:00Z")).rows["time"].count() == 7


def test_californian_midnights_in_utc_give_the_day_only(read):
    rows = read(stories(*(f"2024-03-{day:02}T0{8 - (day > 10)}:00:00Z" for day in range(1, 20)))).rows
    assert rows["date"].dt.day.tolist() == list(range(1, 20))


def test_daily_counts_of_seconds_that_fall_on_sundays_need_the_zone(read):
    tokyo = "t,close\n" + "".join(f"{1710082800 + 86400 * day},10\n" for day in range(5))
    with pytest.raises(SettingError, match="Sunday"):
        read(tokyo, ticker="7203")
    assert read(tokyo, ticker="7203", timezone="Asia/Tokyo").rows["date"].dt.day.tolist() == [
        11,
        12,
        13,
        14,
        15,
    ]


def test_january_after_december_of_the_same_year_is_rejected(read):
    days = ["2011-01-07", "2011-12-02", "2011-01-06", "2012-01-06", "2012-12-07", "2012-01-04"]
    reading = read("date,event,actual\n" + "".join(f"{day},Payrolls,{n}\n" for n, day in enumerate(days)))
    assert reading.rows["actual"].tolist() == [0, 1, 3, 4]
    assert reading.rejected[["line", "reason"]].to_numpy().tolist() == [
        [4, "The date jumps back a year"],
        [7, "The date jumps back a year"],
    ]


def test_a_file_sorted_by_ticker_may_go_back_to_january(read):
    assert len(read("ticker,date,close\nA,2011-01-07,1\nA,2011-12-02,2\nB,2011-01-06,3\n").rows) == 3


def test_the_end_of_a_fiscal_period_never_dates_a_surprise(read):
    with pytest.raises(SettingError, match="recognised as 'date'"):
        read("symbol,period,actual,estimate\nQVLT,2023-12-31,0.5,0.4\n", kind="surprises")


def test_weekly_prices_are_refused(read):
    weeks = pd.date_range("2024-01-01", periods=12, freq="W-MON")
    with pytest.raises(NewsVolError, match="daily"):
        read("date,close\n" + "".join(f"{day:%F},10\n" for day in weeks), ticker="QVLT")
