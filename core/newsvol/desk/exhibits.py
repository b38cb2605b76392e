"""All the tables and plots of a run, by name: its study's, and those of the challenges that were made to it."""

from newsvol.desk import inquiries, ledger, placebo
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.plots import Plot, drawable
from newsvol.studies.result import Result, Table
from newsvol.studies.runs import Run
from newsvol.studies.setting_words import settings_table
from newsvol.studies.tabulating import funnel_table


def study_plots(run: Run) -> dict[str, Plot]:
    return drawable(STUDIES[run.record.study].plots(run.result, run.settings))


def run_plots(project: Project, run: Run) -> dict[str, Plot]:
    plots = study_plots(run)
    for name, result in _placebos(project, run).items():
        plots[name] = placebo.plots(result)["placebo"]
    return plots


def run_tables(project: Project, run: Run) -> dict[str, Table]:
    tables = run.result.tables | {
        "funnel": funnel_table(run.result.funnel),
        "settings": settings_table(run.settings),
    }
    findings = _placebos(project, run)
    if audit := inquiries.latest(project, "audit", run.record.id):
        findings["audit"] = audit.result
    if STUDIES[run.record.study].forecasts:
        findings["ledger"] = ledger.ledger(project, run.record.id)
    for finding, result in findings.items():
        tables |= {f"{finding}_{name}": table for name, table in result.tables.items()}
    return tables


def _placebos(project: Project, run: Run) -> dict[str, Result]:
    made = placebo.latest_by_method(project, run.record.id)
    return {f"placebo_{method}": inquiry.result for method, inquiry in made.items()}
