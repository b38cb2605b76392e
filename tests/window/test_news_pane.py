import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from newsvol.store import imports, rows
from newsvol.store.project import Project
from newsvol_desktop.panes.news.listing import HEADLINE, PAGE, TONE

STORIES = [
    ("2024-01-10 15:00", "AAA", "Acme <b>profit</b> beats forecasts", "Wire", "Earnings"),
    ("2024-01-11 15:00", "BBB", "Bolt warns of a loss", "Post", "Earnings"),
    ("2024-01-12 22:00", "", "Zenith Works opens a plant", "Wire", "Products"),
    ("2024-01-15 06:00", "7203", "業績予想の修正に関するお知らせ", "Post", "Earnings"),
]


@pytest.fixture
def few(tmp_path):
    project = Project.create(tmp_path / "few.newsvol")
    news = pd.DataFrame(STORIES, columns=["time", "tickers", "headline", "source", "topic"])
    imports.add(project, "news", news.assign(time=pd.to_datetime(news["time"], utc=True)), files=["news.csv"])
    return project


def listed(tab, column=HEADLINE):
    model = tab.list.stories
    return [model.index(row, column).data() for row in range(model.rowCount())]


def marked(reader):
    """The runs of the headline that have a background, and those that are underlined."""
    text, parts = reader.text.toPlainText(), reader.text.document().begin().textFormats()
    runs = [(text[part.start : part.start + part.length], part.format) for part in parts]
    return (
        [run for run, style in runs if style.background().style() != Qt.BrushStyle.NoBrush],
        [run for run, style in runs if style.fontUnderline()],
    )


def test_typing_searches_and_the_reader_marks_the_words_and_keeps_markup_as_text(launch, few):
    driver = launch(few)
    tab = driver.visit("news").stories
    assert listed(tab, TONE)[2:] == ["Negative", "Positive"]
    QTest.keyClicks(tab.search, "PROFIT")
    driver.settle()
    assert listed(tab) == [STORIES[0][2]]
    assert tab.count.text() == "1 of 4 stories"
    assert tab.reader.text.toPlainText().startswith("Acme <b>profit</b> beats")
    assert marked(tab.reader)[0] == ["profit"]
    driver.type(tab.search, "bolt")
    assert marked(tab.reader) == (["Bolt"], ["warns", "loss"])
    driver.type(tab.search, "修正")
    assert marked(tab.reader)[0] == ["修正"]
    driver.type(tab.search, 'nothing "at all')
    assert listed(tab) == []
    assert "No story matches" in tab.reader.text.toPlainText()


def test_filters_combine_and_are_cleared_at_a_click(launch, few):
    driver = launch(few)
    tab = driver.visit("news").stories
    QTest.keyClicks(tab.topic, "E")
    driver.type(tab.period.entries[1], "2024-01-11")
    assert listed(tab) == [STORIES[1][2], STORIES[0][2]]
    QTest.keyClicks(tab.source, "W")
    driver.settle()
    assert listed(tab) == [STORIES[0][2]]
    driver.click(tab.reset)
    driver.type(tab.tickers, "bbb, (none)")
    assert listed(tab) == [STORIES[2][2], STORIES[1][2]]
    # It came after Friday's close, and Monday was a holiday.
    assert "Tue 16 Jan 2024" in tab.reader.text.toPlainText()


def test_a_drag_on_the_timeline_narrows_to_a_period_and_a_click_to_one_bar(launch, few):
    driver = launch(few)
    tab = driver.visit("news").stories
    driver.type(tab.search, "nowhere")
    driver.window.resize(1300, 700)
    driver.click(tab.reset)
    surface = tab.timeline.view.viewport()
    QTest.mousePress(surface, Qt.MouseButton.LeftButton, pos=tab.timeline.place_of(2))
    QTest.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=tab.timeline.place_of(1))
    driver.settle()
    assert listed(tab) == [STORIES[2][2], STORIES[1][2]]
    driver.click(surface, tab.timeline.place_of(0))
    assert listed(tab) == [STORIES[1][2]]
    driver.click(tab.period.reset)
    assert len(listed(tab)) == 4


def test_the_far_end_of_a_long_list_is_read_when_reached_and_leads_to_its_prices(launch, project):
    stored = rows.read(project, "news")
    stored = stored[stored["tickers"].str.contains(ticker := rows.names(project, "companies")[0])]
    driver = launch(project)
    tab = driver.visit("news").stories
    driver.type(tab.tickers, ticker)
    assert tab.list.stories.rowCount() == len(stored) > PAGE
    QTest.keyClick(tab.list, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    driver.settle()
    assert tab.reader.text.toPlainText().startswith(stored["headline"].iloc[0])
    driver.click(next(link for link in tab.reader.links if ticker in link.text()))
    assert stored["headline"].iloc[0] in driver.window.stories.text.toPlainText()


def test_what_was_found_is_exported(launch, few, answer_dialog, tmp_path):
    driver = launch(few)
    tab = driver.visit("news").stories
    driver.type(tab.search, "loss")
    answer_dialog(tmp_path / "found.csv")
    driver.click(tab.export)
    assert pd.read_csv(tmp_path / "found.csv")["headline"].tolist() == [STORIES[1][2]]


def test_a_name_that_is_typed_in_tags_the_untagged_and_can_be_removed(launch, few):
    driver = launch(few)
    pane = driver.visit("news")
    tab = driver.click_tab(pane.tabs, "Company names")
    assert not tab.tag.isEnabled()
    for name, text in (("ticker", "zen"), ("name", "Zenith Industries"), ("aliases", "Zenith Works")):
        QTest.keyClicks(tab.entries[name], text)
    driver.click(tab.save)
    driver.click(tab.tag)
    assert rows.read(few, "news", "ZEN")["headline"].tolist() == [STORIES[2][2]]
    assert tab.message.text().startswith("Tagged 1 story of 1")
    assert tab.table.table.frame["stories"].tolist() == [1]
    driver.click_row(tab.table, 0)
    driver.click(tab.remove)
    assert rows.read(few, "companies").empty


def test_without_news_the_pane_offers_to_import_some(launch, answer_dialog, tmp_path):
    (tmp_path / "news.csv").write_text("date,headline\n2024-05-01,A first story\n")
    driver = launch(Project.create(tmp_path / "empty.newsvol"))
    pane = driver.visit("news")
    answer_dialog(tmp_path / "news.csv")
    driver.click(pane.load)
    driver.click(driver.window.pane.import_button)
    assert listed(driver.visit("news").stories) == ["A first story"]
