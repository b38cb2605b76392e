"""Clean rows of factors, of series such as VIX, and of search interest."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from newsvol.errors import NewsVolError, SettingError
from newsvol.importing import headings
from newsvol.importing.contents import numeric_columns
from newsvol.importing.draft import Draft, tidy
from newsvol.importing.options import RETURN_UNITS
from newsvol.importing.recognise import TERM_AND_REGION, is_intraday
from newsvol.importing.sources import stem
from newsvol.importing.stamps import ONE_DAY, Stamps, read_days, read_stamps, reject_year_jumps, require_daily
from newsvol.importing.tickers import clean_ticker

FACTORS = ("mkt_rf", "smb", "hml", "rmw", "cma", "mom", "rf")
# Any other word, as in "vix-futures" or "VIX 3M", may make it another index.
_VIX_FILE = re.compile(
    r"(?i)(cboe[\W_]*)?vix([\W_]*(daily|history|historical|index|data|current|close|\d{4}))*"
)
_NO_FACTOR = (-99.99, -999.0)
# The median daily move of a factor is about 0.3%.
_LARGEST_IN_DECIMALS, _SMALLEST_IN_PERCENT = 0.02, 0.05


def clean_factors(draft: Draft) -> pd.DataFrame:
    draft.require(*FACTORS)
    days = read_days(draft)
    require_daily(draft, days)
    read = {name: draft.read(name) for name in FACTORS}
    factors = pd.DataFrame({name: numbers.values for name, numbers in read.items()})
    factors = factors.mask(factors.isin(_NO_FACTOR))
    draft.reject(factors.isna().all(axis=1), "No factor")
    plain = [name for name in FACTORS if name in draft.columns and not read[name].has_percent_signs]
    if plain and draft.kept.any() and _factor_units(draft, factors.loc[draft.kept, plain]) == "percent":
        factors[plain] = (factors[plain] / 100).round(14)
    return factors.assign(date=days)


def _factor_units(draft: Draft, factors: pd.DataFrame) -> str:
    if units := draft.options.units:
        if units.lower() not in RETURN_UNITS:
            raise SettingError("units", f"'{units}' are not units of factors. Choose percent or decimal.")
        draft.settle("units", units.lower(), "options")
        return units.lower()
    typical = factors.drop(columns="rf", errors="ignore").abs().stack().median()
    # No day's bill rate comes near a fifth of a percent.
    if "rf" in factors and factors["rf"].median() > 0.002:
        typical = np.inf
    if not (typical < _LARGEST_IN_DECIMALS or typical > _SMALLEST_IN_PERCENT):
        problem = "may be in percent or a decimal. Give the units: percent or decimal."
        raise draft.ask("units", int(factors.index[0]), factors.columns[0], problem)
    draft.settle("units", "percent" if typical > _SMALLEST_IN_PERCENT else "decimal")
    return draft.findings["units"].value


def clean_series(draft: Draft) -> pd.DataFrame:
    if is_intraday(draft.table):
        raise NewsVolError(f"{draft.table.name} has several rows a day, and a series has one value a day.")
    names = _names(draft, "name")
    stamps = read_stamps(draft, months=True)
    days = _month_ends(stamps.days) if stamps.monthly else stamps.days
    if stamps.monthly:
        draft.notes.append("Each month's value is dated on its last day.")
    read = draft.read("value")
    draft.reject(np.isnan(read.values), "No value")
    reject_year_jumps(draft, days, names)
    values = np.round(read.values * 100, 12) if read.has_percent_signs else read.values
    return pd.DataFrame({"name": names, "date": days, "value": values})


def clean_trends(draft: Draft) -> pd.DataFrame:
    if is_intraday(draft.table):
        raise NewsVolError(
            f"{draft.table.name} has search interest by the hour. Export it by day, week or month."
        )
    labels = _names(draft, "term")
    draft.rewrite("date", pc.replace_substring_regex(draft.text("date"), r" - \d{4}-.*", ""))
    stamps = read_stamps(draft, months=True)
    values = draft.numbers("value")
    draft.reject(np.isnan(values), "No value")
    named = labels.str.extract(f"^{TERM_AND_REGION.pattern}$")
    return pd.DataFrame(
        {
            "term": named[0].fillna(labels),
            "region": draft.labels("region").fillna(named[1]),
            "start": stamps.days,
            "end": _period_ends(draft, stamps),
            "value": values,
        }
    )


def _names(draft: Draft, field: str) -> pd.Series:
    """Each row's series or term: from its column, its value's heading, the options or the file's name."""
    table, given = draft.table, draft.options.name
    if field == "term":
        _free_terms(draft)
    owned = [column for column in headings.matches(table.headings, draft.kind, "value") if table.owners]
    free = [column for column in numeric_columns(table) if column not in draft.columns.values()]
    if owned:
        firsts = {table.owners[column]: column for column in owned[::-1]}
        titles = {
            column: given if given and len(firsts) == 1 else _series_name(owner)
            for owner, column in firsts.items()
        }
        draft.stack(field, [(title, {"value": column}) for column, title in titles.items()])
    elif "value" not in draft.columns and len(free) == 1 and (field in draft.columns or given):
        draft.columns["value"] = free[0]
    elif "value" not in draft.columns and free and table.headed and field not in draft.columns:
        if given:
            draft.notes.append(f"Each column has its own name, so '{given}' was not used.")
        draft.stack(field, [(table.headings[column], {"value": column}) for column in free])
    draft.require("value")
    names = draft.labels(field, _series_name if field == "name" else tidy)
    if field in draft.columns and not (given and names.nunique() == 1):
        draft.reject(names.isna(), f"No {field}")
        return names
    heading = draft.heading("value")
    own = table.headed and not headings.is_known(heading) and len(heading) > 1
    name = given or (heading if own else None) or draft.sole_ticker()
    if not name and field == "name" and _VIX_FILE.fullmatch(stem(table.name)):
        name = "VIX"
        draft.notes.append("The series' name was taken from the name of the file.")
    if not name:
        raise SettingError(
            "name", f"{table.name} does not say what its values are. Give their name, such as VIX."
        )
    draft.settle("name", name, "options" if given else "file")
    return pd.Series(name if given else _series_name(name), index=names.index, dtype="str")


def _free_terms(draft: Draft) -> None:
    """Where each term has a column, terms such as "stock" or "interest" are not the fields that they seem."""
    numeric = numeric_columns(draft.table)
    long = "value" in draft.columns and ("term" in draft.columns or len(numeric) == 1)
    for name in ("term", "region", "value"):
        if name in draft.columns and name not in draft.options.columns:
            exported = TERM_AND_REGION.fullmatch(draft.heading(name))
            if exported or (not long and draft.columns[name] in numeric):
                del draft.columns[name]


def _series_name(text: str) -> str:
    """An index goes by its name, without the vendor's marks: ^VIX, .VIX and "VIX Index" are VIX."""
    text = tidy(text)
    return (
        clean_ticker(text).lstrip("^.") if re.fullmatch(r"[\^.$][A-Z\d]+|[A-Z\d]+ (?i:index)", text) else text
    )


def _month_ends(days: np.ndarray) -> np.ndarray:
    return (days.astype("datetime64[M]") + 1).astype("datetime64[s]") - ONE_DAY


def _period_ends(draft: Draft, stamps: Stamps) -> np.ndarray:
    """The last day of the period that each date starts, by the heading or the step between dates."""
    if "end" in draft.columns:
        return read_stamps(draft, name="end").days
    days = np.unique(stamps.days[draft.kept])
    step = np.diff(days).min() // ONE_DAY if len(days) > 1 else 0
    if stamps.monthly or (step >= 28 and (days == days.astype("datetime64[M]")).all()):
        return _month_ends(stamps.days)
    if headings.shows("day", draft.heading("date")) or 0 < step < 7 or not len(days):
        return stamps.days
    if headings.shows("week", draft.heading("date")) or step == 7:
        return stamps.days + 6 * ONE_DAY
    raise NewsVolError(
        f"The dates of {draft.table.name} do not show whether a value covers a day, a week or a month. "
        "Head their column Day or Week, or write months as 2024-02."
    )
