"""The trading test, on a futures series or an exchange-traded product. Spot VIX cannot be traded."""

import numpy as np
import pandas as pd

from newsvol.errors import SettingError
from newsvol.market.returns import lagged, log_returns, positive
from newsvol.market.sessions import session_clock
from newsvol.studies.dataset import Dataset
from newsvol.studies.topic_modelling.reading import on_sessions
from newsvol.studies.vix.scores import by_model, scored_targets
from newsvol.studies.vix.settings import BASELINES, VixSettings, parts_of

SESSIONS_A_YEAR = 252
ALWAYS_SHORT = "always_short"


def returns_of(data: Dataset, name: str) -> pd.Series:
    """The simple return into each New York session's close, by date; NaN where it has no price."""
    clock = session_clock()
    held = {each.upper(): (kind, each) for kind in ("series", "prices") for each in data.names(kind)}
    if name.upper() not in held:
        raise SettingError("trade", f"The project has no prices or series named '{name}'.")
    rows = data.rows(*held[name.upper()])
    if "value" in rows:
        values = positive(rows, "value")
        returns = values / lagged(values) - 1
    else:
        returns = np.expm1(log_returns(rows) / 100)
    return pd.Series(on_sessions(rows["date"], returns, clock), clock.dates)


def trade(forecasts: pd.DataFrame, returns: pd.Series, settings: VixSettings) -> dict[str, pd.DataFrame]:
    """Each forecast of a change takes 1/h of a unit, long or short by its sign, from its close for h
    sessions.
    """
    days, summaries = [], []
    for target in scored_targets(forecasts):
        kind, horizon = parts_of(target)
        if kind != "change":
            continue
        signs = np.sign(by_model(forecasts, target).drop(columns=["actual", BASELINES[kind]]))
        following = returns.shift(-1)[signs.index[0] : signs.index[-1]]
        if following.count() < 2:
            raise SettingError("trade", f"'{settings.trade}' has no prices in the period that was forecast.")
        following = following[following.first_valid_index() : following.last_valid_index()]
        positions = signs.reindex(following.index).fillna(0).rolling(horizon, min_periods=1).sum() / horizon
        for model, position in positions.assign(**{ALWAYS_SHORT: -1.0}).items():
            keys = {"target": target, "model": model}
            earned = _net_returns(position, following.fillna(0), settings)
            days.append(
                pd.DataFrame({"date": position.index, **keys, "position": position, "profit": earned})
            )
            summaries.append(keys | _summary(position, earned) | {"unpriced": int(following.isna().sum())})
    return {"trading": pd.DataFrame(summaries), "trades": pd.concat(days, ignore_index=True)}


def _turnover(position: pd.Series) -> pd.Series:
    return (position - position.shift(fill_value=0)).abs()


def _net_returns(position: pd.Series, following: pd.Series, settings: VixSettings) -> pd.Series:
    borrowing = settings.borrowing / 100 / SESSIONS_A_YEAR * (-position).clip(lower=0)
    return position * following - settings.cost / 10_000 * _turnover(position) - borrowing


def _summary(position: pd.Series, earned: pd.Series) -> dict[str, float]:
    wealth, deviation = (1 + earned).clip(lower=0).cumprod(), earned.std()
    return {
        "annual_return": earned.mean() * SESSIONS_A_YEAR,
        "sharpe": earned.mean() / deviation * np.sqrt(SESSIONS_A_YEAR) if deviation else np.nan,
        "drawdown": (1 - wealth / wealth.cummax().clip(lower=1)).max(),
        "invested": position.abs().mean(),
        "turnover": _turnover(position).mean() * SESSIONS_A_YEAR,
    }
