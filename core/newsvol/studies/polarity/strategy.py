"""The backtest. It reads only a run's stored tables, so a new trading rule needs no new fit."""

import numpy as np
import pandas as pd

from newsvol.evaluation import long_short
from newsvol.evaluation.long_short import SESSIONS_A_YEAR
from newsvol.market.sessions import instants, session_clock
from newsvol.models.least_squares import regress
from newsvol.studies.polarity.returns import Returns
from newsvol.studies.polarity.settings import LONGEST_DELAY, LONGEST_HOLD, TWIN, PolaritySettings

FACTORS = ["mkt_rf", "smb", "hml"]
FEWEST_SESSIONS = 20
# A story can wait two sessions for its first close, and a halt can prolong a trade.
SESSIONS_KEPT = 2 + LONGEST_DELAY + LONGEST_HOLD + 10


def market_frames(scored: pd.DataFrame, returns: Returns) -> dict[str, pd.DataFrame]:
    """`factors` for each session from the first score, and the `returns` that any rule could earn."""
    first, traded = scored["session"].iloc[0], np.isfinite(returns.excess)
    last = min(returns.last_priced, scored["session"].iloc[-1] + SESSIONS_KEPT)
    latest = np.full(traded.shape, -SESSIONS_KEPT - 1, np.int32)
    latest[scored["session"], scored["stock"]] = scored["session"]
    since = np.arange(len(traded))[:, None] - np.maximum.accumulate(latest)
    session, stock = np.nonzero(traded & (since <= SESSIONS_KEPT))
    dates, span = returns.clock.dates, slice(first, max(first, last) + 1)
    factors = returns.factors.iloc[span].reset_index(drop=True)
    factors.insert(0, "date", dates[span])
    kept = {
        "ticker": pd.Categorical.from_codes(stock, returns.tickers),
        "excess": returns.excess[session, stock],
    }
    return {
        "factors": factors.assign(exchange=returns.clock.exchange),
        "returns": pd.DataFrame({"date": dates[session]} | kept),
    }


def entry_dates(scores: pd.DataFrame, factors: pd.DataFrame, settings: PolaritySettings) -> np.ndarray:
    """The session at whose close each story is traded."""
    clock = session_clock(factors["exchange"].iloc[0])
    ready = instants(scores["known"]) + np.timedelta64(settings.reaction, "m")
    return clock.dates.take(clock.session_of(ready) + settings.delay, mode="clip")


def backtest(frames: dict[str, pd.DataFrame], settings: PolaritySettings) -> dict[str, pd.DataFrame]:
    """`performance`, `alphas`, `equity` and `trades`, for each scorer and for the twin."""
    scores, factors, stored = frames["scores"].dropna(subset=TWIN), frames["factors"], frames["returns"]
    models, dates = [*settings.scorers, TWIN], pd.DatetimeIndex(factors["date"])
    tickers = stored["ticker"].cat.categories
    panel = np.full((len(dates), len(tickers)), np.nan)
    panel[dates.get_indexer(stored["date"]), stored["ticker"].cat.codes] = stored["excess"]

    entry = dates.searchsorted(entry_dates(scores, factors, settings))
    stock = tickers.get_indexer(scores["ticker"].astype(str))
    stories = scores[models].assign(entry=entry, stock=stock)[stock >= 0].groupby(["entry", "stock"])
    signals = stories.mean().assign(stories=stories.size()).reset_index()
    sessions = min(len(dates), entry.max() + settings.hold + 1)
    parts = [
        _trade(model, signals, panel[:sessions], factors[:sessions], tickers, settings) for model in models
    ]
    return {name: pd.concat([part[name] for part in parts], ignore_index=True) for name in parts[0]}


def alpha_line(daily: pd.DataFrame, factors: pd.DataFrame) -> dict[str, float]:
    """Daily percent returns on the factors, with Newey-West t statistics. The betas are those of gross returns."""
    names = [name for name in FACTORS if name in factors]
    known = factors[names].notna().all(axis=1).to_numpy()
    x, line = 100 * factors.loc[known, names].to_numpy(float), {"sessions": int(known.sum())}
    if len(x) < FEWEST_SESSIONS or not daily.loc[known, "gross"].any():
        return dict.fromkeys(("alpha", "alpha_t", "net_alpha", "net_alpha_t"), np.nan) | line
    gross, net = (regress(x, 100 * daily.loc[known, kind].to_numpy()) for kind in ("gross", "net"))
    found = {"alpha": (gross, 0), "net_alpha": (net, 0)} | {
        name: (gross, at) for at, name in enumerate(names, 1)
    }
    estimates: dict[str, float] = {}
    for name, (fit, at) in found.items():
        estimates |= {name: fit.params[at], f"{name}_t": fit.tvalues[at]}
    adjusted = 1 - (1 - gross.rsquared) * (gross.nobs - 1) / (gross.nobs - gross.rank)
    return estimates | {"adjusted_r2": adjusted} | line


def sides(score: np.ndarray, entry: np.ndarray, settings: PolaritySettings) -> np.ndarray:
    """1 to buy, -1 to sell short and 0 to pass, for signals in the order of their `entry` sessions."""
    if settings.rule == "quantile":
        return long_short.sides_by_quantile(score, entry, settings.tail / 100)
    return long_short.sides_by_threshold(score, settings.threshold)


def _trade(
    model: str,
    signals: pd.DataFrame,
    panel: np.ndarray,
    factors: pd.DataFrame,
    tickers: pd.Index,
    settings: PolaritySettings,
) -> dict[str, pd.DataFrame]:
    score, entry, stock = (signals[name].to_numpy() for name in (model, "entry", "stock"))
    trades = long_short.open_trades(stock, entry, sides(score, entry, settings), panel, settings.hold)
    book = long_short.keep_book(trades, panel, settings.cost / 1e4, settings.borrowing / 100)

    daily, dates = book.daily, factors["date"].to_numpy()
    years = {str(year): rows for year, rows in factors.groupby(factors["date"].dt.year).indices.items()}
    periods = {"all": np.arange(len(daily))} | years
    alphas = [
        {"year": year} | alpha_line(daily.iloc[rows], factors.iloc[rows]) for year, rows in periods.items()
    ]
    listed = {
        "entry": dates[trades.entry],
        "exit": dates[trades.exit],
        "ticker": tickers[trades.stock],
        "side": pd.Categorical.from_codes((trades.side > 0).astype(int), ["short", "long"]),
        "score": score[trades.signal],
        "stories": signals["stories"].to_numpy()[trades.signal],
        "stock_return": book.stock_returns,
        "profit": book.profits,
    }
    frames = {
        "performance": pd.DataFrame([_performance(daily) | {"trades": len(trades.side)}]),
        "alphas": pd.DataFrame(alphas),
        "equity": pd.concat([factors[["date"]], daily], axis=1),
        "trades": pd.DataFrame(listed).sort_values("entry", kind="stable"),
    }
    for frame in frames.values():
        frame.insert(0, "model", model)
    return frames


def _performance(daily: pd.DataFrame) -> dict[str, float]:
    gross, net = daily["gross"].to_numpy(), daily["net"].to_numpy()
    return {
        "gross": SESSIONS_A_YEAR * gross.mean(),
        "net": SESSIONS_A_YEAR * net.mean(),
        "gross_sharpe": long_short.sharpe_ratio(gross),
        "net_sharpe": long_short.sharpe_ratio(net),
        "drawdown": long_short.drawdown(net).min(),
        "turnover": daily["turnover"].mean(),
        "break_even": 1e4 * long_short.break_even_cost(daily),
    }
