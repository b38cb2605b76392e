"""Clean rows of earnings and macroeconomic surprises."""

import numpy as np
import pandas as pd

from newsvol.errors import SettingError
from newsvol.importing import headings
from newsvol.importing.draft import Draft
from newsvol.importing.stamps import read_stamps, reject_year_jumps, time_or_date
from newsvol.importing.tickers import clean_ticker

EARNINGS = "EPS"


def clean_surprises(draft: Draft) -> pd.DataFrame:
    draft.require("actual")
    stamps = read_stamps(draft)
    rows = _subjects(draft)
    reject_year_jumps(draft, stamps.days, rows["ticker"].fillna(rows["currency"]).fillna(rows["event"]))
    actual, expected = draft.numbers("actual"), draft.numbers("expected")
    draft.reject(np.isnan(actual), "No actual figure")
    draft.reject(rows["event"].isna(), "No event")
    when = time_or_date(stamps, draft)
    timing = draft.labels("timing", lambda text: headings.meanings("timing").get(headings.key(text)))
    surprise = actual - expected
    return rows.assign(
        **when, timing=timing.where(when["time"].isna()), actual=actual, expected=expected, surprise=surprise
    )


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
        events = draft.labels("event", lambda text: " ".join(text.split()))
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
