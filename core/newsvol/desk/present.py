"""The outlook's present: the latest instant for which a project has both its news and its market."""

import datetime
from dataclasses import replace

import numpy as np
import pandas as pd

from newsvol.desk.hindsight import Snapshot, as_known_at, known_part, when_known
from newsvol.errors import NewsVolError
from newsvol.market.sessions import ONE_DAY, SessionClock, instants
from newsvol.store import imports
from newsvol.store.imports import ImportRecord
from newsvol.store.kinds import BARS, FACTORS, KINDS, PRICES, REALIZED, SERIES, TRENDS
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.outlook import day_in_words

# The news may fall silent for as long as it did in its last year, within these bounds, and still be current.
SHORTEST_SILENCE, LONGEST_SILENCE, YEAR = 4 * ONE_DAY, 31 * ONE_DAY, 365 * ONE_DAY
# Data that ends longer ago than this is called old.
WEEK = 7 * ONE_DAY
SETTLED_AT_A_CLOSE = (PRICES, BARS, REALIZED, SERIES, FACTORS, TRENDS)
# A kind's imports are read this far back from its latest. An older row moves today's forecasts too little to matter.
IMPORTS_READ = datetime.timedelta(31)


def instant_of(as_of: str | datetime.date, clock: SessionClock) -> np.datetime64:
    """A date stands for its close. A time with no zone is the exchange's."""
    try:
        return clock.known_at_close(np.array([datetime.date.fromisoformat(str(as_of))]))[0]
    except (ValueError, OverflowError):
        pass
    try:
        stamp = pd.Timestamp(datetime.datetime.fromisoformat(str(as_of)))
        return instants(pd.DatetimeIndex([stamp if stamp.tzinfo else stamp.tz_localize(clock.zone)]))[0]
    except ValueError:
        raise NewsVolError(f"'{as_of}' is not a date. Write YYYY-MM-DD, or YYYY-MM-DD HH:MM.") from None


def as_imported(project: Project) -> tuple[Dataset, np.datetime64, list[str]]:
    """The data that was final when it was imported, the instant by which all of it counts as known, and notes.

    A row of prices for a session that was still trading keeps only its open, until an import brings that row
    again. The last day's stories stay, though one with only a date counts from midnight.
    """
    data, history = Dataset.from_project(project), imports.history(project)
    clock, whole, final, notes = data.main_clock(), Snapshot.of(data), {}, []
    for kind in SETTLED_AT_A_CLOSE:
        if records := [record for record in history if record.kind == kind.name]:
            rows = whole.frames[kind.name]
            begins, ends = when_known(kind.name, rows, data)
            imported = _imported_at(project, rows, ends, records, clock)
            final[kind.name] = known_part(rows, begins <= imported, ends <= imported)
            if len(early := rows[ends > imported]):
                day = day_in_words(early["date" if "date" in early else "start"].min())
                use = "give only their open" if "open" in kind.columns else "are not used"
                notes.append(
                    f"{kind.label}: rows of {day} were imported before they were final, and {use}. Import them "
                    "again once they are."
                )
    latest = history[0].when if history else datetime.datetime.now(datetime.UTC)
    midnight = clock.end_of_day(np.array([pd.Timestamp(latest).tz_convert(clock.zone).date()]))[0]
    return replace(whole.dataset(**final), topic_names=data.topic_names), midnight + 1, notes


def _imported_at(
    project: Project, rows: pd.DataFrame, ends: np.ndarray, records: list[ImportRecord], clock: SessionClock
) -> np.ndarray:
    """When the latest import that held each row was made, or some instant after the row `ends`."""
    recent = [record for record in records if records[0].when - record.when < IMPORTS_READ]
    imported = np.full(len(rows), instant_of(recent[-1].when, clock))
    key = list(KINDS[recent[0].kind].key)
    doubtful = rows[key].assign(place=np.arange(len(rows)))[ends > imported]
    for record in recent[:-1]:
        for brought in imports.contents(project, record.id) if len(doubtful) else ():
            places = doubtful.merge(brought[key])["place"]
            imported[places] = instant_of(record.when, clock)
            doubtful = doubtful[~doubtful["place"].isin(places)]
    return imported


def present(data: Dataset, instant: np.datetime64, now: np.datetime64) -> tuple[Dataset, list[str]]:
    """The data as known at the instant or, if the news had stopped before the market, at its last story.

    A model would take missing news for a quiet day. The notes say what holds the outlook back from `now`.
    """
    data = as_known_at(data, instant)
    clock = data.main_clock()
    stories, traded = np.sort(clock.known_at(data.rows("news"))), _last_traded(data)
    if not len(stories) or traded is None:
        return data, []
    last = stories[-1]
    told = day_in_words(pd.Timestamp(last - 1, tz="UTC").tz_convert(clock.zone))
    silence = np.diff(stories[stories > last - YEAR]).max(initial=SHORTEST_SILENCE)
    if traded > last + min(silence, LONGEST_SILENCE):
        return as_known_at(data, last + 1), [
            f"The news ends on {told}, though market data runs to {day_in_words(traded)}, so the outlook "
            "stands at the last story. Import later news to bring it forward."
        ]
    if last > traded + SHORTEST_SILENCE:
        return data, [
            f"Market data ends on {day_in_words(traded)}, though the news runs to {told}. Import later prices "
            "to bring the outlook forward."
        ]
    if now > traded + WEEK:
        return data, [
            f"The data ends on {day_in_words(traded)}, {(now - traded) // ONE_DAY:,} days before this outlook, "
            "so these forecasts are for that time. Import the latest files to bring them forward."
        ]
    if traded > last:
        return data, [f"The last story is of {told}. The time since then counts as quiet."]
    return data, []


def _last_traded(data: Dataset) -> np.datetime64 | None:
    """The start of the last day with a price or, in a project with no prices, a value of a series."""
    priced = [data.rows(kind)["date"] for kind in ("prices", "realized")]
    days = pd.concat([*priced, data.rows("bars")["start"].dt.tz_convert(None).dt.normalize()])
    last = (days if len(days) else data.rows("series")["date"]).max()
    return None if pd.isna(last) else np.datetime64(last, "s")
