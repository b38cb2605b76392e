from dataclasses import replace

import pandas as pd
import pytest

from markets import market
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project
from newsvol.studies import polarity, topics, volatility
from newsvol.studies.runs import load_run, outdated, run_study
from newsvol.studies.topic_modelling import words


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "market.newsvol")
    for kind in ("news", "prices", "companies"):
        rows = market().rows(kind).drop(columns=["reference", "adjusted"], errors="ignore")
        imports.add(project, kind, rows, files=["simulated"])
    return project


def run(project, study, **values):
    return run_study(project, study, study.settings.parse(values), Progress())


def test_only_a_new_trading_rule_on_the_same_data_skips_the_fit(project):
    fits = []

    def counted(*arguments):
        fits.append(arguments)
        return polarity.STUDY.run(*arguments)

    study = replace(polarity.STUDY, run=counted)
    first, held = run(project, study, models="wordlist"), run(project, study, models="wordlist", hold=5)
    assert len(fits) == 1
    assert held.result.summary() != first.result.summary()
    imports.add(project, "factors", market().rows("factors"), files=["simulated"])
    run(project, study, models="wordlist", hold=3)
    assert len(fits) == 2


def test_a_topics_name_reaches_its_stored_run_and_the_volatility_study(project):
    fitted = run(project, topics.STUDY, topics=6, end="2024-01-31")
    for topic in range(1, 7):
        words.rename(project, fitted.result.frames()["words"], topic, f"Theme {topic}")
    assert "Theme 3" in set(load_run(project, fitted.record.id).result.frames()["overview"]["name"])
    measures = run(project, volatility.STUDY, models="combined", fitted_topics=6).result.frames()["measures"]
    assert measures["name"].str.contains("(Theme ", regex=False).any()


def test_importing_a_word_list_again_changes_the_data_since_it_is_then_the_one_read(project):
    def bring(name, positive, negative):
        words = {"name": name, "word": [positive, negative], "category": ["positive", "negative"]}
        imports.add(project, "wordlist", pd.DataFrame(words), files=[name])

    lists = [("Plain", "beats", "cuts"), ("Reversed", "cuts", "beats")]
    for each in lists:
        bring(*each)
    first = run(project, polarity.STUDY, models="wordlist", refit="year")
    bring(*lists[0])
    assert outdated(project, [first.record]) == {first.record.id}
    second = run(project, polarity.STUDY, models="wordlist", refit="year", hold=2)
    assert second.outcome.effect == pytest.approx(-first.outcome.effect) != 0
