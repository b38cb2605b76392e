"""How large and how deep an imported file may be. Each limit is checked before the memory is spent."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from newsvol.errors import NewsVolError

MAX_BYTES = 2 * 10**9
# Data files shrink some 3 to 30 times. Whatever swells far beyond that is refused before it fills memory.
MAX_SWELLING = 200
ALWAYS_ALLOWED_BYTES = 100 * 10**6
MAX_ARCHIVE_DEPTH = 3
MAX_FOLDER_DEPTH = 30
MAX_FILES = 2 * 10**6
MAX_FIELD_BYTES = 8 * 2**20
MAX_COLUMNS = 50_000
MAX_PARQUET_CELLS = 500 * 10**6
# Short rows and absent keys become empty cells, which cost memory that the file's size does not show.
MAX_EMPTY_CELLS = 100 * 10**6
# The JSON parser's own limit.
MAX_NESTING = 200
MAX_ENTITY_LENGTH = 100


class PastLimit(NewsVolError):
    """Raised where the file's name is not known. The message is a sentence that lacks it as its subject."""


def check_files(name: str, count: int) -> None:
    if count > MAX_FILES:
        raise NewsVolError(f"{name} holds more than {MAX_FILES:,} files. Import it in parts.")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise PastLimit(f"has more than {MAX_COLUMNS:,} columns. Split it, or give it a row for each ticker.")


def check_empty_cells(count: int) -> None:
    if count > MAX_EMPTY_CELLS:
        raise PastLimit(
            f"has rows so unlike each other that more than {MAX_EMPTY_CELLS:,} cells would be empty. Split it."
        )


def too_deep() -> PastLimit:
    return PastLimit(f"is nested more than {MAX_NESTING} levels deep. Save it as a flat table.")


def check_fields(heading: str, cells: pa.Array) -> None:
    long = pa.types.is_large_string(cells.type) and cells.nbytes > MAX_FIELD_BYTES
    if long and (pc.max(pc.binary_length(cells)).as_py() or 0) > MAX_FIELD_BYTES:
        raise PastLimit(f"has a cell longer than {MAX_FIELD_BYTES // 2**20} MB under '{heading[:40]}'.")


def check_entities(xml: bytes) -> None:
    """Old feeds declare letters such as &nbsp; for themselves, which is harmless."""
    for _, text in re.findall(rb"""<!ENTITY\s+(?:%\s+)?\S+\s+(["'])((?s:.*?))(?:\1|\Z)""", xml):
        if len(text) > MAX_ENTITY_LENGTH or re.search(rb"[&%][^\s;&%]*;", re.sub(rb"^&#\w+;$", b"", text)):
            raise PastLimit(
                f"declares an XML entity that is longer than {MAX_ENTITY_LENGTH} characters or made of others."
            )
