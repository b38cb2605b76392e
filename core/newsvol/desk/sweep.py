"""Sweeps: a study's test for each value of one setting, or for each pair of values of two."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from newsvol.desk.findings import counted
from newsvol.desk.inquiries import Inquiry, keep
from newsvol.desk.ledger import Account, account_of
from newsvol.desk.sweep_plan import plan
from newsvol.errors import NewsVolError
from newsvol.evaluation.comparisons import LEVEL, p_is
from newsvol.jobs.progress import Progress
from newsvol.store import inquiries, rows, trials
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.cells import cell_text
from newsvol.studies.dataset import Dataset
from newsvol.studies.plots import HeatMap
from newsvol.studies.result import Column, Figure, Result, Table
from newsvol.studies.runs import check_needs
from newsvol.studies.setting_words import in_words, label_of, starting_point
from newsvol.studies.settings import Settings
from newsvol.studies.study import Study
from newsvol.studies.trials import Outcome

KIND = "sweep"
MEASURES = ("effect", "p", "corrected_p", "sharpe", "deflated_sharpe")


def sweep(
    project: Project,
    study: Study,
    settings: Settings,
    values: Mapping[str, Sequence[Any] | str],
    progress: Progress,
) -> Inquiry:
    """Test every cell, enter each in the ledger, and store the sweep. A cancelled one shows and stores nothing."""
    cells = plan(study, settings, values)
    project.require_writable()
    check_needs(project, study)
    fingerprint = rows.fingerprint(project, study.kinds)
    outcomes = _try(study, Dataset.from_project(project), cells, progress)
    if rows.fingerprint(project, study.kinds) != fingerprint:
        raise NewsVolError("The project's data changed during the sweep. Sweep again.")
    if all(outcome.p is None for outcome in outcomes):
        raise NewsVolError(f"No cell could be tested. {outcomes[0].problem}")
    progress.begin("Saving the sweep")
    stored = [cell.model_dump(mode="json") for cell in cells]
    # The trials go in first, so that no sweep can be read whose cells the ledger lacks.
    trials.add_cells(
        project,
        study.name,
        fingerprint,
        [(cell, outcome.stored()) for cell, outcome in zip(stored, outcomes, strict=True)],
        progress,
    )
    asked = {
        "study": study.name,
        "settings": settings.model_dump(mode="json"),
        "values": {key: list({str(cell[key]): cell[key] for cell in stored}.values()) for key in values},
    }
    result = _result(project, asked, fingerprint)
    return keep(project, KIND, result, run=None, fingerprint=fingerprint, asked=asked, progress=progress)


def find_sweep(project: Project, number: int) -> Inquiry:
    """A stored sweep, corrected for the variants tried since as well."""
    for record in inquiries.history(project, KIND):
        if record.id == number:
            return Inquiry(record, _result(project, record.asked, record.fingerprint))
    raise NewsVolError(f"This project has no sweep {number}.")


def plots(result: Result) -> dict[str, HeatMap]:
    """A heat map of each of the sweep's `MEASURES`, those that vary first. By rows, its cells follow the table's."""
    table = result.tables["cells"]
    keys = list(table.frame.columns[: table.frame.columns.get_loc("effect")])
    across = list(table.frame[keys[-1]].unique())
    down = list(table.frame[keys[0]].unique()) if len(keys) > 1 else [""]
    maps: dict[str, HeatMap] = {}
    held = [name for name in MEASURES if name in table.frame]
    for name in sorted(held, key=lambda name: table.frame[name].map("{:.9e}".format).nunique() == 1):
        measure = table.column(name)
        values = pd.DataFrame(table.frame[name].to_numpy().reshape(len(down), -1), down, across)
        texts = values.map(cell_text, specification=measure.format, words={}).replace("", "none")
        note = "Blue is above zero and orange below."
        if name not in ("effect", "sharpe"):
            # Probabilities are shaded by their distance in logs from the level of the tests.
            doubt = 1 - values if name == "deflated_sharpe" else values
            values = np.log10(LEVEL / doubt.clip(lower=LEVEL**2))
            note = f"Blue passes at the {LEVEL:.0%} level and orange does not."
        names = table.column(keys[-1]).label, table.column(keys[0]).label * (len(keys) > 1)
        maps[name] = HeatMap(f"{measure.label} · {table.title}", *names, measure, values, note, texts)
    return maps


def cells_of(asked: Mapping[str, Any]) -> list[Settings]:
    """The settings of each row of a sweep's table `cells`."""
    study = STUDIES[asked["study"]]
    return plan(study, study.settings.parse(asked["settings"]), asked["values"])


def subject_of(asked: Mapping[str, Any]) -> str:
    study = STUDIES[asked["study"]]
    labels = (study.settings.form_field(key).setting.label for key in asked["values"])
    return f"{study.title}: {' and '.join(labels)}"


def _try(study: Study, data: Dataset, cells: list[Settings], progress: Progress) -> list[Outcome]:
    """Cells that can share a fit follow one another, so that only one result is held at a time."""
    quick = [study.for_verdict(cell) for cell in cells]
    fit_of = [
        next(at for at, other in enumerate(quick) if own == other or own.builds_on(other)) for own in quick
    ]
    outcomes: dict[int, Outcome] = {}
    fitted: tuple[Settings, Result] | None = None
    for place in progress.each(sorted(range(len(cells)), key=fit_of.__getitem__), "Sweeping", "cells"):
        settings = quick[place]
        try:
            if fitted and settings == fitted[0]:
                result = fitted[1]
            elif fitted and study.amend and settings.builds_on(fitted[0]):
                result = study.amend(fitted[1], settings, progress)
            else:
                result = study.run(data, settings, progress)
                fitted = settings, result
            outcomes[place] = Outcome.of(study, result, settings)
        except NewsVolError as error:
            outcomes[place] = Outcome(problem=str(error))
    return [outcomes[place] for place in range(len(cells))]


def _result(project: Project, asked: Mapping[str, Any], fingerprint: str) -> Result:
    account, cells, keys = (
        account_of(project, STUDIES[asked["study"]]),
        cells_of(asked),
        list(asked["values"]),
    )
    places = [account.place_of(cell, fingerprint) for cell in cells]
    scores = account.scores.iloc[places].reset_index(drop=True)
    frame = pd.DataFrame({key: [in_words(cell, key) for cell in cells] for key in keys})
    frame = frame.join(scores.dropna(axis=1, how="all"))
    if any(problems := [account.variants[place].outcome.problem for place in places]):
        frame["problem"] = problems
    columns = account.columns | {key: Column(label_of(cells[0], key)) for key in keys}
    table = Table(subject_of(asked), frame, columns | {"problem": Column("Why no test")})

    # Cells that share one test can differ only in how they trade.
    tests = {account.test_of[place] for place in places if place in account.test_of}
    by_sharpe = len(tests) == 1 and scores["sharpe"].nunique() > 1
    best = int(scores.sort_values(["p", "sharpe"], ascending=[True, False], kind="stable").index[0])
    where = "; ".join(f"{label_of(cells[0], key)}: {frame.at[best, key]}" for key in keys)
    own = scores.iloc[best]
    helped = bool(own["corrected_p"] < LEVEL and own["effect"] > 0)
    failed = int(scores["p"].isna().sum())
    count = Figure("Cells", f"{len(cells)}", f"{failed} made no test" * bool(failed))
    fixed = cells[0].model_copy(update={key: cells[0].form_field(key).default for key in keys})
    notes = [starting_point(fixed), *account.notes()]
    if rows.fingerprint(project, STUDIES[asked["study"]].kinds) != fingerprint:
        notes.insert(0, "The project's data has changed since this sweep.")
    sentence = _sentence(account, own, f"The best of {len(cells)} cells ({where})", by_sharpe, helped)
    return Result(sentence, helped, [count, *account.figures(places[best])], {"cells": table}, [], notes)


def _sentence(account: Account, best: pd.Series, opening: str, by_sharpe: bool, helped: bool) -> str:
    tried = counted(len(account.variants), "variant")
    tried += f" ({counted(account.tests, 'distinct test')})" * (account.tests < len(account.variants))
    corrected = f"{p_is(best['corrected_p'])} once corrected for the study's {tried}"
    conclusion = (
        "news helped" if helped else "chance could explain it" if best["p"] < LEVEL else "news did not help"
    )
    if by_sharpe:
        return (
            f"{opening} has a Sharpe ratio of {best['sharpe']:.2f}, with a deflated probability of "
            f"{best['deflated_sharpe']:.1%} that it is more than luck; all share one test, with "
            f"{corrected}, so {conclusion}."
        )
    return f"{opening} has {p_is(best['p'])}, or {corrected}, so {conclusion}."
