"""A run in a few words, for the lists that show it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from newsvol.store.runs import RunRecord

_OUTCOMES = {True: "News helped", False: "News did not help", None: "No test of news"}


def outcome(record: "RunRecord") -> str:
    return _OUTCOMES[record.summary["news_helped"]]


def finished(record: "RunRecord") -> str:
    """In the user's own time zone."""
    return f"{record.finished.astimezone():%d %b %Y, %H:%M}"


def duration(record: "RunRecord") -> str:
    return f"{record.seconds:.0f} s" if record.seconds < 90 else f"{record.seconds / 60:.0f} min"


def tickers(record: "RunRecord") -> str:
    return ", ".join(record.settings["tickers"]) or "All tickers"
