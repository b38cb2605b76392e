"""What prices and the calendar say of VIX at each session's close, and what VIX then did."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.market.sessions import ONE_DAY

HAR_SPANS = (1, 5, 10, 22, 66)
RETURN_SPANS = (1, 5, 22)


@dataclass(frozen=True, eq=False)
class VixHistory:
    """An entry for each session of a clock: its date, ln VIX and the market's return, NaN where missing."""

    dates: np.ndarray
    log_vix: np.ndarray
    market: np.ndarray

    def until(self, session: int, horizon: int) -> "VixHistory":
        """As known at that session's close, with the calendar as far as the horizon."""
        end = session + 1
        return VixHistory(self.dates[: end + horizon], self.log_vix[:end], self.market[:end])

    def change(self, sessions: np.ndarray, horizon: int) -> np.ndarray:
        """ln VIX(t + h) - ln VIX(t)."""
        return np.append(self.log_vix, np.full(horizon, np.nan))[sessions + horizon] - self.log_vix[sessions]

    def har_terms(self, sessions: np.ndarray) -> np.ndarray:
        """The means of ln VIX over the last 1, 5, 10, 22 and 66 sessions (Fernandes, Medeiros and Scharth
        2014).
        """
        return _means(self.log_vix, HAR_SPANS)[sessions]

    def price_measures(self, sessions: np.ndarray, horizon: int) -> np.ndarray:
        """ln VIX, its last change, its departures from the HAR means, the market's mean returns, and the
        weekday and calendar days to the horizon.

        VIX sags before weekends and news has its own week, so without the calendar news would seem to help.
        """
        har = self.har_terms(sessions)
        last = self.log_vix[sessions] - self.log_vix[sessions - 1]
        days = self.dates.take(sessions + horizon, mode="clip") - self.dates[sessions]
        calendar = pd.DatetimeIndex(self.dates[sessions]).day_of_week, days / ONE_DAY
        market = _means(self.market, RETURN_SPANS)[sessions]
        return np.nan_to_num(np.column_stack([har[:, 0], last, har[:, :1] - har[:, 1:], market, *calendar]))


def _means(values: np.ndarray, spans: tuple[int, ...]) -> np.ndarray:
    return np.column_stack([pd.Series(values).rolling(span, min_periods=1).mean() for span in spans])
