"""Runs side by side: the settings that differ, their key figures, and a test on the rows that all forecast."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from newsvol.desk.comparison_rows import CommonRows, common_rows, scoring_of
from newsvol.desk.comparison_tables import by_run, differing_settings, key_figures
from newsvol.desk.comparison_verdict import pairwise_tests, verdict_of
from newsvol.desk.findings import counted
from newsvol.errors import NewsVolError, SettingError
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.evidence import Evidence
from newsvol.studies.plots import DATES, Curves, Trace
from newsvol.studies.result import P_VALUE, Column, Result, Table
from newsvol.studies.runs import Run, load_run

# As many as a plot has colours.
MOST_RUNS = 8
# A few corrected prices should not stop a test. More, and the rows that still agree are no fair sample.
MOST_DISPUTED = 0.01
SUMMARY_TABLES = ("settings", "tests", "losses", "figures")
_COLUMNS = {
    "loss": Column("Mean loss", "#.5g"),
    "rows": Column("Rows of its own"),
    "better": Column("Lower loss"),
    "worse": Column("Higher loss"),
    "saving": Column("Lower by", ".2%"),
    "statistic": Column("Diebold-Mariano", ".2f"),
    "p": Column("p", P_VALUE),
    "holm_p": Column("Holm's p", P_VALUE),
}


@dataclass(frozen=True, eq=False)
class Compared(Result):
    """The comparison on `target`. `targets` and `models` are those that all the runs hold, with their words."""

    target: str = ""
    model: str | None = None
    targets: dict[str, str] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)
    tickers: Sequence[str] = ()


def compare(
    project: Project, runs: Sequence[int], target: str | None = None, model: str | None = None
) -> Compared:
    """By default each run's verdict model is compared, on the target of the first run's verdict."""
    if not 2 <= len(numbers := list(dict.fromkeys(runs))) <= MOST_RUNS:
        raise NewsVolError(f"Choose from 2 to {MOST_RUNS} different runs to compare.")
    named = {f"run_{number}": load_run(project, number) for number in numbers}
    evidence = {
        name: STUDIES[run.record.study].evidence(run.result.frames(), run.settings)
        for name, run in named.items()
    }
    tables = {"settings": differing_settings(named), "figures": key_figures(named)}
    returns = {name: found.returns for name, found in evidence.items() if found and found.returns is not None}
    if returns:
        equity = pd.DataFrame({name: own.cumsum() for name, own in returns.items()}).rename_axis("date")
        tables["equity"] = by_run("Sum of net returns", equity.reset_index(), named, ".2%")

    apart = Compared("", None, [], tables, [], [])
    studies = [STUDIES[name] for name in dict.fromkeys(run.record.study for run in named.values())]
    if len(studies) > 1:
        titles = ", ".join(study.title for study in studies)
        return _untested(
            apart, f"These runs belong to different studies ({titles}) and forecast different things"
        )
    if not studies[0].forecasts:
        return _untested(apart, f"{studies[0].title} runs make no forecasts")
    return _on_forecasts(apart, named, evidence, target, model)


def plots(result: Compared, ticker: str | None = None) -> dict[str, Curves]:
    """The cumulative loss difference, the forecasts of one ticker and the equity, where the runs have them."""
    drawn: dict[str, Curves] = {}
    tables = result.tables
    order = list(tables["figures"].frame.columns[1:])

    def traces(table: Table, frame: pd.DataFrame) -> list[Trace]:
        return [
            Trace(table.column(name).label, values.dropna(), order.index(name) if name in order else None)
            for name, values in frame.set_index("date").items()
        ]

    if table := tables.get("gains"):
        up = Column("Loss saved", ",.3f")
        drawn["gains"] = Curves(table.title, DATES, up, traces(table, table.frame), table.note, baseline=0)
    if table := tables.get("forecasts"):
        if (ticker := ticker or result.tickers[0]) not in result.tickers:
            raise SettingError("ticker", f"The runs share no forecast of '{ticker}'.")
        own, scoring = (
            table.frame[table.frame["ticker"] == ticker].drop(columns="ticker"),
            scoring_of(result.target)[0],
        )
        title, up = f"Forecasts for {ticker}", Column(scoring.unit, ",.3f")
        drawn["forecasts"] = Curves(title, DATES, up, traces(table, own), log=scoring.positive)
    if table := tables.get("equity"):
        up = Column("Net return", ".1%")
        drawn["equity"] = Curves(table.title, DATES, up, traces(table, table.frame), baseline=0)
    return drawn


def _untested(so_far: Compared, reason: str) -> Compared:
    return replace(so_far, verdict=f"{reason}, so there is no test between them.")


def _on_forecasts(
    so_far: Compared,
    runs: dict[str, Run],
    evidence: dict[str, Evidence | None],
    target: str | None,
    model: str | None,
) -> Compared:
    frames = {name: run.result.tables["forecasts"].frame for name, run in runs.items()}
    words = next(iter(runs.values())).result.tables["forecasts"].words
    if not (targets := _shared([rows["target"] for rows in frames.values()], words)):
        return _untested(so_far, "These runs share no target or horizon, and so no rows")
    first = next(iter(evidence.values()))
    target = _chosen("target", target, targets) or (
        first.target if first and first.target in targets else next(iter(targets))
    )
    frames = {name: rows[rows["target"] == target] for name, rows in frames.items()}
    models = _shared([rows["model"] for rows in frames.values()], words)
    used = {
        name: _chosen("model", model, models) or _own_model(runs[name], evidence[name], rows)
        for name, rows in frames.items()
    }
    common = common_rows({name: rows[rows["model"] == used[name]] for name, rows in frames.items()})
    so_far = replace(so_far, target=target, model=model, targets=targets, models=models)
    if common.forecasts.empty:
        return _untested(
            so_far, "These runs share no rows: no ticker has a forecast for the same date in all of them"
        )

    overlaid = pd.concat(
        [common.actual.where(~common.disputed).rename("actual"), common.forecasts], axis=1
    ).reset_index()
    tables = so_far.tables | {"forecasts": by_run("Forecasts on the common rows", overlaid, runs, ".4g")}
    so_far = replace(so_far, tables=tables, tickers=sorted(overlaid["ticker"].unique()))
    if common.disputed.mean() > MOST_DISPUTED:
        share = f"{common.disputed.sum():,} of their {counted(len(overlaid), 'common row')}"
        return _untested(
            so_far,
            f"These runs have different outcomes for {share}, from other data or another definition",
        )
    return _tested(so_far, common, runs, {name: words.get(each, each) for name, each in used.items()})


def _tested(so_far: Compared, common: CommonRows, runs: dict[str, Run], models: dict[str, str]) -> Compared:
    scoring, horizon = scoring_of(so_far.target)
    daily, rows = common.daily_losses(scoring), int((~common.disputed).sum())
    if len(daily) < scoring.fewest * horizon:
        return _untested(
            so_far,
            f"These runs share {counted(len(daily), 'date')}, of the {scoring.fewest * horizon} needed",
        )
    means, tests = daily.mean(), pairwise_tests(daily, horizon)
    words = {name: run.record.title for name, run in runs.items()}
    short = {name: f"Run {run.record.id}" for name, run in runs.items()}
    losses = pd.DataFrame({"model": models, "loss": means, "rows": common.sizes})
    base = daily.columns[0]
    gains = daily.rsub(daily[base], axis=0).drop(columns=base).cumsum().reset_index()
    tables = {
        "tests": Table(
            "Tests on the common rows", tests, _COLUMNS, "Two-sided, on losses averaged by date.", short
        ),
        "losses": Table(
            f"Mean {scoring.name}", losses.rename_axis("run").reset_index(), _COLUMNS, words=words
        ),
        "gains": by_run(
            f"Cumulative {scoring.name} saved against run {runs[base].record.id}", gains, runs, ".4g"
        ),
    }
    notes = [scoring.caveat] * bool(scoring.caveat)
    if disputed := int(common.disputed.sum()):
        notes.append(
            f"Left out, because the runs have different outcomes for them: {counted(disputed, 'row')}."
        )
    numbers = {name: run.record.id for name, run in runs.items()}
    where = f"{counted(rows, 'common row')}"
    verdict = verdict_of(tests, str(means.idxmin()), numbers, scoring.name, where)
    return replace(so_far, verdict=verdict, tables=tables | so_far.tables, notes=notes)


def _shared(columns: list[pd.Series], words: dict[str, str]) -> dict[str, str]:
    first, *others = (list(column.unique()) for column in columns)
    return {name: words.get(name, name.upper()) for name in first if all(name in other for other in others)}


def _chosen(key: str, value: str | None, options: dict[str, str]) -> str | None:
    if value and value not in options:
        raise SettingError(
            key, f"The runs do not all hold the {key} '{value}'. They share: {', '.join(options) or 'none'}."
        )
    return value


def _own_model(run: Run, evidence: Evidence | None, rows: pd.DataFrame) -> str:
    """The verdict's model; failing that the last that the analyst chose, as the richer ones come later."""
    held = list(rows["model"].unique())
    wanted = [*([evidence.model] if evidence else []), *reversed(run.record.settings["models"]), *held]
    return str(next(model for model in wanted if model in held))
