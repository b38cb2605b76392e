"""The features from Python, with the libraries already loaded."""

from desk_parts.trial import HOLDS, INQUIRIES, SEARCHES, STUDIES, Trial
from newsvol import api
from newsvol.desk import health
from newsvol.store import news, rows
from newsvol.store.project import Project
from newsvol.text.names import tag_stories
from newsvol.text.sentiment import score_stories
from newsvol.text.topics import assign_topics, default_topic_rules
from newsvol.text.wordlists import builtin_word_list


def act(trial: Trial) -> None:
    FEATURES[trial.feature](trial)


def _import(trial: Trial) -> None:
    project = api.create_project(trial.scratch / "new.newsvol")
    for kind, path in trial.files.items():
        with trial.step(f"import {kind}"):
            project.import_files(kind, path)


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


def _export(trial: Trial) -> None:
    with trial.step("read prices"):
        api.open_project(trial.project).rows("prices")


def _study(trial: Trial) -> None:
    with trial.step(trial.feature):
        api.open_project(trial.project, workers=trial.workers).run(trial.feature)


def _inquire(trial: Trial) -> None:
    project = api.open_project(trial.project, workers=trial.workers)
    run = project.load_run(trial.runs[0])
    inquiries = {
        "ledger": run.ledger,
        "compare": lambda: project.compare(*trial.runs),
        "report": lambda: run.report(trial.scratch / "report.html"),
        "sweep": lambda: project.sweep("polarity", {"hold": HOLDS.split(", ")}),
        "audit": run.audit,
        "placebo": run.placebo,
        "outlook": project.outlook,
    }
    with trial.step(trial.feature):
        inquiries[trial.feature]()


FEATURES = {
    "import": _import,
    "search": _search,
    "text": _text,
    "health": _health,
    "export": _export,
    **dict.fromkeys(STUDIES, _study),
    **dict.fromkeys(INQUIRIES, _inquire),
}
