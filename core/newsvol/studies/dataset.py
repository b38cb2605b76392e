"""The data as a study sees it. A study reads nothing else, so cutting a dataset cuts all that it knows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import mode
from typing import Self

import numpy as np
import pandas as pd

from newsvol.market.returns import with_reference_close
from newsvol.market.sessions import DEFAULT_EXCHANGE, Edge, SessionClock, session_clock
from newsvol.store import listings, rows, topic_names
from newsvol.store.kinds import KINDS
from newsvol.store.project import Project
from newsvol.store.topic_names import TopicName


@dataclass(frozen=True)
class Dataset:
    """Rows by kind, read when asked for.

    `rows(kind)` gives a kind's rows and `rows(kind, name)` those of one ticker, series, search term or word
    list; `names(kind)` lists those, the latest imported last. Prices come with their reference close.
    """

    rows: Callable[..., pd.DataFrame]
    names: Callable[[str], list[str]]
    exchanges: Mapping[str, str]
    topic_names: Sequence[TopicName] = ()

    @classmethod
    def from_project(cls, project: Project) -> Self:
        def read(kind: str, name: str | None = None) -> pd.DataFrame:
            stored = rows.read(project, kind, name)
            return with_reference_close(stored) if kind == "prices" else stored

        return cls(read, partial(rows.names, project), listings.exchanges(project), topic_names.read(project))

    @classmethod
    def from_frames(cls, frames: Mapping[str, pd.DataFrame], exchanges: Mapping[str, str]) -> Self:
        """A dataset held in memory, from frames such as `rows` gives."""

        def read(kind: str, name: str | None = None) -> pd.DataFrame:
            frame = frames[kind]
            return frame if name is None else frame[frame[KINDS[kind].key[0]] == name].reset_index(drop=True)

        def names(kind: str) -> list[str]:
            if kind == "news":
                return sorted(set(" ".join(frames[kind]["tickers"].unique()).split()))
            return list(frames[kind][KINDS[kind].key[0]].dropna().unique())

        return cls(read, names, exchanges)

    def clock(self, ticker: str) -> SessionClock:
        return session_clock(self.exchanges.get(ticker, DEFAULT_EXCHANGE))

    def main_clock(self) -> SessionClock:
        """The clock of the exchange on which most tickers trade."""
        return session_clock(mode(self.exchanges.values()) if self.exchanges else DEFAULT_EXCHANGE)

    def edges(self, rows: pd.DataFrame, edge: Edge) -> np.ndarray:
        """That edge of the session on each row's `date`, on the clock of its `ticker`."""
        found = np.empty(len(rows), "datetime64[s]")
        for ticker, own in rows.groupby("ticker", observed=True).indices.items():
            clock = self.clock(ticker)
            found[own] = clock.edges(edge)[clock.number_of(rows["date"].iloc[own])]
        return found
