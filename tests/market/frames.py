"""Small frames of prices and bars, as the store would give them."""

import numpy as np
import pandas as pd

from newsvol.market.returns import with_reference_close
from newsvol.market.sessions import session_clock
from newsvol.store.kinds import BARS, PRICES


def clock_of(first, last, exchange="XNYS"):
    return session_clock(exchange).between(np.datetime64(first), np.datetime64(last))


def price_rows(columns):
    """Prices with their reference close. Dates default to the New York sessions from 2021 on."""
    rows = pd.DataFrame(columns)
    defaults = {"ticker": "ABC", "date": clock_of("2021-01-01", "2026-01-01").dates[: len(rows)]}
    prices = PRICES.conform(
        rows.assign(**{name: value for name, value in defaults.items() if name not in rows})
    )
    if "ret" not in rows:
        prices["ret"] = prices["adj_close"].fillna(prices["close"]).groupby(prices["ticker"]).pct_change()
    return with_reference_close(prices)


def random_days(seed, days=120):
    """Open, high, low, close and volume of a random walk, with splits, crashes, flat days and stale opens."""
    rng = np.random.default_rng(seed)
    gaps = rng.normal(0, 0.006, days) * (np.arange(days) > rng.integers(days))
    gaps += np.log(rng.choice([1, 0.5, 0.25, 0.6, 10], days, p=[0.92, 0.02, 0.02, 0.02, 0.02]))
    moving = rng.random(days) > 0.05
    body = rng.normal(0, 0.012, days) * moving
    close = 100 * np.exp(np.cumsum(gaps + body))
    opens = np.append(100, close[:-1]) * np.exp(gaps)
    up, down = np.exp(rng.exponential(0.004, (2, days)) * moving)
    high, low = np.maximum(opens, close) * up, np.minimum(opens, close) / down
    rows = pd.DataFrame({"open": opens, "high": high, "low": low, "close": close}).map(
        lambda x: float(f"{x:.6g}")
    )
    return rows.assign(volume=rng.integers(1, 1000, days))


def bar_rows(starts, returns, minutes=5, price=100.0):
    """Bars that start at the UTC instants and have these percent log returns."""
    starts = pd.DatetimeIndex(np.ravel(starts), tz="UTC")
    path = price * np.exp(np.cumsum(np.append(0, returns)) / 100)
    opens, closes = path[:-1], path[1:]
    columns = {
        "open": opens,
        "high": np.maximum(opens, closes),
        "low": np.minimum(opens, closes),
        "close": closes,
    }
    ends = starts + pd.Timedelta(minutes=minutes)
    return BARS.conform(
        pd.DataFrame({"ticker": "ABC", "start": starts, "end": ends, "volume": 10.0} | columns)
    )


def session_bars(opens, returns, minutes=5):
    """A row of `returns` from each of the `opens` on."""
    returns = np.atleast_2d(returns)
    offsets = np.arange(returns.shape[1]) * np.timedelta64(round(60 * minutes), "s")
    return bar_rows(np.atleast_1d(opens)[:, None] + offsets, returns.ravel(), minutes)
