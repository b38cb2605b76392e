"""The placebo test: would news that has nothing to do with these prices have done as well?

The verdict's t statistic is found for the real news and for each placebo, and
p = (1 + placebos as good or better) / (1 + placebos).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from newsvol.desk.challenges import Claim
from newsvol.desk.displacement import Shift, Shuffle, shifts, shuffles
from newsvol.desk.hindsight import Snapshot
from newsvol.desk.inquiries import Inquiry, keep, reopen
from newsvol.errors import NewsVolError
from newsvol.evaluation.comparisons import LEVEL, p_is
from newsvol.funnel import Funnel
from newsvol.jobs.progress import Progress
from newsvol.store import inquiries
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.evidence import Evidence
from newsvol.studies.plots import Curves, Plot, Trace
from newsvol.studies.result import Column, Figure, Result, Table
from newsvol.studies.runs import load_run
from newsvol.studies.settings import Settings

KIND = "placebo"
METHODS = {"shift": "shifted in time", "shuffle": "shuffled across tickers"}
# The fewest that can give p = 0.05.
DRAWS = 19
REAL, TITLE = "Real news", "The real news against its placebos"
STATISTIC = Column("t statistic against the no-news twin", ".2f")

_NOTES = {
    "shift": "Stories, surprises and search interest moved together by whole weeks, those at the end going "
    "round to the start. Weekdays and times of day stayed.",
    "shuffle": "Each stock had another's stories, earnings and search interest. Market-wide news stayed, so "
    "this tests only what a stock's own news adds.",
}


@dataclass(frozen=True, eq=False)
class _Trial:
    """The verdict's test, as a worker makes it."""

    run: Callable[[Dataset, Settings, Progress], Result]
    evidence: Callable[[dict[str, pd.DataFrame], Settings], Evidence | None]
    settings: Settings
    real: Snapshot

    def __call__(self, move: Shift | Shuffle | None) -> tuple[Evidence, int] | str:
        """The evidence and the number of forecasts behind it, or why there is none."""
        try:
            result = self.run(
                move.apply(self.real) if move else self.real.dataset(), self.settings, Progress()
            )
        except NewsVolError as error:
            return str(error)
        if (found := self.evidence(result.frames(), self.settings)) is None:
            return result.verdict
        rows = result.tables["forecasts"].frame
        scored = rows.loc[rows["model"] == found.model, ["date", "ticker"]].drop_duplicates()
        return replace(found, returns=None), len(scored)


def placebo_run(
    project: Project,
    run: int,
    progress: Progress,
    method: str = "shift",
    draws: int = DRAWS,
    seed: int | None = None,
) -> Inquiry:
    """Set a stored run against placebos, and keep the finding with it. The seed is by default the run's."""
    stored = load_run(project, run)
    seed = stored.settings.seed if seed is None else seed
    result = placebo(Claim.of(project, stored, progress), progress, method, draws, seed)
    asked = {"method": method, "draws": draws, "seed": seed}
    result.notes.extend(_other_draws(project, run, asked))
    fingerprint = stored.record.fingerprint
    return keep(project, KIND, result, run=run, fingerprint=fingerprint, asked=asked, progress=progress)


def latest_by_method(project: Project, run: int) -> dict[str, Inquiry]:
    newest = {record.asked["method"]: record for record in reversed(inquiries.history(project, KIND, run))}
    return {method: reopen(project, newest[method]) for method in METHODS if method in newest}


def placebo(
    claim: Claim, progress: Progress, method: str = "shift", draws: int = DRAWS, seed: int = 0
) -> Result:
    study = claim.study
    if study.evidence(claim.result.frames(), claim.settings) is None:
        raise NewsVolError(f"This run made no test that placebos could repeat. {claim.result.verdict}")
    moves = _moves(claim, method, draws, seed)
    # The real news is run again too, so that nothing but the news differs between it and the placebos.
    trial = _Trial(study.run, study.evidence, study.for_verdict(claim.settings), claim.data)
    progress.begin("Running on placebos", 1 + len(moves), "reruns")
    real, *outcomes = progress.map(trial, [None, *moves], claim.rerun_bytes)
    if isinstance(real, str):
        raise NewsVolError(f"The run's own test could not be repeated. {real}")
    tested = [
        (str(move), *each) for move, each in zip(moves, outcomes, strict=True) if not isinstance(each, str)
    ]
    reasons = [each for each in outcomes if isinstance(each, str)]
    if not tested:
        raise NewsVolError(f"No placebo could be tested. {reasons[0]}")

    funnel = Funnel("placebos", draws, "Asked for")
    funnel.keep("Drawn", len(moves), "the data allows no more that differ")
    funnel.keep("Tested", len(tested), "the study could make no test on them")
    table = _draws_table([(REAL, *real), *tested], real[0].measure)
    notes = [_NOTES[method], f"The placebos were drawn with seed {seed}."]
    if len(moves) < draws:
        notes.append(f"Of the {draws:,} placebos asked for, the data allows {len(moves):,}.")
    if reasons:
        notes.append(
            f"Placebos that gave no test ({len(reasons)}) are left out. The first said: {reasons[0]}"
        )
    verdict, figures = _judge(table.frame, real[0], method)
    return Result(verdict, None, figures, {"draws": table}, funnel.steps, notes)


def p_value(result: Result) -> float:
    """The real news counts as one that is as good as itself."""
    return float(result.tables["draws"].frame["as_good"].mean())


def facts(made: Inquiry) -> dict[str, object]:
    """What a program reads of a placebo test, beside its tables."""
    return {"run": made.record.run, "p": p_value(made.result)} | made.record.asked


def stood_out(result: Result) -> bool:
    return p_value(result) <= LEVEL


def methods_for(result: Result, settings: Settings) -> list[str]:
    """Those that a run has the stocks for."""
    return list(METHODS) if len(_stocks(result, settings)) > DRAWS else ["shift"]


def plots(result: Result) -> dict[str, Plot]:
    statistics = result.tables["draws"].frame["statistic"]
    traces = [Trace("Placebos", statistics[1:], None, "histogram"), Trace(REAL, statistics[:1], 1, "rule")]
    return {"placebo": Curves(TITLE, STATISTIC, Column("Placebos", "d"), traces)}


def _other_draws(project: Project, run: int, asked: dict[str, Any]) -> list[str]:
    """Only the latest test is shown, so drawing again until one passes must leave a trace."""
    earlier = {
        (record.asked["draws"], record.asked["seed"]): p_value(reopen(project, record).result)
        for record in reversed(inquiries.history(project, KIND, run))
        if record.asked["method"] == asked["method"] and record.asked != asked
    }
    listed = "; ".join(f"{p_is(p)} from {draws:,} with seed {seed}" for (draws, seed), p in earlier.items())
    return [f"Other placebos were drawn for this run before: {listed}."] * bool(earlier)


def _stocks(result: Result, settings: Settings) -> set[str]:
    return set(result.tables["forecasts"].frame["ticker"].unique()) - {settings.market}


def _moves(claim: Claim, method: str, draws: int, seed: int) -> list[Shift] | list[Shuffle]:
    if method not in METHODS:
        raise NewsVolError(f"There is no placebo '{method}'. Choose from: {', '.join(METHODS)}.")
    if draws < DRAWS:
        raise NewsVolError(f"A p-value of {LEVEL} takes at least {DRAWS} placebos, not {draws}.")
    if seed < 0:
        raise NewsVolError(f"The seed must be 0 or more, not {seed}.")
    random = np.random.default_rng(seed)
    if method == "shift":
        if len(shifted := shifts(claim.data, draws, random)) < DRAWS:
            raise NewsVolError(
                f"The news is too short to shift {DRAWS} ways: that takes about 40 weeks of it."
            )
        return shifted
    tagged = _stocks(claim.result, claim.settings).intersection(claim.data.dataset().names("news"))
    if len(shuffled := shuffles(claim.data, list(tagged), draws, random)) < DRAWS:
        raise NewsVolError(
            f"Shuffling takes {DRAWS + 1} stocks of one exchange with stories of their own, and this run "
            f"forecasts {len(tagged)}. Shift the news in time instead."
        )
    return shuffled


def _draws_table(tested: list[tuple[str, Evidence, int]], measure: Column) -> Table:
    frame = pd.DataFrame(
        [(news, found.statistic, found.effect, rows) for news, found, rows in tested],
        columns=["news", "statistic", "effect", "rows"],
    )
    # Rounding must not break a tie, as when news earns no weight in either.
    frame["as_good"] = frame["statistic"] >= frame["statistic"][0] - 1e-9
    columns = {
        "statistic": replace(STATISTIC, label="t statistic"),
        "effect": measure,
        "rows": Column("Forecasts"),
        "as_good": Column("As good as real"),
    }
    return Table("The real news and each placebo", frame, columns)


def _judge(draws: pd.DataFrame, real: Evidence, method: str) -> tuple[str, list[Figure]]:
    placebos, p = draws[1:], draws["as_good"].mean()
    count, as_good = len(placebos), int(placebos["as_good"].sum())
    named, shown = f"{count:,} placebos {METHODS[method]}", p_is(p)
    if count < DRAWS:
        verdict = f"Only {named} could be tested, too few to tell; {as_good} did as well as the real news."
    elif p > LEVEL:
        verdict = f"The real news did not stand out: {as_good:,} of {named} did as well or better ({shown})."
    else:
        beaten = f"{count - as_good:,} of" if as_good else "all"
        caveat = "" if real.p < LEVEL else ", but it did not beat the no-news twin"
        verdict = f"The real news beat {beaten} {named} ({shown}){caveat}."
    style, low, high = real.measure.format, placebos["statistic"].min(), placebos["statistic"].max()
    return verdict, [
        Figure("Placebo p-value", f"{p:.3f}", f"the least possible is {1 / len(draws):.3f}"),
        Figure("t statistic", f"{real.statistic:.2f}", f"placebos {low:.2f} to {high:.2f}"),
        Figure(
            real.measure.label,
            format(real.effect, style),
            f"placebos' median {placebos['effect'].median():{style}}",
        ),
    ]
