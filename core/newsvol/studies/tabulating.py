"""Picking out a result's tables and rows, and its funnel as a table."""

from collections.abc import Mapping
from dataclasses import astuple, replace
from typing import TypeVar

import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.funnel import Step
from newsvol.studies.result import Column, Result, Table

Named = TypeVar("Named")


def named(choices: Mapping[str, Named], name: str, kind: str) -> Named:
    if name not in choices:
        raise NewsVolError(f"There is no {kind} '{name}'. Choose from: {', '.join(choices)}.")
    return choices[name]


def funnel_table(steps: list[Step]) -> Table:
    frame = pd.DataFrame(map(astuple, steps), columns=["subject", "stage", "kept", "lost", "reason"])
    frame["lost"] = frame["lost"].astype("Int64").mask(frame["lost"] == 0)
    columns = {"subject": Column("Counting"), "lost": Column("Left out"), "reason": Column("Why")}
    return Table("From what was read to what was used", frame, columns)


def among(result: Result, *names: str) -> dict[str, Table]:
    """Those of the named tables that the result has."""
    return {name: result.tables[name] for name in names if name in result.tables}


def narrowed(table: Table, **wanted: object) -> Table:
    """The rows that have these values."""
    frame = table.frame
    for column, value in wanted.items():
        frame = frame[frame[column] == value]
    return replace(table, frame=frame)
