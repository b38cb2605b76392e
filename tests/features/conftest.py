import numpy as np
import pandas as pd
import pytest

from newsvol.market.sessions import session_clock
from newsvol.store.kinds import NEWS, SURPRISES, TRENDS

FIRST_TOPICS = ["Earnings", "M&A", "Litigation", "Regulatory", "Newspapers", "Up/downgrades"]
SECOND_TOPICS = ["Earnings", "M&A", "Litigation", "Regulatory", "Financial"]
EVENTS = [
    *(
        "CB Consumer Confidence",
        "CPI m/m",
        "Federal Funds Rate",
        "Advance GDP q/q",
        "Industrial Production m/m",
    ),
    *("Trade Balance", "Unemployment Claims", "Non-Farm Employment Change", "PPI m/m", "Retail Sales m/m"),
]


def random_times(random, size, first, days):
    """On the half hour or a minute before, so that many fall exactly on an open or a close."""
    minutes = 30 * random.integers(0, 48 * days, size) - random.choice([0, 0, 1], size)
    return pd.Series(pd.Timestamp(first, tz="UTC") + pd.to_timedelta(minutes, "min"))


def some_with_dates_only(random, times):
    dated = random.random(len(times)) < 0.15
    return {"time": times.mask(dated), "date": times.dt.tz_localize(None).dt.normalize().where(dated)}


@pytest.fixture(scope="session")
def clock():
    """It holds a clock change, Thanksgiving and a half day."""
    return session_clock().between(np.datetime64("2019-10-14"), np.datetime64("2019-12-06"))


@pytest.fixture(scope="session")
def news():
    """Simulated stories of two providers, one of which grades importance."""
    random, size = np.random.default_rng(1), 900
    first = random.random(size) < 0.55
    rows = some_with_dates_only(random, random_times(random, size, "2019-10-10", 62)) | {
        "tickers": random.choice(["AAA", "AAA BBB", ""], size),
        "headline": [random.choice(["gain", "loss", "plain"]) + " word" * random.integers(6) for _ in first],
        "source": np.where(first, "First", "Second"),
        "topic": np.where(first, random.choice(FIRST_TOPICS, size), random.choice(SECOND_TOPICS, size)),
        "importance": np.where(first, np.nan, random.integers(1, 5, size)),
    }
    return NEWS.conform(pd.DataFrame(rows))


@pytest.fixture(scope="session")
def surprises():
    """Simulated releases of ten indicators and of one ticker's earnings."""
    random, size = np.random.default_rng(2), 260
    event = random.choice([*EVENTS, "EPS"], size)
    rows = some_with_dates_only(random, random_times(random, size, "2019-08-20", 112)) | {
        "event": event,
        "ticker": np.where(event == "EPS", "AAA", None),
        "currency": np.where(event == "EPS", None, "USD"),
        "surprise": random.choice([np.nan, 0, 1, 1, 1, 1], size) * random.normal(size=size),
    }
    return SURPRISES.conform(pd.DataFrame(rows))


@pytest.fixture(scope="session")
def trends():
    """Simulated daily search interest on one scale."""
    days = pd.date_range("2019-06-01", "2019-12-10")
    values = np.random.default_rng(3).integers(20, 25, len(days)) + days.month
    return TRENDS.conform(pd.DataFrame({"term": "aaa", "start": days, "end": days, "value": values}))
