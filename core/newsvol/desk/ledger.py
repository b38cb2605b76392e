"""The ledger: every variant tried in a study, and what trying so many does to a p-value or a Sharpe ratio."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from newsvol.desk.findings import counted
from newsvol.errors import NewsVolError
from newsvol.evaluation.comparisons import LEVEL, holm, p_is
from newsvol.evaluation.long_short import SESSIONS_A_YEAR
from newsvol.evaluation.sharpe import best_by_luck
from newsvol.store import trials
from newsvol.store.project import Project
from newsvol.store.runs import title_of
from newsvol.store.trials import Trial
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.cells import cell_text
from newsvol.studies.result import P_VALUE, Column, Figure, Result, Table
from newsvol.studies.runs import outcome_of
from newsvol.studies.setting_words import changes_from
from newsvol.studies.settings import Settings
from newsvol.studies.study import Study
from newsvol.studies.trials import Outcome

SCORES = {
    "effect": Column("Effect"),
    "p": Column("Naive p", P_VALUE),
    "corrected_p": Column("Corrected p", P_VALUE),
    "sharpe": Column("Sharpe ratio", ".2f"),
    "naive_sharpe": Column("Naive probability", ".3f"),
    "deflated_sharpe": Column("Deflated Sharpe", ".3f"),
}


@dataclass(frozen=True)
class Variant:
    """One choice of settings on one state of the data, however often it was tried."""

    settings: Settings
    fingerprint: str
    trials: list[Trial]
    outcome: Outcome


@dataclass(frozen=True, eq=False)
class Account:
    """A study's variants, oldest first, and a row of `SCORES` for each.

    Variants that differ only in what the test does not read, such as a trading rule, share a test: `test_of`
    gives it by place, for those that made one, and `naive` its p-value. Those with the same returns share one of
    the `strategies`, whose best would reach an annual Sharpe ratio of `luck` if all were worthless.
    """

    variants: list[Variant]
    scores: pd.DataFrame
    test_of: dict[int, str]
    naive: dict[str, float]
    strategies: int
    luck: float

    @property
    def tests(self) -> int:
        return len(self.naive)

    @property
    def columns(self) -> dict[str, Column]:
        measures = (variant.outcome.measure for variant in self.variants)
        return SCORES | {"effect": next(filter(None, measures), SCORES["effect"])}

    def place_of(self, settings: Settings, fingerprint: str) -> int:
        return [(variant.settings, variant.fingerprint) for variant in self.variants].index(
            (settings, fingerprint)
        )

    def rivals(self, place: int) -> list[float]:
        """The naive p-values of all the tests but this variant's."""
        return [p for test, p in self.naive.items() if test != self.test_of.get(place)]

    def figures(self, place: int) -> list[Figure]:
        """The count, and one variant's corrected figures beside its naive ones."""
        own = self.scores.iloc[place]
        shown = {name: cell_text(own[name], column.format, {}) for name, column in SCORES.items()}
        figures = [
            Figure(
                "Variants tried",
                f"{len(self.variants):,}",
                counted(self.tests, "distinct test") * bool(self.tests),
            )
        ]
        if shown["p"]:
            figures.append(Figure("Corrected p", shown["corrected_p"], f"naive {shown['p']}"))
        if shown["sharpe"]:
            figures.append(
                Figure("Deflated Sharpe", shown["deflated_sharpe"], f"naive {shown['naive_sharpe']}")
            )
        return figures

    def notes(self) -> list[str]:
        notes = []
        if self.tests:
            notes.append(
                f"The corrected p is Holm's, over {counted(self.tests, 'distinct test')}. Variants that differ "
                "only in what the test does not read, such as a trading rule, share one."
            )
        if self.strategies:
            notes.append(
                "The naive probability is that of a true net Sharpe ratio above 0. The deflated Sharpe ratio "
                f"is that of one above {self.luck:.2f}, the best that luck would give in "
                f"{counted(self.strategies, 'strategy', 'strategies')}."
            )
        return notes


@dataclass(frozen=True, eq=False)
class Ledger(Result):
    """`settings` are those of each row of the table `variants`."""

    study: str
    settings: list[Settings]


def ledger(project: Project, run: int) -> Ledger:
    """A run, deleted or not, among all the variants tried in its study. The table `variants` lists them."""
    own = next((trial for trial in trials.history(project) if trial.run == run), None)
    if own is None:
        raise NewsVolError(f"This project has no run {run}.")
    study = STUDIES[own.study]
    account = account_of(project, study, run)
    place = account.place_of(study.settings.parse(own.settings), own.fingerprint)
    scores = account.scores.iloc[place]
    helped = None if pd.isna(scores["p"]) else bool(scores["corrected_p"] < LEVEL and scores["effect"] > 0)
    table = _variants_table(account, account.variants[place], run)
    sentence = _sentence(account, scores, run)
    settings = [variant.settings for variant in account.variants]
    return Ledger(
        sentence,
        helped,
        account.figures(place),
        {"variants": table},
        [],
        account.notes(),
        study.name,
        settings,
    )


def in_brief(found: Result) -> str:
    """A ledger on one line, to stand beside its run's verdict; nothing while the run is the only variant."""
    count, *corrected = found.figures
    parts = [f"{figure.label}: {figure.value} ({figure.beside})" for figure in corrected]
    return " · ".join([f"{count.value} variants tried", *parts]) * (len(found.tables["variants"].frame) > 1)


def account_of(project: Project, study: Study, run: int | None = None) -> Account:
    """A variant's outcome is its latest trial's, or that of `run`: another release may give other numbers."""
    repeats: dict[tuple[str, str], list[Trial]] = {}
    for trial in trials.history(project, study.name):
        key = study.settings.parse(trial.settings).model_dump_json(), trial.fingerprint
        repeats.setdefault(key, []).append(trial)
    variants = []
    for tried in repeats.values():
        tested = [trial for trial in tried if not (trial.outcome or {}).get("problem")] or tried
        trial = next((trial for trial in tried if run and trial.run == run), tested[-1])
        settings = study.settings.parse(trial.settings)
        variants.append(Variant(settings, trial.fingerprint, tried, _outcome(project, trial)))
    return _corrected(variants)


def _outcome(project: Project, trial: Trial) -> Outcome:
    if trial.outcome is None and trial.run and trial.name is not None:
        return _from_tables(project, trial.run, trial.finished)
    return Outcome.restore(trial.outcome or {})


@lru_cache(1000)
def _from_tables(project: Project, run: int, _finished: Hashable) -> Outcome:
    """Reading the ledger never writes. The time tells this run from that of another file at the same path."""
    return outcome_of(project, run)


def _corrected(variants: list[Variant]) -> Account:
    outcomes = [variant.outcome for variant in variants]
    # Models in which no news earned a place all have a statistic of 0, and yet each was a test of its own.
    tests, naive = {}, {}
    for place, outcome in enumerate(outcomes):
        if outcome.p is not None:
            tests[place] = f"{outcome.statistic:.9e}" if outcome.statistic else str(place)
            naive[tests[place]] = outcome.p
    corrected = dict(zip(naive, holm(np.array(list(naive.values()), float)), strict=True))
    ratios = list({round(outcome.sharpe.ratio, 12) for outcome in outcomes if outcome.sharpe})
    luck = best_by_luck(float(np.std(ratios, ddof=1)) if len(ratios) > 1 else 0.0, len(ratios))
    annual, lines = math.sqrt(SESSIONS_A_YEAR), []
    for place, outcome in enumerate(outcomes):
        test = tests.get(place, "")
        line = {"effect": outcome.effect, "p": naive.get(test), "corrected_p": corrected.get(test)}
        if sharpe := outcome.sharpe:
            line["sharpe"] = annual * sharpe.ratio
            line["naive_sharpe"] = sharpe.probability_above(0)
            line["deflated_sharpe"] = sharpe.probability_above(luck)
        lines.append(line)
    scores = pd.DataFrame(lines, columns=list(SCORES), dtype=float)
    return Account(variants, scores, tests, naive, len(ratios), annual * luck)


def _sentence(account: Account, own: pd.Series, run: int) -> str:
    if len(account.variants) == 1:
        return f"Run {run} is the only variant tried in this study, so there is nothing to correct."
    opening = f"Run {run} is one of {len(account.variants):,} variants tried in this study"
    if pd.isna(own["p"]):
        return f"{opening}, and it made no test to correct."
    if account.tests == 1:
        test = f"they made one test between them, so its {p_is(own['p'])} stands"
    else:
        test = f"corrected for their {account.tests:,} tests, its {p_is(own['p'])} becomes {p_is(own['corrected_p'])}"
        if own["p"] < LEVEL:
            test += ", so it still holds" if own["corrected_p"] < LEVEL else ", which chance could explain"
    if pd.isna(own["sharpe"]) or account.strategies == 1:
        return f"{opening}: {test}."
    return (
        f"{opening}: {test}; the probability that its Sharpe ratio of {own['sharpe']:.2f} is more than luck is "
        f"{own['deflated_sharpe']:.1%} once deflated, against a naive {own['naive_sharpe']:.1%}."
    )


def _variants_table(account: Account, own: Variant, run: int) -> Table:
    lines = [
        (number, _tried_as(variant), "This variant" if variant is own else _difference(variant, own))
        for number, variant in enumerate(account.variants, 1)
    ]
    frame = pd.DataFrame(lines, columns=["variant", "tried_as", "difference"])
    columns = account.columns | {"difference": Column(f"Difference from run {run}")}
    return Table("Variants", frame.join(account.scores.dropna(axis=1, how="all")), columns)


def _tried_as(variant: Variant) -> str:
    ways = [
        f"Run {trial.run} (deleted)" if trial.name is None else title_of(trial.run, trial.name)
        for trial in variant.trials
        if trial.run
    ]
    return ", ".join(ways + ["Sweep"] * (len(ways) < len(variant.trials)))


def _difference(variant: Variant, own: Variant) -> str:
    parts = [
        "Other data" * (variant.fingerprint != own.fingerprint),
        changes_from(own.settings, variant.settings),
    ]
    return "; ".join(filter(None, parts))
