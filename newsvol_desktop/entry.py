"""The `newsvol` command. Qt loads only for the window and the self-test."""

import multiprocessing
import sys
from pathlib import Path

from newsvol.errors import NewsVolError
from newsvol_desktop.qt_libraries import missing_for_qt


def main() -> None:
    # A frozen app starts its workers by running itself; they branch off here.
    multiprocessing.freeze_support()
    arguments = sys.argv[1:]
    try:
        if not arguments:
            _open_window(None)
        elif len(arguments) == 1 and Path(arguments[0]).suffix:
            _open_window(Path(arguments[0]))
        else:
            _run_command()
    except NewsVolError as error:
        sys.exit(f"Error: {error}")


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
