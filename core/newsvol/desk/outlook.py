"""The outlook: each study's forecasts from the latest origin that the data allows. It is not a run."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from newsvol.demo import is_simulated
from newsvol.desk.inquiries import Inquiry, keep
from newsvol.desk.ledger import account_of
from newsvol.desk.present import as_imported, instant_of, present
from newsvol.errors import NewsVolError
from newsvol.evaluation.comparisons import LEVEL, holm, p_is
from newsvol.jobs.progress import Progress
from newsvol.store import inquiries, rows, runs
from newsvol.store.inquiries import InquiryRecord
from newsvol.store.kinds import NEWS
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES, study_named
from newsvol.studies.dataset import Dataset
from newsvol.studies.outlook import KEYS, Prospect
from newsvol.studies.result import Column, Result, Table
from newsvol.studies.runs import settings_of
from newsvol.studies.settings import Settings
from newsvol.studies.study import Study
from newsvol.studies.topic_modelling.stories import with_bodies
from newsvol.studies.trials import Outcome

KIND = "outlook"
KEPT = 3
FORECASTING = [name for name, study in STUDIES.items() if study.outlook]
_PARTS = ["study", "origin", "record", "news_helped", "settings", "notes", "needs"]


@dataclass(frozen=True)
class Basis:
    """The settings of a part, and in words where they come from.

    `rivals` are the p-values of the other tests in the study's ledger, among which these settings were chosen.
    """

    settings: Settings
    source: str = "The default settings"
    rivals: Sequence[float] = ()


def make_outlook(
    project: Project,
    progress: Progress,
    studies: Iterable[str] = (),
    as_of: str | datetime.date | None = None,
) -> Inquiry:
    """Make and store the outlook of these studies, or of all, from what was known `as_of` a date or a time."""
    chosen = [study_named(name) for name in studies or FORECASTING]
    if idle := [study.name for study in chosen if not study.outlook]:
        raise NewsVolError(f"The {idle[0]} study makes no forecasts. Choose from: {', '.join(FORECASTING)}.")
    bases = {study.name: _basis(project, study) for study in chosen}
    fingerprint = _fingerprint(project, bases)
    data, instant, notes = as_imported(project)
    today = instant_of(as_of or datetime.datetime.now(datetime.UTC), data.main_clock())
    result = outlook_at(data, min(instant, today) if as_of else instant, bases, progress, today)
    result.notes[:0] = ["This market is simulated."] * is_simulated(project) + notes

    progress.begin("Saving the outlook")
    asked = {
        "as_of": str(as_of) if as_of else None,
        "settings": {name: basis.settings.model_dump(mode="json") for name, basis in bases.items()},
    }
    made = keep(project, KIND, result, run=None, fingerprint=fingerprint, asked=asked, progress=progress)
    for old in inquiries.history(project, KIND)[KEPT:]:
        inquiries.delete(project, old.id)
    return made


def outlook_at(
    data: Dataset,
    instant: np.datetime64,
    bases: Mapping[str, Basis],
    progress: Progress,
    now: np.datetime64 | None = None,
) -> Result:
    """The outlook from what was known at the instant.

    The table `parts` has a row for each study, and says what one `needs` if it could not forecast. The others
    have the tables STUDY, STUDY_drivers and STUDY_stories, rows in `record`, and a key figure each.
    """
    progress.begin("Reading the data")
    data, notes = present(data, instant, instant if now is None else now)
    prospects, lines = {}, []
    for name, basis in bases.items():
        try:
            prospects[name] = _prospect(STUDIES[name], data, basis.settings, progress)
            line = _account(STUDIES[name], prospects[name], basis)
        except NewsVolError as error:
            line = {"needs": str(error)}
        lines.append({"study": name, "settings": basis.source} | line)
    if not prospects:
        needs = dict.fromkeys(line["needs"] for line in lines)
        raise NewsVolError("\n".join(["Nothing can be forecast yet.", *notes, *map(str, needs)]))

    parts = pd.DataFrame(lines, columns=_PARTS).astype(
        dict.fromkeys(_PARTS, "str") | {"news_helped": "boolean"}
    )
    parts = parts.fillna({name: "" for name in _PARTS if name != "news_helped"})
    titles = {name: STUDIES[name].title for name in bases}
    tables = {"parts": Table("Parts", parts, words=titles), "record": _record(prospects, titles)}
    for name, prospect in prospects.items():
        stories = Table("Stories", prospect.stories.reset_index(drop=True))
        tables |= {name: prospect.forecasts, f"{name}_drivers": prospect.drivers, f"{name}_stories": stories}
    figures = [prospect.figure for prospect in prospects.values()]
    return Result(_verdict(parts, titles), None, figures, tables, [], notes)


def is_outdated(project: Project, record: InquiryRecord) -> bool:
    """Whether the data that an outlook read has changed since."""
    return _fingerprint(project, record.asked["settings"]) != record.fingerprint


def facts(made: Inquiry) -> dict[str, object]:
    """What a program reads of an outlook, beside its tables."""
    return made.record.asked | {"fingerprint": made.record.fingerprint}


def behind(table: Table, forecast: pd.Series) -> Table:
    """The rows of a table of drivers or stories that belong to one forecast."""
    frame = table.frame
    own = (frame["date"] == forecast["date"]) & (frame["ticker"] == forecast["ticker"])
    return replace(table, frame=frame[own].drop(columns=KEYS))


def stories_behind(project: Project, stories: Table, forecast: pd.Series) -> pd.DataFrame:
    """A forecast's stories as rows of news, with the bodies that the project still holds."""
    kept = behind(stories, forecast).frame.rename(columns={"day": "date"})
    found = NEWS.conform(kept).assign(remark=kept["remark"].to_numpy())
    return with_bodies(project, found) if len(found) else found


def _basis(project: Project, study: Study) -> Basis:
    latest = next((run for run in runs.history(project, study.name) if not run.damaged), None)
    if latest is None:
        return Basis(study.for_verdict(study.settings()))
    undated, account = settings_of(latest, {"start": None, "end": None}), account_of(project, study)
    rivals = account.rivals(account.place_of(settings_of(latest), latest.fingerprint))
    return Basis(study.for_verdict(undated), f"The settings of run {latest.id}", rivals)


def _fingerprint(project: Project, studies: Iterable[str]) -> str:
    # Prices and series settle the present, whichever studies are asked.
    kinds = [kind for name in studies for kind in STUDIES[name].kinds]
    return rows.fingerprint(project, [*kinds, "prices", "bars", "realized", "series"])


def _prospect(study: Study, data: Dataset, settings: Settings, progress: Progress) -> Prospect:
    assert study.outlook
    required = (need for need in study.needs if need.required)
    if missing := [need.label for need in required if all(data.rows(kind).empty for kind in need.kinds)]:
        raise NewsVolError(f"The {study.title} study needs: {', '.join(missing)}.")
    return study.outlook(data, settings, progress)


def _account(study: Study, prospect: Prospect, basis: Basis) -> dict[str, object]:
    judged = {name: _corrected(study, result, basis) for name, result in prospect.backtests.items()}
    verdicts = [f"{name}: " * (len(judged) > 1) + verdict for name, (verdict, _) in judged.items()]
    return {
        "origin": prospect.origin,
        "record": " ".join(verdicts),
        "news_helped": all(helped for _, helped in judged.values()),
        "notes": "\n".join(prospect.notes),
    }


def _corrected(study: Study, backtest: Result, basis: Basis) -> tuple[str, bool]:
    """The verdict and whether news helped, with the backtest's test in the place of its run's in the ledger."""
    if not (backtest.news_helped and basis.rivals):
        return backtest.verdict, bool(backtest.news_helped)
    p = holm(np.array([Outcome.of(study, backtest, basis.settings).p, *basis.rivals]))[0]
    tests, reading = len(basis.rivals) + 1, "so it still holds" if p < LEVEL else "which chance could explain"
    return f"{backtest.verdict} Corrected for the study's {tests:,} tests, {p_is(p)}, {reading}.", bool(
        p < LEVEL
    )


def _record(prospects: dict[str, Prospect], titles: dict[str, str]) -> Table:
    lines = [
        {"study": study}
        | asdict(figure)
        | {"label": f"{name}: " * (len(prospect.backtests) > 1) + figure.label}
        for study, prospect in prospects.items()
        for name, result in prospect.backtests.items()
        for figure in result.figures
    ]
    columns = {"label": Column("Measure"), "beside": Column("Beside it")}
    return Table("Out-of-sample record", pd.DataFrame(lines), columns, words=titles)


def _verdict(parts: pd.DataFrame, titles: dict[str, str]) -> str:
    helped, named = parts["news_helped"], parts["study"].map(titles)
    clauses = {
        "news has helped in {}": named[helped.fillna(False)],
        "news has not been shown to help in {}": named[~helped.fillna(True)],
        "there is too little data for {}": named[helped.isna()],
    }
    said = [clause.format(_listed(list(own))) for clause, own in clauses.items() if len(own)]
    return f"Out of sample, {'; '.join(said)}."


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
