"""Clean rows of news."""

import html
import re
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.importing import headings
from newsvol.importing.draft import SLICE_ROWS, Draft, tidy
from newsvol.importing.stamps import read_stamps, reject_year_jumps, time_or_date
from newsvol.importing.table import TEXT, flags
from newsvol.importing.tickers import clean_tickers

LONGEST_HEADLINE = 300
# Only HTML's own tags are markup: newswires put tickers such as <QVLT.N> in the same brackets.
_BLOCKS = (
    "p|br|hr|div|li|ul|ol|dl|dd|dt|h[1-6]|table|tbody|thead|tr|td|th|blockquote|pre|figure|figcaption"
    "|section|article|html|body|head|header|footer"
)
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|img|sup|sub|small|code|abbr|cite|mark|time|meta|link|iframe|video"
    "|source|picture|center"
)
_MARKUP = (
    (r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|<!\[CDATA\[|\]\]>", ""),
    (rf"(?i)</?({_BLOCKS})(\s[^<>]*)?/?>", "\n"),
    (rf"(?i)</?({_INLINE})(\s[^<>]*)?/?>", ""),
)
_ENTITY = r"&(#\d+|#[xX][0-9a-fA-F]+|[A-Za-z]\w+);"
_ODD_SPACE = r"[\x00-\x09\x0b-\x1f\x{a0}]"
_NO_TEXT = pa.array(
    ["", "0", "-", "nan", "NaN", "null", "NULL", "None", "NA", "N/A", "#N/A", "[Removed]"], TEXT
)
_SWALLOWED_ROW = r"\n[^\n]*(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})[^\n]*[,;\t|]"


def clean_news(draft: Draft) -> pd.DataFrame:
    """A row for each record; the store merges those of one story."""
    numbered = [
        column for column, name in enumerate(draft.table.headings) if re.fullmatch(r"(?i)top ?\d+", name)
    ]
    if len(numbered) > 1 and "headline" not in draft.options.columns:
        draft.stack("rank", [(draft.table.headings[column], {"headline": column}) for column in numbered])
    draft.require("headline", "body")
    stamps = read_stamps(draft)
    headlines, bodies = _headlines_and_bodies(draft)
    draft.reject(flags(headlines.is_null()), "No headline")
    # Under a heading for one ticker, "BRK B" is a share class and not two tickers.
    if headings.matches([draft.heading("tickers")], "prices", "ticker"):
        draft.rewrite(
            "tickers",
            _where(draft.text("tickers"), "^[A-Z]+ [AB]$", lambda some: _replaced(some, (" ", "."))),
        )
    tickers = draft.labels("tickers", clean_tickers)
    if draft.options.ticker or "tickers" not in draft.columns:
        tickers = tickers.fillna(draft.sole_ticker() or "")
    tickers = tickers.fillna("")
    reject_year_jumps(draft, stamps.days, tickers)
    sources = draft.labels("source", _label)
    if draft.options.name:
        draft.settle("name", draft.options.name, "options")
        sources = sources.fillna(draft.options.name)
    return pd.DataFrame(
        time_or_date(stamps, draft)
        | {
            "tickers": tickers,
            "headline": pd.Series(headlines, dtype="str"),
            "body": pd.Series(bodies, dtype="str"),
            "source": sources,
            "topic": draft.labels("topic", _label),
            "importance": _importance(draft),
        },
        copy=False,
    )


def _label(text: str) -> str | None:
    return None if text.strip().lower() in headings.vocabulary()["signs"]["missing"] else tidy(text)


def _headlines_and_bodies(draft: Draft) -> tuple[pa.Array, pa.Array]:
    bodies = _fullest_body(draft)
    if "headline" in draft.columns:
        cells = draft.text("headline")
        if draft.table.delimiter:
            swallowed = flags(pc.match_substring_regex(cells, _SWALLOWED_ROW))
            draft.reject(swallowed, "A quote that is never closed joins this row to the next")
        return _in_slices(_one_line, cells, draft), bodies
    draft.notes.append(
        f"There is no headline column, so each headline is the beginning of '{draft.heading('body')}'."
    )
    short = pc.less_equal(pc.utf8_length(bodies), LONGEST_HEADLINE)
    opening = pc.utf8_slice_codeunits(bodies, 0, LONGEST_HEADLINE)
    sentence = pc.replace_substring_regex(opening, r"(?s)^(.{40,}?(?:[a-z]{3}[.!?]\s|[。\n])).*", r"\1")
    headlines = _in_slices(_one_line, pc.if_else(short, bodies, sentence).fill_null(""), draft)
    return headlines, pc.if_else(short, None, bodies)


def _fullest_body(draft: Draft) -> pa.Array:
    """Row by row, the longest of the texts that the file gives, such as an article and its summary."""
    if "body" not in draft.columns:
        return pa.nulls(len(draft), TEXT)
    others = [] if "body" in draft.options.columns else headings.matches(draft.table.headings, "news", "body")
    fullest = _in_slices(_paragraphs, draft.text("body"), draft)
    for column in others:
        beside = draft.table.headings[column].rpartition(".")[0] == draft.heading("body").rpartition(".")[0]
        if beside and column not in draft.columns.values():
            text = _in_slices(_paragraphs, draft.table.text(column), draft)
            longer = pc.greater(pc.binary_length(text).fill_null(0), pc.binary_length(fullest).fill_null(0))
            fullest = pc.if_else(longer, text, fullest)
    return fullest


def _in_slices(clean: Callable[[pa.Array], pa.Array], cells: pa.Array, draft: Draft) -> pa.Array:
    """Clean text a few megabytes at a time, and make missing what is no text."""
    step = max(1, min(SLICE_ROWS, len(cells) * 4_000_000 // max(1, cells.nbytes)))
    pieces = []
    for start in range(0, len(cells), step):
        draft.progress.check()
        text = clean(cells[start : start + step])
        empty = pc.is_in(text, _NO_TEXT)
        pieces.append(pc.if_else(empty, None, text) if empty.true_count else text)
    return pa.concat_arrays(pieces)


def _where(cells: pa.Array, pattern: str, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Change only the cells that match, which is far quicker than rewriting all."""
    found = pc.match_substring_regex(cells, pattern)
    return pc.replace_with_mask(cells, found, change(cells.filter(found))) if found.true_count else cells


def _replaced(cells: pa.Array, *rules: tuple[str, str]) -> pa.Array:
    for pattern, replacement in rules:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def _without_markup(cells: pa.Array) -> pa.Array:
    def unescape(some: pa.Array) -> pa.Array:
        decode = re.compile(_ENTITY).sub
        return pa.array(
            [decode(lambda entity: html.unescape(entity[0]), text) for text in some.to_pylist()], TEXT
        )

    return _where(_where(cells, "<", lambda some: _replaced(some, *_MARKUP)), _ENTITY, unescape)


def _one_line(cells: pa.Array) -> pa.Array:
    def rewrite(some: pa.Array) -> pa.Array:
        # Headlines scraped by Python 2 come wrapped as b'...'.
        some = _replaced(_without_markup(some), (r"""^b'(.*)'$|^b"(.*)"$""", r"\1\2"))
        return _replaced(some, (rf"({_ODD_SPACE}|\s)+", " "))

    return pc.utf8_trim_whitespace(_where(cells, rf"""<|{_ENTITY}|{_ODD_SPACE}|\n|  |^b['"]""", rewrite))


def _paragraphs(cells: pa.Array) -> pa.Array:
    def rewrite(some: pa.Array) -> pa.Array:
        rules = (
            (r"\r\n?", "\n"),
            (rf"{_ODD_SPACE}", " "),
            ("  +", " "),
            (r" \n ?|\n ", "\n"),
            (r"\n{3,}", "\n\n"),
        )
        return _replaced(_without_markup(some), *rules)

    return pc.utf8_trim_whitespace(_where(cells, rf"<|{_ENTITY}|{_ODD_SPACE}|  | \n|\n |\n\n\n", rewrite))


def _importance(draft: Draft) -> np.ndarray:
    """From 1 (low) to 4 (top). Any other scale is left out whole, since its 3 need not be this 3."""
    if "importance" not in draft.columns:
        return np.full(len(draft), np.nan)
    given = draft.labels("importance", _label)
    levels = draft.labels(
        "importance", lambda text: headings.meanings("importance").get(headings.key(text.removesuffix(".0")))
    )
    unknown = given[levels.isna() & given.notna() & draft.kept]
    if len(unknown):
        other_scale = unknown.str.fullmatch(r"-?[\d.,]+").any()
        draft.notes.append(
            f"Importance runs from 1 to 4 or from low to top, and '{draft.heading('importance')}' has "
            f"'{unknown.iloc[0][:40]}', so {'the column' if other_scale else 'such values'} went unused."
        )
        if other_scale:
            return np.full(len(draft), np.nan)
    return levels.astype(float).to_numpy()
