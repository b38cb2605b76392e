"""The Stories panel: the news behind whatever was clicked, with its sentiment words marked."""

import html
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from newsvol_desktop import theme
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import column, frame, label, row, tool
from newsvol_desktop.workspace import StoryQuery, Workspace

if TYPE_CHECKING:
    import pandas as pd

    from newsvol.store.project import Project
    from newsvol.text.wordlists import WordList

PAGE = 40
BODY_CHARACTERS = 600
# A query for one story is a request to read it.
SOLE_BODY_CHARACTERS = 20_000
MOST_TICKERS = 6


class StoriesPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.setMinimumWidth(230)
        self._workspace = workspace
        self._markup = ""
        self.title, self.subtitle = label(role="heading", wrap=True), label(role="small", wrap=True)
        self._count, self.message = label(role="small"), Message()
        self.text = QTextBrowser(openLinks=False)
        self.text.document().setDocumentMargin(0)
        self.earlier = tool("left", "Previous page", lambda: self._turn(-1))
        self.later = tool("right", "Next page", lambda: self._turn(1))
        self.close_button = tool("close", "Hide the stories")
        heading = column(row(self.title, self.close_button, grow=self.title), self.subtitle, spacing=0)
        footer = row(self._count, None, self.earlier, self.later, spacing=2)
        parts = (heading, frame(role="rule"), self.message, self.text, footer)
        self.setLayout(column(*parts, margins=(12, 10, 8, 6), grow=self.text))
        self.clear()

    def clear(self) -> None:
        self._workspace.forget(self)
        self._wait("Stories", "Click a day, a measure or a row to read the stories behind it.")

    def show_stories(self, query: StoryQuery) -> None:
        project = self._workspace.project
        assert project is not None
        self._wait(query.title, query.subtitle)
        self._count.setText("Reading…")
        self._workspace.read(self, partial(_read, project, query), self._found, self._fail)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._markup:
            self._set_markup(self._markup)

    def _wait(self, title: str, subtitle: str) -> None:
        self.title.setText(title)
        self.subtitle.setText(subtitle)
        self.message.clear()
        self._count.clear()
        self._set_markup("")
        self.earlier.hide()
        self.later.hide()

    def _fail(self, error: BaseException) -> None:
        self._count.clear()
        self.message.show_error(error)

    def _found(self, found: tuple["pd.DataFrame", "WordList"]) -> None:
        self._news, self._words = found
        self._first = 0
        self._turn(0)

    def _turn(self, pages: int) -> None:
        first, total = self._first + pages * PAGE, len(self._news)
        page = self._news.iloc[first : first + PAGE]

        def show(markup: str) -> None:
            self._first = first
            self._set_markup(markup or '<p class="about">No stories.</p>')
            span = f"{first + 1:,} to {first + len(page):,} of " if total > PAGE else ""
            self._count.setText(f"{span}{total:,} {'story' if total == 1 else 'stories'}" if total else "")
            for step, possible in ((self.earlier, first > 0), (self.later, first + PAGE < total)):
                step.setVisible(total > PAGE)
                step.setEnabled(possible)

        length = SOLE_BODY_CHARACTERS if total == 1 else BODY_CHARACTERS
        self._workspace.read(self, partial(_as_markup, page, self._words, length), show, self._fail)

    def _set_markup(self, markup: str) -> None:
        colours = theme.colours()
        self._markup = markup
        self.text.document().setDefaultStyleSheet(
            f"p {{ margin: 0; white-space: pre-wrap; }}"
            f".about {{ color: {colours.muted}; font-size: 11px; margin: 2px 0; }}"
            f".body {{ color: {colours.muted}; margin-top: 3px; }}"
            f".remark {{ color: {colours.warning}; font-size: 11px; margin-top: 2px; }}"
            f"hr {{ background-color: {colours.border}; }}"
            f".positive {{ color: {colours.positive}; background-color: {colours.positive_tint}; }}"
            f".negative {{ color: {colours.negative}; background-color: {colours.negative_tint};"
            f" text-decoration: underline; }}"
        )
        self.text.setHtml(markup)


def _read(project: "Project", query: StoryQuery) -> tuple["pd.DataFrame", "WordList"]:
    """The stories, timed in the zone of the project's main exchange, and the words to mark in them."""
    from newsvol.studies.dataset import Dataset
    from newsvol.studies.word_lists import choose_word_list

    data, news = Dataset.from_project(project), query.find()
    local = news.assign(time=news["time"].dt.tz_convert(data.main_clock().zone))
    return local, query.words or choose_word_list(data, query.word_list)


def _as_markup(news: "pd.DataFrame", words: "WordList", length: int) -> str:
    stories = [_story(story, words, length) for story in news.astype(object).fillna("").itertuples()]
    if any("<span" in story for story in stories):
        stories.append(
            '<p class="about"><span class="positive">Positive</span> and '
            '<span class="negative">negative</span> '
            f"words, after negation, from the list '{html.escape(words.name)}'.</p>"
        )
    return "<hr>".join(stories)


def _story(story: Any, words: "WordList", length: int) -> str:
    when = f"{story.time:%d %b %Y, %H:%M %Z}" if story.time else f"{story.date:%d %b %Y}"
    tickers = story.tickers.split()
    named = " ".join(tickers[:MOST_TICKERS]) + ("…" if len(tickers) > MOST_TICKERS else "")
    remark = html.escape(getattr(story, "remark", ""))
    lines = [
        ("about", _listed(when, named)),
        ("headline", _marked(story.headline, words, length)),
        ("body", _marked(story.body, words, length)),
        ("about", _listed(story.source, story.topic)),
        ("remark", remark),
    ]
    return "".join(f'<p class="{role}">{markup}</p>' for role, markup in lines if markup)


def _listed(*parts: str) -> str:
    return html.escape(" · ".join(filter(None, parts)))


def _marked(text: str, words: "WordList", length: int) -> str:
    from newsvol.text.sentiment import marked_words

    text = text if len(text) <= length else text[:length] + "…"
    pieces, done = [], 0
    for start, end, sign in marked_words(text, words):
        start = max(start, done)
        side = "positive" if sign > 0 else "negative"
        pieces += [
            html.escape(text[done:start]),
            f'<span class="{side}">{html.escape(text[start:end])}</span>',
        ]
        done = end
    return "".join([*pieces, html.escape(text[done:])])
