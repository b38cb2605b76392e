"""The features from Python, with the libraries already loaded."""

from pathlib import Path

from desk_parts.trial import SEARCHES, STUDIES, Trial
from newsvol.desk import health
from newsvol.importing import ImportOptions, import_files
from newsvol.jobs.progress import working
from newsvol.store import news, rows
from newsvol.store.project import Project
from newsvol.studies.catalogue import study_named
from newsvol.studies.runs import run_study
from newsvol.text.names import tag_stories
from newsvol.text.sentiment import score_stories
from newsvol.text.topics import assign_topics, default_topic_rules
from newsvol.text.wordlists import builtin_word_list


def act(trial: Trial) -> None:
    FEATURES[trial.feature](trial)


def fill(project: Project, kind: str, path: Path) -> None:
    import_files(project, [path], ImportOptions(kind=kind))


def _import(trial: Trial) -> None:
    project = Project.create(trial.scratch / "new.newsvol")
    for kind, path in trial.files.items():
        with trial.step(f"import {kind}"):
            fill(project, kind, path)


def _search(trial: Trial) -> None:
    project = Project.open(trial.project)
    with trial.step("list the stories"):
        news.search(project)
    for text in SEARCHES:
        with trial.step(f"search {text}") as step:
            news.search(project, news.NewsFilter(text))
            step.note = f"{news.count(project, news.NewsFilter(text)):,} stories"


def _text(trial: Trial) -> None:
    project = Project.open(trial.project)
    stories = news.headlines(project).assign(body=None).astype({"body": "str"})
    companies = rows.read(project, "companies")
    tools = {
        "sentiment": lambda stories: score_stories(stories, builtin_word_list()),
        "topic rules": lambda stories: assign_topics(stories.assign(topic=None), default_topic_rules()),
        "tagging": lambda stories: tag_stories(stories["headline"], companies),
    }
    for name, tool in tools.items():
        tool(stories[:10])
        with trial.step(name):
            tool(stories)


def _health(trial: Trial) -> None:
    with trial.step("health"):
        health.check(Project.open(trial.project))


def _study(trial: Trial) -> None:
    study = study_named(trial.feature)
    with trial.step(trial.feature), working(workers=trial.workers) as progress:
        run_study(Project.open(trial.project), study, study.settings(), progress)


FEATURES = {
    "import": _import,
    "search": _search,
    "text": _text,
    "health": _health,
    **dict.fromkeys(STUDIES, _study),
}
