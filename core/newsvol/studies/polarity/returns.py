"""One exchange's daily returns as a panel, and the factors that give their normal part."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.market.exchanges import contradiction
from newsvol.market.returns import log_ratio, log_returns
from newsvol.market.sessions import SessionClock
from newsvol.studies.dataset import Dataset
from newsvol.studies.polarity.settings import PolaritySettings
from newsvol.studies.shortfall import still_prices

# No split that `log_returns` looks for moves a price by less, in logs.
SMALLEST_SPLIT = 0.3
# In fewer stocks than this, each is too large a part of their mean.
FEWEST_FOR_A_MARKET = 3


@dataclass(frozen=True, eq=False)
class Returns:
    """Simple decimal returns over the risk-free rate, a row for each session of the clock.

    `excess` has a column for each of `tickers`. `model` says in words what the `factors` are, and `still` which
    prices stand still.
    """

    clock: SessionClock
    tickers: pd.Index
    excess: np.ndarray
    factors: pd.DataFrame
    model: str
    still: str = ""

    @property
    def last(self) -> int:
        """The last session for which abnormal returns can be measured."""
        known = np.isfinite(self.excess).any(axis=1) & self.factors.notna().all(axis=1).to_numpy()
        return int(np.flatnonzero(known).max(initial=-1))

    @property
    def last_priced(self) -> int:
        return int(np.flatnonzero(np.isfinite(self.excess).any(axis=1)).max(initial=-1))


def read_returns(
    data: Dataset,
    tickers: list[str],
    clock: SessionClock,
    first_story: int,
    settings: PolaritySettings,
    progress: Progress,
    *,
    market_wide: bool,
) -> Returns:
    """`tickers` are all that trade on the clock. The model rests on what the first label could use.

    Market-wide news is judged by the return's departure from its mean, as a factor would absorb its effect.
    """
    progress.begin("Reading the prices")
    prices = data.rows("prices")
    returns = _panel(prices, pd.Index(tickers), clock, progress)
    imported = data.rows("factors").set_index("date").reindex(clock.dates)
    first_label = max(first_story, int(np.isfinite(returns).any(axis=1).argmax()) + settings.estimation // 2)
    early = slice(max(first_label - settings.estimation, 0), first_label + 1)
    covered = imported.iloc[early].notna().any()
    riskless = imported["rf"].ffill().fillna(0).to_numpy() * covered["rf"]
    excess = returns - riskless[:, None]

    factors, source = pd.DataFrame(index=imported.index), ""
    if settings.market and not market_wide:
        factors["mkt_rf"] = _panel(prices, pd.Index([settings.market]), clock, progress)[:, 0] - riskless
        source = settings.market
    elif covered["mkt_rf"] and not market_wide:
        factors["mkt_rf"], source = imported["mkt_rf"], "the market factor"
    elif np.isfinite(returns[early]).any(axis=0).sum() >= FEWEST_FOR_A_MARKET and not market_wide:
        factors["mkt_rf"] = pd.DataFrame(excess).mean(axis=1).to_numpy()
        source = "the equal-weighted stocks"
    model = f"the market model, on {source}" if source else "each ticker's mean return"
    if source and settings.three_factors and covered["smb"] and covered["hml"]:
        factors[["smb", "hml"]] = imported[["smb", "hml"]]
        model = f"three factors: {source}, size and value"
    return Returns(clock, pd.Index(tickers), excess, factors, model, still_prices(prices, tickers))


def _panel(prices: pd.DataFrame, tickers: pd.Index, clock: SessionClock, progress: Progress) -> np.ndarray:
    codes, distinct = pd.factorize(prices["ticker"])
    stock, session = tickers.get_indexer(distinct)[codes], clock.number_of(prices["date"])
    dates = prices["date"].to_numpy()
    moves = log_ratio(prices, "close", "reference")
    jumps = np.fmax(np.abs(moves), np.abs(log_ratio(prices, "open", "reference"))) > SMALLEST_SPLIT
    doubtful = jumps & ~prices["adjusted"].to_numpy(bool)
    for column, rows in pd.Series(stock).groupby(stock).indices.items():
        progress.check()
        if column < 0:
            continue
        if reason := contradiction(dates[rows], clock):
            raise NewsVolError(f"{tickers[column]}: {reason} Correct its exchange.")
        if doubtful[rows].any():
            moves[rows] = log_returns(prices.iloc[rows]) / 100
    held = (stock >= 0) & (session >= 0)
    panel = np.full((len(clock), len(tickers)), np.nan)
    panel[session[held], stock[held]] = np.expm1(moves[held])
    return panel
