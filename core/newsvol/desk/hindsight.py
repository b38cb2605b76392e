"""A dataset as it stood at an instant: all that was not yet known is deleted, or scrambled."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from newsvol.market.sessions import instants, session_clock
from newsvol.store.kinds import KINDS
from newsvol.studies.dataset import Dataset

# What a day's or a bar's row already shows once its first trade has been made.
_KNOWN_AT_THE_OPEN = ("open", "reference", "adjusted")
_STORY_CONTENT = ("tickers", "headline", "body", "source", "topic", "importance")
_SECOND, _ALWAYS = np.timedelta64(1, "s"), np.datetime64("0001-01-01", "s")


def in_memory(data: Dataset) -> dict[str, pd.DataFrame]:
    return {kind: data.rows(kind) for kind in KINDS}


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A dataset that is read once and can be sent to a worker. `imported` lists the word lists in order."""

    frames: dict[str, pd.DataFrame]
    exchanges: Mapping[str, str]
    imported: list[str]

    @classmethod
    def of(cls, data: Dataset, kinds: Iterable[str] = KINDS) -> Self:
        frames = {name: kind.empty() for name, kind in KINDS.items()}
        return cls(frames | {kind: data.rows(kind) for kind in kinds}, data.exchanges, data.names("wordlist"))

    def dataset(self, **altered: pd.DataFrame) -> Dataset:
        """With other rows for the kinds named."""
        data = Dataset.from_frames(self.frames | altered, self.exchanges)
        # A study reads the word list imported last, which the rows alone do not tell.
        return replace(data, names=lambda kind: self.imported if kind == "wordlist" else data.names(kind))


def as_known_at(
    data: Dataset, instant: np.datetime64, scramble: np.random.Generator | None = None
) -> Dataset:
    """Without all that came after the instant or, given a generator, with random values in its place.

    A price is known at the instant that it is made. A story or surprise is known just after its stamp, so
    one stamped at the open comes too late for a forecast made at the open.
    """
    whole, frames = Snapshot.of(data), {}
    for kind, rows in whole.frames.items():
        begun, ended = (known <= instant for known in when_known(kind, rows, data))
        frames[kind] = (
            known_part(rows, begun, ended) if scramble is None else _scrambled(rows, begun, ended, scramble)
        )
    return replace(whole.dataset(**frames), topic_names=data.topic_names)


def when_known(kind: str, rows: pd.DataFrame, data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The instant from which some of each row was known, and that from which all of it was."""
    if kind == "bars":
        return instants(rows["start"]), instants(rows["end"])
    if kind in ("prices", "realized"):
        begins, ends = np.empty((2, len(rows)), "datetime64[s]")
        for ticker, own in rows.groupby("ticker").indices.items():
            clock, dates = data.clock(ticker), rows["date"].iloc[own]
            session = clock.number_of(dates)
            ends[own] = clock.known_at_close(dates)
            begins[own] = np.where((session >= 0) & (kind == "prices"), clock.opens[session], ends[own])
        return begins, ends
    if kind in ("news", "surprises"):
        ends = data.main_clock().known_at(rows) + _SECOND
    elif kind == "trends":
        ends = data.main_clock().end_of_day(rows["end"]) + _SECOND
    elif kind in ("series", "factors"):
        ends = session_clock().known_at_close(rows["date"])
    else:
        ends = np.full(len(rows), _ALWAYS)
    return ends, ends


def known_part(rows: pd.DataFrame, begun: np.ndarray, ended: np.ndarray) -> pd.DataFrame:
    """The rows that had `begun`. Those that had not `ended` keep only what their open showed."""
    hidden = [column for column in rows.select_dtypes(float) if column not in _KNOWN_AT_THE_OPEN]
    return rows.assign(**{column: rows[column].where(ended) for column in hidden})[begun]


def _scrambled(
    rows: pd.DataFrame, begun: np.ndarray, ended: np.ndarray, random: np.random.Generator
) -> pd.DataFrame:
    if "headline" in rows:
        order = np.arange(len(rows))
        order[~ended] = random.permutation(order[~ended])
        return rows.assign(**{column: rows[column].array[order] for column in _STORY_CONTENT})
    altered = {}
    for column in rows.select_dtypes(float):
        known = begun if column in _KNOWN_AT_THE_OPEN else ended
        # Prices move by a few percent, lest they pass for splits and be set aside.
        spread = 0.03 if column in ("open", "high", "low", "close", "adj_close", "reference") else 0.5
        altered[column] = rows[column].where(
            known, rows[column] * np.exp(random.normal(0, spread, len(rows)))
        )
    return rows.assign(**altered)
