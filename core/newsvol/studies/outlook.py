"""A study's part of the outlook, and how far the prices reach."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.market.sessions import SessionClock, instants
from newsvol.studies.dataset import Dataset
from newsvol.studies.result import Column, Figure, Result, Table

# A forecast's drivers and stories are those that share these with it.
KEYS = ["date", "ticker"]
MOST_DRIVERS = 10
# A ticker with no price for this many sessions has no say in which session is the latest.
GONE_AFTER = 22
# A ticker's last bar may end as long before the bell as on this share of its sessions, up to so many minutes.
USUAL_SHARE, LAST_BAR = 0.99, 30


@dataclass(frozen=True, eq=False)
class Prospect:
    """What a study forecasts from the latest origin.

    `origin` says in a sentence when that is, and `figure` sums the forecasts up. `forecasts`, `drivers` and
    `stories` all have the `KEYS`. `backtests` are the walks forward that end in these forecasts, each under
    the name of the exchanges that it covers if there are several.
    """

    origin: str
    figure: Figure
    forecasts: Table
    drivers: Table
    stories: pd.DataFrame
    backtests: dict[str, Result]
    notes: list[str]


@dataclass(frozen=True)
class Reach:
    """The latest session that `closed` for most of the tickers still traded, and the `stale` ones that lack it.

    `opened` are those that have an opening price in the session after it.
    """

    closed: int
    stale: list[str]
    opened: list[str]


def reach_of_prices(
    data: Dataset, tickers: Iterable[str], clock: SessionClock, kinds: tuple[str, ...] = ("prices",)
) -> Reach:
    """How far these kinds of prices go, for tickers that share the clock."""
    edges = pd.concat([_last_edges(data.rows(kind), kind, clock) for kind in kinds])
    last = edges.groupby(level=0).max().reindex(sorted(tickers), fill_value=-1)
    traded = last.loc[last["closed"] >= last["closed"].max() - GONE_AFTER, "closed"]
    closed = int(traded.quantile(0.5, interpolation="higher"))
    live = last["closed"] >= closed
    return Reach(closed, list(last.index[~live]), list(last.index[live & (last["opened"] > closed)]))


def drivers_table(drivers: pd.DataFrame, effect: Column, note: str) -> Table:
    """Each forecast's few largest effects, the largest first, apart for each `target` if there are several."""
    keys = [*KEYS, "target"] if "target" in drivers else KEYS
    ranked = drivers[drivers["effect"] != 0].sort_values("effect", key=np.abs, ascending=False, kind="stable")
    leading = ranked.groupby(keys).head(MOST_DRIVERS).sort_values(keys, kind="stable", ignore_index=True)
    return Table("Drivers", leading[[*keys, "driver", "effect"]], {"effect": effect}, note)


def story_rows(news: pd.DataFrame, date: object, ticker: object, remark: object = "") -> pd.DataFrame:
    """Rows of news under the `KEYS` of the forecast that read them. A story's own date becomes `day`."""
    told = news[["time", "date", "tickers", "source", "headline"]].rename(columns={"date": "day"})
    rows = told.assign(date=date, ticker=ticker, remark=remark)[[*KEYS, *told, "remark"]]
    return rows.astype({"date": "datetime64[s]", "ticker": "str", "remark": "str"})


def left_out(tickers: list[str], reason: str, most: int = 8) -> list[str]:
    """A note that names them, if there are any."""
    more = f" and {len(tickers) - most:,} more" if len(tickers) > most else ""
    return [f"Left out, {reason}: {', '.join(tickers[:most])}{more}."] if tickers else []


def day_in_words(day: np.datetime64 | pd.Timestamp) -> str:
    stamp = pd.Timestamp(day)
    return f"{stamp:%a} {stamp.day} {stamp:%b %Y}"


def _last_edges(rows: pd.DataFrame, kind: str, clock: SessionClock) -> pd.DataFrame:
    """By ticker, the last sessions in which it `opened` and `closed`; -1 for none."""
    if kind == "bars":
        starts = instants(rows["start"])
        session = clock.session_of(starts).clip(max=len(clock) - 1)
        opened = rows["open"].notna() & (starts >= clock.opens[session])
        early = pd.Series(
            (clock.closes[session] - instants(rows["end"])) / np.timedelta64(1, "m"), rows.index
        )
        last_bars = early.groupby([rows["ticker"], session]).min()
        usual = last_bars.groupby(level=0).quantile(USUAL_SHARE).clip(0, LAST_BAR)
        closed = rows["close"].notna() & (early <= usual.reindex(rows["ticker"]).to_numpy())
    else:
        session = clock.number_of(rows["date"])
        opened, closed = (
            (rows["open"] > 0, rows["close"] > 0) if kind == "prices" else (False, rows["rv"] >= 0)
        )
    edges = {"opened": np.where(opened, session, -1), "closed": np.where(closed, session, -1)}
    return pd.DataFrame(edges, rows["ticker"]).groupby(level=0).max()
