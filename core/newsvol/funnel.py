"""The account that every import and run gives of what it left out, and why."""

from dataclasses import dataclass
from typing import SupportsInt


@dataclass(frozen=True)
class Step:
    """One stage of a funnel: `kept` things went on, and `lost` stopped here for `reason`."""

    subject: str
    stage: str
    kept: int
    lost: int = 0
    reason: str = ""


class Funnel:
    """Counts one subject (rows, stories, tickers) down from what was read to what was used."""

    def __init__(self, subject: str, read: SupportsInt, stage: str = "Read") -> None:
        self.steps = [Step(subject, stage, int(read))]

    def keep(self, stage: str, kept: SupportsInt, reason: str) -> None:
        """Record that `kept` reached `stage`; `reason` says what happened to the others."""
        last = self.steps[-1]
        lost = last.kept - int(kept)
        self.steps.append(Step(last.subject, stage, int(kept), lost, reason if lost else ""))
