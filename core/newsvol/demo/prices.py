"""The simulated prices: three factors and each stock's own part, on a five-minute path through every session.

Paths are percent log returns by (session, asset, slot); slot 0 is the night and slot j the j-th bar.
"""

import numpy as np
import pandas as pd

from newsvol.demo.effects import BAR_MINUTES, Effects, bars_in
from newsvol.demo.events import MARKET, persistent
from newsvol.market.sessions import SessionClock

INDEX = "SIMIDX"
OVERNIGHT_SHARE = 0.2
MARKET_DEVIATION, STYLE_DEVIATION = 0.75, 0.35  # percent a day, in ordinary times
EXPECTED_RETURN, RISK_FREE = 0.035, 0.008  # percent a day
JUMP_CHANCE, JUMP_SIZE = 0.03, 1.2  # a session, and in its standard deviations
# The share of the market's lasting log variance that every other part has too.
COMMON_VOLATILITY = 0.5
FEAR_MEMORY = 0.9


def simulate_prices(
    rng: np.random.Generator, clock: SessionClock, tickers: list[str], effects: Effects
) -> dict[str, pd.DataFrame]:
    """The `prices` of the stocks and the index, the index's `bars`, the `factors` and the `series` VIX."""
    stocks = len(tickers)
    shares = _variance_shares(clock)
    noise = _noise(rng, shares, stocks + 1)
    lasting = _lasting_log_variance(rng, noise.sum(axis=2), effects.stress)
    usual = np.append(rng.uniform(0.8, 1.4, stocks), MARKET_DEVIATION) * np.exp(lasting[:-1] / 2)
    deviation = usual * np.exp((effects.heat + rng.normal(0, 0.25, usual.shape)) / 2)
    parts = deviation[..., None] * noise + usual[..., None] * effects.moves
    parts += (usual * effects.drift)[..., None] * shares[:, None]
    parts[:, MARKET] += EXPECTED_RETURN * shares

    style_deviation = STYLE_DEVIATION * np.exp(COMMON_VOLATILITY * lasting[:-1, MARKET] / 2)
    styles = style_deviation[:, None, None] * _noise(rng, shares, 2)
    factors = np.concatenate([parts[:, MARKET:], styles], axis=1)
    loadings = np.column_stack([rng.uniform(0.6, 1.3, stocks), rng.normal(0, 0.5, (stocks, 2))])
    parts[:, :MARKET] += loadings @ factors
    paths = _price_paths(np.append(rng.uniform(40, 220, stocks), 2500), parts)

    activity = np.exp(rng.normal(14, 0.7, stocks + 1) + rng.normal(0, 0.2, usual.shape))
    volumes = np.round(activity * np.sqrt((parts**2).sum(axis=2)))
    bars = _index_bars(rng, clock, paths[:, MARKET], deviation[:, MARKET], volumes[:, MARKET], shares)
    highs, lows = paths.max(axis=2), paths.min(axis=2)
    by_session = bars.groupby("session")
    highs[:, MARKET], lows[:, MARKET] = by_session["high"].max(), by_session["low"].min()
    volumes[:, MARKET] = by_session["volume"].sum()
    daily = {"open": paths[..., 0], "high": highs, "low": lows, "close": paths[..., -1], "volume": volumes}

    market, smb, hml = np.expm1(factors.sum(axis=2).T / 100)
    rate = RISK_FREE / 100
    return {
        "prices": _daily_rows(clock, [*tickers, INDEX], daily),
        "bars": bars,
        "factors": pd.DataFrame(
            {"date": clock.dates, "mkt_rf": market - rate, "smb": smb, "hml": hml, "rf": rate}
        ),
        "series": pd.DataFrame(
            {"name": "VIX", "date": clock.dates, "value": _vix(rng, lasting[1:, MARKET], effects.fear)}
        ),
    }


def _variance_shares(clock: SessionClock) -> np.ndarray:
    """Each slot's share of its session's variance: high after the open, low at noon, rising to the close.

    Mondays and half days have the variance of any other day, because the amount of news follows the calendar.
    """
    bars = bars_in(clock)[:, None]
    elapsed = (np.arange(bars.max()) + 0.5) / bars
    shape = np.where(elapsed < 1, 1 + 1.5 * np.exp(-6 * elapsed) + 0.6 * elapsed**6, 0)
    by_day = (1 - OVERNIGHT_SHARE) * shape / shape.sum(axis=1, keepdims=True)
    return np.column_stack([np.full(len(clock), OVERNIGHT_SHARE), by_day])


def _noise(rng: np.random.Generator, shares: np.ndarray, assets: int) -> np.ndarray:
    """Paths with a variance of about one a session, and now and then a jump."""
    noise = rng.standard_normal((len(shares), assets, shares.shape[1])) * np.sqrt(shares)[:, None]
    session, asset = np.nonzero(rng.random(noise.shape[:2]) < JUMP_CHANCE)
    slot = rng.integers(np.count_nonzero(shares, axis=1)[session])
    noise[session, asset, slot] += rng.normal(0, JUMP_SIZE, len(session))
    return noise


def _lasting_log_variance(rng: np.random.Generator, shocks: np.ndarray, stress: np.ndarray) -> np.ndarray:
    """A fast and a slow part, for each session and one more. A fall raises the next session's fast part."""
    fall = -np.vstack([np.zeros_like(shocks[0]), shocks])
    fast = 0.05 * fall + rng.normal(0, 0.1, fall.shape)
    fast[:, MARKET] += 0.1 * fall[:, MARKET]
    fast[:-1, MARKET] += stress
    lasting = persistent(fast, 0.93) + persistent(rng.normal(0, 0.03, fall.shape), 0.994)
    lasting[:, :MARKET] += COMMON_VOLATILITY * lasting[:, MARKET:]
    return lasting


def _price_paths(first_prices: np.ndarray, returns: np.ndarray) -> np.ndarray:
    """The price, in whole cents, at the end of each slot."""
    within = returns.cumsum(axis=2)
    before = within[..., -1].cumsum(axis=0) - within[..., -1]
    return np.round(first_prices[:, None] * np.exp((before[..., None] + within) / 100), 2)


def _index_bars(
    rng: np.random.Generator,
    clock: SessionClock,
    path: np.ndarray,
    deviation: np.ndarray,
    volume: np.ndarray,
    shares: np.ndarray,
) -> pd.DataFrame:
    """Bars whose highs and lows are those of a Brownian bridge from the bar's open to its close."""
    session, bar = np.nonzero(shares[:, 1:])
    share, opens, closes = shares[session, bar + 1], path[session, bar], path[session, bar + 1]
    variance = share * (opens * deviation[session] / 100) ** 2
    up, down = np.sqrt((closes - opens) ** 2 + 2 * variance * rng.exponential(size=(2, len(bar))))
    length = np.timedelta64(BAR_MINUTES, "m")
    starts = pd.DatetimeIndex(clock.opens[session] + bar * length, tz="UTC")
    return pd.DataFrame(
        {
            "session": session,
            "ticker": INDEX,
            "start": starts,
            "end": starts + length,
            "open": opens,
            "high": np.round((opens + closes + up) / 2, 2),
            "low": np.round((opens + closes - down) / 2, 2),
            "close": closes,
            "volume": np.round(volume[session] * share),
        }
    )


def _daily_rows(clock: SessionClock, tickers: list[str], columns: dict[str, np.ndarray]) -> pd.DataFrame:
    keys = {"ticker": np.repeat(tickers, len(clock)), "date": np.tile(clock.dates, len(tickers))}
    rows = pd.DataFrame(keys | {name: values.T.ravel() for name, values in columns.items()})
    rows = rows.assign(adj_close=rows["close"], ret=rows.groupby("ticker")["close"].pct_change())
    return rows.sort_values("ticker", kind="stable")


def _vix(rng: np.random.Generator, next_log_variance: np.ndarray, fear: np.ndarray) -> np.ndarray:
    """Annualised percent: the next session's variance, part of the way back to normal, with a premium."""
    premium = 0.3 + persistent(rng.normal(0, 0.02, len(fear)), 0.9) + persistent(fear, FEAR_MEMORY)
    return np.round(MARKET_DEVIATION * np.sqrt(252) * np.exp(0.75 * next_log_variance / 2 + premium), 2)
