"""The planted effects: the only way in which the simulated news reaches the simulated prices."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.demo.events import MARKET, THEMES, quarter_numbers
from newsvol.market.sessions import SessionClock

BAR_MINUTES = 5
NEGATIVE_HEAT, NEGATIVE_MARKET_HEAT = 0.3, 0.08
PRIOR_DAY_SHARE = 0.35
MOST_HEAT = 2.2
# The drift on days 1 and 2, as shares of the day-0 move.
DRIFT = (0.25, 0.12)
CREDIT_STRESS, CREDIT_FEAR = 0.07, 0.04


@dataclass(frozen=True, eq=False)
class Effects:
    """By session, with a column for each stock and a last one for the market.

    `heat` is added to the session's log variance and `stress` to the market's lasting log variance, and
    `fear` to the log of VIX's premium. `moves` (session, column, slot) and `drift` are returns in ordinary
    daily standard deviations; slot 0 is the night and slot j the j-th bar.
    """

    heat: np.ndarray
    stress: np.ndarray
    fear: np.ndarray
    moves: np.ndarray
    drift: np.ndarray


def plant(events: pd.DataFrame, clock: SessionClock, stocks: int) -> Effects:
    """What the events do to prices. No events give no effects."""
    times, stock, tone = (events[name].to_numpy() for name in ("time", "stock", "tone"))
    themes = [THEMES[name] for name in events["theme"]]
    session = clock.session_of(times)
    overnight = clock.first_open_after(times) == session

    def by_session(amounts: np.ndarray) -> np.ndarray:
        totals = np.zeros((len(clock), stocks + 1))
        np.add.at(totals, (session, stock), amounts)
        return totals

    def next_quarter(amounts: list[float]) -> np.ndarray:
        """A storyline counts once, however often it was told."""
        quarter, told = quarter_numbers(clock), np.flatnonzero(amounts)
        levels = np.zeros((quarter[-1] + 2, stocks + 1))
        levels[quarter[session[told]] + 1, stock[told]] = np.take(amounts, told)
        return levels[quarter]

    negative = (tone < 0) * np.where(stock == MARKET, NEGATIVE_MARKET_HEAT, NEGATIVE_HEAT)
    weight = np.array([theme.heat for theme in themes]) + negative
    heat = np.minimum(
        by_session(weight * overnight) + PRIOR_DAY_SHARE * _later(by_session(weight), 1), MOST_HEAT
    )
    heat += next_quarter([theme.next_heat for theme in themes])

    move = tone * np.array([theme.move for theme in themes])
    slot = np.where(overnight, 0, 1 + clock.trading_minute(times, session) // BAR_MINUTES)
    moves = np.zeros((*heat.shape, 1 + bars_in(clock).max()), np.float32)
    np.add.at(moves, (session, stock, slot), move)
    day_0 = by_session(move)
    drift = np.sum([share * _later(day_0, day) for day, share in enumerate(DRIFT, 1)], axis=0)
    drift += next_quarter([theme.next_drift for theme in themes])

    # VIX at a close knows the next session's variance, so news can only lead it by acting a session later.
    credit = by_session((events["theme"] == "credit").to_numpy() & (tone < 0))[:, MARKET]
    return Effects(heat, CREDIT_STRESS * _later(credit, 2), CREDIT_FEAR * _later(credit, 1), moves, drift)


def bars_in(clock: SessionClock) -> np.ndarray:
    return (clock.closes - clock.opens) // np.timedelta64(BAR_MINUTES, "m")


def _later(values: np.ndarray, sessions: int) -> np.ndarray:
    return np.concatenate([np.zeros_like(values[:sessions]), values[:-sessions]])
