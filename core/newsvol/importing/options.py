"""What an analyst can state about a file that the file cannot tell."""

import codecs
import re
from datetime import timedelta, timezone, tzinfo
from functools import cache
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BaseModel, ConfigDict, Field

from newsvol.errors import SettingError
from newsvol.importing.headings import vocabulary, words
from newsvol.store.kinds import KINDS

RETURN_UNITS = ("percent", "decimal")
REALIZED_UNITS = (
    "percent-variance",
    "decimal-variance",
    "percent-volatility",
    "decimal-volatility",
    "annualised-percent-volatility",
    "annualised-decimal-volatility",
)
_OPTIONS_OF_KIND = {
    "news": ("ticker", "name", "timezone", "date_order", "exchange"),
    "prices": ("ticker", "date_order", "decimal", "exchange"),
    "bars": ("ticker", "timezone", "bar_label", "date_order", "decimal", "exchange"),
    "realized": ("ticker", "units", "date_order", "decimal", "exchange"),
    "factors": ("units", "date_order", "decimal"),
    "series": ("name", "date_order", "decimal"),
    "surprises": ("ticker", "name", "timezone", "date_order", "decimal"),
    "trends": ("name", "date_order", "decimal"),
    "wordlist": ("name",),
    "companies": (),
}


class ImportOptions(BaseModel):
    """Whatever is left as None is read from the file, or asked for with a `SettingError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    kind: str | None = Field(None, title="Kind", description="What the file holds.")
    ticker: str | None = Field(None, title="Ticker", description="The ticker of rows that name none.")
    name: str | None = Field(
        None, title="Name", description="The name of the series, word list, event, term or news source."
    )
    timezone: str | None = Field(
        None, title="Time zone", description="The zone of clock times that give none: Asia/Tokyo, UTC+8."
    )
    bar_label: Literal["start", "end", "last-minute"] | None = Field(
        None, title="Bar label", description="The moment of its bar that a stamp marks."
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(
        None, title="Date order", description="How to read a date such as 03/04/2024."
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, title="Decimal mark", description="How to read a number such as 1,234."
    )
    units: str | None = Field(None, title="Units", description="The units of factors or realized measures.")
    exchange: str | None = Field(None, title="Exchange", description="A code such as XNYS or XTKS.")
    encoding: str | None = Field(None, title="Encoding", description="The text encoding, such as cp932.")
    columns: dict[str, str] = Field(
        default_factory=dict,
        title="Columns",
        description='The heading of each field: "1", "2", ... in a file without headings, "" for none.',
    )

    def check(self) -> None:
        """Raise a `SettingError` for a value that no file could make sense of."""
        if self.kind is not None and self.kind not in KINDS:
            raise SettingError("kind", f"'{self.kind}' is not a kind of data. Choose {', '.join(KINDS)}.")
        if self.timezone and zone_named(self.timezone) is None:
            raise SettingError(
                "timezone",
                f"'{self.timezone}' is not a time zone. Give one such as America/New_York, UTC or UTC+8.",
            )
        if self.encoding:
            try:
                "".encode(codecs.lookup(self.encoding).name)
            except LookupError:
                raise SettingError(
                    "encoding", f"'{self.encoding}' is not a text encoding. Give one such as utf-8 or cp932."
                ) from None


def options_of(kind: str) -> tuple[str, ...]:
    """The options, beside `kind` and `columns`, that bear on a kind."""
    return (*_OPTIONS_OF_KIND[kind], "encoding")


@cache
def _places() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones()}


def zone_named(name: str) -> tzinfo | None:
    """The zone for an IANA name, an offset such as UTC+8, or letters such as ET, if it is one."""
    name = name.strip().casefold()
    if offset := re.fullmatch(r"(?:utc|gmt)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", name):
        east = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(east if offset[1] == "+" else -east)
    place = vocabulary()["heading_zones"].get(name) or _places().get(name)
    return ZoneInfo(place) if place else None


def zone_in(heading: str) -> tzinfo | None:
    """The zone that a heading such as "Time (ET)" or "published_utc" mentions."""
    spelled = re.findall(r"(?i)(?:utc|gmt) ?[+-][\d:]+|[a-z]+/[a-z_]+", heading)
    letters = [word for word in words(heading) if word in vocabulary()["heading_zones"]]
    return next(filter(None, map(zone_named, spelled + letters)), None)
