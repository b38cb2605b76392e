"""Data health: what in a project's data could mislead a study, and what to do about each thing."""

import re

from newsvol.desk.findings import Case, Finding, Fix, counted, some_of
from newsvol.desk.news_checks import check_news
from newsvol.desk.price_checks import check_prices
from newsvol.desk.zone_checks import check_zones
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project

__all__ = ["Case", "Finding", "Fix", "check"]

# How an import's notes and reasons speak of dates that carry the wrong year.
YEAR_JUMP = re.compile(r"back (?:by )?(?:about )?(?:a|one) year", re.IGNORECASE)


def check(project: Project, progress: Progress | None = None) -> list[Finding]:
    """All findings, problems first. Nothing in the project is changed."""
    progress = progress or Progress()
    checks = (check_zones, check_prices, check_news, _check_years)
    findings = [finding for run in checks for finding in run(project, progress)]
    return sorted(findings, key=lambda finding: finding.severity != "problem")


def _check_years(project: Project, progress: Progress) -> list[Finding]:
    """Only a file's own order shows such a jump, so this repeats what each import recorded."""
    findings = []
    for record in imports.history(project):
        progress.check()
        sentences = [note for note in record.notes if YEAR_JUMP.search(note)]
        reasons = imports.rejected(project, record.id)["reason"]
        if refused := int(reasons.str.contains(YEAR_JUMP.pattern, case=False).sum()):
            sentences.append(f"{counted(refused, 'row')} whose dates jump back a year did not come in.")
        if sentences and record.added + record.updated:
            findings.append(
                Finding(
                    "Dates jump back a year",
                    None,
                    None,
                    f"In {some_of(record.files)}: {' '.join(sentences)}",
                    "Taken as written, such rows would be known a year before they happened. Look through the "
                    "import's notes and rejected rows; to bring a rejected row in, correct its year in the file "
                    "and import it again.",
                    fix=Fix("show_import", "Show the import", import_id=record.id, kind=record.kind),
                )
            )
    return findings
