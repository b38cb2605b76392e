"""Each topic's contribution over the whole test, and through time."""

from functools import partial

import pandas as pd

from newsvol.studies.result import Table
from newsvol_desktop.panes.topics.names import NameEditor
from newsvol_desktop.panes.vix.tab import Subject, Tab, why_no_effect
from newsvol_desktop.plots.bar_plot import Bar, BarPlot
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Line, Panel
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import ElidedLabel, column, frame, label, row, scrolled
from newsvol_desktop.widgets.table_stack import TableStack

MOST_BARS = 6
PLOT_HEIGHT = 190
WORDS_SHOWN = 12


class DriversTab(Tab):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.topic = -1
        self._topics: list[int] = []
        self.message, self.tables = Message(), TableStack(self.workspace)
        self.bars, self.plot = BarPlot(self.workspace), TimePlot(self.workspace)
        self.plot.setFixedHeight(PLOT_HEIGHT)
        self.name, self.words = NameEditor(subject.names), ElidedLabel(role="muted")
        self.name.setFixedWidth(220)
        naming = row(label("Name", "muted"), self.name, self.words, grow=self.words)
        self._found = frame(column(self.bars, naming, self.plot))
        page = column(self.message, self._found, self.tables, None, spacing=14, margins=(0, 0, 8, 8))
        self.setLayout(column(scrolled(page)))
        self.bars.bar_clicked.connect(lambda position: self._pick(self._topics[position]))
        self.tables.row_clicked.connect(self._pick_row)
        self.plot.day_clicked.connect(lambda day: self.show_day(day, self.topic))

    def gather(self, target: str, model: str) -> dict[str, Table]:
        return {name: self.review.table(name, target=target, model=model) for name in ("drivers", "fits")}

    def draw(self, answer: dict[str, Table]) -> None:
        tables = {name: self.subject.names.put_in(table) for name, table in answer.items()}
        drivers = tables["drivers"].frame
        self.message.say("" if len(drivers) else why_no_effect(self.model, "at any refit"))
        self.tables.set_tables({name: table for name, table in tables.items() if len(table.frame)})
        self._topics = drivers["topic"].tolist()
        self._found.setVisible(bool(self._topics))
        if self._topics:
            bars = [
                Bar(line.name, line.part, int(line.saving < 0))
                for line in drivers.head(MOST_BARS).itertuples()
            ]
            unit = "Part of all effects; orange if the topic added to the error. Click one for its stories."
            self.bars.draw("The topics that moved the forecasts most", bars, unit, ".1%")
            self._show_topic(self.topic if self.topic in self._topics else self._topics[0])

    def _pick_row(self, line: pd.Series) -> None:
        if "topic" in line:
            self._pick(int(line["topic"]))
        else:
            self.show_day(line["date"])

    def _pick(self, topic: int) -> None:
        self._show_topic(topic)
        find = partial(self.review.stories_behind, self.target, self.model, topic)
        self.show_stories(self.subject.names.of[topic], "On the sessions that it moved most", find)

    def _show_topic(self, topic: int) -> None:
        self.topic = topic
        self.name.edit(topic)
        self.words.setText(", ".join(self.review.table("words", topic=topic).frame["word"].head(WORDS_SHOWN)))

        def show(effects: pd.Series) -> None:
            panel = Panel("Effect", [Line("Effect", effects, 0)], "+.2%", baseline=True)
            self.plot.draw(
                f"What '{self.subject.names.of[topic]}' added to each forecast", [panel], keep_zoom=True
            )

        self.workspace.read(
            self, partial(self.review.effect_of, self.target, self.model, topic), show, key="effect"
        )
