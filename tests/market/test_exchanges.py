import numpy as np
import pytest
from exchange_calendars import get_calendar_names

from market.frames import clock_of
from newsvol.market.exchanges import EXCHANGES, LIKELY, contradiction, currency_of, infer_exchange
from newsvol.market.sessions import session_clock


def dates_of(exchange, first="2023-01-01", last="2024-12-31"):
    return clock_of(first, last, exchange).dates


def with_strays(dates, *strays):
    return np.append(dates, np.array(strays, "datetime64[s]"))


@pytest.mark.parametrize(
    ("ticker", "exchange"),
    [("7203.T", "XTKS"), ("VOD.L", "XLON"), ("0700.HK", "XHKG"), ("SAP.DE", "XETR"), ("BT.A.L", "XLON")],
)
def test_a_suffix_names_the_exchange(ticker, exchange):
    assert infer_exchange(ticker, dates_of("XNYS")) == exchange


@pytest.mark.parametrize("ticker", ["BRK.B", "T", "L", "DE"])
def test_share_classes_and_short_tickers_are_no_suffix(ticker):
    assert infer_exchange(ticker, dates_of("XNYS")) == "XNYS"


@pytest.mark.parametrize("exchange", LIKELY)
def test_trading_dates_tell_the_exchange_of_a_bare_ticker(exchange):
    assert infer_exchange("1301", dates_of(exchange, "2018-01-01", "2021-12-31")) == exchange


def test_a_halt_and_a_stray_row_do_not_hide_the_exchange():
    halted = np.delete(dates_of("XTKS"), np.s_[100:140])
    assert infer_exchange("137A", with_strays(halted, "2024-01-06")) == "XTKS"


def test_one_holiday_row_does_not_move_a_stock_abroad():
    assert (
        infer_exchange("ABC", with_strays(dates_of("XNYS", "2024-04-20", "2024-09-20"), "2024-07-04"))
        == "XNYS"
    )


@pytest.mark.parametrize("last", ["2024-03-31", "2024-04-05"])
def test_days_that_fit_several_exchanges_give_the_default(last):
    assert infer_exchange("1301", dates_of("XTKS", "2024-04-01", last)) == "XNYS"


def test_another_exchanges_dates_contradict_the_calendar():
    sentence = contradiction(dates_of("XTKS"), session_clock("XNYS"))
    assert "XNYS was closed, such as 2023-01-16, 2023-02-20, 2023-04-07." in sentence


def test_weekly_prices_contradict_a_daily_calendar():
    assert "not daily" in contradiction(dates_of("XNYS")[::5], session_clock())


def test_strays_halts_and_days_before_the_calendar_contradict_nothing():
    dates = with_strays(np.delete(dates_of("XNYS"), np.s_[50:200]), "2024-07-04", "2024-07-06", "1950-01-01")
    assert contradiction(dates, session_clock()) is None
    assert contradiction(with_strays(dates, "2024-07-07"), session_clock()).startswith("3 of 355 price dates")


def test_every_listed_exchange_has_a_calendar_and_suffixes_of_its_own():
    assert {exchange.code for exchange in EXCHANGES} <= set(get_calendar_names(include_aliases=False))
    suffixes = " ".join(exchange.suffixes for exchange in EXCHANGES).split()
    assert len(suffixes) == len(set(suffixes))


def test_currencies():
    assert [currency_of(code) for code in ("XNYS", "XTKS", "XETR", "XBOG")] == ["USD", "JPY", "EUR", None]


def test_real_stocks_are_placed_on_a_calendar_that_they_do_not_contradict(us_stocks, tokyo_stocks):
    for stocks, exchange in ((us_stocks, "XNYS"), (tokyo_stocks, "XTKS")):
        for ticker, dates in stocks.groupby("ticker")["date"]:
            found = infer_exchange(ticker, dates)
            assert contradiction(dates, session_clock(found)) is None
            assert found == exchange or len(dates) < 30, ticker
