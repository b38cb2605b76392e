"""What a study declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from newsvol.jobs.progress import Progress
from newsvol.studies.settings import Settings

if TYPE_CHECKING:
    from newsvol.studies.dataset import Dataset
    from newsvol.studies.result import Result


@dataclass(frozen=True)
class Need:
    """Data that a study uses: any one of `kinds` meets the need."""

    label: str
    kinds: tuple[str, ...]
    required: bool = True


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    question: str
    settings: type[Settings]
    needs: tuple[Need, ...]
    run: Callable[["Dataset", Any, Progress], "Result"]

    @property
    def kinds(self) -> list[str]:
        """Every kind of data that can change the study's result."""
        return [kind for need in self.needs for kind in need.kinds]
