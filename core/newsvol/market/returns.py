"""Daily returns and opening gaps, without the false ones that splits and stale opens make.

Rows are those of the `prices` kind, in date order within each ticker. What is computed for a row never
depends on a later one, and its gap depends on nothing of the row itself but `open`, `reference` and
`adjusted`.
"""

import numpy as np
import pandas as pd

# Returns and adjusted closes come rounded. A restatement smaller than this is rounding, not a dividend.
ROUNDING = 1e-5
# Price ratios of the usual splits (3-for-2, 2-for-1, 1-for-2), and the log distance that counts as near.
SPLIT_RATIOS = {2 / 3: 0.025, 1 / 2: 0.06, 2.0: 0.06}
# 5-for-2 is rarer than a close 60% down, so it is looked for only in the open.
OPENING_SPLIT_RATIOS = SPLIT_RATIOS | {2 / 5: 0.04}
# From 3-for-1 on, ratios lie so close together, and spin-offs between them, that any such move is suspect.
ANY_SPLIT = np.log(2.75)
CRASH_UNDER_WAY = np.log(1.25)
# A real move of this size is fought over: the session's range or its trading gives it away.
WIDE_RANGE = 0.25
HEAVY_TRADING = 10.0
STALE_WINDOW = 60
ORDINARY_GAP = 0.05


def with_reference_close(prices: pd.DataFrame) -> pd.DataFrame:
    """The prices of any number of tickers with two more columns, which both count as known at the row's open.

    `reference` is the previous close, restated for the splits and dividends that took effect at this open:
    close / (1 + ret). `adjusted` says whether `ret` allows for such events, because it comes from adjusted
    closes or from the file's own return column.
    """
    tickers = pd.factorize(prices["ticker"])[0]
    previous = prices[["close", "adj_close"]].groupby(tickers).shift()
    implied = (prices["close"] / (1 + prices["ret"])).where(prices["ret"] > -1)
    departure = (implied / previous["close"] - 1).abs()
    restated = departure > ROUNDING
    reference = implied.where(restated | previous["close"].isna(), previous["close"])
    # The store withholds the return where two imports meet at a jump that may be a re-adjustment.
    reference = reference.mask(
        prices["ret"].isna() & prices["close"].notna() & prices["ret"].notna().groupby(tickers).cummax()
    )
    # Only a file's own return column departs from the closes where there is no adjusted close.
    own_returns = (departure > 1e-12) & prices["adj_close"].isna()
    adjusted = (
        (prices["adj_close"].notna() & previous["adj_close"].notna())
        | restated
        | own_returns.groupby(tickers).shift(fill_value=False)
    )
    return prices.assign(reference=reference, adjusted=adjusted)


def log_returns(prices: pd.DataFrame) -> np.ndarray:
    """100 ln(close / reference) for one ticker's rows, known at each close; NaN at a suspected split."""
    return np.where(is_suspected_split(prices), np.nan, 100 * log_ratio(prices, "close", "reference"))


def opening_gaps(prices: pd.DataFrame) -> np.ndarray:
    """100 ln(open / previous close) for one ticker's rows, known at each open.

    A file shows a day's adjustment only through that day's close, so an ordinary gap runs from the previous
    close as quoted. Past 5%, where a split or spin-off may lie behind it, it runs from `reference`.
    NaN where the open is stale, or is not adjusted and looks like a split.
    """
    quoted = np.log(positive(prices, "open") / lagged(positive(prices, "close")))
    ordinary = np.abs(quoted) <= ORDINARY_GAP
    masked = has_stale_open(prices) | (~ordinary & _opens_like_split(prices))
    return np.where(masked, np.nan, 100 * np.where(ordinary, quoted, log_ratio(prices, "open", "reference")))


def suspected_splits(prices: pd.DataFrame) -> pd.DataFrame:
    """The rows of one ticker whose return is masked: `ticker`, `date`, `reference`, `close` and `ratio`.

    `ratio` is close / reference, so about 0.25 for a 4-for-1 split.
    """
    found = prices.loc[is_suspected_split(prices), ["ticker", "date", "reference", "close"]]
    return found.assign(ratio=found["close"] / found["reference"]).reset_index(drop=True)


def positive(prices: pd.DataFrame, column: str) -> np.ndarray:
    """A column's values, with NaN for the zeros that some vendors write where they have no figure."""
    values = prices[column].to_numpy(float)
    return np.where(values > 0, values, np.nan)


def log_ratio(prices: pd.DataFrame, over: str, under: str) -> np.ndarray:
    return np.log(positive(prices, over) / positive(prices, under))


def lagged(values: np.ndarray) -> np.ndarray:
    """Each row's predecessor, NaN for the first."""
    return np.concatenate([[np.nan], values])[:-1]


def _looks_like_split(prices: pd.DataFrame, column: str, ratios: dict[float, float]) -> np.ndarray:
    move = log_ratio(prices, column, "reference")
    near = np.any([np.abs(move - np.log(ratio)) <= reach for ratio, reach in ratios.items()], axis=0)
    under_way = lagged(log_ratio(prices, "close", "reference")) * np.sign(move) > CRASH_UNDER_WAY
    return ~prices["adjusted"].to_numpy(bool) & ((near & ~under_way) | (np.abs(move) > ANY_SPLIT))


def _opens_like_split(prices: pd.DataFrame) -> np.ndarray:
    return _looks_like_split(prices, "open", OPENING_SPLIT_RATIOS)


def is_suspected_split(prices: pd.DataFrame) -> np.ndarray:
    """The price moved by a split's ratio, and the session then went by as if nothing had happened."""
    no_open = np.isnan(positive(prices, "open"))
    suspect = np.where(no_open, _looks_like_split(prices, "close", SPLIT_RATIOS), _opens_like_split(prices))
    if not suspect.any():
        return suspect
    move = log_ratio(prices, "close", "reference")
    travelled = np.fmax(log_ratio(prices, "high", "low"), np.abs(log_ratio(prices, "close", "open")))
    volume = pd.Series(positive(prices, "volume"))
    surge = (volume / volume.shift().rolling(20, min_periods=1).median()).to_numpy()
    # A split multiplies the shares traded but not their value, so both must surge.
    heavy = surge * np.minimum(1, np.exp(move)) > HEAVY_TRADING
    return suspect & np.isfinite(move) & ~(travelled > WIDE_RANGE * np.abs(move)) & ~heavy


def has_stale_open(prices: pd.DataFrame) -> np.ndarray:
    """The open is a copy of a close, going by how often the latest opens were.

    A liquid stock opens at its previous close on up to a third of days by chance. An open that copies the
    same day's close would give that close away, so one earlier row is evidence enough.
    """
    opens, closes = positive(prices, "open"), positive(prices, "close")
    repeats = opens == lagged(closes)
    share = pd.Series(repeats).rolling(STALE_WINDOW, min_periods=10).mean().to_numpy()
    copies = pd.Series(lagged(opens == closes)).rolling(5, min_periods=1).min().to_numpy() == 1
    return np.isfinite(opens) & ((repeats & (share > 1 / 3)) | (share > 0.75) | copies)
