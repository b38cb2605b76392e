"""The look-ahead audit: run a study again on what was known at an instant, and compare its forecasts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.desk.hindsight import as_known_at
from newsvol.jobs.progress import Progress
from newsvol.studies.dataset import Dataset
from newsvol.studies.result import FORECAST_KEYS, Result
from newsvol.studies.settings import Settings
from newsvol.studies.study import Study

# Sums over more or fewer columns round differently, in single precision where a panel is held in it.
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Check:
    """Of the forecasts made by the instant, how many were `compared`, and how many `changed` or went missing."""

    instant: np.datetime64
    compared: int
    changed: int
    largest_change: float


def check_at(
    instant: np.datetime64,
    study: Study,
    data: Dataset,
    settings: Settings,
    result: Result,
    progress: Progress,
    scramble: np.random.Generator | None = None,
) -> Check:
    """Compare `result`, the study's on all the data, with its result on the data as known at the instant."""
    rows = result.tables["forecasts"].frame
    rows = rows[study.origins(rows, data, settings) <= instant]
    made, known = _by_key(rows), as_known_at(data, instant, scramble)

    def remake(settings: Settings) -> pd.Series:
        again = study.run(known, settings, progress).frames()
        return _by_key(pd.concat([again["forecasts"], again["pending"]])).reindex(made.index)

    remade = remake(settings)
    if remade.isna().any() and not settings.end:
        # With no end a study stops at its last story, which a quiet spell can put well before the instant.
        remade = remake(settings.model_copy(update={"end": rows["date"].max().date()}))
    same = np.isclose(remade, made, rtol=TOLERANCE, atol=TOLERANCE**2)
    return Check(instant, len(made), int((~same).sum()), float((remade - made).abs().max()))


def _by_key(rows: pd.DataFrame) -> pd.Series:
    return rows.astype(dict.fromkeys(FORECAST_KEYS[1:], str)).set_index(FORECAST_KEYS)["forecast"]
