"""Checks of the stories: their tickers, and repeats."""

import numpy as np
import pandas as pd

from newsvol.desk.findings import Case, Check, Finding, Fix, counted
from newsvol.jobs.progress import Progress
from newsvol.store import news, rows
from newsvol.store.listings import TRADED
from newsvol.store.project import Project

# Short of a day, so that a daily column under a standing headline is no repeat.
REPEAT_WITHIN = pd.Timedelta(hours=18)

UNPRICED = Check(
    "News without prices",
    "{cases} tickers have stories but no prices: {tickers}.",
    "Studies of stocks cannot use these stories. Import prices for these tickers.",
    fix=Fix("import", "Import prices", kind="prices"),
)
SPELLED_APART = Check(
    "News and prices spell a ticker differently",
    "{cases} tickers in the news differ from a priced ticker only by a suffix: {tickers}.",
    "If they are the same stocks, their stories reach no study. Give both files the same spelling, undo one "
    "import and import that file again.",
    "problem",
)


def check_news(project: Project, progress: Progress) -> list[Finding]:
    if not rows.counts(project)["news"]:
        return []
    progress.begin("Checking news")
    coverage = rows.coverage(project)
    stories = coverage[coverage["kind"] == "news"].groupby("name")["count"].sum().to_dict()
    untagged = stories.pop("", 0)
    return [*_unpriced(project, stories), *_untagged(project, untagged), *_repeats(project, progress)]


def _unpriced(project: Project, stories: dict[str, int]) -> list[Finding]:
    priced = {ticker for kind in TRADED for ticker in rows.names(project, kind.name)}
    stems = {ticker.rpartition(".")[0]: ticker for ticker in sorted(priced)}
    unpriced, spelled_apart = [], []
    for ticker, count in stories.items():
        if ticker in priced:
            continue
        sentence = f"{ticker} has {counted(count, 'story', 'stories')} but no prices"
        stem = ticker.rpartition(".")[0]
        if twin := stems.get(ticker) or (stem if stem in priced else None):
            spelled_apart.append(Case(ticker, None, f"{sentence}, while {twin} has prices.", count))
        else:
            unpriced.append(Case(ticker, None, f"{sentence}.", count))
    return SPELLED_APART.findings(spelled_apart) + UNPRICED.findings(unpriced)


def _untagged(project: Project, count: int) -> list[Finding]:
    if not count:
        return []
    held = rows.counts(project)
    sentence = f"There is no ticker on {count:,} of {counted(held['news'], 'story', 'stories')}."
    remedy = "Such a story counts only as market-wide news. "
    if not held["companies"]:
        remedy += "To tag those that name a company, first import or enter company names."
        fix = Fix("import", "Import company names", kind="companies")
    elif news.tagging_is_current(project):
        return []
    else:
        remedy += "NewsVol can tag those that name one of the project's companies."
        fix = Fix("tag", "Tag by company names")
    return [Finding("Stories without a ticker", None, None, sentence, remedy, fix=fix)]


def _repeats(project: Project, progress: Progress) -> list[Finding]:
    """Stories that came again within hours, under the same headline and tickers."""
    stories = news.headlines(project)
    progress.check()
    when = stories["time"].dt.tz_localize(None).fillna(stories["date"]).to_numpy("datetime64[s]")
    headlines, tickers = (pd.factorize(stories[column])[0] for column in ("headline", "tickers"))
    progress.check()
    keys = headlines * (tickers.max() + 1) + tickers
    order = np.argsort(keys, kind="stable")
    again = (np.diff(keys[order]) == 0) & (np.diff(when[order]) <= REPEAT_WITHIN)
    if not again.any():
        return []
    _, first, counts = np.unique(keys[order][1:][again], return_index=True, return_counts=True)
    most = np.argsort(-counts, kind="stable")[:1000]
    examples = order[:-1][again][first[most]]
    cases = tuple(
        Case(
            (tags.split() or [None])[0],
            pd.Timestamp(moment).normalize(),
            f"“{headline}” came again {counted(count, 'time')}.",
            count,
        )
        for headline, tags, moment, count in zip(
            stories["headline"].iloc[examples],
            stories["tickers"].iloc[examples],
            when[examples],
            counts[most].tolist(),
            strict=True,
        )
    )
    sentence = (
        f"The headline and tickers of {again.sum():,} of {len(stories):,} stories repeat those of a story "
        f"up to {REPEAT_WITHIN / pd.Timedelta(hours=1):g} hours earlier."
    )
    gaps, shared = np.unique(np.diff(when[order])[again].astype(int), return_counts=True)
    shifted = int(shared[gaps % 1800 == 0].sum())
    if shifted >= 20 and shifted > 0.9 * again.sum() and np.mean(when.astype(int) % 1800 == 0) < 0.8:
        remedy = (
            "Nearly all lie whole hours apart, as when a file is imported twice in different time zones. "
            "Undo the import whose zone was wrong."
        )
        return [Finding("Repeated stories", None, None, sentence, remedy, "problem", cases=cases)]
    remedy = (
        "A wire sends a story again when it updates it, and each counts as a story. To count only the first, "
        "undo the import and import a file without the updates."
    )
    return [Finding("Repeated stories", None, None, sentence, remedy, cases=cases)]
