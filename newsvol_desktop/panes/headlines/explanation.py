"""One forecast's words as bars, and coloured in the headlines themselves."""

import html
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QTextBrowser, QWidget

from newsvol_desktop import theme
from newsvol_desktop.panes.headlines.tab import named_choice
from newsvol_desktop.plots.bar_plot import Bar, BarPlot
from newsvol_desktop.widgets.parts import column, frame, label
from newsvol_desktop.workspace import Workspace

if TYPE_CHECKING:
    from newsvol.studies.headlines.review import Explained

MOST_BARS = 9
MOST_HEADLINES = 200
_METHODS = {"lime": "LIME", "exact": "Exact parts"}


class ExplanationView(QWidget):
    """A click on a bar keeps only the headlines with that word, and a second click brings all back."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._explained: Explained | None = None
        self._title = self._only = ""
        self.status, self.count = label(role="muted", wrap=True), label(role="small", wrap=True)
        self.bars, self.method = BarPlot(workspace), named_choice("Method", _METHODS)
        self.bars.view.setMinimumHeight(0)
        self.bars.toolbar.insertWidget(1, self.method)
        self.text = QTextBrowser(openLinks=False)
        self.text.document().setDocumentMargin(0)
        self._body = frame(
            column(self.bars, frame(role="rule"), self.count, self.text, spacing=4, grow=self.text)
        )
        self.setLayout(column(self.status, self._body, margins=(12, 0, 0, 0), grow=self._body))
        self.method.activated.connect(self._draw)
        self.bars.bar_clicked.connect(self._narrow)
        self.say("")

    def say(self, text: str) -> None:
        self._explained = None
        self._body.hide()
        self.status.setText(text)
        self.status.show()

    def show_forecast(self, title: str, explained: "Explained") -> None:
        self._title, self._explained = title, explained
        self.method.setVisible(explained.exact is not None)
        self.status.hide()
        self._body.show()
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._explained:
            self._write()

    def _draw(self) -> None:
        assert self._explained is not None
        lime, exact = self._explained.lime, self._explained.exact
        if exact is not None and (self.method.value() == "exact" or not lime["weight"].any()):
            self.method.set_value("exact")
            self._words, rest = exact.head(MOST_BARS), exact["weight"].iloc[MOST_BARS:]
            others = [Bar(f"{len(rest):,} others", rest.sum())] * bool(len(rest))
            unit, format = f"Parts of the log odds, which sum to {exact['weight'].sum():+.2f}", "+.3f"
        else:
            self._words, others = lime[lime["weight"] != 0], []
            unit = f"Change in the chance; R² {self._explained.rsquared:.2f}"
            format = "+.2%" if lime["weight"].abs().max() > 0.001 else "+.4%"
        bars = [Bar(line.word, line.weight) for line in self._words.itertuples()] + others
        self.bars.draw(self._title, bars, unit if bars else "No word moved this forecast.", format)
        self._only = ""
        self._write()

    def _narrow(self, position: int) -> None:
        term = self._words["term"].iloc[position] if position < len(self._words) else ""
        self._only = "" if term == self._only else term
        self.bars.rows.chosen = position if self._only else None
        self._write()

    def _write(self) -> None:
        """The headlines whose coloured words weigh most come first."""
        assert self._explained is not None
        weights = dict(zip(self._words["term"], self._words["weight"], strict=True))
        stories = [
            (-sum(abs(weights.get(term, 0)) for term in terms), position, story)
            for position, story in enumerate(self._explained.headlines.itertuples())
            for terms in [{term for *_, term in story.spans}]
            if not self._only or self._only in terms
        ]
        shown, total = sorted(stories)[:MOST_HEADLINES], len(self._explained.headlines)
        part = f"{len(shown):,} of " if len(shown) < total else ""
        self.count.setText(
            f"{part}{total:,} headline{'s' * (total > 1)}. "
            "Blue words raise the chance; underlined orange ones lower it."
        )
        colours = theme.colours()
        self.text.document().setDefaultStyleSheet(
            f"td {{ padding: 2px 8px 2px 0; }} .day {{ color: {colours.muted}; white-space: nowrap; }}"
            f".raises {{ color: {colours.positive}; background-color: {colours.positive_tint}; }}"
            f".lowers {{ color: {colours.negative}; background-color: {colours.negative_tint};"
            " text-decoration: underline; }"
        )
        self.text.setHtml(f"<table>{''.join(_line(story, weights) for *_, story in shown)}</table>")


def _line(story: Any, weights: dict[str, float]) -> str:
    markup, done = "", 0
    for start, end, term in story.spans:
        if term in weights:
            side, word = "raises" if weights[term] > 0 else "lowers", html.escape(story.headline[start:end])
            markup += f'{html.escape(story.headline[done:start])}<span class="{side}">{word}</span>'
            done = end
    return f'<tr><td class="day">{story.day:%d %b}</td><td>{markup}{html.escape(story.headline[done:])}</td></tr>'
