"""Clean rows of ready-made realized measures, in percent squared whatever the file's units."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from newsvol.errors import SettingError
from newsvol.importing import headings
from newsvol.importing.draft import Draft
from newsvol.importing.options import REALIZED_UNITS
from newsvol.importing.stamps import read_days

SESSIONS_A_YEAR = 252
_VARIANCES = ("rv", "bv", "rs_pos", "rs_neg", "jump")
# The range in which the median day of a stock or index lies. Outside it, the analyst is asked.
_TYPICAL = {
    "decimal-variance": (1e-6, 0.002),
    "percent-variance": (0.08, 25),
    "decimal-volatility": (0.002, 0.05),
    "percent-volatility": (0.6, 4),
}
# Annualised volatilities, in decimals and in percent, are as large as a day's variance in percent squared.
_ANNUALISED_VOLATILITIES = ((0.08, 1.0), (8, 100))
# Over a year or more, a variance's upper quartile is often three times its lower, and a volatility's is not.
_SPREAD_OF_A_VARIANCE = 3


@dataclass(frozen=True)
class Units:
    decimal: bool
    volatility: bool
    annualised: bool

    @classmethod
    def named(cls, name: str) -> "Units":
        said = set(headings.words(name))
        return cls(
            "decimal" in said, bool(said & {"volatility", "vol"}), bool(said & {"annualised", "annualized"})
        )

    @property
    def scale(self) -> float:
        """What a variance in these units is multiplied by to be a day's, in percent squared."""
        return (1e4 if self.decimal else 1.0) / (SESSIONS_A_YEAR if self.annualised else 1)


def clean_realized(draft: Draft) -> pd.DataFrame:
    draft.require("rv")
    rows = pd.DataFrame({"date": read_days(draft), "ticker": draft.tickers()})
    dated = draft.kept
    first = draft.read("rv")
    given = pd.DataFrame({"rv": first.values} | {name: draft.numbers(name) for name in _VARIANCES[1:]})
    draft.reject(given["rv"].isna(), "No realized variance")
    draft.reject(given["rv"] < 0, "The realized variance is negative")
    if not draft.kept.any():
        return rows
    units = Units.named(_units(draft, given[draft.kept]))
    scale = replace(units, decimal=True).scale if first.has_percent_signs else units.scale
    measures = (_squared(given) if units.volatility else given) * scale
    for name, other in (("rs_pos", "rs_neg"), ("rs_neg", "rs_pos")):
        if name not in draft.columns:
            measures[name] = (measures["rv"] - measures[other]).clip(lower=0)
    rows = rows.join(measures)
    if "rq" in draft.columns:
        rows["rq"] = _quarticity(draft, rows["rv"], units)
    if "ret" in draft.columns:
        rows["ret"] = _returns(draft, rows["rv"])
    elif "close" in draft.columns:
        closes = rows.assign(close=draft.numbers("close"))[dated].drop_duplicates(
            ["ticker", "date"], keep="last"
        )
        rows["ret"] = closes[closes["close"] > 0].sort_values("date").groupby("ticker")["close"].pct_change()
    return rows


def _units(draft: Draft, given: pd.DataFrame) -> str:
    """What the options say, with variance or volatility and decimal or percent inferred where they do not."""
    said = set(headings.words(draft.options.units or ""))
    if said - {"percent", "decimal", "variance", "squared", "volatility", "vol", "annualised", "annualized"}:
        raise SettingError(
            "units", f"'{draft.options.units}' are not units. Choose {', '.join(REALIZED_UNITS)}."
        )
    if said & {"variance", "squared", "volatility", "vol"}:
        measure = "variance" if said & {"variance", "squared"} else "volatility"
    elif shown := _measure(draft.heading("rv"), given):
        measure = shown
    else:
        problem = (
            f"may be a variance or an annualised volatility. Give the units: {', '.join(REALIZED_UNITS)}."
        )
        raise draft.ask("units", int(np.argmax(draft.kept)), "rv", problem)
    typical = given["rv"].median()
    annualised = "annual" in f"{draft.options.units} {draft.heading('rv')}".lower()
    if annualised:
        typical /= SESSIONS_A_YEAR if measure == "variance" else np.sqrt(SESSIONS_A_YEAR)
    scales = list(said & {"percent", "decimal"}) or [
        scale
        for scale in ("percent", "decimal")
        if _TYPICAL[f"{scale}-{measure}"][0] <= typical <= _TYPICAL[f"{scale}-{measure}"][1]
    ]
    if len(scales) != 1:
        problem = (
            f"does not show the units of '{draft.heading('rv')}'. Give them: {', '.join(REALIZED_UNITS)}."
        )
        raise draft.ask("units", int(np.argmax(draft.kept)), "rv", problem)
    units = f"{'annualised-' * annualised}{scales[0]}-{measure}"
    draft.settle("units", units, "options" if said else "file")
    draft.notes.append(f"'{draft.heading('rv')}' was read as {units.replace('-', ' ')}.")
    return units


def _measure(heading: str, given: pd.DataFrame) -> str | None:
    """Semivariances add up to the whole, and semivolatilities only when squared; else the heading tells.

    A bare "rv" is a variance, unless its size and spread fit an annualised volatility too, which gives None.
    """
    for measure, power in (("variance", 1), ("volatility", 2)):
        parts = (given["rs_pos"] ** power + given["rs_neg"] ** power) / given["rv"] ** power
        if abs(parts.median() - 1) < 0.02:
            return measure
    if "vol" in heading.lower():
        return "volatility"
    lower, typical, upper = given["rv"].quantile([0.25, 0.5, 0.75])
    spreads = len(given) >= SESSIONS_A_YEAR and upper > _SPREAD_OF_A_VARIANCE * lower
    doubtful = any(least <= typical <= most for least, most in _ANNUALISED_VOLATILITIES)
    return "variance" if "var" in heading.lower() or spreads or not doubtful else None


def _squared(volatilities: pd.DataFrame) -> pd.DataFrame:
    """Variances from volatilities. A jump that is a gap between two becomes that between their squares."""
    variances = volatilities**2
    total, jump = volatilities["rv"], volatilities["jump"]
    if abs(((total - volatilities["bv"]) / jump)[jump > 0].median() - 1) < 0.01:
        variances["jump"] = total**2 - (total - jump) ** 2
    return variances


def _quarticity(draft: Draft, variance: pd.Series, units: Units) -> np.ndarray:
    """In percent to the fourth, where it is near the variance squared. Files often scale the two apart."""
    given = draft.numbers("rq")
    for scale in (units.scale**2, 1.0, 1e8):
        if 0.2 < (given * scale / variance**2).median() < 50:
            return given * scale
    draft.notes.append(
        f"'{draft.heading('rq')}' is far from the square of the variance, so it follows another convention. "
        "It was converted like the variance and not rescaled."
    )
    return given * units.scale**2


def _returns(draft: Draft, variance: pd.Series) -> np.ndarray:
    """Simple decimal returns. They are in percent if they are about as large as the volatility in percent."""
    read = draft.read("ret")
    in_percent = (np.abs(read.values) / np.sqrt(variance)).median() > 0.07
    values = read.values / 100 if in_percent else read.values
    logarithmic = headings.shows("log_return", draft.heading("ret"))
    draft.notes.append(
        f"'{draft.heading('ret')}' was read as a {'log' if logarithmic else 'simple'} return "
        f"in {'percent' if in_percent or read.has_percent_signs else 'decimals'}."
    )
    return np.expm1(values) if logarithmic else values
