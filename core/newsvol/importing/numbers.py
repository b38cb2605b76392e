"""Numbers as people and vendors write them: $1,004.75, 1.004,75, 845.3K, (0.31), 0.3%."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.importing.headings import vocabulary
from newsvol.importing.table import TEXT, flags

_DECORATION = (
    r"[\s\x{a0}\x{202f}\x{2009}'’$€£¥￥₹₩円株\"=]|^\s*(us|hk|[acr])\$|\b(usd|eur|gbp|jpy|chf|cad|aud)\b"
)
_NUMBER = r"^(?P<figure>[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(?P<scale>[kmbt%万億]|bn|mn|mm|mio|mrd|tsd)?$"
_SCALES = {"": 0, "%": -2, "k": 3, "tsd": 3, "万": 4, "億": 8, "t": 12}
_SCALES |= dict.fromkeys(("m", "mn", "mm", "mio"), 6) | dict.fromkeys(("b", "bn", "mrd"), 9)
# A mark is decimal where it cannot set off thousands, and the other is where it does so twice.
_SHOWS_DECIMAL = (
    r"\d{m}(\d\d?|\d{{4,}})([^\d.,]|$)"  # 1.5, 1.2345
    r"|(^|[^\d.,])(0|\d{{4,}}|){m}\d"  # 0.123, 1234.567
    r"|\d{o}\d{{3}}{m}\d"  # 1,234.567
    r"|\d{o}\d{{2,3}}{o}\d{{3}}"  # 1,234,567
)
_MARKS = {"point": (r"\.", ","), "comma": (",", r"\.")}


@dataclass(frozen=True)
class Numbers:
    """NaN where there is no value; `unreadable` marks the cells among those that held something else."""

    values: np.ndarray
    unreadable: np.ndarray
    has_percent_signs: bool = False


def decimal_marks(cells: pa.Array) -> dict[str, int]:
    """How many of the cells show that the decimal mark is a "point", and how many a "comma"."""
    patterns = {mark: _SHOWS_DECIMAL.format(m=own, o=other) for mark, (own, other) in _MARKS.items()}
    return {mark: pc.match_substring_regex(cells, pattern).true_count for mark, pattern in patterns.items()}


def read_numbers(cells: pa.Array, mark: str) -> Numbers:
    """Read a column whose decimal mark is a "point" or a "comma"."""
    if cells.type != TEXT:
        return _finite(cells.cast(pa.float64(), safe=False))
    if mark == "point":
        try:
            blank = pc.equal(cells, "")
            return _finite((pc.if_else(blank, None, cells) if blank.true_count else cells).cast(pa.float64()))
        except pa.ArrowInvalid:
            pass
    distinct = cells.dictionary_encode()
    read = _read_decorated(distinct.dictionary, mark)
    rows = distinct.indices.to_numpy()
    return Numbers(read.values[rows], read.unreadable[rows], read.has_percent_signs)


def share_numeric(cells: list[str]) -> float:
    """Of the cells that are not marked as missing, the share that are numbers under either decimal mark."""
    column = pa.array(cells, TEXT)
    unreadable = read_numbers(column, "point").unreadable
    if not unreadable.any():
        return 1.0 if cells else 0.0
    unreadable = unreadable & read_numbers(column, "comma").unreadable
    given = sum(cell.lower() not in vocabulary()["signs"]["missing"] for cell in cells)
    return 1 - int(unreadable.sum()) / given


def _finite(numbers: pa.Array) -> Numbers:
    values = numbers.to_numpy(zero_copy_only=False)
    infinite = np.isinf(values)
    return Numbers(np.where(infinite, np.nan, values) if infinite.any() else values, infinite)


def _read_decorated(cells: pa.Array, mark: str) -> Numbers:
    decimal, thousands = _MARKS[mark]
    text = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(cells, "NFKC")))
    missing = flags(pc.is_in(text, pa.array(vocabulary()["signs"]["missing"], TEXT)))
    # Google Trends writes "less than 1", which is taken as the middle of that range.
    text = pc.replace_substring_regex(text, r"^(< ?1|1 ?未満)$", "0.5" if mark == "point" else "0,5")
    for pattern, replacement in ((_DECORATION, ""), ("[−–▲△]", "-"), (r"^\((.*)\)$|^([^-].*)-$", r"-\1\2")):
        text = pc.replace_substring_regex(text, pattern, replacement)
    grouped = pc.match_substring_regex(
        text, rf"^[+-]?[1-9]\d{{0,2}}({thousands}\d{{2,3}})*{thousands}\d{{3}}(\D|$)"
    )
    stray = pc.and_not(pc.match_substring_regex(text, thousands), grouped)
    text = pc.replace_substring_regex(pc.replace_substring_regex(text, thousands, ""), decimal, ".")
    found = pc.extract_regex(pc.if_else(stray, None, text), _NUMBER)
    figures = pc.struct_field(found, "figure").cast(pa.float64()).to_numpy(zero_copy_only=False)
    scales = pc.index_in(pc.struct_field(found, "scale"), pa.array(_SCALES, TEXT)).fill_null(0).to_numpy()
    powers = np.array(list(_SCALES.values()))[scales]
    # Whole powers and a final rounding keep 845.3K at 845300 and 0.3% at 0.003 exactly.
    with np.errstate(over="ignore"):
        scaled = np.round(figures * 10.0 ** np.maximum(powers, 0), 4)
        values = np.select([powers > 0, powers < 0], [scaled, np.round(figures / 100, 14)], figures)
    values[np.isinf(values)] = np.nan
    return Numbers(values, np.isnan(values) & ~missing, bool((powers < 0).any()))
