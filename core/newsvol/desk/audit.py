"""The look-ahead audit: run a study again on what was known at an instant, and compare its forecasts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from newsvol.desk.challenges import Claim
from newsvol.desk.findings import counted
from newsvol.desk.hindsight import Snapshot, as_known_at
from newsvol.desk.inquiries import Inquiry, keep
from newsvol.errors import NewsVolError, SettingError
from newsvol.jobs.progress import Progress
from newsvol.jobs.version import library_versions
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.result import FORECAST_KEYS, Column, Figure, Result, Wording
from newsvol.studies.runs import load_run
from newsvol.studies.settings import Settings

KIND = "audit"
CUTS = 4
# Sums over more or fewer columns round differently, in single precision where a panel is held in it.
TOLERANCE = 1e-6
CHANGES_LISTED = 50

_TITLES = {
    "cuts": ("Cuts", "At each cut, all that was not yet known was deleted and the study was run again."),
    "changes": ("The first forecasts that changed", "A blank means that it could not be made at the cut."),
}
_COLUMNS = {
    "cut": Column("Data cut at"),
    "cut_on": Column("Cut", "%Y-%m-%d"),
    "compared": Column("Forecasts compared"),
    "largest_change": Column("Largest change", ".2g"),
    "forecast": Column("In the run", ".8g"),
    "remade": Column("At the cut", ".8g"),
}

Runner = Callable[[Dataset, Settings, Progress], Result]


@dataclass(frozen=True, eq=False)
class Check:
    """Of the forecasts made by the instant, how many were `compared`, and how many `changed` or went missing.

    `changes` are the earliest of those. `obstacle` says why the study could not run on so little data.
    """

    instant: np.datetime64
    compared: int = 0
    changed: int = 0
    largest_change: float = np.nan
    changes: pd.DataFrame | None = field(default=None, repr=False)
    obstacle: str = ""


def audit_run(project: Project, run: int, progress: Progress, cuts: int = CUTS) -> Inquiry:
    """Audit a stored run, and keep the finding with it."""
    stored = load_run(project, run)
    result = audit(Claim.of(project, stored, progress), progress, cuts)
    if "changes" in result.tables and stored.record.versions != library_versions():
        result.notes.append(
            "The run was made with other versions of NewsVol or its libraries, which alone can change a "
            "forecast. Run the study again, and audit the new run."
        )
    fingerprint = stored.record.fingerprint
    return keep(
        project, KIND, result, run=run, fingerprint=fingerprint, asked={"cuts": cuts}, progress=progress
    )


def audit(claim: Claim, progress: Progress, cuts: int = CUTS) -> Result:
    """Cut at origins spread evenly over the forecasts. The last is among them, so every forecast is compared."""
    if cuts < 1:
        raise NewsVolError(f"An audit needs at least one cut, not {cuts}.")
    forecasts = claim.result.tables["forecasts"]
    origins = claim.study.origins(forecasts.frame, claim.data.dataset(), claim.settings)
    instants = np.unique(np.quantile(np.unique(origins), np.arange(1, cuts + 1) / cuts, method="lower"))
    progress.begin("Running on cut data", len(instants), "cuts")
    check = partial(_check_if_it_runs, claim.study.run, claim.data, claim.settings)
    tasks = ((cut, forecasts.frame[origins <= cut]) for cut in instants)
    checks = list(progress.map(check, tasks, claim.rerun_bytes))
    return _findings(checks, len(origins), forecasts.words)


def passed(result: Result) -> bool:
    """Whether an audit compared forecasts, and found none changed."""
    cuts = result.tables["cuts"].frame
    return bool(cuts["compared"].any() and not cuts["changed"].any())


def facts(made: Inquiry) -> dict[str, object]:
    """What a program reads of an audit, beside its tables."""
    return {"run": made.record.run, "passed": passed(made.result)}


def check_at(
    instant: np.datetime64,
    rows: pd.DataFrame,
    run: Runner,
    data: Dataset,
    settings: Settings,
    scramble: np.random.Generator | None = None,
) -> Check:
    """Compare `rows`, the forecasts made by the instant, with the study's on the data as known at it."""
    made, known = _by_key(rows), as_known_at(data, instant, scramble)

    def remake(settings: Settings) -> pd.Series:
        again = _run_on_listed(run, known, settings).frames()
        return _by_key(pd.concat([again["forecasts"], again["pending"]])).reindex(made.index)

    remade = remake(settings)
    if remade.isna().any() and not settings.end:
        # With no end a study stops at its last story, which a quiet spell can put well before the instant.
        remade = remake(settings.model_copy(update={"end": rows["date"].max().date()}))
    changed = ~np.isclose(remade, made, rtol=TOLERANCE, atol=TOLERANCE**2)
    changes = pd.DataFrame({"forecast": made, "remade": remade})[changed].sort_index().head(CHANGES_LISTED)
    largest = float((remade - made).abs().max())
    return Check(instant, len(made), int(changed.sum()), largest, changes.reset_index())


def _check_if_it_runs(
    run: Runner, data: Snapshot, settings: Settings, cut: tuple[np.datetime64, pd.DataFrame]
) -> Check:
    try:
        return check_at(*cut, run, data.dataset(), settings)
    except NewsVolError as error:
        return Check(cut[0], obstacle=str(error))


def _run_on_listed(run: Runner, known: Dataset, settings: Settings) -> Result:
    """A study refuses tickers that have no prices, as one that lists after the cut has not."""
    try:
        return run(known, settings, Progress())
    except SettingError as error:
        priced = {ticker for kind in ("prices", "bars", "realized") for ticker in known.names(kind)}
        listed = tuple(ticker for ticker in settings.tickers if ticker in priced)
        if error.field != "tickers" or listed in ((), settings.tickers):
            raise
    return run(known, settings.model_copy(update={"tickers": listed}), Progress())


def _by_key(rows: pd.DataFrame) -> pd.Series:
    return rows.astype(dict.fromkeys(FORECAST_KEYS[1:], str)).set_index(FORECAST_KEYS)["forecast"]


def _findings(checks: list[Check], forecasts: int, words: dict[str, str]) -> Result:
    cuts = pd.DataFrame(
        [(_utc(each.instant), each.compared, each.changed, each.largest_change) for each in checks],
        columns=["cut", "compared", "changed", "largest_change"],
    )
    frames, ran, failed = {"cuts": cuts}, cuts[cuts["compared"] > 0], cuts[cuts["changed"] > 0]
    compared = cuts["compared"].max()
    if len(failed):
        changes = pd.concat(
            each.changes.assign(cut_on=_utc(each.instant)) for each in checks if each.changes is not None
        )
        frames["changes"] = changes.sort_values("date", kind="stable").head(CHANGES_LISTED)
        verdict = (
            f"The audit failed: forecasts changed at {len(failed)} of {counted(len(ran), 'cut')} once later data was "
            f"deleted, the first of them for {changes['date'].min():%Y-%m-%d}."
        )
    elif len(ran):
        where = f"{len(ran)} of " * (len(ran) < len(cuts)) + counted(len(cuts), "cut")
        verdict = f"The audit passed: deleting later data at {where} changed none of {compared:,} forecasts."
    else:
        verdict = "The audit did not pass: the study could not run at any cut, so nothing was compared."
    figures = [
        Figure("Forecasts compared", f"{compared:,}", f"of {forecasts:,} in the run"),
        Figure("Cuts with a change", f"{len(failed)}", f"of {len(ran)} that ran"),
    ]
    notes = [
        f"The study could not run at the cut of {_utc(each.instant):%Y-%m-%d}. {each.obstacle}"
        for each in checks
        if each.obstacle
    ]
    return Result(verdict, None, figures, Wording(_TITLES, _COLUMNS, words).tables(frames), [], notes)


def _utc(instant: np.datetime64) -> pd.Timestamp:
    return pd.Timestamp(instant, tz="UTC")
