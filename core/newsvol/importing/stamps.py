"""From the parts of a date to days and instants. Date order and zone are never guessed."""

import re
from dataclasses import dataclass
from datetime import tzinfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.errors import NewsVolError
from newsvol.importing import headings
from newsvol.importing.draft import SLICE_ROWS, Draft
from newsvol.importing.numbers import read_numbers
from newsvol.importing.options import zone_in, zone_named
from newsvol.importing.spellings import (
    DAY_SECONDS,
    FIRST_YEAR,
    LAST_YEAR,
    NO_OFFSET,
    Parts,
    full_year,
    read_parts,
)
from newsvol.importing.table import TEXT, flags

NO_TIME = np.datetime64("NaT", "s")
ONE_DAY = np.timedelta64(DAY_SECONDS, "s")
_AMERICAN_MIDNIGHTS = [hour * 3600 for hour in (4, 5, 7, 8)]
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_MONTH_STARTS = np.arange(f"{FIRST_YEAR}-01", f"{LAST_YEAR + 1}-02", dtype="datetime64[M]").astype(
    "datetime64[s]"
)
_MONTH_LENGTHS = (np.diff(_MONTH_STARTS) // ONE_DAY).astype(np.int8)


@dataclass(frozen=True)
class Stamps:
    """`days` are the calendar days as written, NaT where unreadable; a whole month is its first day."""

    days: np.ndarray
    parts: Parts

    @property
    def monthly(self) -> bool:
        read = ~np.isnat(self.days)
        return bool(read.any() and (self.parts.day[read] == 0).mean() > 0.5)

    @property
    def wall(self) -> np.ndarray:
        """The day and clock time as written."""
        return self.days + np.maximum(self.parts.clock, 0).astype("timedelta64[s]")


def read_stamps(draft: Draft, months: bool = False, name: str = "date") -> Stamps:
    """Read the date with its time of day, and reject the rows that have none. Whole `months` may pass."""
    draft.require(name)
    cells = draft.text(name)
    if "updated" in draft.columns:
        cells = pc.if_else(pc.equal(cells, ""), draft.text("updated"), cells)
    parts = _parts_of(cells, draft)
    if "time" in draft.columns and name == "date":
        _add_clock(parts, _parts_of(_with_colons(draft.text("time")), draft), draft.text("time"))
    year, month, day = _ordered(parts, draft, name)
    number = (year.astype(np.int32) - FIRST_YEAR) * 12 + month - 1
    read = (year >= FIRST_YEAR) & (year <= LAST_YEAR) & (month >= 1) & (month <= 12)
    number *= read
    read &= day <= _MONTH_LENGTHS[number]
    days = np.where(read, _MONTH_STARTS[number] + np.maximum(day - 1, 0) * ONE_DAY, NO_TIME)
    stamps = Stamps(days, parts)
    draft.reject(~read, "No readable date")
    if not (months and stamps.monthly):
        draft.reject(day == 0, "A month, where a day is needed")
    return stamps


def read_days(draft: Draft) -> np.ndarray:
    """The calendar day of each row. A count of seconds takes that of the given zone, or else of UTC."""
    stamps = read_stamps(draft)
    if not (stamps.parts.counted & (stamps.parts.clock > 0)).any():
        return stamps.days
    if draft.options.timezone:
        draft.settle("timezone", draft.options.timezone, "options")
        zone = zone_named(draft.options.timezone)
        local = pd.DatetimeIndex(stamps.wall).tz_localize("UTC").tz_convert(zone).tz_localize(None)
        return local.normalize().to_numpy("datetime64[s]")
    weekdays = pd.DatetimeIndex(stamps.days).day_of_week
    if (weekdays == 6).any() and not (weekdays == 4).any():
        row = int(np.argmax(weekdays == 6))
        raise draft.ask(
            "timezone", row, "date", "falls on a Sunday in UTC. Give the time zone of the exchange."
        )
    return stamps.days


def require_daily(draft: Draft, days: np.ndarray) -> None:
    """Refuse weekly or monthly rows, whose returns would pass for a day's."""
    steps = np.diff(np.sort(pd.unique(days[draft.kept])))
    if len(steps) >= 8 and np.quantile(steps // ONE_DAY, 0.25) >= 6:
        raise NewsVolError(f"{draft.table.name} has a row a week or month. NewsVol needs daily rows.")


def instants_of(stamps: Stamps, timed: np.ndarray, draft: Draft) -> np.ndarray:
    """The UTC instant of each `timed` row, else NaT.

    In the hour that a change of clocks repeats, the later instant is taken, so that nothing is known early.
    """
    parts, wall = stamps.parts, stamps.wall
    timed = timed & draft.kept
    stated = timed & (parts.offset != NO_OFFSET)
    instants = np.where(stated, wall - (parts.offset.astype(np.int32) * 60).astype("timedelta64[s]"), NO_TIME)
    if stated.any():
        draft.settle("timezone", "as each time states")
    for zone, rows in _zones(parts, timed & ~stated, draft):
        for start in range(0, len(rows), SLICE_ROWS):
            draft.progress.check()
            some = rows[start : start + SLICE_ROWS]
            local = pd.DatetimeIndex(wall[some]).tz_localize(
                zone, ambiguous=np.zeros(len(some), bool), nonexistent=pd.Timedelta(hours=1)
            )
            instants[some] = local.tz_convert(None).to_numpy("datetime64[s]")
    return instants


def time_or_date(stamps: Stamps, draft: Draft) -> dict[str, pd.Series]:
    """The `time` of the rows that have one and the `date` of the others.

    Midnight stands for an unknown hour where it is far commoner than chance; taken at its word it would date
    a story up to a day early.
    """
    timed = (stamps.parts.clock >= 0) & draft.kept
    midnights = timed & (stamps.parts.clock == 0)
    # Some feeds write a New York or Californian midnight in UTC.
    disguised = timed & (stamps.parts.offset == 0) & np.isin(stamps.parts.clock, _AMERICAN_MIDNIGHTS)
    if draft.kind == "news" and disguised.sum() >= max(10, timed.sum() / 2):
        midnights |= disguised
    if midnights.any() and midnights.sum() >= min(timed.sum(), max(2, 0.02 * timed.sum())):
        timed &= ~midnights
        draft.notes.append("Rows stamped at midnight are taken to give the day only.")
    instants = instants_of(stamps, timed, draft)
    return {"time": in_utc(instants), "date": pd.Series(np.where(timed, NO_TIME, stamps.days))}


def in_utc(instants: np.ndarray) -> pd.Series:
    return pd.Series(instants).dt.tz_localize("UTC")


def reject_year_jumps(draft: Draft, days: np.ndarray, subjects: pd.Series) -> None:
    """Reject the January rows that follow December of the same year in a file that otherwise runs forward.

    Scrapers that stamp a whole page with one year give them the year before their own. A table sorted by
    subject also goes back to January, but then with a subject that it has not had before.
    """
    rows = np.flatnonzero(draft.kept)
    steps = np.diff(days[rows])
    backward = np.flatnonzero(steps < -7 * ONE_DAY) + 1
    if not 0 < len(backward) <= 50:
        return
    months = days[rows].astype("datetime64[M]").astype(int)
    if not ((months[backward] % 12 == 0) & (months[backward - 1] - months[backward] == 11)).all():
        return
    wrong = np.zeros(len(draft), bool)
    for start in backward:
        later = np.flatnonzero(months[start:] != months[start])
        end = start + later[0] if later.size else len(rows)
        resumes = end == len(rows) or months[end] > months[start - 1]
        if resumes and start > 1 and subjects.iloc[rows[start:end]].isin(subjects.iloc[rows[:start]]).any():
            wrong[rows[start:end]] = True
    if wrong.any():
        draft.reject(wrong, "The date jumps back a year")
        draft.notes.append(
            "January rows that follow December of the same year were rejected: they appear to belong to the "
            "next year, and would be known a year early."
        )


def _parts_of(cells: pa.Array, draft: Draft) -> Parts:
    parts = Parts.blank(len(cells))
    for start in range(0, len(cells), SLICE_ROWS):
        draft.progress.check()
        rows = slice(start, start + SLICE_ROWS)
        read_parts(cells[rows], into=parts.window(rows))
    return parts


def _with_colons(cells: pa.Array) -> pa.Array:
    """Times of day that are bare numbers (930, 093000, 9.30, a fraction of a day) as clock times."""
    distinct = cells.dictionary_encode()
    texts = [text.strip() for text in distinct.dictionary.to_pylist()]
    longest = max((len(text) for text in texts if text.isdecimal()), default=0)
    # A bare hour does not say when in that hour, so it leaves the day alone.
    width = 6 if longest > 4 else 4 if longest > 2 else 0
    fractions = read_numbers(distinct.dictionary, "point").values
    for number, text in enumerate(texts):
        if width and re.fullmatch(r"\d{1,6}", text):
            texts[number] = ":".join(re.findall("..", text.zfill(width)))
        elif re.fullmatch(r"\d\d?\.\d\d(\.\d\d)?( Uhr)?", text) and not (
            fractions[number] < 1 and np.nanmax(fractions) < 1
        ):
            texts[number] = text.replace(".", ":")
        elif 0 < fractions[number] < 1:
            seconds = round(fractions[number] * DAY_SECONDS)
            texts[number] = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return pa.array(texts, TEXT).take(distinct.indices)


def _add_clock(parts: Parts, clocks: Parts, cells: pa.Array) -> None:
    """Take the time of day from its own column. Words there, such as "All Day", leave the day alone."""
    lacking = (clocks.clock >= 0) & (parts.clock <= 0) & ~(parts.counted & (parts.clock > 0))
    parts.clock[lacking] = clocks.clock[lacking]
    parts.offset[lacking] = clocks.offset[lacking]
    parts.place[lacking] = np.where(clocks.place >= 0, clocks.place + len(parts.places), parts.place)[lacking]
    parts.places.extend(clocks.places)
    parts.clock[(clocks.clock < 0) & (flags(pc.not_equal(cells, "")) | (parts.clock == 0))] = -1


def _ordered(parts: Parts, draft: Draft, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Year, month and day, with one order of day and month for the whole table."""
    unordered = parts.unordered & parts.plausible
    if not unordered.any():
        return parts.year, parts.month, parts.day
    order = _date_order(parts, unordered, draft, name)
    if order == "ymd":
        turned = unordered & parts.short_year
        year = np.where(turned, full_year(parts.day.astype(np.int16)), parts.year * ~unordered)
        return year, parts.month, np.where(turned, parts.year % 100, parts.day)
    swapped = unordered & (order == "mdy")
    return parts.year, np.where(swapped, parts.day, parts.month), np.where(swapped, parts.month, parts.day)


def _date_order(parts: Parts, unordered: np.ndarray, draft: Draft, name: str) -> str:
    proofs = {"dmy": unordered & (parts.day > 12), "mdy": unordered & (parts.month > 12)}
    proven = [order for order, rows in proofs.items() if rows.any()]
    first = int(np.argmax(unordered & (parts.day != parts.month)))
    if given := draft.options.date_order:
        if given != "ymd" and proven and given not in proven:
            row = int(np.argmax(proofs[proven[0]]))
            raise draft.ask(
                "date_order", row, name, f"cannot be read {_ORDER_NAMES[given]}. Correct the date order."
            )
        draft.settle("date_order", given, "options")
        return given
    if len(proven) == 2:
        other = draft.table.place(int(np.argmax(proofs["mdy"])))
        problem = (
            f"has the day first, but {other} has the month first. Correct the file, or give the date order."
        )
        raise draft.ask("date_order", int(np.argmax(proofs["dmy"])), name, problem)
    order = proven[0] if proven else _order_of_layout(parts, unordered, draft, name)
    if order is None:
        problem = "can be read day-first or month-first, as can all the dates. Give the order: dmy or mdy."
        raise draft.ask("date_order", first, name, problem)
    if order == "dmy" and _may_start_with_year(parts, unordered):
        raise draft.ask(
            "date_order", first, name, "may start with the year or the day. Give the date order: ymd or dmy."
        )
    draft.settle("date_order", order)
    return order


def _order_of_layout(parts: Parts, unordered: np.ndarray, draft: Draft, name: str) -> str | None:
    """The order that the heading spells out, that a vendor is known for, or that dots imply."""
    spelled = headings.key(draft.heading(name))
    if re.search("mm(dd|tt)(yy|jj)", spelled):
        return "mdy"
    if re.search("(dd|tt|jj)mm(yy|jj|aa)", spelled) or parts.dotted[unordered].all():
        return "dmy"
    if headings.shows("month_first", *draft.table.headings) or (parts.day == parts.month)[unordered].all():
        return "mdy"
    return None


def _may_start_with_year(parts: Parts, unordered: np.ndarray) -> bool:
    """Whether dates such as 24/03/15 vary more in their last number than in their first, as no year does."""
    first, last = parts.day[unordered], parts.year[unordered] % 100
    fits = parts.short_year[unordered].all() and last.min() >= 1 and last.max() <= 31
    return bool(fits and len(np.unique(first)) < len(np.unique(last)))


def _zones(parts: Parts, unzoned: np.ndarray, draft: Draft) -> list[tuple[tzinfo, np.ndarray]]:
    """The rows of each zone: named by the value, by a column, or else for the table as a whole."""
    if not unzoned.any():
        return []
    named = [(place, parts.place == number) for number, place in enumerate(parts.places)]
    if "zone" in draft.columns:
        cells = draft.labels("zone")
        named += [(place, (cells == place).to_numpy()) for place in cells.dropna().unique()[:50]]
    groups = []
    for place, rows in named:
        if (zone := zone_named(place)) and (rows := rows & unzoned).any():
            groups.append((zone, np.flatnonzero(rows)))
            unzoned = unzoned & ~rows
            draft.settle("timezone", str(zone))
    if unzoned.any():
        groups.append((_table_zone(draft, int(np.argmax(unzoned))), np.flatnonzero(unzoned)))
    return groups


def _table_zone(draft: Draft, row: int) -> tzinfo:
    stated = draft.table.stated("news", "zone") or ""
    zone = zone_in(draft.heading("time")) or zone_in(draft.heading("date")) or zone_named(stated)
    if draft.options.timezone and (given := zone_named(draft.options.timezone)):
        if zone and str(zone) != str(given):
            draft.notes.append(f"The file's heading says {zone}; its times were read as {given}, as asked.")
        draft.settle("timezone", str(given), "options")
        return given
    if zone is None:
        name = "time" if "time" in draft.columns else "date"
        raise draft.ask(
            "timezone",
            row,
            name,
            "is a clock time in no stated zone. Give the time zone, such as America/New_York.",
        )
    draft.settle("timezone", str(zone))
    return zone
