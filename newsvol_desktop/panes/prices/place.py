"""What other panes send to the Prices pane."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Place:
    """A ticker, or with that `kind` a name of "series" or "trends", and a day to pick on its chart."""

    name: str
    day: pd.Timestamp | None = None
    kind: str = "prices"
