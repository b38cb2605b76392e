"""Joining downloads of search interest, each of which Google scales so that its own peak is 100.

The newer download is put on the stored scale, and not the other way, so a later peak changes no earlier value.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from newsvol.store.parts import SECONDS_PER_DAY
from newsvol.store.splicing import Seam


def chain(old: pa.Table, new: pa.Table) -> tuple[pa.Table, list[Seam]]:
    """The tidy part `new`, with each series that overlaps its like in `old` on the scale of that."""
    stored, given = _periods(old), _periods(new)
    stored_series = stored.groupby(["term", "region", "length"]).indices
    values, seams = given["value"].to_numpy(copy=True), []
    for series, rows in given.groupby(["term", "region", "length"]).indices.items():
        if series not in stored_series:
            continue
        older, newer = (
            periods.set_index(["start", "end"])["value"]
            for periods in (stored.iloc[stored_series[series]], given.iloc[rows])
        )
        if (chained := _on_scale_of(older.dropna(), newer)) is not None:
            values[rows] = chained
            seams.append(Seam(given["term"][rows[0]], int(given["start"][rows[0]]), "chained"))
    column = new.column_names.index("value")
    return new.set_column(column, "value", pa.array(values, from_pandas=True)), seams


def _periods(table: pa.Table) -> pd.DataFrame:
    """With a `length` of 0 for days, 1 for weeks and 2 for months, which are separate series."""
    periods = table.to_pandas().fillna({"region": ""})
    days = (periods["end"] - periods["start"]) // SECONDS_PER_DAY + 1
    return periods.assign(length=np.digitize(days, [2, 28]))


def _on_scale_of(older: pd.Series, newer: pd.Series) -> np.ndarray | None:
    """`newer` times the ratio of the two sums over the periods that both hold; None if it stands as given.

    It stands if it replaces all of `older`, mends one figure, or agrees on most periods. Otherwise stored
    periods keep their values, except the last, which may have been downloaded before it ended.
    """
    if len(newer) == 1 or older.index.isin(newer.index).all():
        return None
    before, after = older.reindex(newer.index).to_numpy(), newer.to_numpy()
    last = newer.index.isin(older.index[-1:])
    shared = (before > 0) & (after > 0)
    if (shared & ~last).any():
        shared &= ~last
    if not shared.any() or np.mean(before[shared] == after[shared]) > 0.5:
        return None
    scaled = after * (before[shared].sum() / after[shared].sum())
    revised = last & ~np.isclose(scaled, before, rtol=1e-9, atol=0)
    return np.where(np.isnan(before) | revised, scaled, before)
