import pandas as pd
from PySide6.QtGui import QTextCursor

from newsvol.errors import NewsVolError
from newsvol.store.kinds import NEWS
from newsvol_desktop import theme
from newsvol_desktop.widgets.stories import PAGE
from newsvol_desktop.workspace import StoryQuery


def show(driver, headlines, title="Stories", **columns):
    news = NEWS.conform(pd.DataFrame({"headline": headlines, "date": pd.Timestamp("2024-01-02")} | columns))
    driver.workspace.show_stories(StoryQuery(title, "", lambda: news))
    driver.settle()
    return driver.window.stories


def colour_of(panel, word):
    cursor: QTextCursor = panel.text.document().find(word)
    return cursor.charFormat().foreground().color().name()


def test_markup_in_stories_stays_text(launch, project):
    markup = '<b>AT&T</b> &amp; <img src="x.png"> <a href="x">loss</a> トヨタ、最高益'
    panel = show(launch(project), [markup], markup, body=markup, source=markup, topic=markup, tickers="<i>")
    assert panel.text.toPlainText().count(markup) == 4
    assert "<i>" in panel.text.toPlainText()
    assert "<img" not in panel.text.toHtml()
    assert panel.title.textFormat().name == "PlainText"


def test_sentiment_words_are_marked_in_either_theme(launch, project):
    driver = launch(project)
    panel = show(driver, ["Acme surges after lawsuit"])
    for look in ("dark", "light"):
        driver.window.menus.themes[look].trigger()
        driver.settle()
        assert colour_of(panel, "surges") == theme.colours().positive
        assert colour_of(panel, "lawsuit") == theme.colours().negative
        assert colour_of(panel, "Acme") not in (theme.colours().positive, theme.colours().negative)


def test_every_story_of_a_long_list_can_be_reached(launch, project):
    driver = launch(project)
    panel = show(driver, [f"Story {number}." for number in range(PAGE + 1)])
    assert f"Story {PAGE}." not in panel.text.toPlainText()
    driver.click(panel.later)
    assert f"Story {PAGE}." in panel.text.toPlainText()
    assert not panel.later.isEnabled()


def test_stories_belong_to_the_pane_that_asked_for_them(launch, project):
    driver = launch(project)
    panel = show(driver, ["Kept"])
    driver.visit("runs")
    assert panel.isHidden()
    driver.visit("home")
    assert panel.isVisible()
    assert "Kept" in panel.text.toPlainText()


def test_a_failed_search_is_reported_in_the_panel(launch, project):
    def fail():
        raise NewsVolError("The file has gone.")

    driver = launch(project)
    driver.workspace.show_stories(StoryQuery("Stories", "", fail))
    driver.settle()
    assert driver.window.stories.message.text() == "The file has gone."
