import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsvol.errors import SettingError
from newsvol.importing.numbers import decimal_marks, read_numbers


def cells(*texts):
    return pa.array(texts, pa.large_string())


@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers_show_their_mark_and_read_back(cents, marks):
    column = cells(*(f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents))
    mark, other = ("point", "comma") if marks[1] == "." else ("comma", "point")
    assert decimal_marks(column) == {mark: len(cents), other: 0}
    assert read_numbers(column, mark).values.tolist() == [amount / 100 for amount in cents]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("845.30K", 845_300),
        ("0.3%", 0.003),
        ("($0.31)", -0.31),
        ("−1.5", -1.5),
        ("▲12", -12),
        ("１２．５", 12.5),
        ("+2 USD", 2),
    ],
)
def test_decorations_are_understood(text, value):
    assert read_numbers(cells(text), "point").values[0] == value


def test_what_is_no_number_is_never_read_as_one():
    read = read_numbers(cells("1,5", "1.2|3.4", "0-0-9", "inf", "1e999", "about 5", "N/A", ""), "point")
    assert np.isnan(read.values).all()
    assert read.unreadable.tolist() == [True] * 6 + [False] * 2


def test_a_mark_that_nothing_settles_is_asked_about(read):
    file = "date;close\n2024-03-14;1.234\n"
    with pytest.raises(SettingError, match=r"'1\.234' \(line 2") as question:
        read(file, ticker="QVLT")
    assert question.value.field == "decimal"
    assert [read(file, ticker="QVLT", decimal=mark).rows["close"][0] for mark in ("point", "comma")] == [
        1.234,
        1234,
    ]


def test_a_cell_that_is_no_number_is_noted(read):
    reading = read("date,close,volume\n2024-03-14,10,5\n2024-03-15,10,lots\n", ticker="QVLT")
    assert "'lots' (line 3 of download.csv)" in reading.notes[0]


@pytest.mark.parametrize(
    ("heading", "value", "units"),
    [
        ("rv", 4, None),
        ("rv", 0.0004, None),
        ("realized volatility", 0.02, None),
        ("realized volatility", 2, None),
        ("rv", "0.04%", None),
        ("realized volatility", "2%", None),
        ("rv", 0.02, "decimal-volatility"),
        ("rv", 0.0004, "decimal"),
        ("rv", 2 * 252**0.5, "annualised-percent-volatility"),
        ("rv", 0.02 * 252**0.5, "annualised-decimal-volatility"),
        ("rv", f"{2 * 252**0.5}%", "annualised-percent-volatility"),
        ("realized volatility (annualised)", f"{2 * 252**0.5}%", None),
    ],
)
def test_a_two_percent_day_has_variance_four_in_any_units(read, heading, value, units):
    assert read(f"date,{heading}\n2024-03-14,{value}\n", ticker="Q", units=units).rows["rv"][
        0
    ] == pytest.approx(4)


@pytest.mark.parametrize(
    "table",
    [
        "rv\n2024-03-14,0.02",
        "rv\n2024-03-14,0.16",
        "rv\n2024-03-14,16",
        "rv\n2024-03-14,16%",
        "volatility\n2024-03-14,0.2",
        "volatility\n2024-03-14,20",
        "smb\n2024-03-14,0.03",
    ],
)
def test_units_that_magnitudes_do_not_settle_are_asked_about(read, table):
    with pytest.raises(SettingError) as question:
        read(f"date,{table}\n", ticker="Q")
    assert question.value.field == "units"


def test_a_long_series_headed_rv_is_a_variance_only_if_it_spreads_like_one(read):
    days = pd.bdate_range("2020-01-01", periods=500, name="date")
    variance = pd.Series(0.6 * np.random.default_rng(0).lognormal(0, 1.1, 500), days, name="rv")
    np.testing.assert_allclose(read(variance.to_csv(), ticker="Q").rows["rv"], variance)
    with pytest.raises(SettingError, match="annualised volatility"):
        read((np.sqrt(252 * variance) / 100).to_csv(), ticker="Q")
