"""From paths to the bytes of each file: folders are walked and archives opened, within stated limits."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from newsvol.errors import NewsVolError
from newsvol.importing.limits import (
    ALWAYS_ALLOWED_BYTES,
    MAX_ARCHIVE_DEPTH,
    MAX_BYTES,
    MAX_FOLDER_DEPTH,
    MAX_SWELLING,
    check_files,
)
from newsvol.jobs.progress import Progress

CHUNK_BYTES = 4 * 2**20

PARQUET, ZIP, OLD_EXCEL = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COMPRESSED: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"BZh91AY": bz2.open,
}
_DAMAGE = (
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
    RuntimeError,
    ValueError,
)
_ENDINGS = (
    r"(\.(csv|tsv|tab|psv|txt|dat|prn|xls[xmb]?|ods|parquet|pq|json|jsonl|ndjson|xml|rss|atom"
    r"|gz|tgz|xz|bz2|zip|tar))+$"
)


@dataclass(frozen=True)
class Source:
    """One file, unpacked. `whole` is False where only its beginning was asked for and more follows."""

    name: str
    data: bytes
    whole: bool = True
    packed_with_others: bool = False


@dataclass(frozen=True)
class Skipped:
    """A file in a folder or archive that is plainly no data."""

    name: str


def stem(name: str) -> str:
    """A file's name without its folders and endings."""
    return re.sub(_ENDINGS, "", PurePosixPath(name).name, flags=re.IGNORECASE)


def printable(name: str) -> str:
    """A file's name, with a question mark for each byte that is not text in the system's encoding."""
    return name.encode(errors="replace").decode()


def list_files(paths: list[Path]) -> list[tuple[str, Path | None]]:
    """Each file's name as the analyst knows it, and its path; None for a file in a folder that is no data."""
    found: list[tuple[str, Path | None]] = []
    for path in paths:
        if path.is_dir():
            inside: list[tuple[str, ...]] = []
            _gather(path, (), inside)
            folder = path.resolve().name
            for steps in sorted(inside):
                found.append(
                    ("/".join((folder, *steps)), path.joinpath(*steps) if _is_data(steps[-1]) else None)
                )
        elif path.is_file():
            found.append((path.name, path))
        elif path.exists():
            raise NewsVolError(f"{path} is a pipe or a device. Save its data to a file first.")
        else:
            raise NewsVolError(f"There is no file or folder {path}.")
    return [(printable(name), path) for name, path in found]


def unpack(name: str, path: Path, progress: Progress, head: int | None = None) -> Iterator[Source | Skipped]:
    """The file, or each file in it. With `head`, only about that many bytes of each text file are read."""
    try:
        size = path.stat().st_size
        if size > MAX_BYTES:
            raise NewsVolError(
                f"{name} has {size / 1e9:.1f} GB, and a file may have {MAX_BYTES / 1e9:g} GB. Split it."
            )
        allowed = min(MAX_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_SWELLING * size))
        with path.open("rb") as stream:
            yield from _Unpacker(name, allowed, head, progress).open(name, stream, 0)
    except _DAMAGE as error:
        raise NewsVolError(f"{name} is damaged, cut short or locked with a password: {error}") from error
    except OSError as error:
        raise NewsVolError(f"{name} cannot be read: {error.strerror or error}") from error


def _gather(top: Path, steps: tuple[str, ...], found: list[tuple[str, ...]]) -> None:
    """Add the way to each file under a folder. Links to folders are not followed."""
    if len(steps) > MAX_FOLDER_DEPTH:
        raise NewsVolError(f"{top} has folders more than {MAX_FOLDER_DEPTH} deep. Import the inner ones.")
    try:
        with os.scandir(top.joinpath(*steps)) as entries:
            for entry in entries:
                if _is_hidden(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    _gather(top, (*steps, entry.name), found)
                elif entry.is_file():
                    found.append((*steps, entry.name))
                    check_files(str(top), len(found))
    except OSError as error:
        raise NewsVolError(f"{error.filename} cannot be read: {error.strerror}.") from error


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)


def _is_data(name: str) -> bool:
    path = PurePosixPath(name.lower())
    papers = path.name.startswith(("readme", "license", "licence", "_success"))
    return not papers and (not path.suffix or re.search(_ENDINGS, path.name) is not None)


@dataclass
class _Unpacker:
    """Opens one file layer by layer, and counts all that comes out of it against `allowed` bytes."""

    outer: str
    allowed: int
    head: int | None
    progress: Progress
    taken: int = 0
    several: bool = False

    def open(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Source | Skipped]:
        if depth > MAX_ARCHIVE_DEPTH:
            raise NewsVolError(
                f"{self.outer} has archives more than {MAX_ARCHIVE_DEPTH} deep. Unpack it first."
            )
        start = stream.read(262)
        stream.seek(0)
        decompress = next((opener for magic, opener in _COMPRESSED.items() if start.startswith(magic)), None)
        if decompress:
            with decompress(stream) as inner:
                yield from self.open(name, inner, depth + 1)
        elif start.startswith(ZIP):
            yield from self._zip(name, io.BytesIO(self._read(stream)) if depth else stream, depth)
        elif start[257:] == b"ustar":
            with tarfile.open(fileobj=stream, mode="r:") as archive:
                self.several = True
                for count, member in enumerate(archive, 1):
                    check_files(self.outer, count)
                    self._afford(member.size)
                    if member.isfile() and (content := archive.extractfile(member)):
                        yield from self._member(name, printable(member.name), content, depth)
        elif self.head is None or start.startswith((PARQUET, OLD_EXCEL)):
            yield Source(name, self._read(stream), True, self.several)
        else:
            yield Source(name, stream.read(self.head), not stream.read(1), self.several)

    def _zip(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Source | Skipped]:
        with zipfile.ZipFile(stream) as archive:
            check_files(self.outer, len(archive.infolist()))
            self._afford(sum(member.file_size for member in archive.infolist()))
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                stream.seek(0)
                yield Source(name, self._read(stream), True, self.several)
                return
            listed = (member for member in archive.namelist() if not member.endswith("/"))
            self.several |= sum(_is_data(member) and not _is_hidden(member) for member in listed) > 1
            for member in sorted(archive.namelist()):
                if not member.endswith("/"):
                    with archive.open(member) as content:
                        yield from self._member(name, member, content, depth)

    def _member(self, name: str, member: str, content: IO[bytes], depth: int) -> Iterator[Source | Skipped]:
        if _is_hidden(member):
            return
        if _is_data(member):
            yield from self.open(f"{name}/{member}", content, depth + 1)
        else:
            yield Skipped(f"{name}/{member}")

    def _read(self, stream: IO[bytes]) -> bytes:
        gathered = io.BytesIO()
        while chunk := stream.read(CHUNK_BYTES):
            self.progress.check()
            self._afford(len(chunk))
            self.taken += gathered.write(chunk)
        return gathered.getvalue()

    def _afford(self, size: int) -> None:
        if self.taken + size > self.allowed:
            raise NewsVolError(
                f"{self.outer} unpacks to more than {self.allowed / 1e6:,.0f} MB. A file may unpack to "
                f"{MAX_SWELLING} times its size, and to {MAX_BYTES / 1e9:g} GB at most. Unpack or split it."
            )
