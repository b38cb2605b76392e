"""What a report says, whatever its format. It names the project's file and never its folder."""

from dataclasses import replace

from newsvol.demo import is_simulated
from newsvol.desk import inquiries, ledger, placebo
from newsvol.desk.exhibits import study_plots
from newsvol.desk.report.caveats import caveats
from newsvol.desk.report.parts import Cards, Code, Grid, Part, Picture, Prose, Report, grid
from newsvol.funnel import Step
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.repeating import SETTINGS_FILE, command_with_file
from newsvol.studies.result import Result
from newsvol.studies.runs import Run, load_run
from newsvol.studies.setting_words import settings_table
from newsvol.studies.tabulating import funnel_table

LONGEST_SETTING = 120
_NO_AUDIT = Prose(
    "Not made. An audit reruns the study on data cut at several dates, and compares the forecasts.",
    "Look-ahead audit.",
)
_NO_PLACEBO = Prose(
    "Not made. A placebo reruns the study with the news moved to where it cannot matter.", "Placebo."
)


def describe(project: Project, number: int) -> Report:
    run = load_run(project, number)
    record, result, study = run.record, run.result, STUDIES[run.record.study]
    simulated = is_simulated(project)
    origin = [
        f"{study.title} study",
        project.name,
        f"Run {record.id}",
        f"{record.finished:%d %b %Y, %H:%M} UTC",
    ]
    tables = study.main_tables(result, run.settings)
    sections: dict[str, list[Part]] = {
        "Caveats": [*caveats(project, run)],
        "Plots": [Picture(plot) for plot in study_plots(run).values()],
        "Challenges": _challenges(project, number) if study.forecasts else [],
        "Tables": [
            grid(table, whole=f"The run's table '{name}' has them all.")
            for name, table in tables.items()
            if len(table.frame)
        ],
        "Data and notes": [_funnel(result.funnel), *map(Prose, result.notes)],
        "Settings": [_settings(run)],
        "Repeating the run": [
            Code("Command", command_with_file(project.path.name, study.name)),
            Code(SETTINGS_FILE, _with_lists_on_one_line(run.settings.to_toml())),
            Prose(record.fingerprint, "Data fingerprint.", small=True),
            Prose(
                ", ".join(f"{name} {version}" for name, version in record.versions.items()),
                "Versions.",
                small=True,
            ),
        ],
    }
    return Report(
        record.name or study.question,
        " · ".join(origin + ["Simulated data"] * simulated),
        record.note,
        result.verdict,
        result.news_helped,
        result.figures,
        {heading: parts for heading, parts in sections.items() if parts},
    )


def _challenges(project: Project, run: int) -> list[Part]:
    parts = _finding("Variants tried.", ledger.ledger(project, run))
    if audit := inquiries.latest(project, "audit", run):
        parts += _finding(_NO_AUDIT.lead, audit.result, *map(grid, audit.result.tables.values()))
    else:
        parts.append(_NO_AUDIT)
    placebos = [made.result for made in placebo.latest_by_method(project, run).values()]
    for result in placebos:
        parts += _finding(_NO_PLACEBO.lead, result, *map(Picture, placebo.plots(result).values()))
    return parts if placebos else [*parts, _NO_PLACEBO]


def _finding(title: str, result: Result, *shown: Part) -> list[Part]:
    cards = [Cards(result.figures)] * bool(result.figures)
    return [Prose(result.verdict, title), *cards, *shown, *(Prose(note, small=True) for note in result.notes)]


def _funnel(steps: list[Step]) -> Grid:
    table = funnel_table(steps)
    subjects = table.frame["subject"]
    once = subjects.str.capitalize().mask(subjects == subjects.shift(), "")
    return grid(replace(table, frame=table.frame.assign(subject=once)), None)


def _settings(run: Run) -> Grid:
    """In two halves, side by side."""
    whole = grid(settings_table(run.settings), None)
    pairs = [
        [label, words if len(words) <= LONGEST_SETTING else f"{words[:LONGEST_SETTING]}… (in full below)"]
        for label, words in whole.rows
    ]
    half = (len(pairs) + 1) // 2
    rows = [left + right for left, right in zip(pairs[:half], [*pairs[half:], ["", ""]], strict=False)]
    return Grid("", 2 * whole.headings, rows, 2 * whole.numeric)


def _with_lists_on_one_line(toml: str) -> str:
    return toml.replace(",\n]", "]").replace("[\n    ", "[").replace(",\n    ", ", ").strip()
