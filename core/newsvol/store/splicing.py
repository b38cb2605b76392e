"""Joining prices that came in several files, which a vendor may have adjusted differently.

Prices stay as each file gave them, so a level may jump where two files meet. `ret` does not: it compares
prices of one file wherever it can, and crosses from one file to the next on a day that both hold.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa

from newsvol.store.parts import SECONDS_PER_DAY, numbered

# A stored column: true where `ret` is the file's own return column, which is never recomputed.
OWN_RETURN = "own_return"
# Prices whose logs are closer than this differ by rounding.
ROUNDING = 2e-4
# A log move beyond this may be a split: the smallest usual one, 5-for-4, is 0.22.
SPLIT_SIZED = 0.15
VALUES = ("open", "high", "low", "close", "adj_close", "volume", "ret")

Outcome = Literal["readjusted", "unchecked", "withheld", "replaced", "chained"]


@dataclass(frozen=True)
class Seam:
    """A day, in seconds, on which a ticker or search term passes between imports in a way worth a note."""

    ticker: str
    day: int
    outcome: Outcome


Columns = dict[str, np.ndarray]


def with_returns(table: pa.Table) -> pa.Table:
    """One import's sorted prices, with `ret` derived for the tickers whose file gave none."""
    tickers, _ = numbered(table["ticker"])
    close, adjusted, given = (table[column].to_numpy() for column in ("close", "adj_close", "ret"))
    own = np.bincount(tickers, ~np.isnan(given))[tickers] > 0
    growth = _ratio(adjusted[1:], adjusted[:-1])
    growth = np.where(np.isnan(growth), _ratio(close[1:], close[:-1]), growth)
    derived = np.r_[np.nan, np.where(tickers[1:] == tickers[:-1], growth - 1, np.nan)]
    returns = pa.array(np.where(own, given, derived), from_pandas=True)
    return table.drop_columns("ret").append_column("ret", returns).append_column(OWN_RETURN, pa.array(own))


def splice(
    merged: pa.Table, old: pa.Table, new: pa.Table, in_old: np.ndarray, in_new: np.ndarray
) -> tuple[pa.Table, list[Seam]]:
    """Mend the prices and returns of `merged`, whose rows are at `in_old` and `in_new` (-1 if absent)."""
    tickers, names = numbered(merged["ticker"])
    older, newer = _aligned(old, in_old), _aligned(new, in_new)
    is_new = in_new >= 0
    # An older open or adjusted close may stand beside a newer close only if both are on one scale.
    same_close = _near(newer["close"], older["close"])
    result = {
        column: np.where(is_new & ~(same_close & np.isnan(newer[column])), newer[column], older[column])
        for column in VALUES
    }
    follows = np.r_[False, tickers[1:] == tickers[:-1]]
    # Bare closes that confirm the older ones know less of dividends and splits than the older return does.
    confirms = same_close & (np.roll(same_close, 1) | ~follows) & np.isnan(newer["adj_close"])
    confirms &= older[OWN_RETURN] | ~np.isnan(older["adj_close"] + older["ret"])
    from_new = is_new & (newer[OWN_RETURN] | ~confirms)
    result["ret"] = np.where(from_new, newer["ret"], older["ret"])
    own = np.where(from_new, newer[OWN_RETURN], older[OWN_RETURN])
    # A file's first row has no derived return, and takes nothing from a return column that came before.
    inherits = is_new & ~np.roll(is_new & np.roll(follows, -1), 1) & ~own & same_close & older[OWN_RETURN]
    result["ret"][inherits], own[inherits] = older["ret"][inherits], True

    seams, days = [], merged["date"].to_numpy()
    bounds = np.r_[np.flatnonzero(~follows), len(merged)]
    for row in np.flatnonzero(follows & (is_new != np.roll(is_new, 1)) & ~own):
        span = slice(bounds[tickers[row]], bounds[tickers[row] + 1])
        growth, outcome = _across(row - span.start, _cut(older, span), _cut(newer, span))
        result["ret"][row] = older["ret"][row] if growth is None else growth - 1
        if outcome:
            seams.append(Seam(names[tickers[row]], int(days[row]), outcome))
    values = {column: pa.array(result[column], from_pandas=True) for column in VALUES}
    return pa.table({"ticker": merged["ticker"], "date": merged["date"]} | values | {OWN_RETURN: own}), seams


def superseded_bars(old: pa.Table, new: pa.Table) -> np.ndarray:
    """Which of one ticker's older bars cannot stand beside the newer ones.

    They overlap a newer bar without being that bar, or their UTC day holds bars that the newer import prices
    on another scale, which would put a false return inside a session.
    """
    starts, ends, closes = (old[column].to_numpy() for column in ("start", "end", "close"))
    nearest = np.maximum(np.searchsorted(new["start"].to_numpy(), ends) - 1, 0)
    new_starts, new_ends, new_closes = (
        new[column].to_numpy()[nearest] for column in ("start", "end", "close")
    )
    overlaps = (new_starts < ends) & (new_ends > starts)
    same = (new_starts == starts) & (new_ends == ends)
    changes = np.log(_ratio(new_closes[same], closes[same]))
    days = starts // SECONDS_PER_DAY
    _, day, shared = np.unique(days[same], return_inverse=True, return_counts=True)
    # A re-adjustment moves all of a day's bars one way; one changed bar of a usual size is a correction.
    one_way = np.abs(np.bincount(day, np.sign(changes) * (np.abs(changes) > ROUNDING))) == shared
    rescaled = one_way[day] & ((shared[day] > 1) | (np.abs(changes) > SPLIT_SIZED))
    return ~same & (overlaps | np.isin(days, days[same][rescaled]))


def _across(row: int, older: Columns, newer: Columns) -> tuple[float | None, Outcome | None]:
    """1 + the return of one ticker's `row`, where only one of it and the row before is in the newer file.

    None stands for the older return, which still holds.
    """
    entering = bool(newer["held"][row])
    before, after = (older, newer) if entering else (newer, older)
    shared = np.flatnonzero(older["held"] & newer["held"])
    if not len(shared):
        return _without_overlap(row, before, after)
    anchor, *witness = shared[np.argsort(np.abs(shared - (row - 0.5)), kind="stable")[:2]]
    growth = _growth(before, row - 1, anchor) * _growth(after, anchor, row)
    untouched = anchor == (row if entering else row - 1)
    if np.isnan(growth):
        direct, outcome = _without_overlap(row, before, after)
        return direct, outcome if not untouched else None
    change = newer["close"][anchor] / older["close"][anchor]
    corrected = growth * change if entering else growth / change
    if change != 1 and _is_correction(
        anchor, witness, older, newer, abs(np.log(corrected)) < abs(np.log(growth))
    ):
        return corrected, None
    rescaled = any(
        abs(np.log(_ratio(newer[c][anchor], older[c][anchor]))) > ROUNDING for c in ("close", "adj_close")
    )
    return None if untouched else growth, "readjusted" if rescaled else None


def _is_correction(anchor: int, witness: list[int], older: Columns, newer: Columns, calmer: bool) -> bool:
    """Whether a changed close mends one figure. A re-adjustment moves the open and the next close too."""
    change = np.log(newer["close"][anchor] / older["close"][anchor])
    of_open = np.log(_ratio(newer["open"][anchor], older["open"][anchor]))
    of_witness = np.log(_ratio(newer["close"][witness], older["close"][witness]))
    if np.any(np.abs(of_witness - change) < abs(change) / 2):
        return False
    if abs(change) > SPLIT_SIZED:
        return calmer
    if np.isfinite(of_open):
        return bool(abs(of_open - change) >= abs(change) / 2)
    return bool(witness) or not np.any(newer["held"] & ~older["held"])


def _without_overlap(row: int, before: Columns, after: Columns) -> tuple[float, Outcome]:
    """The change in the close, which a later dividend cannot bend, or nothing if a split may lie between."""
    growth = _ratio(after["close"][row], before["close"][row - 1])
    gap = _ratio(after["open"][row], before["close"][row - 1])
    if abs(np.log(growth if np.isnan(gap) else gap)) > SPLIT_SIZED:
        return np.nan, "withheld"
    adjusted = _ratio(after["adj_close"][row], before["adj_close"][row - 1])
    return float(adjusted if _near(adjusted, growth) else growth), "unchecked"


def _growth(prices: Columns, start: int, end: int) -> float:
    """What 1 held at the close of row `start` is worth at the close of row `end`, which may be earlier."""
    rows = slice(min(start, end) + 1, max(start, end) + 1)
    growth = np.prod(1 + prices["ret"][rows][prices["held"][rows]])
    return float(_ratio(growth, 1.0) if start <= end else _ratio(1.0, growth))


def _aligned(table: pa.Table, rows: np.ndarray) -> Columns:
    taken = table.select([*VALUES, OWN_RETURN]).take(pa.array(rows, mask=rows < 0))
    columns = {column: taken[column].to_numpy() for column in VALUES}
    return columns | {OWN_RETURN: taken[OWN_RETURN].fill_null(False).to_numpy(), "held": rows >= 0}


def _cut(prices: Columns, span: slice) -> Columns:
    return {column: values[span] for column, values in prices.items()}


def _ratio(over: np.ndarray | float, under: np.ndarray | float) -> np.ndarray:
    """NaN unless both are positive."""
    return np.where(over > 0, over, np.nan) / np.where(under > 0, under, np.nan)


def _near(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.abs(np.log(_ratio(left, right))) <= ROUNDING
