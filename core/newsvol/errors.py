"""The errors that an analyst is meant to read."""

import errno
import textwrap


class NewsVolError(Exception):
    """Something that the analyst can put right. The message names the cause and, where it can, the remedy."""


class SettingError(NewsVolError):
    """An error that one setting or import option causes, so that a form can show it beside that field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return self.message


def explain(error: BaseException) -> str | None:
    """The cause in words, or None if the error is a fault in NewsVol itself."""
    if isinstance(error, NewsVolError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Close other programs, or take less data at a time."
    if not isinstance(error, OSError):
        return None
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"Cannot write {error.filename or 'a file'}: the disk is full. Free some space and try again."
    return f"Cannot use {error.filename}: {error.strerror}." if error.filename else None


def describe(error: BaseException) -> str:
    """What to tell the analyst of any error."""
    gist = textwrap.shorten(f"{type(error).__name__}: {error}", 200, placeholder="...")
    return explain(error) or f"NewsVol met a fault of its own ({gist})."
