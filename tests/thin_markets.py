"""Simulated projects that each lack something: too few rows, holes, or values that never change."""

from functools import cache

import pandas as pd

from newsvol.demo import simulate
from newsvol.store import imports
from newsvol.store.project import Project

STOCK = "ARVELO"
_FLAT = dict.fromkeys(("open", "high", "low", "close", "adj_close"), 50.0) | {"ret": 0.0}


def _day(rows):
    return rows["date"].fillna(rows["time"].dt.tz_localize(None)) if "time" in rows else rows["date"]


def _between(first, last):
    return lambda rows: rows[_day(rows).between(first, last)]


def _without(first, last, ticker=None):
    return lambda rows: rows[
        ~(_day(rows).between(first, last) & (ticker is None or rows["ticker"] == ticker))
    ]


def _set(**values):
    return lambda rows: rows.assign(**values)


def _flat(since, ticker=None):
    def flatten(rows):
        own = (rows["date"] >= since) & (ticker is None or rows["ticker"] == ticker)
        return pd.concat([rows[~own], rows[own].assign(**_FLAT)])

    return flatten


def _years_earlier(rows):
    return rows.assign(**{when: rows[when] - pd.Timedelta(weeks=260) for when in ("time", "date")})


CASES = {
    "one stock": {
        "prices": lambda rows: rows[rows["ticker"] == STOCK],
        "factors": lambda rows: rows.iloc[:0],
    },
    "a last month of news": {"news": _between("2024-12-01", "2024-12-31")},
    "one story": {"news": lambda rows: rows[rows["tickers"] == STOCK].iloc[[20]]},
    "a month of prices": {"prices": _between("2024-12-01", "2024-12-31")},
    "a delisting": {"prices": _without("2024-09-15", "2025-01-01", STOCK)},
    "a halt": {"prices": _without("2024-08-15", "2024-10-01", STOCK)},
    "one constant price": {"prices": _flat("2023", STOCK)},
    "constant prices": {"prices": _flat("2023")},
    "prices that freeze": {"prices": _flat("2024-01")},
    "zero volume": {"prices": _set(volume=0.0)},
    "no overlap": {"news": _years_earlier},
    "no tickers": {"news": _set(tickers=""), "companies": lambda rows: rows.iloc[:0]},
    "identical headlines": {"news": _set(headline="Profit rises on strong demand", body="")},
    "headlines without words": {"news": _set(headline="- 12 % ...", body="")},
    "a constant VIX": {"series": _set(value=20.0)},
    "a gappy VIX": {
        "series": lambda rows: _without("2024-08-01", "2024-09-15")(rows).sample(frac=0.9, random_state=0)
    },
    "factors that end early": {"factors": _between("2023-01-01", "2024-08-31")},
}


@cache
def _frames():
    frames = simulate(0, True, stocks=5, years=2)
    return {kind: frames[kind] for kind in ("news", "prices", "series", "factors", "companies")}


def thin_project(path, case):
    project = Project.create(path)
    for kind, rows in _frames().items():
        if len(rows := CASES[case].get(kind, pd.DataFrame.copy)(rows)):
            imports.add(project, kind, rows.reset_index(drop=True), files=[f"{kind}.csv"], exchange="XNYS")
    return project
