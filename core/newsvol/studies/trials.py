"""What is remembered of a run or of a sweep's cell, even when its tables have gone."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from newsvol.evaluation.sharpe import Sharpe
from newsvol.studies.result import Column, Result
from newsvol.studies.settings import Settings
from newsvol.studies.study import Study


@dataclass(frozen=True)
class Outcome:
    """The numbers of a result's `Evidence`. They are None where no test was made, and `problem` may say why."""

    measure: Column | None = None
    effect: float | None = None
    statistic: float | None = None
    p: float | None = None
    sharpe: Sharpe | None = None
    problem: str = ""

    @classmethod
    def of(cls, study: Study, result: Result, settings: Settings) -> Self:
        found = study.evidence(result.frames(), settings)
        if found is None or not np.isfinite([found.effect, found.statistic, found.p]).all():
            return cls(problem=result.verdict if study.forecasts else "")
        sharpe = None if found.returns is None else Sharpe.of(np.asarray(found.returns))
        return cls(found.measure, float(found.effect), float(found.statistic), float(found.p), sharpe)

    def stored(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> Self:
        parts = {"measure": Column, "sharpe": Sharpe}
        return cls(**stored | {key: kind(**stored[key]) for key, kind in parts.items() if stored.get(key)})
