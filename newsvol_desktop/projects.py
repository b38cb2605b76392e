"""The ways into a project, which the menus, Home and the empty panes all offer."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from newsvol.jobs.progress import Progress
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.workspace import PROJECT_SUFFIX, Workspace

DEMO_JOB = "Writing the simulated market"


def new_project(parent: QWidget, workspace: Workspace, files: list[Path] | None = None) -> None:
    """Ask where to keep a project, and go on to import any files into it."""
    name = f"{files[0].name.partition('.')[0] if files else 'Project'}{PROJECT_SUFFIX}"
    if path := dialogs.choose_target(parent, "New project", name, dialogs.PROJECTS, replace=False):
        workspace.open_project(path, create=True, then=lambda: workspace.go("import", files))


def open_project(parent: QWidget, workspace: Workspace) -> None:
    for path in dialogs.choose_files(parent, "Open a project", dialogs.PROJECTS):
        workspace.open_project(path)


def open_demo(workspace: Workspace) -> None:
    """Open the simulated market, writing it first if this user has none."""
    path = workspace.preferences.demo_path

    def write(progress: Progress) -> None:
        from newsvol.demo import write_demo

        # A project that was cut short by a crash must not pass for the demo at the next launch.
        draft = path.with_suffix(".draft")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        write_demo(draft, progress=progress)
        draft.rename(path)

    def enter(_: object = None) -> None:
        workspace.open_project(path, then=lambda: workspace.go("home"))

    if path.exists():
        enter()
    elif all(job.title != DEMO_JOB for job in workspace.jobs.waiting):
        workspace.submit(workspace, DEMO_JOB, write, enter)
