"""What a reader should know before relying on a run, found from the run and from the project's data."""

import pandas as pd

from newsvol.demo import is_simulated
from newsvol.desk import audit, inquiries, ledger, placebo
from newsvol.desk.report.parts import Prose
from newsvol.store import rows
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.runs import Run, outdated
from newsvol.text.wordlists import builtin_word_list

SHORT_DAYS = 730
FEW_STOCKS = 10
# Below this share a year, a universe has lost too few stocks to have been chosen without hindsight.
FEW_LEAVERS = 0.01


def caveats(project: Project, run: Run) -> list[Prose]:
    study = STUDIES[run.record.study]
    found = []
    if is_simulated(project):
        text = "The companies, news and prices are invented. Nothing here is evidence about a real market."
        found.append(Prose(text, "Simulated data."))
    if (made := inquiries.latest(project, "audit", run.record.id)) and not audit.passed(made.result):
        found.append(Prose(made.result.verdict, "The audit did not pass."))
    if run.result.news_helped:
        found += _doubts(project, run.record.id)
    if outdated(project, [run.record]):
        text = "The project's data has changed since this run, so repeating it now may give other numbers."
        found.append(Prose(text, "Data changed."))
    if study.forecasts:
        forecasts = run.result.tables["forecasts"].frame
        found += [*_universe(project, forecasts), *_period(forecasts), _costs(run)]
    if any(f"'{builtin_word_list().name}'" in note for note in run.result.notes):
        text = (
            "Sentiment comes from NewsVol's own word list, which is model-labelled and not a published one."
        )
        found.append(Prose(text, "Word list."))
    return found


def _doubts(project: Project, run: int) -> list[Prose]:
    """What speaks against a verdict that news helped."""
    corrected, placebos = ledger.ledger(project, run), placebo.latest_by_method(project, run).values()
    found = [Prose(corrected.verdict, "Many variants.")] * (corrected.news_helped is False)
    unbeaten = (made.result for made in placebos if not placebo.stood_out(made.result))
    return found + [Prose(result.verdict, "Placebos not beaten.") for result in unbeaten]


def _universe(project: Project, forecasts: pd.DataFrame) -> list[Prose]:
    covered = rows.coverage(project)
    priced = covered[covered["kind"].isin(["prices", "bars", "realized"])]
    ends = priced[priced["name"].isin(forecasts["ticker"].unique())].groupby("name")["month"].max()
    first, last = forecasts["date"].agg(["min", "max"])
    leavers = int((ends < min(ends.max(), last.replace(day=1))).sum()) if len(ends) else 0
    found = []
    if len(ends) > 1 and leavers <= FEW_LEAVERS * len(ends) * (last - first).days / 365:
        text = (
            f"{f'Only {leavers:,}' if leavers else 'None'} of the {len(ends):,} stocks stopped trading in "
            "the period. A universe of survivors leaves out the failures and takeovers, where news matters "
            "most, and flatters a long position."
        )
        found.append(Prose(text, "Survivorship."))
    if 0 < len(ends) < FEW_STOCKS:
        text = f"The run covers {', '.join(ends.index)} alone, and may not hold for other stocks."
        found.append(Prose(text, "Few tickers."))
    return found


def _period(forecasts: pd.DataFrame) -> list[Prose]:
    first, last = forecasts["date"].agg(["min", "max"])
    text = (
        f"The forecasts run from {first:%Y-%m-%d} to {last:%Y-%m-%d}, under two years. A small effect "
        "would be missed, and one that is found may belong to that market alone."
    )
    return [Prose(text, "Short period.")] * ((last - first).days < SHORT_DAYS)


def _costs(run: Run) -> Prose:
    if "trades" not in run.result.tables:
        text = "The run tests forecasts and makes no trades. A smaller error need not pay for any costs."
        return Prose(text, "No trading.")
    if not (cost := run.record.settings["cost"]):
        return Prose("Trades were charged nothing, so the net returns could not be earned.", "No costs.")
    text = f"Each trade is charged a flat {cost:g} basis points, with no market impact, and every short is filled."
    return Prose(text, "Costs.")
