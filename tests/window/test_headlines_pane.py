import pandas as pd
import pytest
from PySide6.QtCore import QPoint

from newsvol.demo import simulate
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project
from newsvol.studies.headlines import STUDY
from newsvol.studies.runs import run_study
from newsvol_desktop.plots.bar_plot import ROW_HEIGHT
from newsvol_desktop.widgets.stories import StoriesPanel

SETTINGS = {"targets": "trend,growth_volatility", "lime_documents": 8, "lime_samples": 200, "lime_floor": 2}
SETTINGS["models"] = "logit,svm"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A project with a finished run, whose headlines hold markup."""
    project = Project.create(tmp_path_factory.mktemp("headlines") / "run.newsvol")
    frames = simulate(0, True, stocks=10, years=2)
    frames["news"]["headline"] += " <b>&</b>"
    for kind in ("news", "prices", "companies"):
        imports.add(project, kind, frames[kind], files=[f"{kind}.csv"], exchange="XNYS")
    run_study(project, STUDY, STUDY.settings.parse(SETTINGS), Progress())
    return project


def click_bar(driver, plot, position):
    driver.click(plot.view.viewport(), QPoint(40, position * ROW_HEIGHT + ROW_HEIGHT // 2))
    return plot.rows.bars[position].name


def choose(driver, choice, value):
    choice.set_value(value)
    choice.activated.emit(choice.currentIndex())
    driver.settle()


def test_a_reopened_run_ranks_the_coming_quarter_and_colours_a_stocks_words(launch, stored):
    driver = launch(stored)
    screen = driver.visit("headlines").view.pages["Screen"]
    ranked, shown = screen.table.table.frame, screen.explanation
    assert screen.period.currentText() == "Q1 2025 (open)"
    assert ranked["forecast"].is_monotonic_decreasing
    assert shown.bars.title.text().startswith(ranked["ticker"][0])

    driver.click_row(screen.table, 3)
    assert shown.bars.title.text().startswith(ranked["ticker"][3])
    assert shown.text.toPlainText().count("<b>&</b>") == ranked["stories"][3]
    word = click_bar(driver, shown.bars, 0)
    assert shown.text.toPlainText().count("<b>&</b>") < ranked["stories"][3]
    assert shown.text.find(word)
    assert shown.text.textCursor().charFormat().background().color().name() != "#000000"

    choose(driver, shown.method, "exact")
    assert shown.bars.rows.bars[-1].name.endswith("others")

    choose(driver, screen.model, "svm")
    assert shown.status.text().startswith("Click a stock")
    driver.click_row(screen.table, 0)
    assert len(shown.bars.rows.bars) == 8
    assert not shown.method.isVisible()


def test_scores_words_and_publishers_lead_to_their_headlines(launch, stored):
    driver = launch(stored)
    view, stories = driver.visit("headlines").view, driver.window.findChild(StoriesPanel)

    driver.click_tab(view.tabs, "Scores")
    scores = view.pages["Scores"]
    assert scores.scores.views["intervals"].table.frame["auc"].str.contains(" to ").all()
    assert [line.name for line in scores.roc.lines] == [
        "Prices only",
        "Logit, text and prices",
        "Logit",
        "SVM",
    ]
    scores.roc.view.scene().sigMouseMoved.emit(scores.roc.item.vb.sceneBoundingRect().center())
    assert "At 50%" in scores.roc.readout.text()
    driver.click_day(scores.by_period, pd.Timestamp("2024-07-01"))
    assert view.pages["Screen"].table.table.title == "Screen for Q3 2024"
    assert set(view.pages["Screen"].table.table.frame["outcome"]) == {"Yes", "No"}

    driver.click_tab(view.tabs, "Words")
    words = view.pages["Words"]
    assert click_bar(driver, words.bars, 0) in stories.text.toPlainText().lower()
    choose(driver, words.model, "logit_prices")
    assert not words.table.isVisible()
    driver.click(words.start)
    assert words.table.isVisible()
    assert len(words.bars.rows.bars) > 2

    driver.click_tab(view.tabs, "Sample")
    assert len(view.pages["Sample"].plots) == 3
    assert click_bar(driver, view.pages["Sample"].publishers, 1) == "Simulated Daily"
    assert "Simulated Wire" not in stories.text.toPlainText()
    assert "Simulated Daily" in stories.text.toPlainText()
