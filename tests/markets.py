"""Small simulated markets, held in memory, for the tests of the studies."""

from functools import cache

from newsvol.demo import simulate
from newsvol.market.returns import with_reference_close
from newsvol.store.kinds import KINDS
from newsvol.studies.dataset import Dataset


@cache
def _frames(seed, effect, stocks, years):
    simulated = simulate(seed, effect, stocks=stocks, years=years)
    frames = {name: simulated.get(name, kind.empty()) for name, kind in KINDS.items()}
    prices = frames["prices"].sort_values(["ticker", "date"], ignore_index=True)
    returns = prices["adj_close"].fillna(prices["close"]).groupby(prices["ticker"]).pct_change()
    return frames | {"prices": with_reference_close(prices.assign(ret=returns))}


def market(seed=0, effect=True, stocks=4, years=2, **edits):
    """A simulated dataset. Each keyword names a kind, and gives a function that edits its frame."""
    frames = _frames(seed, effect, stocks, years)
    return Dataset.from_frames(frames | {kind: edit(frames[kind].copy()) for kind, edit in edits.items()}, {})


def nothing(rows):
    return rows.iloc[:0]
