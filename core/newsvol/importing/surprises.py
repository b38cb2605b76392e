"""Clean rows of earnings and macroeconomic surprises."""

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
    by_ticker = "ticker" in draft.columns or draft.options.ticker
    named = "event" in draft.columns and not (
        by_ticker and headings.matches([draft.heading("event")], "companies", "name")
    )
    if "event" in draft.options.columns or (named and not per_share):
        tickers = draft.labels("ticker", clean_ticker)
        if draft.options.ticker:
            tickers = tickers.fillna(draft.sole_ticker())
        events = draft.labels("event", lambda text: tidy(unicodedata.normalize("NFKC", text)))
    elif draft.options.name and not per_share and not by_ticker:
        draft.settle("name", draft.options.name, "options")
        tickers, events = draft.labels("ticker"), draft.labels("event").fillna(draft.options.name)
    elif per_share or by_ticker or draft.sole_ticker():
        return pd.DataFrame({"ticker": draft.tickers(), "currency": None, "event": EARNINGS})
    else:
        raise SettingError(
            "name",
            f"{draft.table.name} does not say what was announced. Give the event's name, or a ticker for earnings.",
        )
    currencies = draft.labels(
        "currency", lambda text: text.strip().upper() if len(text.strip()) <= 3 else text.strip()
    )
    return pd.DataFrame({"ticker": tickers, "currency": currencies, "event": events})
