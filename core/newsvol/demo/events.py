"""What happens in the simulated world. Nothing here depends on prices.

An event has a `time` (a UTC instant), a `theme`, a `tone` (-1, 0 or 1) and a `stock` (its position among the
companies, or `MARKET`). A scheduled release also has `actual` and `expected` figures.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.market.sessions import ONE_DAY, SessionClock, instants

MARKET = -1


@dataclass(frozen=True)
class Theme:
    """A kind of event, and what one of them does to prices where effects are planted.

    `rate` is the events a weekday (for each company, unless `market_wide`), and `tones` the chances of a
    negative, neutral and positive one. `heat` is added to the log variance of the session that opens next,
    and `move` times the tone to the day-0 return, in ordinary daily standard deviations. A storyline runs for
    a quarter, and adds `next_drift` to each return and `next_heat` to each log variance of the following one.
    """

    topic: str | None
    rate: float
    tones: tuple[float, float, float]
    heat: float
    move: float
    market_wide: bool = False
    next_drift: float = 0.0
    next_heat: float = 0.0


@dataclass(frozen=True)
class Release:
    """A monthly economic figure: it comes on the month's `session`-th session, an hour before the open."""

    event: str
    session: int
    mean: float
    deviation: float
    decimals: int
    wording: str


SCHEDULED = (0.0, (0.0, 0.0, 0.0))
THEMES = {
    "results": Theme("Earnings", *SCHEDULED, heat=1.3, move=1.8),
    "guidance": Theme("Earnings", 0.045, (0.42, 0.16, 0.42), heat=1.2, move=0.9),
    "merger": Theme("M&A", 0.04, (0.25, 0.4, 0.35), heat=1.0, move=0.8),
    "litigation": Theme("Litigation", 0.04, (0.55, 0.15, 0.3), heat=0.9, move=0.6),
    "regulatory": Theme("Regulatory", 0.04, (0.45, 0.2, 0.35), heat=0.9, move=0.6),
    "rating": Theme("Up/downgrades", 0.04, (0.42, 0.13, 0.45), heat=0.0, move=0.6),
    "financing": Theme("Financial", 0.03, (0.25, 0.35, 0.4), heat=0.0, move=0.4),
    "business": Theme(None, 0.12, (0.22, 0.5, 0.28), heat=0.0, move=0.4),
    "credit": Theme(None, 0.4, (0.6, 0.15, 0.25), heat=0.15, move=0.1, market_wide=True),
    "trade": Theme(None, 0.5, (0.35, 0.25, 0.4), heat=0.0, move=0.1, market_wide=True),
    "policy": Theme(None, 0.6, (0.2, 0.5, 0.3), heat=0.0, move=0.1, market_wide=True),
    "commodities": Theme(None, 0.6, (0.2, 0.5, 0.3), heat=0.0, move=0.05, market_wide=True),
    "payrolls": Theme(None, *SCHEDULED, heat=0.5, move=0.5, market_wide=True),
    "retail_sales": Theme(None, *SCHEDULED, heat=0.2, move=0.3, market_wide=True),
    "factory_output": Theme(None, *SCHEDULED, heat=0.0, move=0.2, market_wide=True),
    "backlog": Theme(None, *SCHEDULED, heat=0.0, move=0.0, next_drift=0.17),
    "glut": Theme(None, *SCHEDULED, heat=0.0, move=0.0, next_drift=-0.17),
    "overhaul": Theme(None, *SCHEDULED, heat=0.0, move=0.0, next_heat=0.5),
    "hedges": Theme(None, *SCHEDULED, heat=0.0, move=0.0, next_heat=-0.7),
}
# In a quarter a company has one storyline of each pair, or neither, with equal chances.
STORYLINES = (("backlog", "glut"), ("overhaul", "hedges"))
STORYLINE_EVENTS = 4
RELEASES = {
    "payrolls": Release("Payrolls (simulated)", 3, 170_000, 45_000, -3, "{:,.0f}"),
    "retail_sales": Release("Retail sales (simulated)", 10, 0.003, 0.004, 3, "{:+.1%}"),
    "factory_output": Release("Factory output (simulated)", 12, 0.002, 0.004, 3, "{:+.1%}"),
}
# How busy each hour of the exchange's day is: companies speak before the open and after the close.
HOURLY = np.array([1, 1, 1, 2, 2, 3, 8, 12, 12, 5, 4, 4, 3, 3, 3, 3, 10, 8, 5, 3, 2, 2, 1, 1])
WEEKEND_RATE = 0.15
SESSIONS_A_QUARTER = 63
# A release within this many standard deviations of what was expected is neutral.
IN_LINE = 0.3


def draw_events(rng: np.random.Generator, clock: SessionClock, stocks: int) -> pd.DataFrame:
    """All events from the first session's day to the last session's close, in time order."""
    parts = [_unscheduled(rng, clock, stocks, name) for name, theme in THEMES.items() if theme.rate]
    parts += [_results(rng, clock, stocks), *(_releases(rng, clock, name) for name in RELEASES)]
    parts += [_storylines(rng, clock, stocks, pair) for pair in STORYLINES]
    events = pd.concat(parts).sort_values("time", kind="stable")
    return events[events["time"] < clock.closes[-1]].reset_index(drop=True)


def persistent(shocks: np.ndarray, memory: float) -> np.ndarray:
    """x_t = memory x_t-1 + shock_t, down the first axis."""
    levels = shocks.astype(float)
    for t in range(1, len(levels)):
        levels[t] += memory * levels[t - 1]
    return levels


def calendar_days(clock: SessionClock) -> np.ndarray:
    return np.arange(clock.dates[0], clock.dates[-1] + ONE_DAY, ONE_DAY)


def quarter_numbers(clock: SessionClock) -> np.ndarray:
    """Each session's calendar quarter, counted from 0."""
    quarters = clock.dates.astype("datetime64[M]").astype(int) // 3
    return quarters - quarters[0]


def _unscheduled(rng: np.random.Generator, clock: SessionClock, stocks: int, name: str) -> pd.DataFrame:
    theme, days = THEMES[name], calendar_days(clock)
    subjects = np.array([MARKET]) if theme.market_wide else np.arange(stocks)
    # Themes come in waves, and the market's in longer and higher ones.
    memory, height = (0.97, 0.7) if theme.market_wide else (0.9, 0.4)
    waves = persistent(rng.normal(0, height * np.sqrt(1 - memory**2), (len(days), len(subjects))), memory)
    weekly = np.where(np.is_busday(days.astype("datetime64[D]")), 1, WEEKEND_RATE)[:, None]
    counts = rng.poisson(theme.rate * weekly * np.exp(waves - height**2 / 2))
    day, subject = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(subjects))
    seconds = 3600 * rng.choice(24, len(day), p=HOURLY / HOURLY.sum()) + rng.integers(0, 3600, len(day))
    midnights = instants(pd.DatetimeIndex(days).tz_localize(clock.zone))
    tone = rng.choice([-1, 0, 1], len(day), p=theme.tones)
    return pd.DataFrame(
        {"time": midnights[day] + seconds, "theme": name, "tone": tone, "stock": subjects[subject]}
    )


def _results(rng: np.random.Generator, clock: SessionClock, stocks: int) -> pd.DataFrame:
    """Quarterly earnings. Each company keeps its week of the season, and its side of the trading day."""
    quarters = np.arange(0, len(clock), SESSIONS_A_QUARTER)[:, None]
    shape = (len(quarters), stocks)
    session = quarters + rng.integers(12, 35, stocks) + rng.integers(-2, 3, shape)
    held = session < len(clock)
    session = np.minimum(session, len(clock) - 1)
    before = clock.opens[session] - 60 * rng.integers(60, 180, shape)
    after = clock.closes[session] + 60 * rng.integers(2, 40, shape)
    expected = rng.uniform(0.6, 2.4, stocks) * np.exp(np.cumsum(rng.normal(0.012, 0.04, shape), axis=0))
    shock = rng.standard_normal(shape)
    columns = {
        "time": np.where(rng.random(stocks) < 0.5, before, after),
        "tone": _tone_of(shock),
        "stock": np.broadcast_to(np.arange(stocks), shape),
        "actual": np.round(expected * (1 + 0.08 * shock), 2),
        "expected": np.round(expected, 2),
    }
    return pd.DataFrame({name: values[held] for name, values in columns.items()}).assign(theme="results")


def _storylines(
    rng: np.random.Generator, clock: SessionClock, stocks: int, pair: tuple[str, str]
) -> pd.DataFrame:
    """A few events in trading hours, with no tone, for each quarter in which a company has a storyline."""
    _, firsts, lengths = np.unique(quarter_numbers(clock), return_index=True, return_counts=True)
    chosen = rng.integers(0, len(pair) + 1, len(firsts) * stocks)
    counts = (chosen < len(pair)) * (2 + rng.poisson(STORYLINE_EVENTS - 2, len(chosen)))
    told = np.repeat(np.arange(len(chosen)), counts)
    quarter, stock = np.divmod(told, stocks)
    session = firsts[quarter] + rng.integers(lengths[quarter])
    time = clock.opens[session] + rng.integers((clock.closes - clock.opens)[session].astype(int))
    return pd.DataFrame({"time": time, "theme": np.array(pair)[chosen[told]], "tone": 0, "stock": stock})


def _releases(rng: np.random.Generator, clock: SessionClock, name: str) -> pd.DataFrame:
    release = RELEASES[name]
    session = np.unique(clock.dates.astype("datetime64[M]"), return_index=True)[1] + release.session
    expected = rng.normal(release.mean, release.deviation / 2, len(session))
    shock = rng.standard_normal(len(session))
    return pd.DataFrame(
        {
            "time": clock.opens[session] - 3600,
            "theme": name,
            "tone": _tone_of(shock),
            "stock": MARKET,
            "actual": np.round(expected + release.deviation * shock, release.decimals),
            "expected": np.round(expected, release.decimals),
        }
    )


def _tone_of(shock: np.ndarray) -> np.ndarray:
    return np.where(np.abs(shock) > IN_LINE, np.sign(shock), 0).astype(int)
