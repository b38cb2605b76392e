"""Where a project has data and where it has none: rows by name and month, and stories by period."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.store import news, rows
from newsvol.store.kinds import KINDS
from newsvol.store.news import NewsFilter
from newsvol.store.project import Project

MOST_PERIODS = 220
# Factors and series may reach back a century, which would squeeze all else into a corner.
_SETS_THE_SPAN = ("news", "prices", "bars", "realized")
_PERIODS = {"day": ("D", 1), "week": ("W", 7), "month": ("M", 30.4), "year": ("Y", np.inf)}


@dataclass(frozen=True, eq=False)
class CoverageGrid:
    """`counts` has a row for each of the `lines`, and a column for each of the `months`.

    `lines` has `kind`, `name`, `first` and `last` (months), `rows` and `gaps` (empty months between the two).
    A line that is `whole` sums all the names of its kind, in whose months a story counts under each ticker.
    """

    lines: pd.DataFrame
    months: pd.DatetimeIndex
    counts: np.ndarray


@dataclass(frozen=True, eq=False)
class Timeline:
    """`periods` has the `first` and `last` day and the `count` of each `unit` that has stories."""

    unit: str
    periods: pd.DataFrame


def coverage_grid(
    project: Project, kind: str = "", wanted: str = "", gaps_first: bool = False
) -> CoverageGrid:
    """Of one kind or all, and of the names that hold `wanted`. Sums come first, then names with news or prices."""
    cells = rows.coverage(project)
    cells = cells[cells["kind"].str.startswith(kind) & cells["name"].str.contains(wanted, False, regex=False)]
    if cells.empty:
        return CoverageGrid(pd.DataFrame(), pd.DatetimeIndex([]), np.zeros((0, 0), int))
    sums = (
        cells[(cells["kind"] != "factors") & (not wanted)]
        .groupby(["kind", "month"], as_index=False)["count"]
        .sum()
    )
    cells = pd.concat([sums.assign(name="", whole=True), cells.assign(whole=False)], ignore_index=True)
    cells["number"] = cells["month"].to_numpy("datetime64[M]").astype(int)
    groups = cells.groupby(["whole", "name", "kind"], as_index=False)
    lines = groups.agg(
        first=("number", "min"), last=("number", "max"), rows=("count", "sum"), held=("number", "nunique")
    )
    # Surprises come by the quarter, so their empty months are no gaps.
    lines["gaps"] = (lines["last"] - lines["first"] + 1 - lines.pop("held")) * (lines["kind"] != "surprises")
    lines["rows"] = lines["rows"].mask(lines["whole"], lines["kind"].map(rows.counts(project)))
    leading = lines[lines["kind"].isin(_SETS_THE_SPAN)]
    span = leading if len(leading) else lines
    start, end = span["first"].min(), span["last"].max()
    inside = cells["number"].between(start, end)
    counts = np.zeros((len(lines), end - start + 1), int)
    np.add.at(counts, (groups.ngroup()[inside], cells["number"][inside] - start), cells["count"][inside])
    rank = lines["kind"].map({name: place for place, name in enumerate(KINDS)})
    alphabetical, minor = pd.factorize(lines["name"], sort=True)[0], ~lines["name"].isin(leading["name"])
    order = np.lexsort([rank, alphabetical, minor, -lines["gaps"] * gaps_first, ~lines["whole"]])
    lines = lines.assign(first=_months(lines["first"].to_numpy()), last=_months(lines["last"].to_numpy()))
    return CoverageGrid(
        lines.iloc[order].reset_index(drop=True), _months(np.arange(start, end + 1)), counts[order]
    )


def story_timeline(project: Project, filter: NewsFilter, zone: str = "UTC") -> Timeline:
    """The matching stories by the shortest period that leaves each wide enough to see and click."""
    days = news.timeline(project, filter, zone)
    span = (days["date"].max() - days["date"].min()).days if len(days) else 0
    unit = next(unit for unit, (_, length) in _PERIODS.items() if span / length <= MOST_PERIODS)
    counts = days["count"].groupby(days["date"].dt.to_period(_PERIODS[unit][0])).sum()
    periods = pd.PeriodIndex(counts.index)
    edges = {"first": periods.start_time, "last": periods.end_time.normalize()}
    return Timeline(unit, pd.DataFrame(edges | {"count": counts.to_numpy()}))


def company_stories(project: Project) -> tuple[pd.DataFrame, int]:
    """The companies in order, each with its number of `stories`, and the number of stories with no ticker."""
    cells = rows.coverage(project)
    stories = cells[cells["kind"] == "news"].groupby("name")["count"].sum()
    companies = rows.read(project, "companies").fillna("")
    counts = stories.reindex(companies["ticker"], fill_value=0).to_numpy()
    return companies.assign(stories=counts), int(stories.get("", 0))


def _months(numbers: np.ndarray) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(numbers.astype("datetime64[M]").astype("datetime64[s]"))
