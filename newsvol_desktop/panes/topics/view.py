"""A topics run: the map with a topic's words, its share through time, and the table of all."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QSlider

from newsvol.studies.runs import Run
from newsvol.studies.topic_modelling.settings import TopicSettings
from newsvol.studies.topics.review import SMOOTHED_SESSIONS, Review
from newsvol_desktop.panes.result import ResultView
from newsvol_desktop.panes.topics.names import NameEditor, TopicNames
from newsvol_desktop.plots.bar_plot import Bar, BarPlot
from newsvol_desktop.plots.point_plot import PointPlot, Points, Scale
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Bars, Line, Panel, points
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.parts import button, column, frame, label, row, scrolled, set_tip
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

WORDS_SHOWN = 15
# The slider's steps, and its start: Sievert and Shirley's readers named topics best at 0.6.
RELEVANCE_STEPS, FIRST_STEP = 10, 6
# The diameter, in pixels, of a topic that held every story.
WHOLE_BUBBLE = 135
SPIKE_REACH = 2
LONGEST_LABEL = 18
MARGINS = (0, 8, 0, 0)


class _SpikePlot(TimePlot):
    """Zoomed out, a pixel holds several days, so the pointer takes the highest of the first trace within
    reach.
    """

    def _day_under(self, position: QPointF | None) -> float | None:
        nearest = super()._day_under(position)
        if nearest is None:
            return None
        seconds, heights, _ = points(self.panels[0].traces[0])
        reach = SPIKE_REACH * self.items[0].vb.viewPixelSize()[0]
        return float(seconds[np.where(np.abs(seconds - nearest) <= reach, heights, -1).argmax()])


class TopicsView(ResultView):
    def __init__(self, workspace: Workspace, run: Run) -> None:
        super().__init__(workspace, run)
        self._workspace, self.review = workspace, Review(run.result)
        tables = run.result.tables
        self._overview = tables["overview"].frame
        self.names = TopicNames(self, workspace, self._overview, tables["words"].frame)
        self.topic = 1
        self._asked: tuple[int, str, Callable[[], pd.DataFrame]] | None = None

        self.map, self.words = PointPlot(workspace), BarPlot(workspace)
        self.name = NameEditor(self.names)
        self.examples = button("Stories", self._show_examples, "link")
        set_tip(self.examples, "The stories that are most purely on this topic.")
        self.relevance = QSlider(Qt.Orientation.Horizontal)
        self.relevance.setRange(0, RELEVANCE_STEPS)
        self.relevance.setPageStep(1)
        self.relevance.setValue(FIRST_STEP)
        self.relevance.setAccessibleName("Relevance")
        self.history, self.choice = _SpikePlot(workspace), Choice()
        self.choice.setAccessibleName("Topic")
        self.choice.setMaximumWidth(260)
        self.history.toolbar.insertWidget(0, self.choice)
        self.history.title.setProperty("role", "small")
        self.table = TableView(workspace)
        self.use_for_vix = button("Use for VIX", self._hand_over, "link")
        set_tip(
            self.use_for_vix,
            "Take these settings to the VIX study, which fits its own topics to the past alone.",
        )
        self.corner.insertWidget(0, self.use_for_vix)
        self._lay_out()

        self.map.point_clicked.connect(lambda _, point: self._pick(point + 1))
        self.table.row_clicked.connect(lambda line: self._pick(int(line["topic"])))
        self.choice.activated.connect(lambda: self.show_topic(self.choice.value()))
        self.relevance.valueChanged.connect(self._draw_words)
        self.words.bar_clicked.connect(self._show_word)
        self.history.day_clicked.connect(self._show_day)
        self.names.changed.connect(self._rename)
        self._draw()

    def show_topic(self, topic: int) -> None:
        self.topic = topic
        self.name.edit(topic)
        self.choice.set_value(topic)
        self.map.choose((0, topic - 1))
        self._draw_words()
        self._workspace.read(self, partial(self._panels, topic), self._draw_history, key="history")

    def _lay_out(self) -> None:
        slider = row(label("Most its own", "small"), self.relevance, label("Commonest", "small"))
        naming = row(label("Name", "muted"), self.name, self.examples, grow=self.name)
        words = scrolled(column(self.words, None))
        topic = frame(column(naming, slider, words, spacing=6, grow=words))
        beside = row(margins=MARGINS, spacing=16)
        beside.addWidget(self.map, 5)
        beside.addWidget(topic, 4)
        pages = {
            "Map": beside,
            "Through time": column(self.history, margins=MARGINS),
            "All topics": column(self.table, margins=MARGINS),
        }
        for position, (title, page) in enumerate(pages.items()):
            self.tabs.insertTab(position, frame(page), title)
        if sweep := self.run.result.tables.get("sweep"):
            stack = TableStack(self._workspace)
            stack.set_tables({"sweep": sweep})
            self.account.addWidget(stack)

    def _draw(self) -> None:
        self._workspace.in_turns(self, self._draw_map, self._list_topics, lambda: self.show_topic(self.topic))

    def _draw_map(self) -> None:
        names, shares = self.names.of, self._overview["share"].to_numpy()
        bubbles = Points(
            "",
            self._overview["x"].to_numpy(),
            self._overview["y"].to_numpy(),
            colour=0,
            size=WHOLE_BUBBLE * np.sqrt(shares),
            labels=[_brief(name) for name in names.values()],
            tips=[f"{topic}. {name}\n{shares[topic - 1]:.1%} of the news" for topic, name in names.items()],
        )
        self.map.draw("Topics that share words lie close; area is share", [bubbles], Scale(), Scale())

    def _list_topics(self) -> None:
        self.choice.set_options({topic: f"{topic}. {name}" for topic, name in self.names.of.items()})
        table = self.names.put_in(self.run.result.tables["overview"])
        self.table.set_table(
            replace(table, frame=table.frame.drop(columns=["x", "y"]).dropna(axis=1, how="all"))
        )

    def _draw_words(self) -> None:
        relevance, share = (
            self.relevance.value() / RELEVANCE_STEPS,
            self._overview["share"].iloc[self.topic - 1],
        )
        words = self.review.top_words(self.topic, relevance, WORDS_SHOWN)
        bars = [Bar(line.word, line.weight) for line in words.itertuples()]
        title = f"Topic {self.topic}, {share:.1%} of the news"
        self.words.draw(title, bars, f"Share of the topic's words; relevance {relevance:.1f}", ".1%")

    def _panels(self, topic: int) -> list[Panel]:
        share, sessions = self.review.share(topic), self.review.sessions
        lines = [
            Line("Share", share["share"]),
            Line(f"{SMOOTHED_SESSIONS}-session mean", share["smoothed"], 0),
        ]
        vix = [Panel("VIX", [Line("VIX", sessions["vix"], 1)], height=3)] if sessions["vix"].count() else []
        counts = Panel("Stories", [Bars("Stories", sessions["stories"])], ",.0f", height=1)
        return [Panel("Share of the news", lines, ".1%", height=5), *vix, counts]

    def _draw_history(self, panels: list[Panel]) -> None:
        self.history.draw(
            f"{self.names.of[self.topic]}: click a spike for its stories", panels, keep_zoom=True
        )

    def _pick(self, topic: int) -> None:
        self.show_topic(topic)
        self._show_examples()

    def _show_examples(self) -> None:
        find = partial(self.review.examples, self.topic)
        self._show_stories("Representative stories", find)

    def _show_word(self, position: int) -> None:
        word = self.words.rows.bars[position].name
        find = partial(self.review.stories_with, word, self.topic)
        self._show_stories(f"Headlines with '{word}'", find)

    def _show_day(self, day: pd.Timestamp) -> None:
        find = partial(self.review.stories_on, day, self.topic)
        self._show_stories(f"The session of {day:%a %d %b %Y}", find)

    def _show_stories(self, subtitle: str, find: Callable[[], pd.DataFrame]) -> None:
        self._asked = self.topic, subtitle, find
        self.names.show_stories(self.names.of[self.topic], subtitle, find)

    def _rename(self) -> None:
        self._draw()
        if (
            self._asked
            and self._asked[0] == self.topic
            and self.isVisible()
            and self._workspace.showing_stories
        ):
            self._show_stories(*self._asked[1:])

    def _hand_over(self) -> None:
        settings = self.run.settings
        assert isinstance(settings, TopicSettings)
        self._workspace.go("vix", settings.handed_over() | self.review.tuned())


def _brief(name: str) -> str:
    return textwrap.shorten(name, LONGEST_LABEL, placeholder="").rstrip(",") or name[:LONGEST_LABEL]
