"""What to sweep: a study, the settings held fixed, and the values of one or two others."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from newsvol.desk.sweep_plan import MOST_CELLS, as_typed, plan, suggested, sweepable
from newsvol.errors import describe
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.setting_words import starting_point
from newsvol.studies.settings import Settings
from newsvol.studies.study import Study
from newsvol_desktop.widgets.controls import Choice, Entry
from newsvol_desktop.widgets.parts import button, column, label, set_tip
from newsvol_desktop.workspace import Workspace


class Axis(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setting, self.values = Choice(), Entry("Values, with commas between")
        self.setting.setAccessibleName(title)
        self.setting.setMinimumWidth(60)
        self.values.setAccessibleName(f"{title}: values")
        self.setLayout(column(label(title, "muted"), self.setting, self.values, spacing=3))


class SweepForm(QWidget):
    """`submitted` gives the study, the settings and the values, once they are known to be sound."""

    submitted = Signal(object, object, object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.study = Choice({name: study.title for name, study in STUDIES.items() if study.forecasts})
        self.study.setAccessibleName("Study")
        self.axes = (Axis("Vary"), Axis("And also"))
        self.fixed, self.count = label(role="small", wrap=True), label(role="small", wrap=True)
        self.error = label(role="error", wrap=True)
        self.start = button("Sweep", partial(self._check, then_submit=True), "primary")
        change = button(
            "Change them in the study's form",
            lambda: workspace.go(self.study.value(), self._settings),
            "link",
        )
        study = column(label("Study", "muted"), self.study, self.fixed, change, spacing=3)
        self.setLayout(column(study, *self.axes, self.error, self.count, self.start, spacing=10))
        self.study.activated.connect(self._choose_study)
        for axis in self.axes:
            axis.setting.activated.connect(partial(self._suggest, axis))
            axis.values.textChanged.connect(lambda: self._check())
            axis.values.returnPressed.connect(self.start.click)
        self._choose_study()

    def fill(
        self, study: Study, settings: Settings, values: Mapping[str, Sequence[Any]] | None = None
    ) -> None:
        self._settings = settings
        self.study.set_value(study.name)
        self.fixed.setText(starting_point(settings))
        fields = sweepable(study)
        options = {
            field.key: field.setting.label + f" ({field.setting.unit})" * bool(field.setting.unit)
            for field in fields
        }
        # A number of the study's own makes a better first offer than the tickers or the seed.
        offer = next(field.key for field in fields if field.control == "integer" and field.key != "seed")
        keys = [*(values or [offer]), None]
        for axis, key, none in zip(self.axes, keys, ({}, {None: "Nothing else"}), strict=False):
            axis.setting.set_options({**none, **options})
            axis.setting.set_value(key)
            self._suggest(axis)
            if values and key:
                axis.values.setText(as_typed(settings.form_field(key), values[key]))

    def _choose_study(self) -> None:
        study = STUDIES[self.study.value()]
        self.fill(study, study.settings())

    def _suggest(self, axis: Axis, _: int = 0) -> None:
        key = axis.setting.value()
        axis.values.setVisible(key is not None)
        axis.values.setText(suggested(self._settings, key) if key else "")
        axis.values.setCursorPosition(0)
        set_tip(axis, self._settings.form_field(key).setting.help if key else "")
        self._check()

    def _check(self, then_submit: bool = False) -> None:
        study, settings = STUDIES[self.study.value()], self._settings
        chosen = [axis for axis in self.axes if axis.setting.value()]
        values = {axis.setting.value(): axis.values.text() for axis in chosen}

        def sound(cells: list[Settings]) -> None:
            self._say(f"{len(cells)} cells, of at most {MOST_CELLS}. Each counts in the ledger.", "")
            if then_submit:
                self.submitted.emit(study, settings, values)

        if len(values) < len(chosen):
            self._workspace.forget(self)
            self._say("", "Choose two different settings.")
        else:
            self._workspace.read(
                self,
                partial(plan, study, settings, values),
                sound,
                lambda error: self._say("", describe(error)),
            )

    def _say(self, count: str, error: str) -> None:
        for line, text in ((self.count, count), (self.error, error)):
            line.setText(text)
            line.setVisible(bool(text))
