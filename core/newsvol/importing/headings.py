"""Vendors' headings and spellings, which are data: see `headings.toml` among the resources."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

# Readings from these on are looser, and count only where no closer one is found.
_UNPADDED, _END_OF_PATH = 3, 4


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads(files("newsvol_resources").joinpath("headings.toml").read_text("utf-8"))


def key(heading: str) -> str:
    """A heading without case, width, spaces and punctuation. A final sign, as in RS+, is spelled out."""
    text = unicodedata.normalize("NFKC", heading).casefold().strip()
    text = re.sub(r"(?<=\w)-$", "minus", re.sub(r"(?<=\w)\+$", "plus", text))
    return re.sub(r"[\W_]+", "", text)


def words(heading: str) -> list[str]:
    """The lower-case words of a heading, be it spaced, snake_case or camelCase."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


@lru_cache(maxsize=4096)
def readings(heading: str) -> tuple[str, ...]:
    """A heading's keys: whole; without numbering or remark; without zone; without padding; its path's end."""
    bare = re.sub(r"^\d+[a-z]?\. |[(\[（].*?[)\]）]", "", heading)
    zoneless = [word for word in words(bare) if word not in vocabulary()["heading_zones"]]
    unpadded = [word for word in zoneless if word not in vocabulary()["signs"]["padding"]]
    return tuple(
        map(key, (heading, bare, "".join(zoneless), "".join(unpadded), re.sub(r".*\.(?! )", "", bare)))
    )


def fields_of(kind: str) -> tuple[str, ...]:
    """The fields that a file of this kind can supply."""
    return tuple(vocabulary()["kinds"][kind])


@cache
def _ranks(kind: str, field: str) -> dict[str, int]:
    fields = vocabulary()["fields"]
    spellings = fields.get(kind, {}).get(field) or fields["all"][field]
    return {key(spelling): rank for rank, spelling in reversed(list(enumerate(spellings)))}


def matches(headings: Sequence[str], kind: str, field: str) -> list[int]:
    """The columns whose heading names the field, likeliest first."""
    ranks = _ranks(kind, field)
    found = sorted(
        (max(remove, _UNPADDED - 1), ranks[reading], remove, column)
        for column, heading in enumerate(headings)
        for remove, reading in enumerate(readings(heading))
        # "EPS Est" is known as it stands, so it is not EPS in Eastern time.
        if reading in ranks and _spellings(kind).isdisjoint(set(readings(heading)[:remove]) - {reading})
    )
    return list(dict.fromkeys(column for *_, column in found))


def field_named(heading: str, kind: str) -> str | None:
    return next((field for field in fields_of(kind) if matches([heading], kind, field)), None)


@cache
def _spellings(kind: str) -> frozenset[str]:
    return frozenset(spelling for field in fields_of(kind) for spelling in _ranks(kind, field))


@cache
def _known() -> frozenset[str]:
    spellings = set(meanings("categories")).union(*map(_spellings, vocabulary()["kinds"]))
    return frozenset(spelling for spelling in spellings if len(spelling.encode()) > 1)


def is_known(heading: str) -> bool:
    """Whether some kind knows the heading. Single letters do not count: they are tickers as often."""
    return len(heading) < 80 and not _known().isdisjoint(readings(heading)[:_END_OF_PATH])


@cache
def meanings(section: str) -> dict[str, str]:
    """For a section that lists spellings by meaning, the meaning of each spelling's key."""
    return {key(text): meaning for meaning, texts in vocabulary()[section].items() for text in texts}


@cache
def _sign(name: str) -> frozenset[str]:
    return frozenset(key(text) for text in vocabulary()["signs"][name])


def shows(sign: str, *headings: str) -> bool:
    """Whether any of the headings is listed under this sign."""
    return any(not _sign(sign).isdisjoint(readings(heading)[:_UNPADDED]) for heading in headings)
