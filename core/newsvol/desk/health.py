"""Data health: what in a project's data could mislead a study, and what to do about each thing."""

from newsvol.desk.findings import Case, Check, Finding, Fix, counted
from newsvol.desk.news_checks import check_news
from newsvol.desk.price_checks import check_prices
from newsvol.desk.zone_checks import check_zones
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project

__all__ = ["Case", "Finding", "Fix", "check"]

# How the reason for a rejected row speaks of a date that carries the wrong year.
YEAR_JUMP = "jumps? back a year"


def check(project: Project, progress: Progress | None = None) -> list[Finding]:
    """All findings, problems first. Nothing in the project is changed."""
    progress = progress or Progress()
    checks = (check_zones, check_prices, check_news, _check_years)
    findings: dict[tuple[str, str], Finding] = {}
    for run in checks:
        for finding in run(project, progress):
            # A file that was imported twice is reported once, for the later import.
            findings.setdefault((finding.title, finding.sentence), finding)
    return sorted(findings.values(), key=lambda finding: finding.severity != "problem")


def _check_years(project: Project, progress: Progress) -> list[Finding]:
    """Only a file's own order shows such a jump, so this goes by the rows that each import rejected."""
    cases, latest = {}, None
    for record in imports.history(project):
        progress.check()
        rejected = imports.rejected(project, record.id)
        jumped = rejected[rejected["reason"].str.contains(YEAR_JUMP)]
        for file, lines in jumped.groupby("file")["line"]:
            sentence = (
                f"The date jumps back a year on {counted(len(lines), 'row')} of {file}, from line "
                f"{lines.min():,}. They were not imported."
            )
            cases[sentence], latest = Case(None, None, sentence), latest or record
    if latest is None:
        return []
    return Check(
        "Dates jump back a year",
        "In {cases} files the dates jump back a year. Those rows were not imported.",
        "As written, such rows would be known a year before they happened. If the next year's file does not "
        "hold them, correct their year and import the file again.",
        fix=Fix("show_import", "Show the rejected rows", import_id=latest.id, kind=latest.kind),
    ).findings(list(cases.values()))
