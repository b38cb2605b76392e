"""The `newsvol` command. Qt loads only for the window and the self-test."""

import io
import logging
import multiprocessing
import os
import signal
import sys
from pathlib import Path

from newsvol.errors import NewsVolError, describe, explain
from newsvol.log import Notices, handled_by, keeping_log, whereabouts
from newsvol_desktop.qt_libraries import missing_for_qt


def main() -> None:
    # A frozen app starts its workers by running itself; they branch off here.
    multiprocessing.freeze_support()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with keeping_log():
        try:
            _start(sys.argv[1:])
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)
        except BrokenPipeError:
            sys.exit(1)
        except Exception as error:
            if cause := explain(error):
                sys.exit(f"Error: {cause}")
            logging.getLogger(__name__).exception("newsvol %s failed", " ".join(sys.argv[1:2]))
            sys.exit(f"Error: {describe(error)} {whereabouts()}")


def _start(arguments: list[str]) -> None:
    if not arguments:
        _open_window(None)
    elif len(arguments) == 1 and Path(arguments[0]).suffix:
        _open_window(Path(arguments[0]))
    else:
        try:
            with handled_by(Notices(lambda notice: print(notice, file=sys.stderr))):
                _run_command()
        finally:
            _flush()


def _flush() -> None:
    """Output that cannot be written must fail here, and not again as Python exits."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _require_qt() -> None:
    if problem := missing_for_qt():
        raise NewsVolError(problem)


def _open_window(project: Path | None) -> None:
    _require_qt()
    from newsvol_desktop import app

    sys.exit(app.run(project))


def _run_command() -> None:
    from typing import Annotated

    import typer

    from newsvol.cli.commands import app

    @app.command()
    def selftest(
        screenshots: Annotated[
            Path | None, typer.Option(metavar="DIR", help="Save a picture of each pane.")
        ] = None,
    ) -> None:
        """Drive every pane of the window on the demo."""
        _require_qt()
        from newsvol_desktop import selftest

        raise typer.Exit(selftest.run(screenshots))

    app(prog_name="newsvol")
