"""Finished work, kept on disk under the digest of all that went into it.

An entry is one file, which appears whole or not at all, so processes need no lock. Any fault of the disk makes
a miss. Entries are pickles, so they stay in a folder that is the user's alone and never go into a project.
"""

import os
import pickle
import uuid
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import platformdirs

from newsvol.errors import NewsVolError

MEGABYTE = 1_000_000
DEFAULT_MEGABYTES = 2000
SIZE_VARIABLE = "NEWSVOL_CACHE_MB"
# The folder is measured again each time that this share of the limit has been written.
SLACK = 0.05
_CHECKSUM_BYTES = 4


def user_cache_folder() -> Path:
    if folder := os.environ.get("NEWSVOL_CONFIG_DIR"):
        return Path(folder).absolute() / "cache"
    return platformdirs.user_cache_path("NewsVol", appauthor=False)


def megabytes_asked() -> int | None:
    """The limit that the environment sets, if it sets one."""
    typed = os.environ.get(SIZE_VARIABLE, "").strip()
    if typed and not typed.isdecimal():
        raise NewsVolError(
            f"{SIZE_VARIABLE} is '{typed}'. Give a whole number of megabytes, or 0 for no cache."
        )
    return int(typed) if typed else None


class Cache:
    """Holds at most `limit` bytes. The entries that were used longest ago go first."""

    def __init__(self, folder: Path, limit: int) -> None:
        self.folder, self.limit = folder, limit
        self._room = 0.0

    @classmethod
    def of_user(cls, megabytes: int = DEFAULT_MEGABYTES) -> Self:
        """The environment's limit comes before the one given."""
        asked = megabytes_asked()
        return cls(user_cache_folder() / "work", MEGABYTE * (megabytes if asked is None else asked))

    def open(self) -> bool:
        """Whether the cache can be used: it is switched on, and its folder is the user's own."""
        with suppress(OSError):
            if self.limit:
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
                # Only its owner may do this, which rules out a folder that somebody else has filled.
                self.folder.chmod(0o700)
                return True
        return False

    def __getitem__(self, key: str) -> Any:
        path = self.folder / key
        try:
            stored = memoryview(path.read_bytes())
            os.utime(path)
        except OSError:
            raise KeyError(key) from None
        if stored[:_CHECKSUM_BYTES] != _checksum(key, stored[_CHECKSUM_BYTES:]):
            raise KeyError(key)
        return pickle.loads(stored[_CHECKSUM_BYTES:])

    def __setitem__(self, key: str, value: object) -> None:
        pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        size = len(pickled) + _CHECKSUM_BYTES
        if size > self.limit / 2:
            return
        if size > self._room:
            self._room = max(size, SLACK * self.limit)
            self.trim(self.limit - self._room)
        self._room -= size
        draft = self.folder / f"{uuid.uuid4().hex}.part"
        try:
            with draft.open("wb") as file:
                file.writelines([_checksum(key, pickled), pickled])
            draft.replace(self.folder / key)
        except OSError:
            with suppress(OSError):
                draft.unlink()

    @property
    def size(self) -> int:
        return sum(size for _, size, _ in self._entries())

    def trim(self, size: float) -> None:
        """Leave at most so many bytes."""
        for _, its_size, path in sorted(self._entries(), reverse=True):
            size -= its_size
            if size < 0 or not its_size:
                with suppress(OSError):
                    path.unlink()

    def _entries(self) -> list[tuple[int, int, Path]]:
        """When each file was last used, its size and its path. Another process may be deleting them."""
        entries = []
        for path in self.folder.glob("*"):
            with suppress(OSError):
                stat = path.stat()
                entries.append((stat.st_mtime_ns, stat.st_size, path))
        return entries


def _checksum(key: str, pickled: bytes | memoryview) -> bytes:
    return zlib.crc32(pickled, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_BYTES)
