"""A long-short portfolio traded on scores, at closes. Sessions are the rows of a panel of decimal returns.

Each leg has a capital of 1, shared equally at every close among its open positions; an empty leg is cash.
Profits are not reinvested, so returns add.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

SESSIONS_A_YEAR = 252
FEWEST_EARLIER_SCORES = 50


@dataclass(frozen=True, eq=False)
class Trades:
    """Trade i follows the signal `signal[i]`: long (`side` 1) or short (-1) from one close to another."""

    signal: np.ndarray
    stock: np.ndarray
    side: np.ndarray
    entry: np.ndarray
    exit: np.ndarray


@dataclass(frozen=True, eq=False)
class Book:
    """`daily` has a row for each session, and `profits` each trade's part in the sum of gross returns.

    | column | meaning |
    |---|---|
    | long, short, gross | what each leg earned, and their sum |
    | turnover | the value bought and sold at the close, in units of one leg's capital |
    | fees, net | the borrowing fee; gross less that and the cost of the turnover |
    | longs, shorts | the positions held through the session |
    """

    daily: pd.DataFrame
    profits: np.ndarray
    stock_returns: np.ndarray


def sides_by_threshold(scores: np.ndarray, threshold: float) -> np.ndarray:
    return np.sign(scores).astype(int) * (np.abs(scores) > threshold)


def sides_by_quantile(scores: np.ndarray, sessions: np.ndarray, tail: float) -> np.ndarray:
    """1 or -1 for a score in either `tail` of those of the year before its session; `sessions` is sorted.

    A score that equals their median is never traded, however many share it.
    """
    sides = np.zeros(len(scores), int)
    days, starts, counts = np.unique(sessions, return_index=True, return_counts=True)
    for oldest, start, count in zip(
        np.searchsorted(sessions, days - SESSIONS_A_YEAR), starts, counts, strict=True
    ):
        if start - oldest >= FEWEST_EARLIER_SCORES:
            earlier, now = np.sort(scores[oldest:start]), scores[start : start + count]
            edge = int(tail * (len(earlier) - 1))
            low, middle, high = earlier[edge], earlier[len(earlier) // 2], earlier[-1 - edge]
            sides[start : start + count] = ((now >= high) & (now > middle)) * 1 - (
                (now <= low) & (now < middle)
            )
    return sides


def open_trades(
    stock: np.ndarray, entry: np.ndarray, side: np.ndarray, returns: np.ndarray, hold: int
) -> Trades:
    """The trades that signals lead to, where no stock has two signals for one close.

    A stock must have a price to be entered, and is held on through a halt. A later trade in it ends the
    earlier one, and the last session ends all.
    """
    last = len(returns) - 1
    wanted = np.flatnonzero((side != 0) & (entry < last))
    wanted = wanted[np.isfinite(returns[entry[wanted], stock[wanted]])]
    signal = wanted[np.lexsort((entry[wanted], stock[wanted]))]
    stock, entry = stock[signal], entry[signal]
    planned = np.minimum(entry + hold, last)
    priced = np.append(np.flatnonzero(np.isfinite(returns.T)), returns.size)
    resumes = priced[np.searchsorted(priced, stock * len(returns) + planned)] - stock * len(returns)
    exit = np.where(resumes <= last, resumes, planned)
    exit[:-1] = np.where(stock[1:] == stock[:-1], np.minimum(exit[:-1], entry[1:]), exit[:-1])
    return Trades(signal, stock, side[signal], entry, exit)


def keep_book(trades: Trades, returns: np.ndarray, cost: float, borrowing: float) -> Book:
    """`cost` is a share of the value traded and `borrowing` a yearly rate, both decimal."""
    sessions, lengths = len(returns), trades.exit - trades.entry
    trade = np.repeat(np.arange(len(lengths)), lengths)
    day = trades.entry[trade] + 1 + np.arange(len(trade)) - (np.cumsum(lengths) - lengths)[trade]
    stock, long = trades.stock[trade], trades.side[trade] > 0
    earned = np.nan_to_num(returns[day, stock])
    longs, shorts = (np.bincount(day[leg], minlength=sessions) for leg in (long, ~long))
    weight = 1 / np.where(long, longs[day], -shorts[day])
    profit = weight * earned

    # What is wanted for a session is bought at the close before it, against what the last one left.
    closes, order = np.unique(
        np.concatenate([day - 1, day]) + np.tile(stock, 2) * sessions, return_inverse=True
    )
    traded = np.abs(np.bincount(order, np.concatenate([weight, -weight * (1 + earned)])))
    daily = pd.DataFrame(
        {
            "long": np.bincount(day[long], profit[long], sessions),
            "short": np.bincount(day[~long], profit[~long], sessions),
            "gross": np.bincount(day, profit, sessions),
            "turnover": np.bincount(closes % sessions, traded, sessions),
            "fees": (shorts > 0) * borrowing / SESSIONS_A_YEAR,
        },
        dtype=float,
    )
    daily = daily.assign(
        net=daily["gross"] - daily["fees"] - cost * daily["turnover"], longs=longs, shorts=shorts
    )
    growth = np.bincount(trade, np.log1p(np.maximum(earned, -0.999999)), len(lengths))
    return Book(daily, np.bincount(trade, profit, len(lengths)), np.expm1(growth))


def drawdown(returns: np.ndarray) -> np.ndarray:
    """How far the sum of returns stands below its highest so far, the start included."""
    equity = np.cumsum(returns)
    return equity - np.maximum.accumulate(np.maximum(equity, 0))


def sharpe_ratio(returns: np.ndarray) -> float:
    """Of daily excess returns, annualised; NaN if they do not vary."""
    varies = len(returns) > 1 and np.ptp(returns) > 0
    return float(np.sqrt(SESSIONS_A_YEAR) * returns.mean() / returns.std(ddof=1)) if varies else np.nan


def break_even_cost(daily: pd.DataFrame) -> float:
    """The cost per unit traded that would leave nothing after borrowing; negative if nothing is left anyway."""
    traded = daily["turnover"].sum()
    return float((daily["gross"].sum() - daily["fees"].sum()) / traded) if traded else np.nan
