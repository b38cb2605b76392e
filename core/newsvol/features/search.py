"""Search interest: an index for display, and 33 measures that rest on past data only.

Google scales a download so that its largest value is 100, which tells of the future. The measures therefore
use only ratios of values that were both known: 100 is the mean of the series so far.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from newsvol.features.measures import (
    CHANGES,
    DAY,
    HORIZONS,
    SIZES,
    Block,
    Measures,
    Origin,
    horizons_at,
    sum_before,
    tabulate,
    transformed,
)
from newsvol.market.sessions import ONE_DAY, SessionClock

USUAL = 100.0
LEVELS = {horizon: sessions for horizon, sessions in HORIZONS.items() if sessions}
# How long past the next period's end a value still stands for the present.
GRACE = np.timedelta64(7, "D")


def search_index(trends: pd.DataFrame) -> pd.DataFrame:
    """Each term's finest series with its peak at 100, for display only, in the columns of `trends`.

    Where there are days and months, a day is its value over its month's daily mean, times the month's value.
    """
    indices = [trends.iloc[:0]]
    for _, periods in trends.dropna(subset="value").groupby(["term", "region"], dropna=False):
        days, weeks, months = _by_length(periods)
        if len(days) and len(months):
            month = _month(days)
            share = _ratio(days["value"], days["value"].groupby(month).transform("mean"))
            stitched = days.assign(value=share * _value_of(months, month)).dropna(subset="value")
            days = stitched if len(stitched) else days
        finest = next(series for series in (days, weeks, months) if len(series))
        indices.append(finest.assign(value=finest["value"] * 100 / (finest["value"].max() or 1)))
    return pd.concat(indices, ignore_index=True)


def search_measures(trends: pd.DataFrame, clock: SessionClock, origin: Origin = "open") -> Measures:
    """33 measures of one term's daily, weekly or monthly interest, each period known once it has ended.

    A session takes the finest series that is current; with none, interest is as usual and unchanged.
    Of several regions, the first to be known is used.
    """
    periods = trends.dropna(subset="value").fillna({"region": ""}).sort_values(["end", "region"])
    periods = periods[periods["region"].isin(periods["region"].iloc[:1])]
    levels, changes = np.full((len(LEVELS), len(clock)), USUAL), np.zeros((len(CHANGES), len(clock)))
    for series in _comparable_series(periods):
        level, usual, current = _by_session(series, clock, origin)
        earlier = np.array([_mean_before(level, sessions) for sessions in CHANGES.values()])
        # A mean that ends with t is the mean before t + 1.
        recent = np.array(
            [_mean_before(np.append(level, np.nan), sessions)[1:] for sessions in LEVELS.values()]
        )
        levels[:, current] = USUAL * recent[:, current] / usual[current]
        changes[:, current] = USUAL * np.nan_to_num(level - earlier)[:, current] / usual[current]
    changes[np.abs(changes) < 1e-9] = 0  # rounding error in a mean is no change
    blocks = [
        Block(horizon, sessions, transformed("index", values, SIZES))
        for (horizon, sessions), values in zip(LEVELS.items(), levels, strict=True)
    ] + [
        Block(f"{period} to day", sessions + DAY, transformed("change", values))
        for (period, sessions), values in zip(CHANGES.items(), changes, strict=True)
    ]
    return tabulate("search", ["Search interest"], len(clock), blocks)


def _comparable_series(periods: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The series whose values can be compared over time, least preferred first, with where each is `usable`.

    Days may have been downloaded a month at a time, each month on a scale set by its own peak. So a day is
    taken against its month's days so far, times last month's value where months are given. Days are taken as
    they stand only once earlier months have peaked at different heights, which shows that they share a scale.
    """
    days, weeks, months = _by_length(periods)
    month, by_month = _month(days), days["value"].groupby(_month(days))
    within_month = _ratio(days["value"], by_month.cumsum() / (by_month.cumcount() + 1))
    peaks = by_month.max().replace(0, np.nan).ffill()
    one_scale = (peaks.cummax() > peaks.cummin()).shift(fill_value=False).reindex(month).to_numpy(bool)
    candidates = (
        months.assign(usable=True),
        days.assign(value=within_month, usable=True),
        weeks.assign(usable=True),
        days.assign(usable=one_scale),
        days.assign(value=within_month * _value_of(months, month - 1), usable=True).dropna(subset="value"),
    )
    return (series for series in candidates if len(series))


def _by_session(series: pd.DataFrame, clock: SessionClock, origin: Origin) -> tuple[np.ndarray, ...]:
    """At each origin: the mean of the latest arrivals, the mean of all so far, and whether to use them."""
    known, values = clock.end_of_day(series["end"]), series["value"].to_numpy()
    row = clock.first_open_after(known) if "overnight" in horizons_at(origin) else clock.session_of(known) + 1
    latest = np.searchsorted(row, np.arange(len(clock)), side="right") - 1
    # All that precedes the clock arrives at once, and of that only the last period is news.
    arrival = np.where(row > (origin != "open"), row, np.arange(-len(row), 0))
    level = pd.Series(values).groupby(arrival).transform("mean").to_numpy()
    usual = (np.cumsum(values) / np.arange(1, len(values) + 1))[latest]
    expires = (series["end"] + (series["end"] - series["start"]) + ONE_DAY + GRACE).to_numpy()
    fresh = (latest >= 0) & (clock.dates <= expires[latest])
    return (
        np.where(fresh, level[latest], np.nan),
        usual,
        fresh & (usual > 0) & series["usable"].to_numpy()[latest],
    )


def _by_length(periods: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The days, weeks and months, each in order."""
    periods = periods.sort_values("end", kind="stable", ignore_index=True)
    days = (periods["end"] - periods["start"]).dt.days + 1
    return periods[days == 1], periods[days.between(2, 27)], periods[days > 27]


def _month(periods: pd.DataFrame) -> np.ndarray:
    return periods["end"].to_numpy("datetime64[M]").astype(int)


def _value_of(months: pd.DataFrame, month: np.ndarray) -> np.ndarray:
    return months["value"].groupby(_month(months)).first().reindex(month).to_numpy()


def _ratio(values: pd.Series, means: pd.Series) -> pd.Series:
    """Days with no searches at all are alike, so each is its own mean."""
    return (values / means).fillna(1.0)


def _mean_before(level: np.ndarray, sessions: int) -> np.ndarray:
    counted = sum_before(np.isfinite(level).astype(float), sessions)
    return sum_before(np.nan_to_num(level), sessions) / np.where(counted > 0, counted, np.nan)
