import pandas as pd
import pytest
from PySide6.QtCore import QPoint

from newsvol.jobs.progress import Progress
from newsvol.studies import topics, vix
from newsvol.studies.runs import run_study
from newsvol_desktop.plots.bar_plot import ROW_HEIGHT

SMALL = {"topics": 8, "sweeps": 40}


@pytest.fixture
def stories():
    """Given a driver, the list to which the rows of each request for stories are added."""

    def listen(driver):
        asked = []
        driver.workspace.stories_wanted.connect(lambda query: asked.append(query.find()))
        return asked

    return listen


def click_point(driver, plot, series, point):
    driver.click(plot.view.viewport(), plot.view.mapFromScene(plot.place_of(series, point)))


def click_first_bar(driver, bars):
    driver.click(bars.view.viewport(), QPoint(40, ROW_HEIGHT // 2))


def test_a_click_stops_a_word_and_another_brings_it_back(launch, project):
    driver = launch(project)
    pane = driver.visit("topics")
    tab = driver.click_tab(pane.steps, "Prepare")
    driver.settle()
    first = tab.words.item(0).text()
    driver.click(tab.words.viewport(), tab.words.visualItemRect(tab.words.item(0)).center())
    assert pane.form.settings().stop_words == (first.replace(" ", "_"),)
    assert all(first not in read.split(" · ") for read in tab.stories.table.frame["read"])
    assert "1 among your stop words" in tab.summary.text()
    driver.click(tab.stopped.viewport(), tab.stopped.visualItemRect(tab.stopped.item(0)).center())
    assert tab.words.item(0).text() == first


def test_a_swept_point_opens_and_its_settings_go_to_the_vix_pane(launch, project):
    driver = launch(project)
    pane = driver.visit("topics")
    pane.form.set_values(SMALL | {"try_topics": "3,6", "try_alphas": "0.2", "stop_words": "says"})
    tab = driver.click_tab(pane.steps, "Tune")
    driver.click(tab.start)
    assert tab.advice.text().startswith("Recommended")
    click_point(driver, tab.plot, 0, 1)
    assert pane.view.isVisible()
    assert len(pane.view.names.of) == 6
    driver.click(pane.view.use_for_vix)
    handed = driver.window.pane.form.settings()
    assert isinstance(handed, vix.STUDY.settings)
    assert (handed.topics, handed.alpha, handed.stop_words) == (6, 0.2, ("says",))
    assert handed.tuned_until == tab.sweep.points["until"].iloc[0].date()


def test_saved_runs_lead_to_their_stories_and_share_their_names(launch, project, stories):
    run_study(project, topics.STUDY, topics.STUDY.settings.parse(SMALL), Progress())
    chosen = SMALL | {"horizons": 1, "models": "har,linear_topics", "refit_every": 130, "trade": "SIMIDX"}
    run_study(project, vix.STUDY, vix.STUDY.settings.parse(chosen), Progress())
    driver = launch(project)
    asked, forecasts = stories(driver), driver.visit("vix").view
    drivers = driver.click_tab(forecasts.tabs, "Drivers") and forecasts.pages["Drivers"]

    view = driver.visit("topics").view
    credit = next(topic for topic, name in view.names.of.items() if "credit" in name)
    click_point(driver, view.map, 0, credit - 1)
    assert view.topic == credit
    driver.type(view.name, "<i>Credit")
    assert asked[-1]["topic"].str.startswith("<i>Credit (").all()
    commonest = [bar.name for bar in view.words.rows.bars]
    view.relevance.setValue(0)
    assert [bar.name for bar in view.words.rows.bars] != commonest
    driver.click_tab(view.tabs, "Through time")
    spike = view.review.share(credit)["share"].idxmax()
    driver.click_day(view.history, spike + pd.Timedelta(hours=20))
    assert view.history.selected == spike
    assert len(asked[-1]) == len(view.review.stories_on(spike, credit)) > 0

    driver.visit("vix")
    assert drivers.bars.rows.bars[0].name == "<i>Credit"
    click_first_bar(driver, drivers.bars)
    assert asked[-1]["topic"].str.startswith("<i>Credit").all()
    driver.click_tab(forecasts.tabs, "Forecasts")
    tab = forecasts.pages["Forecasts"]
    driver.click_day(tab.plot, pd.Timestamp("2024-11-13"))
    assert f"{tab.plot.selected:%d %b %Y}" in tab.bars.title.text()
    assert len(asked[-1]) == len(tab.review.stories_on(tab.plot.selected)) > 0
    for title in ("Accuracy", "Direction", "Trading"):
        driver.click_tab(forecasts.tabs, title)
    assert len(forecasts.pages["Direction"].roc.lines) == 3
    assert "always_short" in forecasts.pages["Trading"].tables.views["trading"].table.frame["model"].array
    driver.click_tab(forecasts.tabs, "Funnel")
    driver.click_row(forecasts.tables.views["topics"], 1)
    assert asked[-1]["topic"].str.startswith(forecasts.names.of[1]).all()
