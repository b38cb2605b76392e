import pandas as pd
import pytest

from market.frames import price_rows
from newsvol.store.kinds import BARS


def _read_prices(path, **given):
    rows = pd.read_csv(path, dtype={"code": str}).rename(columns=lambda name: name.lower().replace(" ", "_"))
    return rows.rename(columns={"code": "ticker"}).assign(date=pd.to_datetime(rows["date"]), **given)


@pytest.fixture(scope="session")
def us_stocks(shared):
    """The file's own columns, so that a test can drop some."""
    return _read_prices(shared / "data/us-stock-prices/daily_ohlcv.csv.gz")


@pytest.fixture(scope="session")
def tokyo_stocks(shared):
    return _read_prices(shared / "data/japan-stock-prices/daily_ohlcv.csv.gz")


@pytest.fixture(scope="session")
def sp500(shared):
    return price_rows(_read_prices(shared / "data/us-index-prices/sp500_daily_1999_2018.csv", ticker="SPX"))


@pytest.fixture(scope="session")
def spy_bars(shared):
    rows = pd.read_csv(shared / "data/intraday/spy_5min_2018_2020.csv.gz")
    end = pd.to_datetime(rows["datetime"]) + pd.Timedelta(minutes=1)
    return BARS.conform(rows.assign(ticker="SPY", start=end - pd.Timedelta(minutes=5), end=end))


@pytest.fixture(scope="session")
def aapl_bars(shared):
    rows = pd.read_csv(shared / "data/intraday/AAPLUSUSD_M15.csv.gz", sep="\t").rename(columns=str.lower)
    start = pd.to_datetime(rows["time"], utc=True)
    return BARS.conform(rows.assign(ticker="AAPL", start=start, end=start + pd.Timedelta(minutes=15)))
