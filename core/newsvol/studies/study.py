"""What a study declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from newsvol.jobs.progress import Progress
from newsvol.studies.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from newsvol.store.project import Project
    from newsvol.studies.dataset import Dataset
    from newsvol.studies.evidence import Evidence
    from newsvol.studies.outlook import Prospect
    from newsvol.studies.plots import Plot
    from newsvol.studies.result import Result, Table


def deferred(module: str, function: str) -> Callable[..., Any]:
    """A function whose module loads at the first call: forms and help pages need no numerical library."""
    return partial(_call, module, function)


def _call(module: str, function: str, *arguments: Any) -> Any:
    return getattr(import_module(module), function)(*arguments)


def computed(module: str, function: str) -> Callable[..., Any]:
    """`deferred`, and on one thread like a worker's task, so that the machine's size changes no digit."""
    return partial(_compute, module, function)


def _compute(module: str, function: str, *arguments: Any) -> Any:
    # The limit reaches only the libraries that are loaded by then.
    import_module(module)
    with threadpool_limits(1):
        return _call(module, function, *arguments)


def no_origins(*_: Any) -> "np.ndarray":
    """The `origins` of a study that only describes."""
    raise ValueError("this study makes no forecasts")


@dataclass(frozen=True)
class Need:
    """Data that a study uses: any one of `kinds` meets the need."""

    label: str
    kinds: tuple[str, ...]
    required: bool = True


@dataclass(frozen=True)
class Study:
    """`run(data, settings, progress)` gives the result, and `origins(rows, data, settings)` the instant at
    which each row of its `forecasts` was made. `relabel(project, result)` puts in the names that the analyst
    has given to what the study found. `amend(result, settings, progress)` redoes the last steps of an
    earlier result, for settings that `builds_on` its own. `evidence(frames, settings)` gives the verdict's test,
    or None if the run could make none; `for_verdict(settings)` the quickest settings that give the same test.
    `outlook(data, settings, progress)` forecasts from the latest origin that the data allows.
    `plots(result, settings)` describes the main plots, and `main_tables(result, settings)` what a report prints.
    """

    name: str
    title: str
    question: str
    settings: type[Settings]
    needs: tuple[Need, ...]
    run: Callable[["Dataset", Any, Progress], "Result"]
    origins: Callable[["pd.DataFrame", "Dataset", Any], "np.ndarray"] = no_origins
    amend: Callable[["Result", Any, Progress], "Result"] | None = None
    relabel: Callable[["Project", "Result"], "Result"] = lambda _, result: result
    evidence: Callable[[dict[str, "pd.DataFrame"], Any], "Evidence | None"] = lambda *_: None
    for_verdict: Callable[[Any], Settings] = lambda settings: settings
    outlook: Callable[["Dataset", Any, Progress], "Prospect"] | None = None
    plots: Callable[["Result", Any], dict[str, "Plot"]] = lambda *_: {}
    main_tables: Callable[["Result", Any], dict[str, "Table"]] = lambda *_: {}

    @property
    def forecasts(self) -> bool:
        return self.origins is not no_origins

    @property
    def kinds(self) -> list[str]:
        """Every kind of data that can change the study's result."""
        return [kind for need in self.needs for kind in need.kinds]
