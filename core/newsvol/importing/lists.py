"""Clean rows of word lists and company names."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.errors import SettingError
from newsvol.importing import headings
from newsvol.importing.draft import Draft, tidy
from newsvol.importing.numbers import read_numbers, share_numeric
from newsvol.importing.sources import stem
from newsvol.importing.table import TEXT, flags
from newsvol.importing.tickers import clean_ticker

# Older editions of the Loughran-McDonald dictionary number the strength of a modal word.
_MODALS = {1: "strong_modal", 2: "moderate_modal", 3: "weak_modal"}


def clean_wordlist(draft: Draft) -> pd.DataFrame:
    """From a column of categories, a column for each category, signed scores, or a plain list."""
    table = draft.table
    by_category = {
        column: category
        for column, heading in enumerate(table.headings)
        if (category := headings.meanings("categories").get(headings.key(heading)))
    }
    if by_category and "category" not in draft.columns:
        if "word" in draft.columns or any(
            share_numeric(table.sample(column)) > 0.9 for column in by_category
        ):
            _stack_members(draft, by_category)
        else:
            draft.stack(
                "category", [(category, {"word": column}) for column, category in by_category.items()]
            )
    draft.require("word")
    words = draft.labels("word", lambda text: tidy(text).lower())
    draft.reject(words.isna(), "No word")
    draft.reject(words.str.match(r"[;#]"), "A comment")
    categories = _categories(draft)
    draft.reject(categories.isna(), "In no category")
    # The files of a folder, such as positive.txt and negative.txt, make one list, as do a workbook's sheets.
    name = draft.options.name or stem(table.name.removesuffix(f" [{table.sheet}]").partition("/")[0])
    draft.settle("name", name, "options" if draft.options.name else "file")
    return pd.DataFrame({"name": draft.labels("name").fillna(name), "word": words, "category": categories})


def _stack_members(draft: Draft, by_category: dict[int, str]) -> None:
    """A tick or a positive number, such as a year, marks a member; a negative year, a word since removed."""
    draft.require("word")
    words, blocks = draft.text("word"), []
    belongs = np.zeros(len(draft), bool)
    for column, category in by_category.items():
        read = read_numbers(draft.table.columns[column], "point")
        denied = flags(pc.match_substring_regex(draft.table.text(column), r"(?i)^\s*(false|no?)\s*$"))
        marks = np.where(read.unreadable & ~denied, 1, read.values)
        if words[-1].as_py().strip().lower() == "total" and marks[-1] == np.nansum(marks[:-1]):
            marks = np.append(marks[:-1], 0)
        members = (
            {name: marks == mark for mark, name in _MODALS.items()}
            if category == "modal"
            else {category: marks > 0}
        )
        belongs |= marks > 0
        blocks += list(members.items())
    rows = np.concatenate([np.flatnonzero(members) for _, members in blocks])
    categories = np.repeat([name for name, _ in blocks], [members.sum() for _, members in blocks])
    if not belongs.all():
        draft.notes.append(f"{np.sum(~belongs):,} words are in no category and were left out.")
    draft.become(
        {"word": words.take(rows), "category": pa.array(categories.tolist(), TEXT)}, draft.table.lines[rows]
    )


def _categories(draft: Draft) -> pd.Series:
    if "category" in draft.columns and share_numeric(draft.table.sample(draft.columns["category"])) > 0.9:
        draft.columns["score"] = draft.columns.pop("category")
    if "category" in draft.columns:
        categories = draft.labels("category", _category)
        return categories.where(draft.numbers("score") != 0)
    if "score" in draft.columns:
        draft.notes.append("Words that score above zero are positive, and those below negative.")
        return pd.Series(np.sign(draft.numbers("score"))).map({1: "positive", -1: "negative"}).astype("str")
    table = draft.table
    for title in (table.sheet, draft.options.name, stem(table.name), *(cells[0] for cells in table.titles)):
        said = headings.words(title or "")
        phrases = [*map("".join, pairwise(said)), *said]
        if category := next(filter(None, map(headings.meanings("categories").get, phrases)), None):
            draft.notes.append(f"The words are taken to be {category}, as '{title}' says.")
            break
    else:
        if table.sheet or not (category := _category(draft.options.name or "")):
            raise SettingError(
                "columns" if table.sheet else "name",
                f"{table.name} does not say the category of its words. Name it for that, such as negative.",
            )
    return pd.Series(category, index=range(len(draft)), dtype="str")


def _category(text: str) -> str:
    return headings.meanings("categories").get(headings.key(text)) or "_".join(text.lower().split())


def clean_companies(draft: Draft) -> pd.DataFrame:
    draft.require("ticker")
    draft.require("name", "aliases")
    tickers = draft.labels("ticker", clean_ticker)
    names = draft.labels("name")
    aliases = draft.labels("aliases", _aliases)
    draft.reject(tickers.isna(), "No ticker")
    draft.reject(names.isna() & aliases.isna(), "No name")
    return pd.DataFrame({"ticker": tickers, "name": names, "aliases": aliases})


def merge_companies(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each company: its first name, and all its other names as aliases."""
    company = rows["ticker"].to_numpy()
    merged = rows.groupby(company, sort=False).first()
    spelled = (
        (rows["name"].fillna("") + "; " + rows["aliases"].fillna(""))
        .groupby(company, sort=False)
        .agg("; ".join)
    )
    merged["aliases"] = [
        "; ".join(other for other in dict.fromkeys(names.split("; ")) if other and other != name) or None
        for name, names in zip(merged["name"], spelled, strict=True)
    ]
    return merged.reset_index(drop=True)


def _aliases(text: str) -> str:
    """Commas part the names only where nothing else does, and never before an ending such as Inc."""
    gap = r"[;|\n、]" if re.search(r"[;|\n、]", text) else r"(?i),(?!\s*(?:inc|ltd|llc|plc|co|corp|l\.?p)\b)"
    return "; ".join(filter(None, (name.strip(" []'\"") for name in re.split(gap, text))))
