import pytest

from newsvol.demo import simulate
from newsvol.jobs.progress import Progress
from newsvol.store import imports, rows, runs
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.runs import run_study


def run(project, name, **values):
    return run_study(project, STUDIES[name], STUDIES[name].settings.parse(values), Progress())


@pytest.fixture
def polarity(tmp_path):
    """A run on a market whose news has no effect."""
    project = Project.create(tmp_path / "null.newsvol")
    market = simulate(effect=False, stocks=4, years=2)
    for kind in ("news", "prices"):
        imports.add(project, kind, market[kind], files=[f"{kind}.csv"], exchange="XNYS")
    run(project, "polarity", refit="year", models="wordlist")
    return project


def challenge(driver):
    return driver.click_tab(driver.visit("polarity").view.tabs, "Challenge")


def test_one_click_audits_another_finds_no_effect_and_both_are_kept(launch, polarity, tmp_path):
    driver = launch(polarity)
    tab = challenge(driver)
    assert not tab.audit.verdict.isVisible()
    assert not tab.placebo.method.isVisible()
    driver.press(tab.audit.button)
    assert not tab.audit.button.isEnabled()
    driver.click(tab.placebo.button)
    assert tab.audit.button.isEnabled()

    for shown in (tab, challenge(launch(polarity))):
        assert shown.audit.verdict.text().startswith("The audit passed")
        assert shown.audit.tables.views["cuts"].model.rowCount() == 4
        real, placebos = shown.placebo.plot.series
        assert len(set(placebos.x)) == 19
        assert shown.placebo.verdict.text().startswith("The real news did not stand out")
        assert f"p = {(1 + sum(placebos.x >= real.x[0])) / 20:.3f}" in shown.placebo.verdict.text()
    tab.placebo.plot.export(tmp_path / "placebo.svg")
    assert "Real news" in (tmp_path / "placebo.svg").read_text()
    assert not tab.placebo.plot.visibleRegion().isEmpty()
    assert len(runs.history(polarity)) == 1


def test_a_run_whose_data_has_changed_says_so(launch, polarity):
    story = rows.read(polarity, "news").head(1).assign(headline="A late arrival")
    imports.add(polarity, "news", story, files=["late.csv"])
    driver = launch(polarity)
    tab = challenge(driver)
    driver.click(tab.audit.button)
    assert "data has changed" in tab.audit.message.text()
    assert tab.audit.button.isEnabled()


def test_topics_have_no_challenge_tab(launch, project):
    run(project, "topics", topics=3, sweeps=10)
    tabs = launch(project).visit("topics").view.tabs
    assert "Challenge" not in map(tabs.tabText, range(tabs.count()))
