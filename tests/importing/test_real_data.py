"""Real files, given only what they cannot tell, against pandas' reading of them and known facts."""

import numpy as np
import pandas as pd
import pytest

from newsvol.importing import ImportOptions, read_files


@pytest.fixture
def real(shared):
    return lambda file, **options: read_files([shared / "data" / file], ImportOptions(**options))


@pytest.fixture
def plain(shared):
    return lambda name, **options: pd.read_csv(shared / "data" / name, **options)


def new_york(times):
    return times.dt.tz_convert("America/New_York")


@pytest.mark.parametrize("columns", [{}, {"date": "published"}])
def test_both_of_reuters_time_columns_give_the_same_instants(real, plain, columns):
    name = "reuters-2006-2013/headlines.csv.gz"
    rows, given = real(name, columns=columns).rows, plain(name, keep_default_na=False)
    assert (rows["time"] == pd.to_datetime(given["published_iso"], utc=True)).all()
    assert rows["tickers"].tolist() == [" ".join(sorted(set(text.split()))) for text in given["tickers"]]


@pytest.mark.parametrize(
    ("name", "ticker"),
    [
        ("us-stock-prices/daily_ohlcv.csv.gz", None),
        ("us-index-prices/sp500_daily_1999_2018.csv", "SPX"),
        ("us-index-prices/spy_daily_2005_2017.csv", "SPY"),
        ("japan-stock-prices/daily_ohlcv.csv.gz", None),
    ],
)
def test_daily_prices_are_kept_as_given(real, plain, name, ticker):
    reading, given = real(name, ticker=ticker), plain(name, dtype={"code": str}).rename(columns=str.lower)
    assert reading.kind == "prices"
    assert (reading.rows["ticker"] == (ticker or given.iloc[:, 0])).all()
    assert (reading.rows["date"] == pd.to_datetime(given["date"])).all()
    fields = ["open", "high", "low", "close", "volume"]
    np.testing.assert_allclose(reading.rows[fields], given[fields], rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "options", "minutes", "first"),
    [
        ("spy_5min_2018_2020.csv.gz", {"ticker": "SPY"}, 5, "2018-01-02 09:30"),
        ("AAPLUSUSD_M15.csv.gz", {"ticker": "AAPL", "timezone": "UTC"}, 15, "2017-02-01 09:30"),
    ],
)
def test_bars_show_which_moment_their_stamps_mark(real, name, options, minutes, first):
    rows = real(f"intraday/{name}", **options).rows
    assert new_york(rows["start"])[0] == pd.Timestamp(first, tz="America/New_York")
    assert (rows["end"] - rows["start"] == pd.Timedelta(minutes=minutes)).all()


@pytest.mark.parametrize(
    ("name", "in_percent_squared"),
    [
        ("sp500_realized_measures_1997_2013.csv", "RV"),
        ("spy_realized_measures_2014_2019.csv", "RV5 * 1e4"),
        ("realized_quantities_IBM_cts.csv", "(rvol * 100) ** 2"),
        ("df_mfgarch.csv", "rv"),
    ],
)
def test_realized_measures_come_in_percent_units(real, plain, name, in_percent_squared):
    rows = real(f"realized-variance/{name}", ticker="X").rows
    np.testing.assert_allclose(
        rows["rv"], plain(f"realized-variance/{name}").eval(in_percent_squared).dropna()
    )
    assert not (rows["jump"] - (rows["rv"] - rows["bv"]))[rows["jump"] > 0].abs().gt(1e-5).any()
    assert rows["ret"].isna().all() or 0.7 < (100 * rows["ret"]).var() / rows["rv"].mean() < 2


def test_quarticity_that_is_already_in_percent_is_not_scaled_again(real):
    rows = real("realized-variance/spy_realized_measures_2014_2019.csv", ticker="SPY").rows
    assert rows["rq"][0] == pytest.approx(0.0542624118)


def test_factors_and_vix(real):
    us = real("fama-french/F-F_Research_Data_Factors_daily.CSV").rows.set_index("date")
    assert (len(us), us.loc["1987-10-19", "mkt_rf"]) == (25_272, -0.1744)
    assert len(real("fama-french/Japan_3_Factors_Daily.csv").rows) == 8349
    vix = real("vix/vix-daily.csv").rows.set_index("date")
    assert (len(vix), vix.loc["2020-03-16", "value"]) == (9235, 82.69)


def test_every_payroll_figure_falls_once_a_month_at_half_past_eight(real):
    reading = real("macro-calendar", timezone="UTC+8")
    rows = reading.rows.drop_duplicates()
    payrolls = new_york(rows.loc[rows["event"] == "Non-Farm Employment Change", "time"])
    assert set(payrolls.dt.strftime("%H:%M")) == {"08:30"}
    assert len(payrolls) == payrolls.dt.strftime("%Y-%m").nunique() == 11 * 12
    assert "The date jumps back a year" in set(reading.rejected["reason"])
    assert (rows["time"].dt.strftime("%F") == "2012-02-29").any()
    assert rows.loc[rows["event"] == "Wards Total Vehicle Sales", "date"].notna().any()


def test_earnings(real):
    rows = real("earnings/earnings_latest.csv.gz").rows
    assert rows["timing"].value_counts().to_dict() == {"after_close": 38_806, "before_open": 34_164}
    assert (rows["date"].min(), rows["date"].max()) == (
        pd.Timestamp("2012-07-16"),
        pd.Timestamp("2019-08-15"),
    )
    rows = real("earnings/alpha-vantage").rows
    assert (len(rows), " ".join(rows["ticker"].unique())) == (368, "AAPL AMZN GOOG MSFT NFLX TSLA")
    assert rows["date"][0] == pd.Timestamp("2025-05-01")


@pytest.mark.parametrize(
    ("name", "count", "terms", "days"),
    [
        ("export_monthly_diet_gym_finance.csv", 3 * 199, 3, {28, 29, 30, 31}),
        ("export_weekly_beyond_meat.csv", 101, 1, {7}),
        ("tickers_weekly.csv", 25_578, 98, {7}),
        ("tickers_daily.csv.gz", 175_631 - 82, 98, {1}),
    ],
)
def test_search_interest(real, name, count, terms, days):
    rows = real(f"google-trends/{name}").rows
    assert (len(rows), rows["term"].nunique()) == (count, terms)
    assert set((rows["end"] - rows["start"]).dt.days + 1) == days


def test_the_master_dictionary(real):
    rows = real("loughran-mcdonald/LM.csv.gz").rows
    assert rows["category"].value_counts()[["negative", "positive"]].tolist() == [2355, 354]
    assert "strong_modal" in rows.loc[rows["word"] == "always", "category"].tolist()


def test_headlines_without_headings_or_hours_stay_date_only(real):
    rows = real("market-headlines-2018-2020").rows
    assert (len(rows), rows["time"].count()) == (2800 + 17_760 + 32_770, 0)
    rows = real("japan-disclosures/ipo_companies_2015_2024.tsv").rows
    assert (len(rows), rows["time"].count(), rows["tickers"].nunique()) == (10_966, 0, 63)
    assert rows["headline"][0].endswith("決算説明資料")


def test_japanese_disclosures_and_companies(real):
    rows = real("japan-disclosures/tdnet_2026.csv.gz", timezone="Asia/Tokyo").rows
    assert (len(rows), rows["tickers"].nunique()) == (28_177, 3796)
    assert rows["time"].dt.strftime("%H:%M").mode()[0] == "06:30"
    assert real("japan-stock-prices/companies.csv").rows.set_index("ticker")["name"]["1301"] == "極洋"


def test_articles_without_headlines_are_headed_by_their_beginning(real):
    reading = real("news-with-bodies/aapl.csv", ticker="AAPL")
    assert (len(reading.rows), len(reading.rejected)) == (143, 904 - 143)
    assert reading.rows["time"][0] == pd.Timestamp("2024-01-25 08:33", tz="UTC")
    assert reading.rows["headline"][0].startswith("For Immediate Release Chicago")
