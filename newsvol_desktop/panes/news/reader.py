"""One story in full, with its sentiment words and the words that were searched for marked."""

import html
from functools import partial

import pandas as pd
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QPushButton, QTextBrowser

from newsvol.desk.reader import OpenStory, Passage, open_story
from newsvol.market.exchanges import EXCHANGES
from newsvol.text.wordlists import WordList
from newsvol_desktop import theme
from newsvol_desktop.panes.news.listing import TONES
from newsvol_desktop.panes.prices.place import Place
from newsvol_desktop.widgets.parts import button, clear, column, label, row
from newsvol_desktop.workspace import Workspace

MOST_LINKS = 3
# A see-through yellow, as #AARRGGBB, which shows on either theme.
HIGHLIGHT = "#55ffd400"
_PLACES = {exchange.code: exchange.name.partition(" (")[0] for exchange in EXCHANGES}


class Reader(QFrame):
    """`links` lead to the prices of the story's tickers, on its session."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setMinimumWidth(220)
        self._workspace, self._markup = workspace, ""
        self.text = QTextBrowser(openLinks=False)
        self.text.document().setDocumentMargin(0)
        self.links: list[QPushButton] = []
        self._links, self._key = row(spacing=12), label(role="small", wrap=True)
        self.setLayout(
            column(self.text, self._links, self._key, spacing=4, margins=(14, 4, 0, 0), grow=self.text)
        )

    def show_story(self, story: pd.DataFrame, word_list: WordList, query: str) -> None:
        project = self._workspace.project
        assert project is not None
        work = partial(open_story, project, story, word_list, query)
        self._workspace.read(self, work, partial(self._show, story.iloc[0], word_list.name))

    def show_nothing(self, words: str) -> None:
        self._workspace.forget(self)
        self._set_markup(f'<p class="about">{words}</p>')
        self._key.clear()
        clear(self._links)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._markup:
            self._set_markup(self._markup)

    def _show(self, story: pd.Series, word_list: str, opened: OpenStory) -> None:
        when, session = opened.local_time, opened.session
        facts = {
            "Published": f"{when:%a %d %b %Y, %H:%M %Z}" if when else f"{story['date']:%a %d %b %Y}, no time",
            "Session": f"{session:%a %d %b %Y}, {_PLACES.get(opened.exchange, opened.exchange)}"
            if session
            else "",
            "Tickers": story["tickers"],
            "Source": story["source"],
            "Topic": story["topic"],
            "Importance": f"{story['importance']:g} of 4" if pd.notna(story["importance"]) else "",
            "Tone": TONES[story["sentiment"]],
        }
        lines = "".join(
            f'<tr><td class="about">{name}</td><td class="fact">{html.escape(fact)}</td></tr>'
            for name, fact in facts.items()
            if pd.notna(fact) and fact
        )
        self._set_markup(
            f'<p class="headline">{_marked(opened.headline)}</p><table style="margin-top: 10px">{lines}</table>'
            f'<p class="body">{_marked(opened.body)}</p>'
        )
        self._key.setText(f"Blue words are positive and orange ones negative, by the list '{word_list}'.")
        clear(self._links)
        priced = set(self._workspace.contents.tickers)
        self.links = [
            button(f"{ticker} prices", partial(self._workspace.go, "prices", Place(ticker, session)), "link")
            for ticker in [ticker for ticker in story["tickers"].split() if ticker in priced][:MOST_LINKS]
        ]
        self._links.addLayout(row(*self.links, None, spacing=12))

    def _set_markup(self, markup: str) -> None:
        colours, self._markup = theme.colours(), markup
        self.text.document().setDefaultStyleSheet(
            ".headline { font-size: 15px; font-weight: 600; margin: 0; white-space: pre-wrap; }"
            ".body { line-height: 135%; margin-top: 12px; white-space: pre-wrap; }"
            f".about {{ color: {colours.muted}; padding: 1px 12px 1px 0; white-space: pre; }}"
            ".fact { padding: 1px 0; }"
            f".positive {{ color: {colours.positive}; }}"
            f".negative {{ color: {colours.negative}; text-decoration: underline; }}"
            f".sought {{ background-color: {HIGHLIGHT}; }}"
        )
        self.text.setHtml(markup)


def _marked(passages: list[Passage]) -> str:
    pieces = []
    for passage in passages:
        piece = html.escape(passage.text)
        for role in filter(None, ("sought" * passage.sought, ("", "positive", "negative")[passage.sign])):
            piece = f'<span class="{role}">{piece}</span>'
        pieces.append(piece)
    return "".join(pieces)
