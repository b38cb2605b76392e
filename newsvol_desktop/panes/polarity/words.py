"""The positive and negative words, and one word through time and in its stories."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QCheckBox, QLineEdit

from newsvol.studies.polarity.reuse import WORDS_A_SIDE, learned_list, save_list
from newsvol.studies.polarity.review import Review, WordHistory
from newsvol.studies.result import Table
from newsvol.studies.runs import Run
from newsvol.studies.spreadsheets import write_csv
from newsvol_desktop.panes.polarity.tab import MARGINS, Tab
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Line, Panel
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.parts import ElidedLabel, button, column, frame, label, row, set_tip, split
from newsvol_desktop.widgets.search import search_box
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

_READING = (
    "Learned from all the stories, so for reading only. Stable: the share of earlier refits that gave "
    "the word the same sign."
)


class WordsTab(Tab):
    def __init__(self, workspace: Workspace, run: Run, review: Review) -> None:
        super().__init__(workspace, run, review)
        self.word: WordHistory | None = None
        self.search = search_box("Find a word")
        self.disagreeing = QCheckBox("Disagreements")
        set_tip(
            self.disagreeing, f"Only the words to which the list '{review.word_list}' gives the other sign."
        )
        self.keep = button("Keep the list…", self._offer_to_keep)
        self.name = QLineEdit(f"Learned to {review.learned_to:%Y-%m-%d}")
        self.name.setAccessibleName("The list's name")
        self.save, self.export = (
            button("Save in the project", self._save, "primary"),
            button("Export…", self._export),
        )
        terms = (
            f"The {WORDS_A_SIDE} strongest words at each end. "
            f"Studies will apply them only to stories after {review.learned_to:%Y-%m-%d}."
        )
        self._keeping = frame(
            column(
                row(self.name, self.save, self.export, grow=self.name),
                label(terms, "small", wrap=True),
                spacing=4,
                margins=8,
            ),
            "card",
        )
        self._keeping.hide()

        self.positive, self.negative = (TableView(workspace, filterable=False) for _ in range(2))
        self.plot = TimePlot(workspace)
        self.exclude = button("Exclude and rerun", self._exclude, "link")
        self.plot.toolbar.insertWidget(1, self.exclude)
        for span in self.plot.span_buttons.values():
            span.hide()
        self.returns = ElidedLabel(role="small")
        self._detail = frame(column(self.plot, self.returns, spacing=2, margins=(0, 6, 0, 0), grow=self.plot))
        lists = frame(
            column(
                row(self.positive, self.negative, spacing=12),
                ElidedLabel(_READING, "small"),
                spacing=3,
                margins=(0, 0, 0, 6),
            )
        )
        body = split(lists, self._detail, (300, 170), vertical=True)
        controls = row(self.search, self.disagreeing, self.keep, spacing=12, grow=self.search)
        self.setLayout(column(controls, self._keeping, self.message, body, margins=MARGINS, grow=body))

        self.search.textChanged.connect(self.load)
        self.disagreeing.toggled.connect(self.load)
        self.plot.day_clicked.connect(self._show_until)
        for table in (self.positive, self.negative):
            table.row_selected.connect(partial(self._select, table))
            table.row_clicked.connect(partial(self._select, table))

    def load(self) -> None:
        self.keep.setEnabled(self.model != "wordlist")
        self.ask(
            "lists",
            partial(self.review.lists, self.model, self.search.text(), self.disagreeing.isChecked()),
            self._show,
        )

    def _show(self, lists: tuple[Table, Table]) -> None:
        for view, table in zip((self.positive, self.negative), lists, strict=True):
            view.set_table(table, "No such word.")
        terms = [*lists[0].frame.index, *lists[1].frame.index]
        self._detail.setVisible(bool(terms))
        if terms:
            term = self.word.term if self.word and self.word.term in terms else terms[0]
            self.ask("word", partial(self.review.history, self.model, term), self._draw)

    def _select(self, table: TableView, line: pd.Series) -> None:
        (self.negative if table is self.positive else self.positive).grid.clearSelection()

        def show(word: WordHistory) -> None:
            self._draw(word)
            self.show_stories(f"'{word.word}' in context", lambda: word.mentions, words=word.marking)

        self.ask("word", partial(self.review.history, self.model, str(line.name)), show)

    def _draw(self, word: WordHistory) -> None:
        self.word = word
        # A weight stands until the next refit.
        weights = word.weights.asfreq("D", method="ffill")
        trace = Line("Weight", weights, int(weights.iloc[-1] < 0))
        self.plot.draw(f"'{word.word}' at each refit", [Panel("Weight", [trace], "+.3f", baseline=True)])
        self.returns.setText(
            f"Mean abnormal return around its stories: {word.day_0:+.2%} on day 0, then {word.traded:+.2%} on the "
            "first tradable session."
        )

    def _show_until(self, day: pd.Timestamp) -> None:
        if word := self.word:
            self.show_stories(
                f"'{word.word}' up to {day:%d %b %Y}",
                lambda: word.mentions[word.mentions["date"] <= day],
                words=word.marking,
            )

    def _exclude(self) -> None:
        if self.word:
            # Out of its sentence, a Japanese word may be cut differently.
            word = self.word.word if self.word.word.isascii() else self.word.term
            self.rerun_wanted.emit({"exclude": [*self.review.settings.exclude, word.replace(" ", "+")]})

    def _offer_to_keep(self) -> None:
        self._keeping.setVisible(self._keeping.isHidden())

    def _save(self) -> None:
        def saved(_: object) -> None:
            self._keeping.hide()
            self.workspace.announce("Saved. Choose it as a study's word list to use it.")

        save = partial(save_list, self.review.project, self.run, self.model, self.name.text())
        self.message.clear()
        self.workspace.submit(
            self, "Saving the list", lambda _: save(), saved, self.message.show_error, writes=True
        )

    def _export(self) -> None:
        learned = partial(learned_list, self.run, self.model, self.name.text())
        if path := dialogs.choose_target(self, "Export the list", f"{self.name.text()}.csv", "CSV (*.csv)"):
            self.workspace.submit(
                self,
                f"Exporting {path.name}",
                lambda _: write_csv(learned().rows(), path),
                lambda _: self.workspace.announce(f"Exported the list to {path}."),
                self.message.show_error,
            )
