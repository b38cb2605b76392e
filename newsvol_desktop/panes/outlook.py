"""The outlook on Home: the button that makes it, and the latest one, with a tab for each study."""

from dataclasses import replace
from functools import partial

import pandas as pd
from PySide6.QtWidgets import QLayout, QTabWidget, QWidget

from newsvol.desk import inquiries
from newsvol.desk.inquiries import Inquiry
from newsvol.desk.outlook import KIND, behind, is_outdated, make_outlook, stories_behind
from newsvol.jobs.runner import Job
from newsvol.store.project import Project
from newsvol.studies.outlook import day_in_words
from newsvol_desktop.widgets.controls import DateEntry
from newsvol_desktop.widgets.figures import figure_cards
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import button, clear, column, frame, label, row, set_tone
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import StoryQuery, Workspace

FORECASTS_IN_VIEW, DRIVERS_IN_VIEW = 7, 6
INVITATION = (
    "The next session's variance, VIX, today's long and short candidates and next quarter's screen, from the "
    "latest data, each with its out-of-sample record."
)


class OutlookView(QWidget):
    """`pane` is the one whose stories it shows. The `tabs` and the `part` in view come with an outlook."""

    tabs: QTabWidget
    part: QWidget

    def __init__(self, workspace: Workspace, project: Project, pane: QWidget) -> None:
        super().__init__()
        self._workspace, self._project, self._pane = workspace, project, pane
        self._job: Job | None = None
        self.shown: Inquiry | None = None
        self.make_button = button("Make the outlook", self.make, "primary")
        self.as_of = DateEntry("Latest data")
        self.as_of.setFixedWidth(120)
        self.as_of.setAccessibleName("As of")
        self.as_of.setToolTip("Use only what was known at this day's close")
        self.made = label(role="small")
        self.message, self.outdated = Message(closable=True), Message()
        self._body = column(label(INVITATION, "muted", wrap=True))
        heading = row(label("Outlook", "heading"), self.made, None, label("As of", "muted"), self.as_of)
        heading.addWidget(self.make_button)
        self.setLayout(
            column(heading, frame(role="rule"), self.message, self.outdated, self._body, spacing=6)
        )
        workspace.jobs.ended.connect(self._release)

    def refresh(self) -> None:
        self._workspace.read(self, partial(_latest, self._project), self._adopt, self.message.show_error)

    def make(self) -> None:
        self.message.clear()
        work = partial(make_outlook, self._project, as_of=self.as_of.value())
        self._job = self._workspace.submit(
            self, "Outlook", work, lambda _: None, self.message.show_error, writes=True
        )
        self._draw_button()

    def _release(self, job: Job) -> None:
        if job is self._job:
            self._job = None
            self._draw_button()

    def _draw_button(self) -> None:
        idle = "Update the outlook" if self.shown else "Make the outlook"
        self.make_button.setText("Forecasting…" if self._job else idle)
        self.make_button.setEnabled(self._job is None)

    def _adopt(self, found: tuple[Inquiry | None, bool]) -> None:
        outlook, outdated = found
        self.outdated.say("The project's data has changed since this outlook." * outdated, "warning")
        if outlook and (self.shown is None or outlook.record != self.shown.record):
            self._show(outlook)

    def _show(self, outlook: Inquiry) -> None:
        tab = self.tabs.currentIndex() if self.shown else 0
        self.shown, record, result = outlook, outlook.record, outlook.result
        as_of = f", as of {record.asked['as_of']}" * bool(record.asked["as_of"])
        self.made.setText(f"Made {record.finished.astimezone():%d %b %Y, %H:%M}{as_of}")
        self._workspace.withdraw_stories(self._pane)
        clear(self._body)
        self.notes, self.tabs, parts = Message(), QTabWidget(), result.tables["parts"]
        self._parts = [part for _, part in parts.frame.iterrows()]
        for part in self._parts:
            self.tabs.addTab(frame(column(margins=(0, 8, 0, 0))), parts.words[part["study"]])
        self.tabs.setCurrentIndex(tab)
        self.tabs.currentChanged.connect(self._turn)
        verdict = label(result.verdict, "verdict", wrap=True)
        self._body.addLayout(column(self.notes, verdict, figure_cards(result.figures), self.tabs, spacing=6))
        self.notes.say(" ".join(result.notes))
        self._turn()
        self._draw_button()

    def _turn(self) -> None:
        """Only the tab in view is filled, so that the page is as tall as that part and no taller."""
        assert self.shown
        self._workspace.withdraw_stories(self._pane)
        pages = [page.layout() for page in map(self.tabs.widget, range(self.tabs.count())) if page]
        for position, (page, part) in enumerate(zip(filter(None, pages), self._parts, strict=False)):
            clear(page)
            if position == self.tabs.currentIndex():
                self.part = (
                    frame(self._lack(part)) if part["needs"] else PartView(self._workspace, self.shown, part)
                )
                page.addWidget(self.part)

    def _lack(self, part: pd.Series) -> QLayout:
        go = self._workspace.go
        ways = (
            button("Import data…", partial(go, "import"), "link"),
            button("Open the study", partial(go, part["study"]), "link"),
        )
        tried = label(f"{part['settings']} were tried.", "small")
        return column(label(part["needs"], wrap=True), tried, row(*ways, None, spacing=16), None)


class PartView(QWidget):
    """One study's forecasts, the drivers of the chosen one, and the model's record."""

    def __init__(self, workspace: Workspace, outlook: Inquiry, part: pd.Series) -> None:
        super().__init__()
        self._workspace, tables, study = workspace, outlook.result.tables, part["study"]
        self._drivers, self._stories = tables[f"{study}_drivers"], tables[f"{study}_stories"]
        self._word_list = outlook.record.asked["settings"][study].get("word_list", "")
        forecasts, record = tables[study], tables["record"]
        self.forecasts = TableView(workspace, filterable=len(forecasts.frame) > FORECASTS_IN_VIEW)
        self.drivers, self.record = (TableView(workspace, filterable=False) for _ in range(2))
        hint = " Click a row for its drivers and stories." * bool(len(forecasts.frame))
        forecasts = replace(forecasts, note=forecasts.note + hint)
        self.forecasts.set_table(forecasts, "No stock's news meets the trading rule.")
        own = record.frame[record.frame["study"] == study].drop(columns="study")
        self.record.set_table(replace(record, frame=own, note=f"{part['settings']}, on all the dates."))
        self.forecasts.fit_rows(FORECASTS_IN_VIEW)
        self.drivers.fit_rows(DRIVERS_IN_VIEW)
        self.record.fit_rows(DRIVERS_IN_VIEW)

        badge = label("News helped" if part["news_helped"] else "No proven help from news", "badge")
        set_tone(badge, "positive" if part["news_helped"] else "warning")
        self.origin, self.verdict = label(part["origin"], wrap=True), label(part["record"], wrap=True)
        notes = [label(note, "muted", wrap=True) for note in part["notes"].splitlines()]
        below = row(spacing=20)
        below.addWidget(explained := frame(column(self.drivers, None)), 1)
        below.addLayout(column(self.record, self.verdict, None, spacing=4), 1)
        self.setLayout(
            column(
                row(self.origin, column(badge, None), grow=self.origin), *notes, self.forecasts, below, None
            )
        )
        self.forecasts.row_selected.connect(self._explain)
        self.forecasts.row_clicked.connect(self._read)
        if len(forecasts.frame):
            self._explain(forecasts.frame.iloc[0])
        else:
            explained.hide()

    def _explain(self, forecast: pd.Series) -> None:
        drivers = replace(behind(self._drivers, forecast), title=f"Drivers of {forecast['ticker']}")
        self.drivers.set_table(drivers, "Nothing stands out.")
        if self._workspace.showing_stories:
            self._read(forecast)

    def _read(self, forecast: pd.Series) -> None:
        assert self._workspace.project
        find = partial(stories_behind, self._workspace.project, self._stories, forecast)
        when = forecast.get("period") or day_in_words(forecast["date"])
        title = f"{forecast['ticker']}, {when}"
        self._workspace.show_stories(StoryQuery(title, "The latest stories behind it", find, self._word_list))


def _latest(project: Project) -> tuple[Inquiry | None, bool]:
    outlook = inquiries.latest(project, KIND)
    return outlook, outlook is not None and is_outdated(project, outlook.record)
