"""Earnings and macro surprises: 8 measures at each of 4 horizons.

A surprise is (actual - expected) over the standard deviation of the same event's earlier surprises. Until
there are eight of those, and while they do not vary, only the release itself is flagged.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.features.measures import Block, Measures, Origin, horizons_at, sum_before, tabulate, transformed
from newsvol.features.stories import place_on_clock
from newsvol.market.sessions import SessionClock

FEWEST_EARLIER = 8
MOST_INDICATORS = 10
# What vendors call the ten standard indicators, once the qualifiers are taken out.
STANDARD_INDICATORS = {
    "Consumer confidence": "cconf|(cb |conference board |conf board )?consumer confidence",
    "Consumer prices": "cpi|consumer prices?|inflation rate",
    "Rate decision": "fomc|fed(eral)? funds( target)? rate"
    "|(fomc |fed |ecb |boe |boj )?(interest )?rate decisions?"
    "|(official bank|main refinancing|boj policy|cash|overnight) rate",
    "GDP": "(real )?(gdp|gross domestic product)( growth( rate)?)?",
    "Industrial production": "indprod|industrial (production|output)",
    "Trade balance": "bop|trade balance|balance of (trade|payments)|international trade",
    "Jobless claims": "jobless|(initial )?(jobless|unemployment) claims|initial claims",
    "Payrolls": "nfp|(change in )?non ?farm (payrolls?|employment change)",
    "Producer prices": "ppi( demand)?|producer prices?",
    "Retail sales": "rsales|retail sales",
}
_QUALIFIERS = re.compile(
    r"\b([mqy][ o][mqy]|u ?s|n?sa|index|annuali[sz]ed|adv|advance|prel|prelim|preliminary|flash|final|revised"
    r"|second|third|2nd|3rd|est|estimate)\b"
)
_REFERENCE_PERIOD = r"\s*\((q[1-4]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[\s/\d]*\)"


@dataclass(frozen=True)
class Indicator:
    """A currency's macro release: one `event`, or with none the standard indicator called `name`."""

    name: str
    currency: str
    event: str | None = None


def standard_indicators(currency: str) -> list[Indicator]:
    """The ten standard indicators. They are known by name, so they suit a calendar that starts late."""
    return [Indicator(name, currency) for name in STANDARD_INDICATORS]


def choose_indicators(surprises: pd.DataFrame, currency: str) -> list[Indicator]:
    """The standard indicators among these releases, then the most frequent other events, up to ten in all."""
    releases = _releases(surprises, currency)
    events = _events(releases)
    counts = events[_surprise(releases).notna()].value_counts().sort_index()
    standard = {event: _standard_name(event) for event in counts.index}
    spelling = dict(zip(events, releases["event"], strict=True))
    others = [
        Indicator(
            re.sub(_REFERENCE_PERIOD, "", spelling[event], flags=re.IGNORECASE).strip(), currency, event
        )
        for event in counts.sort_values(ascending=False, kind="stable").index
        if not standard[event]
    ]
    recognised = [
        indicator for indicator in standard_indicators(currency) if indicator.name in standard.values()
    ]
    return (recognised + others)[:MOST_INDICATORS]


def earnings_measures(surprises: pd.DataFrame, clock: SessionClock, origin: Origin = "open") -> Measures:
    """32 measures of one ticker's EPS releases. Pass those before the clock too: they set the scale."""
    return _measures("earnings", {"EPS": _scored(surprises, clock)}, clock, origin)


def macro_measures(
    surprises: pd.DataFrame, clock: SessionClock, indicators: Sequence[Indicator], origin: Origin = "open"
) -> Measures:
    """32 measures for each indicator. Variants, such as m/m and y/y, are scaled apart, then averaged."""
    scored = {}
    for currency in dict.fromkeys(indicator.currency for indicator in indicators):
        releases = _releases(surprises, currency)
        variants = releases.groupby(_events(releases).to_numpy()).indices
        standard = {event: _standard_name(event) for event in variants}
        for indicator in (indicator for indicator in indicators if indicator.currency == currency):
            own = [
                releases.iloc[rows]
                for event, rows in variants.items()
                if indicator.event == event or indicator.name == standard[event]
            ]
            parts = [_scored(variant, clock) for variant in own or [releases.iloc[:0]]]
            scored[f"{currency} {indicator.name}".strip()] = pd.concat(parts)
    return _measures("macro", scored, clock, origin)


def _releases(surprises: pd.DataFrame, currency: str) -> pd.DataFrame:
    """A currency's macro releases, with those of a calendar that names no currency."""
    macro = (surprises["ticker"].fillna("") == "") & surprises["event"].notna()
    return surprises[macro & surprises["currency"].fillna("").str.upper().isin([currency.upper(), ""])]


def _events(releases: pd.DataFrame) -> pd.Series:
    """Event names in lower case, without the "(Jan)" or "(Q3)" that some vendors append."""
    return releases["event"].str.lower().str.replace(_REFERENCE_PERIOD, "", regex=True).str.strip()


def _standard_name(event: str) -> str | None:
    bare = " ".join(_QUALIFIERS.sub(" ", re.sub(r"[\W_]+", " ", event)).split())
    return next((name for name, names in STANDARD_INDICATORS.items() if re.fullmatch(names, bare)), None)


def _surprise(releases: pd.DataFrame) -> pd.Series:
    return releases["surprise"].fillna(releases["actual"] - releases["expected"])


def _scored(releases: pd.DataFrame, clock: SessionClock) -> pd.DataFrame:
    """The releases of one event that the clock holds, each with its standardised `score` or NaN."""
    placed = (
        place_on_clock(releases, clock)
        .assign(surprise=_surprise(releases))
        .sort_values("known", kind="stable")
    )
    known, surprise = placed["known"].to_numpy(), placed["surprise"]
    deviation = surprise.expanding(FEWEST_EARLIER).std()
    # Equal surprises differ by rounding, which would pass for a tiny deviation and give enormous scores.
    deviation = deviation.where(deviation > 1e-9 * surprise.abs().expanding().max())
    earlier = np.append(np.nan, deviation)[np.searchsorted(known, known)]
    return placed.assign(score=surprise / earlier)[placed["inside"]]


def _measures(group: str, scored: dict[str, pd.DataFrame], clock: SessionClock, origin: Origin) -> Measures:
    """A period's surprise is the mean score of its releases."""
    whole, night = np.zeros((2, 3, len(scored), len(clock)))
    for row, releases in enumerate(scored.values()):
        session, score, overnight = (
            releases[column].to_numpy() for column in ("session", "score", "overnight")
        )
        for place, amounts in enumerate((np.ones(len(score)), np.isfinite(score), np.nan_to_num(score))):
            whole[place, row] = np.bincount(session, amounts, len(clock))
            night[place, row] = np.bincount(session, amounts * overnight, len(clock))
    blocks = []
    for horizon, sessions in horizons_at(origin).items():
        released, counted, total = sum_before(whole, sessions) if sessions else night
        series = [*transformed("surprise", total / np.maximum(counted, 1)), ("released", released > 0)]
        blocks.append(Block(horizon, sessions, series))
    return tabulate(group, list(scored), len(clock), blocks)
