"""Clean rows of earnings and macroeconomic surprises."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.errors import SettingError
from newsvol.importing import headings
from newsvol.importing.draft import Draft, tidy
from newsvol.importing.stamps import read_stamps, reject_year_jumps, time_or_date
from newsvol.importing.table import TEXT
from newsvol.importing.tickers import clean_ticker

EARNINGS = "EPS"


def clean_surprises(draft: Draft) -> pd.DataFrame:
    draft.require("actual")
    stamps = read_stamps(draft)
    rows = _subjects(draft)
    reject_year_jumps(draft, stamps.days, rows["ticker"].fillna(rows["currency"]).fillna(rows["event"]))
    actual, expected = _figures(draft, "actual"), _figures(draft, "expected")
    draft.reject(np.isnan(actual), "No actual figure")
    draft.reject(rows["event"].isna(), "No event")
    when = time_or_date(stamps, draft)
    timing = draft.labels("timing", lambda text: headings.meanings("timing").get(headings.key(text)))
    surprise = actual - expected
    return rows.assign(
        **when, timing=timing.where(when["time"].isna()), actual=actual, expected=expected, surprise=surprise
    )


def _figures(draft: Draft, name: str) -> np.ndarray:
    """With K, M, B and % multiplied out, whether the figure has the letter or a column of units has."""
    if "unit" in draft.columns and name in draft.columns:
        units = draft.text("unit")
        plain = pc.match_substring_regex(draft.text(name), r"\d$")
        scaled = pc.and_(plain, pc.is_in(units, pa.array(list("KMBT%"), TEXT)))
        joined = pc.binary_join_element_wise(draft.text(name), units, pa.scalar("", TEXT))
        draft.rewrite(name, pc.if_else(scaled, joined, draft.text(name)))
    return draft.numbers(name)


def _subjects(draft: Draft) -> pd.DataFrame:
    """Whose figure each row is: a ticker's earnings, or an event in a currency."""
    per_share = any(word in headings.key(draft.heading("actual")) for word in ("eps", "earning"))
    events = draft.labels("event", _event)
    currencies = draft.labels("currency", _currency)
    by_ticker = "ticker" in draft.columns or bool(draft.options.ticker)
    # Beside tickers, a column such as Name holds the company and not the event.
    company = by_ticker and headings.matches([draft.heading("event")], "companies", "name")
    named = "event" in draft.options.columns or ("event" in draft.columns and not per_share and not company)
    if named and events.ne(EARNINGS).any():
        # An economic calendar's tickers are the codes of its indicators.
        of_companies = by_ticker and ("currency" not in draft.columns or events.eq(EARNINGS).any())
        # Beside earnings, an event that never has a ticker is the economy's.
        owned = events.isin([EARNINGS, *events[draft.labels("ticker", clean_ticker).notna()].unique()])
        tickers = draft.tickers(needed=owned) if of_companies else None
    elif draft.options.name and not per_share and not by_ticker:
        draft.settle("name", draft.options.name, "options")
        tickers, events = None, pd.Series(draft.options.name, index=events.index)
    elif per_share or by_ticker or draft.sole_ticker():
        tickers, events = draft.tickers(), pd.Series(EARNINGS, index=events.index)
    else:
        problem = f"{draft.table.name} does not say what was announced."
        raise SettingError("name", f"{problem} Give the event's name, or a ticker for earnings.")
    return pd.DataFrame({"ticker": tickers, "currency": currencies, "event": events})


def _event(text: str) -> str:
    text = tidy(unicodedata.normalize("NFKC", text))
    return EARNINGS if re.fullmatch(r"(?i)(q\d )?(eps|earnings)( call| release| per share)?", text) else text


def _currency(text: str) -> str:
    text = tidy(unicodedata.normalize("NFKC", text))
    return headings.meanings("currencies").get(headings.key(text)) or (
        text.upper() if len(text) <= 3 else text
    )
