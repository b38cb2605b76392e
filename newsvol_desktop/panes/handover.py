"""The menu that hands a run over: as a report, as a folder of tables, or as what repeats it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

from newsvol.jobs.progress import Progress
from newsvol.store.project import Project
from newsvol.store.runs import RunRecord
from newsvol.studies.files import write_bytes
from newsvol.studies.folders import write_run_beneath
from newsvol.studies.repeating import SETTINGS_FILE, repeat_command
from newsvol.studies.runs import load_run, settings_of
from newsvol_desktop import theme
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.workspace import Workspace


class HandOverButton(QToolButton):
    """Acts on the run that `chosen` gives at the time of the click."""

    def __init__(self, workspace: Workspace, chosen: Callable[[], RunRecord]) -> None:
        super().__init__()
        self._workspace, self._chosen = workspace, chosen
        self.setText("Hand over")
        self.setIcon(theme.icon("export"))
        self.setToolTip("Save this run as a report, as tables, or as what repeats it")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self)
        menu.addAction("Report as HTML…", lambda: self._save_report("HTML", ".html"))
        menu.addAction("Report as PDF…", lambda: self._save_report("PDF", ".pdf"))
        menu.addAction("All tables into a folder…", self._save_tables)
        menu.addSeparator()
        menu.addAction("Settings file…", self._save_settings)
        menu.addAction("Copy the command that repeats the run", self._copy_command)
        self.setMenu(menu)

    @property
    def _project(self) -> Project:
        assert self._workspace.project is not None
        return self._workspace.project

    def _save_report(self, kind: str, suffix: str) -> None:
        project, record = self._project, self._chosen()

        def write(path: Path, progress: Progress) -> Path:
            from newsvol.desk.report import write_report

            write_report(project, record.id, path, progress)
            return path

        name = f"{project.name} {record.study} run {record.id}{suffix}"
        if path := dialogs.choose_target(self, "Save the report", name, f"{kind} (*{suffix})"):
            self._save(f"the report of run {record.id}", partial(write, path))

    def _save_tables(self) -> None:
        project, run = self._project, self._chosen().id
        if parent := dialogs.choose_folder(self, "Export into a new folder in"):
            self._save(
                f"the tables of run {run}",
                lambda _: write_run_beneath(load_run(project, run), parent, project.name),
            )

    def _save_settings(self) -> None:
        record = self._chosen()

        def write(path: Path, _: Progress) -> Path:
            write_bytes(settings_of(record).to_toml().encode(), path)
            return path

        if path := dialogs.choose_target(self, "Save the settings", SETTINGS_FILE, "Settings (*.toml)"):
            self._save(f"the settings of run {record.id}", partial(write, path))

    def _copy_command(self) -> None:
        workspace, project, record = self._workspace, self._project, self._chosen()

        def copy(command: str) -> None:
            QApplication.clipboard().setText(command)
            needs_file = command.endswith(f"--settings {SETTINGS_FILE}")
            workspace.announce("Copied the command." + " It needs the settings file too." * needs_file)

        workspace.read(
            self, lambda: repeat_command(str(project.path), record.study, settings_of(record)), copy
        )

    def _save(self, what: str, write: Callable[[Progress], Path]) -> None:
        # The workspace owns the job, so it is announced even if another run has been opened meanwhile.
        workspace = self._workspace
        workspace.submit(
            workspace, f"Saving {what}", write, lambda path: workspace.announce(f"Saved {what} to {path}.")
        )
