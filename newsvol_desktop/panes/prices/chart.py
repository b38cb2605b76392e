"""The Chart tab: a list of tickers, series or search terms, and the chart of the chosen one."""

from functools import partial

import pandas as pd
from PySide6.QtCore import QModelIndex, QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QListView, QWidget

from newsvol.desk import charts
from newsvol.desk.charts import TickerChart
from newsvol.desk.findings import counted
from newsvol.market.exchanges import EXCHANGES
from newsvol.store import listings, rows
from newsvol.store.project import Project
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.prices.panels import ticker_panels
from newsvol_desktop.panes.prices.place import Place
from newsvol_desktop.plots.candles import CandlePlot
from newsvol_desktop.plots.traces import Line, Panel
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import ElidedLabel, column, frame, label, row, split
from newsvol_desktop.widgets.search import search_box
from newsvol_desktop.workspace import StoryQuery

DAYS_AT_FIRST = 183
_KINDS = {"prices": "Tickers", "series": "Series", "trends": "Search interest"}
_LINES = {"series": (charts.series_chart, "Value"), "trends": (charts.search_chart, "Interest, peak 100")}
_EXCHANGES = {exchange.code: exchange.name for exchange in EXCHANGES}


class ChartTab(QWidget):
    """`place` is what was last asked for, and `chart` the ticker's that is drawn."""

    def __init__(self, pane: Pane) -> None:
        super().__init__()
        self._pane, self._workspace = pane, pane.workspace
        self.place = self._drawn = Place("")
        self.chart: TickerChart | None = None
        self._held: dict[str, dict[str, str]] = {}
        self._names: list[str] = []
        self.kind, self.filter = Choice(), search_box("Filter")
        self._lines = QStringListModel(self)
        self._matching = QSortFilterProxyModel(self, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        self._matching.setSourceModel(self._lines)
        self.list = QListView(uniformItemSizes=True)
        self.list.setModel(self._matching)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title, self.message = ElidedLabel(role="title"), Message()
        self.exchange = Choice()
        self.exchange.setAccessibleName("Exchange")
        self.kind.setAccessibleName("Kind")
        self.exchange.setMaximumWidth(200)
        self.exchange.view().setMinimumWidth(280)
        self._settings = frame(row(label("Exchange", "muted"), self.exchange))
        self.plot = CandlePlot(self._workspace)
        self.plot.title.setProperty("role", "small")
        names = frame(column(self.kind, self.filter, self.list, spacing=6, margins=(0, 10, 10, 0)))
        heading = row(self.title, self._settings, grow=self.title)
        shown = frame(
            column(heading, self.message, self.plot, spacing=4, margins=(14, 10, 0, 0), grow=self.plot)
        )
        self.setLayout(column(split(names, shown, (200, 980))))
        self.kind.activated.connect(lambda: self.show_place(Place("", kind=self.kind.value())))
        self.filter.textChanged.connect(self._narrow)
        self.list.selectionModel().currentChanged.connect(self._pick_name)
        self.exchange.activated.connect(self._set_exchange)
        self.plot.day_clicked.connect(self._show_stories)

    def refresh(self) -> None:
        contents = self._workspace.contents
        names = {kind: sorted(contents.names[kind]) for kind in _LINES} | {"prices": contents.tickers}
        self._workspace.read(self, partial(_listed, self._pane.project, names), self._adopt, key="names")

    def show_place(self, place: Place) -> None:
        """A name or kind that the project lacks gives way to the first that it has."""
        self.place = place
        if not self._held:
            return
        kind = place.kind if place.kind in self._held else next(iter(self._held))
        self.kind.set_value(kind)
        self._names = list(self._held[kind])
        self.place = place if place.name in self._held[kind] else Place(self._names[0], kind=kind)
        self._lines.setStringList(list(self._held[kind].values()))
        if self.filter.text().casefold() not in self._held[kind][self.place.name].casefold():
            self.filter.clear()
        self._mark()
        self._load()

    def _adopt(self, held: dict[str, dict[str, str]]) -> None:
        self._held = held
        self.kind.set_options({kind: f"{_KINDS[kind]} ({len(names):,})" for kind, names in held.items()})
        self.show_place(self.place)

    def _mark(self) -> None:
        index = self._matching.mapFromSource(self._lines.index(self._names.index(self.place.name)))
        self.list.setCurrentIndex(index if index.isValid() else self._matching.index(0, 0))

    def _narrow(self, text: str) -> None:
        self.list.selectionModel().clear()
        self._matching.setFilterFixedString(text)
        # The names are read in the background, and may not have come yet.
        if self._names:
            self._mark()

    def _pick_name(self, index: QModelIndex) -> None:
        if (
            index.isValid()
            and (name := self._names[self._matching.mapToSource(index).row()]) != self.place.name
        ):
            self.place = Place(name, kind=self.kind.value())
            self._load()

    def _load(self) -> None:
        place, project = self.place, self._pane.project
        if place.kind == "prices":
            self._workspace.read(
                self,
                partial(charts.ticker_chart, project, place.name),
                self._show_ticker,
                self.message.show_error,
            )
        else:
            self._workspace.read(
                self,
                partial(_LINES[place.kind][0], project, place.name),
                self._show_lines,
                self.message.show_error,
            )

    def _show_ticker(self, chart: TickerChart) -> None:
        self.chart = chart
        self.exchange.set_options(
            _EXCHANGES | {chart.exchange: _EXCHANGES.get(chart.exchange, chart.exchange)}
        )
        self.exchange.set_value(chart.exchange)
        self.message.say(
            chart.objection and f"{chart.objection} Studies refuse this ticker until its exchange fits.",
            "warning",
        )
        made = f", and from bars on {counted(chart.days_from_bars, 'day')}" if chart.days_from_bars else ""
        self._draw(ticker_panels(chart), f"as imported{made}")

    def _show_lines(self, lines: dict[str, pd.Series]) -> None:
        self.chart = None
        self.message.clear()
        traces = [Line(name, values.dropna(), number) for number, (name, values) in enumerate(lines.items())]
        self._draw([Panel(_LINES[self.place.kind][1], traces)], _KINDS[self.place.kind].lower())

    def _draw(self, panels: list[Panel], about: str) -> None:
        place, same_kind = self.place, self._drawn.name and self._drawn.kind == self.place.kind
        self._drawn = self.place = Place(place.name, kind=place.kind)
        self.title.setText(self._held[place.kind][place.name])
        self._settings.setVisible(self.chart is not None)
        self.plot.select(place.day or (self.plot.selected if same_kind else None))
        title = f"{place.name}, {about}. Click a day for its stories."
        self.plot.draw(title, panels or [Panel("", [])], keep_zoom=bool(same_kind))
        if place.day:
            self.plot.show_days(DAYS_AT_FIRST)
        elif self.chart and not same_kind:
            self._show_latest_news(self.chart.stories)
        if self.plot.selected is None:
            self._workspace.withdraw_stories(self._pane)
        elif self.isVisible() and (place.day or self._workspace.showing_stories):
            self._show_stories(self.plot.selected)

    def _show_latest_news(self, stories: pd.Series) -> None:
        if len(stories):
            end = stories.index[-1] + pd.Timedelta(days=3)
            self.plot.show_period(end - pd.Timedelta(days=DAYS_AT_FIRST), end)
        else:
            self.plot.show_days(DAYS_AT_FIRST)

    def _show_stories(self, day: pd.Timestamp) -> None:
        ticker = self.chart.ticker if self.chart else None
        find = partial(charts.session_stories, self._pane.project, ticker, day)
        title = f"{ticker or 'All stories'}, {day:%a %d %b %Y}"
        self._workspace.show_stories(StoryQuery(title, "From the previous close to this one", find))

    def _set_exchange(self) -> None:
        project, chart, code = self._pane.project, self.chart, self.exchange.value()
        if chart and code != chart.exchange:
            self._workspace.submit(
                self,
                "Setting the exchange",
                lambda _: listings.set_exchange(project, chart.ticker, code),
                lambda _: self._workspace.announce(
                    f"{chart.ticker} now trades on {code}, not {chart.exchange}."
                ),
                self.message.show_error,
                writes=True,
            )


def _listed(project: Project, names: dict[str, list[str]]) -> dict[str, dict[str, str]]:
    """For each kind that the project has, the line of the list that stands for each name."""
    companies = rows.read(project, "companies").set_index("ticker")["name"].dropna().to_dict()
    return {
        kind: {
            name: f"{name}  {companies.get(name, '') * (kind == 'prices')}".strip() for name in names[kind]
        }
        for kind in _KINDS
        if names[kind]
    }
