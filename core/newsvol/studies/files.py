"""Writing a file so that a failure leaves the one that was there."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copymode
from typing import IO, TypeVar

from newsvol.errors import NewsVolError

Format = TypeVar("Format")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has ended without an error."""
    target = path.resolve()
    draft = target.parent / f".newsvol-{secrets.token_hex(4)}.part"
    try:
        with draft.open("xb") as file:
            if target.is_file():
                # Renaming would replace even a file that is read-only.
                target.open("ab").close()
                copymode(target, draft)
            yield file
        draft.replace(target)
    except OSError as error:
        raise NewsVolError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_bytes(content: bytes, path: Path) -> None:
    with replacing(path) as file:
        file.write(content)


def by_suffix(path: Path, formats: dict[str, Format]) -> Format:
    """The format that a file's name asks for."""
    if path.suffix.lower() not in formats:
        raise NewsVolError(f"The name '{path.name}' must end in {' or '.join(formats)}.")
    return formats[path.suffix.lower()]
