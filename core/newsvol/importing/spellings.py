"""Reading dates and clock times in any spelling, a column at a time.

A column has few *shapes*, which are its values with every digit made a 9. Each shape is studied once, to find
where its year, month and so on stand; the digits of all values of that shape are then read by position.
"""

import re
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.importing.headings import meanings, vocabulary
from newsvol.importing.options import zone_named

NO_OFFSET = 9999
DAY_SECONDS = 86_400
EXCEL_EPOCH = -25_569
FIRST_YEAR, LAST_YEAR = 1850, 2100
_LONGEST_SPELLING = 70
_NINES = bytes.maketrans(b"012345678", b"999999999")

_NOON = r"(?:\s*(?P<noon>[ap])\.?m(?:\b\.?|(?=[ecmp][sd]?t\b)))"
_OFFSET = r"(?:\s*(?:gmt|utc)?\s*(?P<sign>[+-])(?P<east>99?)(?::?(?P<east_minute>99))?(?![9/.-]))?"
_CLOCKS = [
    re.compile(clock + _OFFSET)
    for clock in (
        rf"(?<![9+])(?P<hour>99?)[:h時](?P<minute>99)(?:[:分](?P<second>99)(?:[.,:]9+)?)?{_NOON}?",
        r"(?:(?<=^9{8})|(?<=^9999-99-99))[ t_-]*(?P<hour>99)(?P<minute>99)(?P<second>99)?(?:[. ]9{3,})?(?!9)",
        rf"(?<![9.])(?P<hour>99?)(?:\.(?P<minute>99))?{_NOON}",
        r"(?<=9{4}[ ,]) ?(?P<hour>99?)\.(?P<minute>99)(?:\.(?P<second>99))?(?![9.])",
    )
]


@dataclass(frozen=True)
class _Spelling:
    """Where each part of a shape stands, in bytes, and what its words said."""

    spans: dict[str, tuple[int, int]]
    month: int = 0
    noon: str = ""
    sign: int = 0
    zone: int | str | None = None
    dotted: bool = False


@dataclass(frozen=True)
class Parts:
    """The parts of each value. `year` is 0 where no date was read, and `day` is 0 for a whole month.

    Where `unordered`, `day` and `month` are merely the first and second number. `clock` is in seconds, or -1.
    `offset` is in minutes east of UTC; `place` indexes `places` where a value names its zone, else -1.
    A `counted` value was a number of seconds since 1970, and a `bare` one a number that need not be a date.
    """

    year: np.ndarray
    month: np.ndarray
    day: np.ndarray
    clock: np.ndarray
    offset: np.ndarray
    place: np.ndarray
    unordered: np.ndarray
    short_year: np.ndarray
    dotted: np.ndarray
    counted: np.ndarray
    bare: np.ndarray
    places: list[str]

    @classmethod
    def blank(cls, length: int) -> "Parts":
        def filled(value: int, dtype: type) -> np.ndarray:
            return np.full(length, value, dtype)

        dates = (filled(0, np.int16), filled(0, np.int8), filled(0, np.int8))
        clocks = (filled(-1, np.int32), filled(NO_OFFSET, np.int16), filled(-1, np.int16))
        unordered, short_year, dotted, counted, bare = np.zeros((5, length), bool)
        return cls(*dates, *clocks, unordered, short_year, dotted, counted, bare, [])

    def window(self, rows: slice) -> "Parts":
        """A view of some rows; writing to it writes here."""
        arrays = {part.name: getattr(self, part.name)[rows] for part in fields(self) if part.name != "places"}
        return Parts(**arrays, places=self.places)

    @property
    def plausible(self) -> np.ndarray:
        """Whether each value could be a date, in one order or the other."""
        month = np.where(self.unordered, np.minimum(self.day, self.month), self.month)
        years = (self.year >= FIRST_YEAR) & (self.year <= LAST_YEAR)
        return years & (month >= 1) & (month <= 12) & (np.maximum(self.day, self.month) <= 31)


def read_parts(cells: pa.Array, into: Parts | None = None) -> Parts:
    """Take each cell apart."""
    parts = into or Parts.blank(len(cells))
    if not len(cells):
        return parts
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
    _, offsets, buffer = cells.buffers()
    starts = np.frombuffer(offsets, np.int64)[cells.offset : cells.offset + len(cells) + 1]
    data = buffer[starts[0] : starts[-1]].to_pybytes()
    starts = starts - starts[0]
    nines = [None, pa.py_buffer(starts), pa.py_buffer(data.translate(_NINES))]
    shapes = pa.Array.from_buffers(pa.large_string(), len(cells), nines).dictionary_encode()
    codes = shapes.indices.to_numpy()
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    for shape, rows in zip(shapes.dictionary.to_pylist(), groups, strict=True):
        if 0 < len(shape) <= _LONGEST_SPELLING and (spelling := _study(shape)):
            windows = np.lib.stride_tricks.sliding_window_view(
                np.frombuffer(data, np.uint8), len(shape.encode())
            )
            _fill(parts, rows, windows[starts[rows]], spelling)
    return parts


def are_dates(cells: list[str]) -> np.ndarray:
    """Whether each cell is a date beyond doubt, which a number of five or six digits is not."""
    parts = read_parts(pa.array(cells, pa.large_string()))
    return parts.plausible & ~parts.bare


def _fill(parts: Parts, rows: np.ndarray, characters: np.ndarray, spelling: _Spelling) -> None:
    spans = spelling.spans

    def number(name: str) -> np.ndarray:
        value = np.zeros(len(rows), np.int64 if name in ("count", "fraction") else np.int32)
        for position in range(*spans.get(name, (0, 0))):
            value = value * 10 + (characters[:, position] - ord("0"))
        return value

    # Twelve digits are either YYYYMMDDHHMM or the milliseconds of a day before September 2001.
    if "count" in spans and not ("year" in spans and np.isin(number("year") // 100, (19, 20)).all()):
        _fill_from_seconds(parts, rows, number("count"))
        parts.offset[rows], parts.counted[rows] = 0, True
        return
    if "serial" in spans:
        start, end = spans.get("fraction", (0, 0))
        clock = np.rint(number("fraction") / 10 ** (end - start) * DAY_SECONDS).astype(np.int64)
        _fill_from_seconds(
            parts, rows, (number("serial").astype(np.int64) + EXCEL_EPOCH) * DAY_SECONDS + clock
        )
        parts.clock[rows[clock == 0]], parts.bare[rows] = -1, True
        return
    year = number("year")
    if "year" in spans and spans["year"][1] - spans["year"][0] == 2:
        year, parts.short_year[rows] = full_year(year), True
    if "hour" in spans:
        hour, minute, second = number("hour"), number("minute"), number("second")
        if spelling.noon:
            hour = np.where(hour > 12, hour, hour % 12 + 12 * (spelling.noon == "p"))
        clock = hour * 3600 + minute * 60 + second
        possible = (clock <= DAY_SECONDS) & (minute < 60) & (second <= 60)
        parts.clock[rows], year = np.where(possible, clock, -1), year * possible
    day = number("day") + number("first")
    parts.year[rows] = year * (day > 0) if {"day", "first"} & spans.keys() else year
    parts.month[rows], parts.day[rows] = spelling.month or number("month"), day
    parts.unordered[rows], parts.dotted[rows] = "first" in spans, spelling.dotted
    parts.bare[rows] = spans.keys() == {"year", "month"} and (spelling.dotted or characters.shape[1] == 6)
    if spelling.sign:
        parts.offset[rows] = spelling.sign * (number("east") * 60 + number("east_minute"))
    elif isinstance(spelling.zone, int):
        parts.offset[rows] = spelling.zone
    elif spelling.zone:
        if spelling.zone not in parts.places:
            parts.places.append(spelling.zone)
        parts.place[rows] = parts.places.index(spelling.zone)


def full_year(year: np.ndarray) -> np.ndarray:
    """Two-digit years run from 1950 to 2049."""
    return year + np.where(year < 50, 2000, 1900)


def _fill_from_seconds(parts: Parts, rows: np.ndarray, seconds: np.ndarray) -> None:
    days = (seconds // DAY_SECONDS).astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    parts.year[rows], parts.month[rows] = months.astype(int) // 12 + 1970, months.astype(int) % 12 + 1
    parts.day[rows], parts.clock[rows] = (days - months).astype(int) + 1, seconds % DAY_SECONDS


@lru_cache(maxsize=8192)
def _study(shape: str) -> _Spelling | None:
    text = shape.lower()
    if number := re.fullmatch(r"\s*(9{5,19})(?:[.,](9+))?\s*", text):
        return _study_number(number)
    spans: dict[str, tuple[int, int]] = {}
    said: dict[str, str | None] = {}
    zone: int | str | None = None
    month = 0
    if clock := next(filter(None, (pattern.search(text) for pattern in _CLOCKS)), None):
        said = clock.groupdict()
        spans = {name: clock.span(name) for name, digits in said.items() if digits and digits[0] == "9"}
        text = _without(text, clock)
    if (place := re.search(r"[a-z]+/[a-z_/]+", text)) and zone_named(place[0]):
        zone, text = place[0], _without(text, place)
    if said.get("sign") and (remark := re.search(r"\(.*\)", text)):
        text = _without(text, remark)
    for word in re.findall(r"[^\W\d_]+", text):
        if word in meanings("months") and not month:
            month = int(meanings("months")[word])
        elif word in vocabulary()["zones"]:
            zone = vocabulary()["zones"][word]
        elif word in ("午前", "午後"):
            said["noon"] = "a" if word == "午前" else "p"
        elif word not in vocabulary()["dates"]["fillers"]:
            return None
    date = _date_spans([digits.span() for digits in re.finditer("9+", text)], month)
    if date is None or not (date or clock):
        return None
    in_bytes = {
        name: (len(shape[:start].encode()), len(shape[:end].encode()))
        for name, (start, end) in (spans | date).items()
    }
    sign = {"+": 1, "-": -1}.get(said.get("sign") or "", 0)
    return _Spelling(
        in_bytes, month, said.get("noon") or "", sign, zone, dotted="9." in text or "9,9" in text
    )


def _without(text: str, found: re.Match[str]) -> str:
    return text[: found.start()] + " " * len(found[0]) + text[found.end() :]


def _study_number(number: re.Match[str]) -> _Spelling | None:
    start, end = number.span(1)
    length = end - start
    if length == 5:
        fraction = (
            {"fraction": (number.start(2), min(number.end(2), number.start(2) + 10))} if number[2] else {}
        )
        return _Spelling({"serial": (start, end)} | fraction)
    spans = _packed(start, end) if length in (6, 8, 12, 14) and len(number[2] or "") <= 1 else {}
    if length in (9, 10, 12, 13, 16, 18, 19):
        spans["count"] = (start, end - (length - 9) // 3 * 3)
    return _Spelling(spans, dotted=length == 6) if spans else None


def _packed(start: int, end: int) -> dict[str, tuple[int, int]]:
    """The parts of YYYYMMDDHHMMSS, or of as much of it as there is."""
    edges = [start, *range(start + 4, end + 1, 2)]
    return dict(zip(("year", "month", "day", "hour", "minute", "second"), pairwise(edges), strict=False))


def _date_spans(numbers: list[tuple[int, int]], month: int) -> dict[str, tuple[int, int]] | None:
    lengths = "".join(str(min(end - start, 9)) for start, end in numbers)
    if lengths == "8" and not month:
        return _packed(*numbers[0])
    named = {"4[12]": "year day", "[12][24]": "day year", "4": "year"}
    numeric = {
        "4[12][12]": "year month day",
        "[12][12][24]": "first month year",
        "4[12]": "year month",
        "": "",
    }
    for pattern, names in (named if month else numeric).items():
        if re.fullmatch(pattern, lengths):
            return dict(zip(names.split(), numbers, strict=True))
    return None
