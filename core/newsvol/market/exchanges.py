"""The exchanges that NewsVol offers, and which of them a ticker trades on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.market.sessions import DEFAULT_EXCHANGE, SessionClock, session_clock


@dataclass(frozen=True)
class Exchange:
    """A calendar's code, its name for people, its currency and the suffixes that vendors give its tickers."""

    code: str
    name: str
    currency: str
    suffixes: str = ""


EXCHANGES = (
    Exchange("XNYS", "New York (NYSE, Nasdaq)", "USD", "N O OQ US"),
    Exchange("XTKS", "Tokyo", "JPY", "T JP"),
    Exchange("XLON", "London", "GBP", "L IL UK"),
    Exchange("XHKG", "Hong Kong", "HKD", "HK"),
    Exchange("XETR", "Frankfurt (Xetra)", "EUR", "DE"),
    Exchange("XPAR", "Paris", "EUR", "PA"),
    Exchange("XTSE", "Toronto", "CAD", "TO V"),
    Exchange("XASX", "Sydney", "AUD", "AX"),
    Exchange("XSHG", "Shanghai and Shenzhen", "CNY", "SS SH SZ"),
    Exchange("XKRX", "Seoul", "KRW", "KS KQ"),
    Exchange("XTAI", "Taipei", "TWD", "TW TWO"),
    Exchange("XBOM", "Mumbai", "INR", "BO NS"),
    Exchange("XSWX", "Zurich", "CHF", "SW"),
    Exchange("XAMS", "Amsterdam", "EUR", "AS"),
    Exchange("XBRU", "Brussels", "EUR", "BR"),
    Exchange("XCSE", "Copenhagen", "DKK", "CO"),
    Exchange("XDUB", "Dublin", "EUR", "IR"),
    Exchange("XFRA", "Frankfurt (floor)", "EUR", "F"),
    Exchange("XHEL", "Helsinki", "EUR", "HE"),
    Exchange("XIST", "Istanbul", "TRY", "IS"),
    Exchange("XIDX", "Jakarta", "IDR", "JK"),
    Exchange("XJSE", "Johannesburg", "ZAR", "JO"),
    Exchange("XKLS", "Kuala Lumpur", "MYR", "KL"),
    Exchange("XLIS", "Lisbon", "EUR", "LS"),
    Exchange("XMAD", "Madrid", "EUR", "MC"),
    Exchange("XMEX", "Mexico City", "MXN", "MX"),
    Exchange("XMIL", "Milan", "EUR", "MI"),
    Exchange("XOSL", "Oslo", "NOK", "OL"),
    Exchange("XSAU", "Riyadh", "SAR", "SR"),
    Exchange("BVMF", "São Paulo", "BRL", "SA"),
    Exchange("XSES", "Singapore", "SGD", "SI"),
    Exchange("XSTO", "Stockholm", "SEK", "ST"),
    Exchange("XTAE", "Tel Aviv", "ILS", "TA"),
    Exchange("XWBO", "Vienna", "EUR", "VI"),
    Exchange("XWAR", "Warsaw", "PLN", "WA"),
    Exchange("XNZE", "Wellington", "NZD", "NZ"),
    Exchange("24/5", "Every weekday, midnight to midnight UTC", "USD"),
    Exchange("24/7", "Every day, midnight to midnight UTC", "USD"),
)
BY_SUFFIX = {suffix: exchange.code for exchange in EXCHANGES for suffix in exchange.suffixes.split()}
# The calendars that a bare ticker's dates are tried against, in order. Each takes a moment to load.
# Frankfurt and Paris come last, because they close so seldom that the dates of others fit them too.
LIKELY = ("XNYS", "XTKS", "XLON", "XHKG", "XTSE", "XASX", "XSHG", "XTAI", "XBOM", "XETR", "XPAR")
# Even New York and Toronto differ on four days a year, or one row in 60.
ROWS_PER_STRAY = 200
STRAYS_FORGIVEN = 2


def currency_of(exchange: str) -> str | None:
    """The ISO code of the currency that the exchange trades in; None for one that is not in `EXCHANGES`."""
    return next((known.currency for known in EXCHANGES if known.code == exchange), None)


def infer_exchange(ticker: str, dates: np.ndarray | pd.Series) -> str:
    """The exchange that the ticker's suffix names, or else the first likely one that traded on its dates.

    Dates that fit several exchanges, or none, give the default.
    """
    _, dot, suffix = ticker.rpartition(".")
    if dot and suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    days = np.unique(np.asarray(dates, "datetime64[s]"))
    default_strays, default_missing = _mismatches(days, session_clock(DEFAULT_EXCHANGE))
    if default_strays <= len(days) // ROWS_PER_STRAY:
        return DEFAULT_EXCHANGE
    for code in LIKELY[1:]:
        strays, missing = _mismatches(days, session_clock(code))
        if strays <= len(days) // ROWS_PER_STRAY and strays + missing < default_strays + default_missing:
            return code
    return DEFAULT_EXCHANGE


def contradiction(dates: np.ndarray | pd.Series, clock: SessionClock) -> str | None:
    """A sentence that says how price dates contradict the calendar, or None where they do not.

    A stray row or two, halts, and days beyond the clock's span contradict nothing.
    """
    if not len(clock):
        return None
    days = np.unique(np.asarray(dates, "datetime64[s]"))
    days = days[(days >= clock.dates[0]) & (days <= clock.dates[-1])]
    sessions = np.searchsorted(clock.dates, days)
    strays = days[clock.dates[sessions] != days]
    if len(strays) > max(STRAYS_FORGIVEN, len(days) // ROWS_PER_STRAY):
        examples = ", ".join(np.datetime_as_string(strays[:3], "D"))
        return (
            f"{len(strays):,} of {len(days):,} price dates are days on which {clock.exchange} was closed, "
            f"such as {examples}."
        )
    if len(days) >= 10 and np.mean(np.diff(sessions) == 1) < 0.05:
        return f"The prices are not daily: hardly any two fall on consecutive sessions of {clock.exchange}."
    return None


def _mismatches(days: np.ndarray, clock: SessionClock) -> tuple[int, int]:
    """How many of the sorted days were no session, and how many sessions between them are not among them."""
    days = days[(days >= clock.dates[0]) & (days <= clock.dates[-1])]
    if not len(days):
        return 0, 0
    sessions = np.searchsorted(clock.dates, days)
    held = int(np.count_nonzero(clock.dates[sessions] == days))
    spanned = int(np.searchsorted(clock.dates, days[-1], side="right") - sessions[0])
    return len(days) - held, spanned - held
