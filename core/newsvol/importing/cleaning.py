"""From one table to its clean rows, by the rules of its kind."""

from collections.abc import Callable

import pandas as pd

from newsvol.importing.columns import recognise_columns
from newsvol.importing.draft import Draft
from newsvol.importing.lists import clean_companies, clean_wordlist
from newsvol.importing.news import clean_news
from newsvol.importing.options import ImportOptions
from newsvol.importing.prices import clean_bars, clean_prices
from newsvol.importing.realized import clean_realized
from newsvol.importing.recognise import recognise_kind
from newsvol.importing.series import clean_factors, clean_series, clean_trends
from newsvol.importing.surprises import clean_surprises
from newsvol.importing.table import Table
from newsvol.jobs.progress import Progress

_CLEANERS: dict[str, Callable[[Draft], pd.DataFrame]] = {
    "news": clean_news,
    "prices": clean_prices,
    "bars": clean_bars,
    "realized": clean_realized,
    "factors": clean_factors,
    "series": clean_series,
    "surprises": clean_surprises,
    "trends": clean_trends,
    "wordlist": clean_wordlist,
    "companies": clean_companies,
}


def draft_of(table: Table, options: ImportOptions, progress: Progress, one_of_many: bool) -> Draft:
    """Recognise the table's kind and columns."""
    kind = options.kind or recognise_kind(table, options)
    columns = recognise_columns(table, kind, options)
    draft = Draft(table, kind, columns.of, options, progress, one_of_many)
    draft.settle("kind", kind, "options" if options.kind else "file")
    if table.encoding:
        draft.settle("encoding", table.encoding, "options" if options.encoding else "file")
    if columns.by_content:
        taken = ", ".join(f"'{draft.heading(name)}' as {name}" for name in columns.by_content)
        draft.notes.append(f"Columns were recognised by their content: {taken}.")
    return draft


def clean(draft: Draft) -> pd.DataFrame:
    """A row for each of the draft's, once any wide table is made long; `draft.kept` says which count."""
    return _CLEANERS[draft.kind](draft)
