"""The sweep, whose points appear as they are finished."""

from dataclasses import replace
from functools import partial

import pandas as pd
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from newsvol.jobs.progress import Progress
from newsvol.jobs.runner import Job
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.topic_modelling.reading import vix_history
from newsvol.studies.topics import preparation, tuning
from newsvol.studies.topics.settings import TopicsSettings
from newsvol.studies.topics.tables import as_tables
from newsvol_desktop.plots.point_plot import PointPlot, Points, Scale
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.form import SettingsForm
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import button, column, frame, label, row, split
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

POLL_MILLISECONDS = 150
POINT_SIZE = 9
_MEASURES = {
    "coherence": "Coherence (higher is better)",
    "likelihood": "Held-out likelihood (higher is better)",
    "diversity": "Diversity (higher is better)",
    "stability": "Stability across seeds (higher is better)",
    "forecast_loss": "Validation forecast loss (lower is better)",
    "mean_rank": "Mean rank (lower is better)",
}
_ABOUT = (
    "A sweep tries the numbers of topics, priors and seeds under Advanced. It reads the first half of the "
    "period, and leaves the rest for the VIX study to test on."
)


class TuneTab(QWidget):
    """`chosen` gives the settings of a point that was clicked."""

    chosen = Signal(object)

    def __init__(self, workspace: Workspace, form: SettingsForm) -> None:
        super().__init__()
        self._workspace, self._form = workspace, form
        self.sweep: tuning.Sweep | None = None
        self._job: Job | None = None
        self._reports: list[tuning.Sweep] = []
        self._curves: list[pd.DataFrame] = []
        self.message = Message(closable=True)
        self.start = button("Run the sweep", self._begin, "primary")
        self.again = button("Sweep again", self._begin)
        self.open = button("Open it", self._choose, "primary")
        self.advice = label(role="verdict", wrap=True)
        self.measure = Choice()
        self.measure.setAccessibleName("Measure")
        self.plot, self.table = PointPlot(workspace, self.measure), TableView(workspace, filterable=False)
        above, below = (frame(column(part, margins=(0, 4, 0, 4))) for part in (self.plot, self.table))
        parts = split(above, below, (300, 260), vertical=True)
        heading = row(self.advice, self.again, self.open, grow=self.advice)
        self._results = frame(column(heading, parts, grow=parts))
        self.empty = EmptyState("topics", "How many topics?", _ABOUT, self.start)
        page = column(self.message, margins=(0, 10, 0, 0))
        for part in (self.empty, self._results):
            page.addWidget(part, 1)
        self.setLayout(page)
        self._poll = QTimer(self, interval=POLL_MILLISECONDS)
        self._poll.timeout.connect(self._catch_up)
        self.measure.activated.connect(self._draw_plot)
        self.plot.point_clicked.connect(lambda curve, point: self._choose(self._curves[curve].index[point]))
        self.table.row_clicked.connect(lambda line: self._choose(int(line["point"]) - 1))
        workspace.jobs.ended.connect(self._release)
        self._draw()

    def _begin(self) -> None:
        settings, project = self._form.checked_settings(), self._workspace.project
        if isinstance(settings, TopicsSettings) and project:
            self.message.clear()
            self._settings, self._reports, self.sweep = settings, [], None
            work = partial(_sweep, project, settings, self._reports)
            self._job = self._workspace.submit(
                self, "Topic sweep", work, lambda _: None, self.message.show_error
            )
            self._poll.start()
            self._draw()

    def _catch_up(self) -> None:
        if self._reports and self._reports[-1] is not self.sweep:
            self.sweep = self._reports[-1]
            self._draw()

    def _release(self, job: Job) -> None:
        if job is self._job:
            self._job = None
            self._poll.stop()
            self._catch_up()
            self._draw()

    def _choose(self, point: int | None = None) -> None:
        """Open a point, by default the recommended one."""
        assert self.sweep is not None
        point = self.sweep.recommended if point is None else point
        self.chosen.emit(self.sweep.settings_at(point, self._settings))

    def _draw(self) -> None:
        self.empty.say("Sweeping…" if self._job else "How many topics?", _ABOUT)
        self.empty.setVisible(self.sweep is None)
        self._results.setVisible(self.sweep is not None)
        for each in (self.start, self.again):
            each.setEnabled(self._job is None)
        if (sweep := self.sweep) is None:
            return
        points, best = sweep.points, sweep.points.iloc[sweep.recommended]
        lead = (
            "Recommended" if len(points) == sweep.total else f"Best of {len(points)} so far, of {sweep.total}"
        )
        self.advice.setText(
            f"{lead}: {best['topics']:.0f} topics, alpha {best['alpha']:g}, beta {best['beta']:g}."
        )
        self.measure.set_options({name: words for name, words in _MEASURES.items() if name in points})
        table = as_tables({"sweep": points})["sweep"]
        shown = pd.concat([pd.Series(points.index + 1, name="point"), points.drop(columns="until")], axis=1)
        self.table.set_table(
            replace(table, title=f"On the stories until {best['until']:%Y-%m-%d}", frame=shown)
        )
        self._draw_plot()

    def _draw_plot(self) -> None:
        assert self.sweep is not None
        measure, best = self.measure.value(), self.sweep.recommended
        priors = dict(iter(self.sweep.points.groupby(["alpha", "beta"])))
        self._curves = list(priors.values())
        series = [
            Points(
                f"Alpha {alpha:g}, beta {beta:g}",
                own["topics"].to_numpy(),
                own[measure].to_numpy(),
                n,
                POINT_SIZE,
            )
            for n, ((alpha, beta), own) in enumerate(priors.items())
        ]
        self.plot.chosen = next(
            (n, own.index.get_loc(best)) for n, own in enumerate(self._curves) if best in own.index
        )
        heading = self.table.table.column(measure)
        title = "The recommended point is ringed. Click any to fit it."
        self.plot.draw(title, series, Scale("Topics", ".0f"), Scale(heading.label, heading.format))


def _sweep(
    project: Project, settings: TopicsSettings, reports: list[tuning.Sweep], progress: Progress
) -> None:
    data = Dataset.from_project(project)
    reading = preparation.read(data, settings, progress)
    tuning.sweep(reading, vix_history(data, ""), settings, progress, reports.append)
