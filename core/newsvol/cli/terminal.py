"""Reading options from, and showing progress on, a terminal."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress, working


def pairs(assignments: list[str] | None, option: str) -> dict[str, str]:
    """The KEY=VALUE arguments of a repeated option."""
    parsed = {}
    for assignment in assignments or []:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise NewsVolError(f"{option} takes KEY=VALUE, but '{assignment}' has no '='.")
        parsed[key.strip()] = value.strip()
    return parsed


@contextmanager
def terminal_progress(workers: int | None = None, scheduler: str | None = None) -> Iterator[Progress]:
    """Progress on one rewritten line of a terminal; pipes and files get none. One worker is this process."""

    def show(status: object) -> None:
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(f"{status!s:{width}.{width}}", end="\r", file=sys.stderr, flush=True)

    with working(show, workers, scheduler) as progress:
        try:
            yield progress
        finally:
            show("")
