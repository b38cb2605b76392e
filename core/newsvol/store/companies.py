"""Editing the company names and aliases by which stories are tagged and masked."""

import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.store import imports
from newsvol.store.imports import ImportRecord
from newsvol.store.kinds import COMPANIES
from newsvol.store.project import Project


def save(project: Project, rows: pd.DataFrame) -> ImportRecord:
    """Give these tickers exactly these names and aliases, as a step that can be undone.

    A ticker whose name and aliases are both blank is removed. Tickers that are not among the rows stay.
    """
    edits = COMPANIES.conform(rows).fillna("").apply(lambda column: column.str.strip())
    if (edits["ticker"] == "").any():
        raise NewsVolError("Every company needs a ticker.")
    edits["ticker"] = edits["ticker"].str.upper()
    return imports.add(project, COMPANIES.name, edits, files=["Edited company names"], action="edit")
