"""A headline typed in, and scored word by word."""

import html
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit

from newsvol.studies.polarity.review import Explanation, Review
from newsvol.studies.runs import Run
from newsvol_desktop import theme
from newsvol_desktop.panes.polarity.tab import MARGINS, PAGE_MARGINS, Tab
from newsvol_desktop.plots.bar_plot import Bar, BarPlot
from newsvol_desktop.widgets.parts import column, frame, label, scrolled
from newsvol_desktop.workspace import Workspace

LONGEST_TEXT = 2000
STRONGEST_TINT = 0.45
_UNITS = {"sestm": "What the score would lose without the word", "wordlist": "Count, after negation"}


class HeadlineTab(Tab):
    def __init__(self, workspace: Workspace, run: Run, review: Review) -> None:
        super().__init__(workspace, run, review)
        self.explanation: Explanation | None = None
        self._text = ""
        self.entry = QLineEdit(
            placeholderText="Type a headline", clearButtonEnabled=True, maxLength=LONGEST_TEXT
        )
        self.entry.setAccessibleName("Headline")
        self.marked = label(role="verdict", wrap=True)
        self.marked.setTextFormat(Qt.TextFormat.RichText)
        self.score = label(role="muted", wrap=True)
        self._card = frame(column(self.marked, self.score, margins=12), "card")
        self.bars = BarPlot(workspace)
        page = scrolled(column(self._card, self.bars, None, spacing=14, margins=PAGE_MARGINS))
        self.setLayout(column(self.entry, self.message, page, margins=MARGINS, grow=page))
        self.entry.textChanged.connect(self.load)
        self.bars.bar_clicked.connect(self._show_word)
        self._draw()
        self.ask("example", partial(review.example, review.settings.scorers[0]), self._begin_with)

    def load(self) -> None:
        text = self.entry.text()
        self.ask("score", partial(self.review.explain, self.model, text), partial(self._show, text))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.explanation:
            self.marked.setText(_markup(self._text, self.explanation))

    def _begin_with(self, example: str) -> None:
        if not self.entry.text():
            self.entry.setText(example)

    def _show(self, text: str, explanation: Explanation) -> None:
        self.message.clear()
        self._text, self.explanation = text, explanation if text.strip() else None
        self._draw()

    def _draw(self) -> None:
        found = self.explanation
        self._card.setVisible(found is not None)
        self.bars.setVisible(found is not None and len(found.effects) > 0)
        if found is None:
            return
        self.marked.setText(_markup(self._text, found))
        self.score.setText(
            f"Score {found.score:+.3f} for its subject, above {int(100 * found.rank)}% of this run's scores."
            if len(found.effects)
            else "This scorer gives none of these words a weight."
        )
        bars = [Bar(line.word, line.effect) for line in found.effects.itertuples()]
        unit = f"{_UNITS.get(self.model, 'Part of the score')}. Click a word for its stories."
        self.bars.draw("Word by word", bars, unit, "+.3f")

    def _show_word(self, position: int) -> None:
        if self.explanation:
            line = self.explanation.effects.iloc[position]
            self.show_stories(f"'{line['word']}' in context", partial(self.review.holding, line["term"]))


def _markup(text: str, explanation: Explanation) -> str:
    """Deeper colour for a larger effect; a negative word is underlined too."""
    largest = max((abs(effect) for _, _, effect in explanation.spans), default=0)
    pieces, done = [], 0
    for start, end, effect in explanation.spans:
        if effect:
            start, tint = max(start, done), QColor(theme.colours().of_series(int(effect < 0)))
            tint.setAlphaF(STRONGEST_TINT * abs(effect) / largest)
            style = (
                f"background-color:{tint.name(QColor.NameFormat.HexArgb)}"
                + ";text-decoration:underline" * bool(effect < 0)
            )
            pieces += [
                html.escape(text[done:start]),
                f'<span style="{style}">{html.escape(text[start:end])}</span>',
            ]
            done = end
    return "".join([*pieces, html.escape(text[done:])])
