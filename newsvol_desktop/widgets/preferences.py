"""The Preferences dialog: where the work runs, and how much of it is kept."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLabel, QLineEdit, QSpinBox, QWidget

from newsvol.jobs.cache import MEGABYTE, SIZE_VARIABLE, Cache, megabytes_asked
from newsvol.jobs.machine import MOST_WORKERS, fitting_workers
from newsvol_desktop.widgets.parts import button, column, label, row, set_tip
from newsvol_desktop.workspace import Workspace

LARGEST_CACHE_MEGABYTES = 1_000_000


class PreferencesDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace, preferences = workspace, workspace.preferences
        self.setWindowTitle("Preferences")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.workers = _counter(MOST_WORKERS, preferences.workers or 0, f"Automatic ({fitting_workers()})")
        self.scheduler = QLineEdit(preferences.scheduler, placeholderText="None: work on this computer")
        self.scheduler.textChanged.connect(self._follow_scheduler)
        self._follow_scheduler()
        asked = megabytes_asked()
        self.limit = _counter(
            LARGEST_CACHE_MEGABYTES, preferences.cache_megabytes if asked is None else asked, "Off"
        )
        self.limit.setSuffix(" MB")
        self.limit.setSingleStep(500)
        self.limit.setEnabled(asked is None)
        self.used = label("", "muted")
        self.clear = button("Clear the cache", lambda: self._measure(0))
        self.clear.setAutoDefault(False)
        set_tip(self.used, str(Cache.of_user().folder))

        form = QFormLayout(horizontalSpacing=16, verticalSpacing=4)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("&Workers", self.workers)
        form.addRow("", _hint("Automatic takes as many as the cores and the free memory allow."))
        form.addRow("Dask &scheduler", self.scheduler)
        form.addRow("", _hint("Such as tcp://host:8786. Your news and prices are sent there."))
        form.addRow("&Cache size", self.limit)
        kept = "Finished fits are kept, so that a rerun is quick and a stopped run resumes."
        form.addRow("", _hint(kept if asked is None else f"The variable {SIZE_VARIABLE} sets this."))
        form.addRow("", row(self.used, None, self.clear))
        self.save = button("Save", self.accept, "primary")
        self.save.setDefault(True)
        self.setLayout(column(form, 8, row(None, button("Cancel", self.reject), self.save), margins=16))
        self.setMinimumWidth(540)
        self._measure()

    def accept(self) -> None:
        workspace, preferences = self._workspace, self._workspace.preferences
        preferences.setValue("workers", self.workers.value())
        preferences.setValue("scheduler", self.scheduler.text().strip())
        if self.limit.isEnabled():
            preferences.setValue("cache_megabytes", self.limit.value())
        workspace.jobs.configure(preferences.workers, preferences.scheduler, preferences.cache_megabytes)
        cache = Cache.of_user(preferences.cache_megabytes)
        workspace.read(workspace, lambda: cache.trim(cache.limit), lambda _: None, key="cache")
        super().accept()

    def _follow_scheduler(self) -> None:
        self.workers.setEnabled(not self.scheduler.text().strip())

    def _measure(self, leaving: int | None = None) -> None:
        def measure() -> int:
            cache = Cache.of_user()
            if leaving is not None:
                cache.trim(leaving)
            return cache.size

        def show(size: int) -> None:
            self.used.setText(f"{max(1, round(size / MEGABYTE)):,} MB in use" if size else "Nothing in use")

        self._workspace.read(self, measure, show)


def _counter(most: int, value: int, zero: str) -> QSpinBox:
    box = QSpinBox(maximum=most)
    box.setSpecialValueText(zero)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setGroupSeparatorShown(True)
    box.setValue(min(value, most))
    return box


def _hint(text: str) -> QLabel:
    hint = label(text, "small", wrap=True)
    hint.setContentsMargins(0, 0, 0, 10)
    return hint
