"""A run in a few words, for the lists that show it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from newsvol.store.inquiries import InquiryRecord
    from newsvol.store.runs import RunRecord


def finished(record: "RunRecord | InquiryRecord") -> str:
    """In the user's own time zone."""
    return f"{record.finished.astimezone():%d %b %Y, %H:%M}"


def in_study(record: "RunRecord") -> str:
    from newsvol.studies.catalogue import STUDIES

    return f"{record.title} ({STUDIES[record.study].title})"


def duration(record: "RunRecord") -> str:
    return f"{record.seconds:.0f} s" if record.seconds < 90 else f"{record.seconds / 60:.0f} min"


def settings(record: "RunRecord") -> str:
    from newsvol.studies.runs import settings_of
    from newsvol.studies.setting_words import beyond_defaults

    return beyond_defaults(settings_of(record)) or "Defaults"
