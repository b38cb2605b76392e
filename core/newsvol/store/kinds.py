"""The kinds of data that a project holds, and the columns of each.

Rows of a kind travel as a pandas frame with exactly these columns. A day is `datetime64[s]` without a zone,
an instant is `datetime64[s, UTC]`, and what a file does not give is missing, never zero.
"""

from dataclasses import dataclass

import pandas as pd

TEXT, NUMBER, DAY, INSTANT = "str", "float64", "datetime64[s]", "datetime64[s, UTC]"


@dataclass(frozen=True)
class Kind:
    """A kind of data. Two rows that agree on the `key` columns describe the same thing."""

    name: str
    label: str
    columns: dict[str, str]
    key: tuple[str, ...]

    def conform(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows with this kind's columns, in order and typed; absent columns are missing throughout."""
        return pd.DataFrame(
            {
                column: rows[column].astype(dtype)
                if column in rows
                else pd.Series(index=rows.index, dtype=dtype)
                for column, dtype in self.columns.items()
            }
        ).reset_index(drop=True)

    def empty(self) -> pd.DataFrame:
        return self.conform(pd.DataFrame())


def _numbers(*columns: str) -> dict[str, str]:
    return dict.fromkeys(columns, NUMBER)


# A story has `time` or `date`, never both. `tickers` is sorted, joined by spaces and "" when there are none.
# `importance` runs from 1 (low) to 4 (top).
NEWS = Kind(
    "news",
    "News",
    {"time": INSTANT, "date": DAY}
    | dict.fromkeys(("tickers", "headline", "body", "source", "topic"), TEXT)
    | _numbers("importance"),
    key=("time", "date", "headline"),
)
# `ret` is the simple decimal return since the ticker's previous row.
PRICES = Kind(
    "prices",
    "Daily prices",
    {"ticker": TEXT, "date": DAY} | _numbers("open", "high", "low", "close", "adj_close", "volume", "ret"),
    key=("ticker", "date"),
)
BARS = Kind(
    "bars",
    "Intraday bars",
    {"ticker": TEXT, "start": INSTANT, "end": INSTANT} | _numbers("open", "high", "low", "close", "volume"),
    key=("ticker", "start"),
)
# Variances are in percent squared and `rq` in percent to the fourth. `ret` is a simple decimal return.
REALIZED = Kind(
    "realized",
    "Realized measures",
    {"ticker": TEXT, "date": DAY} | _numbers("rv", "bv", "rq", "rs_pos", "rs_neg", "jump", "ret"),
    key=("ticker", "date"),
)
FACTORS = Kind(
    "factors",
    "Factors",
    {"date": DAY} | _numbers("mkt_rf", "smb", "hml", "rmw", "cma", "mom", "rf"),
    key=("date",),
)
SERIES = Kind("series", "Series", {"name": TEXT, "date": DAY, "value": NUMBER}, key=("name", "date"))
# Earnings have a `ticker` and the event "EPS". `timing` is "before_open" or "after_close", beside a `date`.
SURPRISES = Kind(
    "surprises",
    "Surprises",
    {"time": INSTANT, "date": DAY}
    | dict.fromkeys(("timing", "ticker", "currency", "event"), TEXT)
    | _numbers("actual", "expected", "surprise"),
    key=("ticker", "currency", "event", "time", "date"),
)
# `start` and `end` are the first and last day of the period.
TRENDS = Kind(
    "trends",
    "Search interest",
    {"term": TEXT, "region": TEXT, "start": DAY, "end": DAY, "value": NUMBER},
    key=("term", "region", "start", "end"),
)
WORDLIST = Kind(
    "wordlist",
    "Word list",
    dict.fromkeys(("name", "word", "category"), TEXT),
    key=("name", "word", "category"),
)
# `aliases` are the company's other names, joined by "; ".
COMPANIES = Kind(
    "companies", "Company names", dict.fromkeys(("ticker", "name", "aliases"), TEXT), key=("ticker",)
)

KINDS = {
    kind.name: kind
    for kind in (NEWS, PRICES, BARS, REALIZED, FACTORS, SERIES, SURPRISES, TRENDS, WORDLIST, COMPANIES)
}
