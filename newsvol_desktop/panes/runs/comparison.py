"""Runs side by side: the test on their common rows, what differs, and their curves overlaid."""

from functools import partial

from newsvol.desk.comparison import Compared, compare, plots
from newsvol.studies.plots import Curves
from newsvol_desktop.panes import run_words
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.runs.heading import Heading
from newsvol_desktop.panes.runs.parcels import CompareRuns
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Line, Panel
from newsvol_desktop.widgets.controls import Choice, ChoicesEntry
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import column, frame, label, row, scrolled
from newsvol_desktop.widgets.table_stack import TableStack
from newsvol_desktop.workspace import Workspace

PLOT_HEIGHT, TESTS_WIDTH = 405, 470


class ComparisonTab(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.runs = ChoicesEntry({})
        self.runs.setFixedWidth(320)
        self.target, self.model, self.ticker = Choice(), Choice(), Choice()
        self._controls = {}
        for name, control in (
            ("Runs", self.runs),
            ("Target", self.target),
            ("Model", self.model),
            ("Ticker", self.ticker),
        ):
            control.setAccessibleName(name)
            self._controls[name] = frame(row(label(name, "muted"), control, spacing=6))
        self.heading, self.message = Heading(), Message()
        self.plot = TimePlot(workspace)
        self.plot.setFixedHeight(PLOT_HEIGHT)
        self.settings, self.tests, self.figures = (TableStack(workspace) for _ in range(3))
        self.empty = EmptyState("runs", "", "")
        self._beside = frame(column(self.tests, None))
        self._beside.setFixedWidth(TESTS_WIDTH)
        middle = row(self._beside, self.plot, spacing=16, grow=self.plot)
        below = scrolled(column(self.settings, middle, self.figures, None, spacing=14, margins=(0, 0, 8, 0)))
        self._body = frame(column(self.heading, below, grow=below))
        page = column(row(*self._controls.values(), None, spacing=16), self.message, margins=(0, 10, 0, 0))
        for part in (self.empty, self._body):
            page.addWidget(part, 1)
        self.setLayout(page)
        self._asked: list[int] = []
        self.runs.textChanged.connect(self._choose_runs)
        self.target.activated.connect(lambda: self._read(self.target.value()))
        self.model.activated.connect(lambda: self._read(self.target.value(), self.model.value()))
        self.ticker.activated.connect(self._read_plots)

    def refresh(self) -> None:
        self.runs.options = {
            record.id: run_words.in_study(record) for record in reversed(self.workspace.contents.runs)
        }
        self.runs.set_value(self.runs.value())
        if self._asked == self.runs.value():
            self._read(self.target.value(), self.model.value())
        self._choose_runs()

    def receive(self, parcel: CompareRuns) -> None:
        self.runs.set_value(parcel.runs)
        self._choose_runs()

    def _choose_runs(self) -> None:
        if self.runs.value() != self._asked:
            self._asked = self.runs.value()
            self.target.set_options({})
            self.model.set_options({})
            self._say("Comparing…", "")
            self._read()

    def _read(self, target: str | None = None, model: str | None = None) -> None:
        self.message.clear()
        self.workspace.forget(self, "plots")
        if len(self._asked) < 2:
            self.workspace.forget(self)
            self._say(
                "Choose two or more runs", "Their forecasts are tested on the rows that all of them share."
            )
        else:
            self.workspace.read(
                self, partial(compare, self.project, self._asked, target, model), self._draw, self._fail
            )

    def _say(self, title: str, text: str) -> None:
        self.empty.say(title, text)
        self.empty.show()
        for part in (self._body, *list(self._controls.values())[1:]):
            part.hide()

    def _fail(self, error: BaseException) -> None:
        self._say("No comparison", "")
        self.message.show_error(error)

    def _draw(self, found: Compared) -> None:
        self._found = found
        self.target.set_options(found.targets)
        self.target.set_value(found.target)
        self.model.set_options({None: "Each verdict's own", **found.models})
        self.model.set_value(found.model)
        self.ticker.set_options({ticker: ticker for ticker in found.tickers})
        for name, control in (("Target", self.target), ("Model", self.model), ("Ticker", self.ticker)):
            self._controls[name].setVisible(control.count() > 1)
        self.empty.hide()
        self._body.show()
        self.heading.show_result(found)
        stacks = (
            (self.settings, ["settings"]),
            (self.tests, ["tests", "losses"]),
            (self.figures, ["figures"]),
        )
        for stack, names in stacks:
            stack.set_tables({name: found.tables[name] for name in names if name in found.tables})
        self.settings.views["settings"].empty.setText("These runs have the same settings and data.")
        self._beside.setVisible("tests" in found.tables)
        self._read_plots()

    def _read_plots(self) -> None:
        self.workspace.read(
            self, partial(plots, self._found, self.ticker.value()), self._draw_plots, key="plots"
        )

    def _draw_plots(self, drawn: dict[str, Curves]) -> None:
        curves = drawn.values()
        panels = [
            Panel(
                plot.up.label,
                # Outcomes would dwarf any forecast but one of variance, so they wait in the legend.
                [
                    Line(t.name, t.values, t.colour, hidden=t.colour is None and not plot.log)
                    for t in plot.traces
                ],
                plot.up.format,
                can_log=plot.log,
                baseline=plot.baseline is not None,
            )
            for plot in curves
        ]
        self.plot.setVisible(bool(panels))
        if panels:
            self.plot.log_button.setChecked(any(plot.log for plot in curves))
            self.plot.draw(" · ".join(plot.title for plot in curves), panels, keep_zoom=True)
