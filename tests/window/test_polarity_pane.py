import shutil

import pandas as pd
import pytest
from PySide6.QtCore import QPointF

from newsvol.importing import ImportOptions, read_files
from newsvol.jobs.progress import Progress
from newsvol.store import rows, runs
from newsvol.store.project import Project
from newsvol.studies.polarity import STUDY, fitting
from newsvol.studies.polarity.review import Review
from newsvol.studies.runs import run_study
from newsvol.text.wordlists import word_list_from


@pytest.fixture(scope="module")
def finished(small_market, tmp_path_factory):
    project = Project.open(shutil.copy(small_market.path, tmp_path_factory.mktemp("polarity")))
    settings = STUDY.settings.parse({"refit": "year", "models": "combined,sestm,wordlist"})
    return project, run_study(project, STUDY, settings, Progress())


@pytest.fixture
def driver(launch, finished, tmp_path):
    return launch(Project.open(shutil.copy(finished[0].path, tmp_path)))


def page(driver, title):
    view = driver.visit("polarity").view
    driver.click_tab(view.tabs, title)
    return view.pages[title]


def stories(driver):
    return driver.window.stories.text.toPlainText()


def test_a_word_is_found_read_in_context_and_excluded(driver):
    words = page(driver, "Words")
    driver.type(words.search, "warning")
    assert words.negative.table.frame["word"].str.contains("warn").all()
    driver.click_row(words.negative, 0)
    term = words.word.term
    assert "warn" in stories(driver).lower()
    assert "day 0" in stories(driver)
    assert "from the list 'Combined'" in stories(driver)
    assert words.plot.panels[0].traces[0].values.iloc[-1] == words.negative.table.frame["weight"].iloc[0]

    driver.click(words.exclude)
    run = driver.visit("polarity").view.run
    assert len(run.settings.exclude) == 1
    assert term not in set(run.result.frames()["lexicon"]["term"])


def test_disagreements_are_words_that_the_list_signs_the_other_way(driver, finished):
    words = page(driver, "Words")
    words.disagreeing.click()
    driver.settle()
    lexicon = finished[1].result.frames()["lexicon"].query("model == 'combined' and stories >= 10")
    shown = [*words.positive.table.frame.index, *words.negative.table.frame.index]
    assert set(shown) == set(lexicon.loc[lexicon["weight"] * lexicon["listed"] < 0, "term"])


def test_a_saved_or_exported_list_carries_the_end_of_its_span(driver, answer_dialog, tmp_path):
    words = page(driver, "Words")
    driver.click(words.keep)
    driver.type(words.name, "builtin")
    driver.click(words.save)
    assert "another list" in words.message.text()

    driver.type(words.name, "Mine")
    answer_dialog(tmp_path / "mine.csv")
    driver.click(words.export)
    driver.click(words.save)
    saved = word_list_from(rows.read(driver.workspace.project, "wordlist"), "Mine")
    assert saved.learned_to.isoformat() == "2024-12-31"
    assert saved.positive
    assert (
        word_list_from(read_files([tmp_path / "mine.csv"], ImportOptions(kind="wordlist")).rows, "Mine")
        == saved
    )


def test_a_typed_headline_is_scored_word_by_word_and_stays_text(driver):
    headline = page(driver, "Headline")
    driver.type(headline.entry, "<b>Firm</b> warns of weak demand")
    assert headline.explanation.score < 0
    assert {"warns", "weak"} <= {bar.name for bar in headline.bars.rows.bars if bar.value < 0}
    assert "&lt;b&gt;" in headline.marked.text()
    driver.visit("polarity").view.model.set_value("wordlist")
    driver.settle()
    assert headline.explanation.score == -2


@pytest.mark.parametrize("model", ["combined", "sestm"])
def test_a_stored_run_scores_a_headline_as_its_fit_did(finished, model, monkeypatch):
    project, run = finished
    fits, fit = [], fitting.fit
    monkeypatch.setattr(fitting, "fit", lambda task: fits.append((task, fit(task))) or fits[-1][1])
    again = run_study(project, STUDY, run.settings, Progress())
    runs.delete(project, again.record.id)
    task, whole = fits[-1]
    lexicon, story = whole.lexicons[model], task.mentions["story"].iloc[-7]
    headline = rows.read(project, "news").at[run.result.frames()["scores"]["story"].iloc[-7], "headline"]
    explained = Review(project, run.result, run.settings).explain(model, headline)
    assert explained.score == pytest.approx(lexicon.scorer.score(task.counts[[story]][:, lexicon.terms])[0])


def test_the_event_plot_and_the_fifths_lead_to_stories(driver):
    accuracy = page(driver, "Accuracy")
    plot = accuracy.plot
    car = plot.paths.query("side == 'negative' and day == 3")["car"].iloc[0]
    assert car < 0
    driver.click(plot.view.viewport(), plot.view.mapFromScene(plot.item.vb.mapViewToScene(QPointF(3, car))))
    assert driver.window.stories.title.text() == "Fifth 1 of 5: Combined"
    assert "score -" in stories(driver)


def test_a_new_rule_is_tried_and_kept_without_a_fit_and_each_trade_opens_its_stories(driver, monkeypatch):
    monkeypatch.delattr(fitting, "fit")
    strategy = page(driver, "Strategy")
    before = strategy.tables.views["performance"].table.frame
    driver.type(strategy.fields["hold"].control, "0")
    assert "Hold cannot be" in strategy.fields["hold"].error.text()
    driver.type(strategy.fields["hold"].control, "3")
    tried = strategy.tables.views["performance"].table.frame
    assert (tried["turnover"] < before["turnover"]).all()

    trades = strategy.tables.views["trades"]
    driver.click_row(trades, 0)
    trade = trades.table.frame.iloc[0]
    assert stories(driver).count(f"{trade['ticker']}: score") == trade["stories"]

    driver.click(strategy.keep)
    run = driver.visit("polarity").view.run
    assert run.settings.hold == 3
    pd.testing.assert_frame_equal(run.result.frames()["performance"], tried)
