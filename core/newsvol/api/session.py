"""A project file, and the workers that its Python user has chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import working
from newsvol.store.project import Project

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Session:
    file: Project
    workers: int | None
    scheduler: str | None

    def work(self, function: Callable[..., Outcome], *arguments: Any, **options: Any) -> Outcome:
        """`function(project, *arguments, progress=..., **options)`. No worker outlives the call."""
        if self.workers is not None and self.workers < 1:
            raise NewsVolError(f"There must be at least one worker, not {self.workers}.")
        with working(None, self.workers, self.scheduler) as progress:
            return function(self.file, *arguments, progress=progress, **options)
