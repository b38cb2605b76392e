"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` when the block ends. A failure leaves `path` as it was."""
    draft = path.with_name(f".newsvol-{os.urandom(4).hex()}{path.suffix}")
    try:
        # Renaming would get round the protection of a read-only file.
        if path.exists():
            path.open("ab").close()
        yield draft
        draft.replace(path.resolve())
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
