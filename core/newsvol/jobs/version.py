"""Which code is running. Work is reused, or shared with a cluster, only between equal versions."""

import hashlib
import os
import platform
import re
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

import newsvol_resources

_PACKAGES = (Path(__file__).parents[1], Path(newsvol_resources.__path__[0]))
_NOT_CODE = {"__pycache__", "manual"}


@cache
def library_versions() -> dict[str, str]:
    """NewsVol's own, and those of Python and of the installed libraries that it computes with."""
    from importlib import metadata

    required = (
        re.split(r"[^\w.-]", line)[0]
        for line in metadata.requires("newsvol") or []
        if not re.search(r"extra == .(dev|cluster)", line)
    )
    installed = (found for name in ("newsvol", *required) for found in metadata.distributions(name=name))
    return {"python": platform.python_version()} | {found.name: found.version for found in installed}


def source_digest(*folders: Path) -> str:
    """Of the files in these folders, by default the engine and its resources."""
    digests = []
    for root, within, names in chain.from_iterable(map(os.walk, folders or _PACKAGES)):
        within[:] = set(within) - _NOT_CODE
        # An editor's own files come and go.
        for path in (Path(root, name) for name in names if not name.startswith(".")):
            with suppress(FileNotFoundError):
                stat = path.stat()
                digests.append(_file_digest(path, stat.st_size, stat.st_mtime_ns))
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def code_version() -> tuple[object, ...]:
    """After an edit, a process that was already running holds some modules of each version."""
    return _first_digest(), source_digest(), library_versions(), platform.machine()


@cache
def _first_digest() -> str:
    return source_digest()


@cache
def _file_digest(path: Path, *_stamp: int) -> bytes:
    return hashlib.sha256(path.name.encode() + path.read_bytes().replace(b"\r\n", b"\n")).digest()
