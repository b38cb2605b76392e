"""Rows that contradict one another. Mere repeats are left to the store, which merges them."""

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.store.kinds import Kind

_SAME_PRICE = 1e-4


def overruled_rows(kind: Kind, rows: pd.DataFrame, names: list[str], progress: Progress) -> pd.DataFrame:
    """The rows to which a later one with the same key gives other values.

    `rows` is numbered from 0, and has the `line` of each row and the number in `names` of its `file`.
    """
    thing = _things(kind, rows, progress)
    if thing is None:
        return rows[:0]
    last = np.zeros(thing.max() + 1, int)
    last[thing] = np.arange(len(rows))
    superseded = last[thing] != np.arange(len(rows))
    earlier, later = rows[superseded], rows.iloc[last[thing[superseded]]].set_axis(rows.index[superseded])
    if kind.name in ("prices", "bars"):
        _refuse_other_prices(earlier, later, names)
    elif kind.name == "trends":
        _refuse_other_scales(earlier, later, names)
    values = [name for name in kind.columns if name not in kind.key]
    given = earlier[values].notna() & later[values].notna()
    return earlier[((earlier[values] != later[values]) & given).any(axis=1)]


def _things(kind: Kind, rows: pd.DataFrame, progress: Progress) -> np.ndarray | None:
    """A number for each row that rows with the same key share, or None if all keys differ."""
    combined = np.zeros(len(rows), np.int64)
    for name in kind.key:
        progress.check()
        codes, distinct = pd.factorize(rows[name], use_na_sentinel=False)
        if len(distinct) == len(rows):
            return None
        if combined.max() > 2**62 // len(distinct):
            combined = pd.factorize(combined)[0]
        combined = combined * len(distinct) + codes
    if (np.diff(np.sort(combined)) > 0).all():
        return None
    return pd.factorize(combined)[0]


def _refuse_other_prices(earlier: pd.DataFrame, later: pd.DataFrame, names: list[str]) -> None:
    """Two files that price the same days differently are two tickers, or one that was adjusted in between.

    Joining them would put a false return at the seam. The store can splice them, given one after the other.
    """
    prices = [name for name in ("close", "adj_close") if name in earlier]
    differs = ((earlier[prices] / later[prices] - 1).abs() > _SAME_PRICE).any(axis=1)
    clashing = differs & (earlier["file"] != later["file"])
    if clashing.any():
        one, other = earlier[clashing].iloc[0], later[clashing].iloc[0]
        raise NewsVolError(
            f"Line {one['line']:,} of {names[one['file']]} and line {other['line']:,} of "
            f"{names[other['file']]} give different prices for {one['ticker']} at the same time. If they are "
            "different tickers, import each under its own; if the prices were adjusted since, import the "
            "older file first and then the newer."
        )


def _refuse_other_scales(earlier: pd.DataFrame, later: pd.DataFrame, names: list[str]) -> None:
    """Each download of search interest has its own scale. The store chains them, given one after the other."""
    clashing = (earlier["value"] != later["value"]) & (earlier["file"] != later["file"])
    if clashing.any():
        one, other = earlier[clashing].iloc[0], later[clashing].iloc[0]
        raise NewsVolError(
            f"Line {one['line']:,} of {names[one['file']]} and line {other['line']:,} of "
            f"{names[other['file']]} give different search interest in '{one['term']}' for the same period. "
            "Import the older file first and then the newer, and NewsVol puts them on one scale."
        )
