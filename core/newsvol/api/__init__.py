"""The Python interface: a thin face on what the window and the command line call. See docs/python.md."""

import os
from pathlib import Path

from newsvol.api.findings import Finding
from newsvol.api.project import Project
from newsvol.api.runs import Run
from newsvol.api.session import Session
from newsvol.store.project import Project as ProjectFile

__all__ = ["Finding", "Project", "Run", "create_demo", "create_project", "open_project"]


def open_project(
    path: str | os.PathLike[str], *, workers: int | None = 1, scheduler: str | None = None
) -> Project:
    """One worker is this process, which suits a notebook or any script. More, or None for as many as cores
    and memory allow, are processes of their own: a script then needs `if __name__ == "__main__":`.
    """
    return Project(Session(ProjectFile.open(Path(path).expanduser()), workers, scheduler))


def create_project(
    path: str | os.PathLike[str], *, workers: int | None = 1, scheduler: str | None = None
) -> Project:
    """An empty project. An existing file is never replaced."""
    return Project(Session(ProjectFile.create(Path(path).expanduser()), workers, scheduler))


def create_demo(
    path: str | os.PathLike[str],
    *,
    seed: int = 0,
    effect: bool = True,
    stocks: int = 30,
    years: int = 6,
    workers: int | None = 1,
) -> Project:
    """A project that holds a simulated market, with effects of news planted in it or none."""
    from newsvol.demo import write_demo

    write_demo(Path(path).expanduser(), seed, effect, stocks=stocks, years=years)
    return open_project(path, workers=workers)
