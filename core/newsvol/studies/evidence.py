"""The one test on which a verdict rests, as numbers: what placebos, sweeps and the ledger compare."""

from dataclasses import dataclass

import pandas as pd

from newsvol.studies.result import Column


@dataclass(frozen=True, eq=False)
class Evidence:
    """`model` against its no-news `twin` on `target`.

    `effect`, which `measure` names and formats, and the t `statistic` are positive where news helped, and
    `p` is one-sided. `returns` are the model's net returns by date, as decimals, if the run trades.
    """

    model: str
    twin: str
    target: str
    measure: Column
    effect: float
    statistic: float
    p: float
    returns: pd.Series | None = None
