"""What thin data lacks, in words. Each sentence ends in a space, so that it can lead a study's own refusal."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from newsvol.studies.dataset import Dataset

# A close that is the same for so many sessions running is a filler, and no quiet market.
STILL_SESSIONS = 20


def shortfall(data: Dataset, tickers: Collection[str]) -> str:
    """Why the news and these tickers' daily prices may leave too little to study; empty if nothing stands out."""
    prices = data.rows("prices")
    prices = prices[prices["ticker"].isin(tickers)]
    return poor_overlap(data.rows("news"), prices["date"], "the daily prices") + still_prices(prices, tickers)


def poor_overlap(news: pd.DataFrame, dates: pd.Series, name: str) -> str:
    """Both spans, if they share less than half of the longer one."""
    days = news["date"].fillna(news["time"].dt.tz_convert(None).dt.normalize())
    if days.empty or dates.empty:
        return ""
    spans = [(own.min().date(), own.max().date()) for own in (days, dates)]
    shared = min(last for _, last in spans) - max(first for first, _ in spans)
    if 2 * shared >= max(last - first for first, last in spans):
        return ""
    of_news, of_other = (f"{first} to {last}" for first, last in spans)
    overlap = "do not overlap" if shared.days < 0 else f"share only {shared.days + 1:,} calendar day"
    return f"The news ({of_news}) and {name} ({of_other}) {overlap}{'s' * (shared.days > 0)}. "


def still_prices(prices: pd.DataFrame, tickers: Collection[str]) -> str:
    """Those of the tickers whose close stands still for a month. `prices` are in order of ticker and date."""
    unmoved = np.flatnonzero((prices["close"] == prices["reference"]).to_numpy())
    later = unmoved[STILL_SESSIONS - 1 :]
    ends = later[later - unmoved[: len(later)] == STILL_SESSIONS - 1]
    still = sorted(set(prices["ticker"].iloc[ends].unique()) & set(tickers))
    if not still:
        return ""
    return f"The price of {listed(still)} does not change for {STILL_SESSIONS} sessions or more. "


def listed(tickers: Sequence[str], most: int = 8) -> str:
    return ", ".join(tickers[:most]) + (f" and {len(tickers) - most} more" if len(tickers) > most else "")
