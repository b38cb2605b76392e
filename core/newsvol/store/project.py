"""Creating and opening the project file, and the transactions through which all else reaches it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlite_utils import Database

from newsvol.errors import NewsVolError
from newsvol.store.migrations import APPLICATION_ID, MIGRATIONS

SUFFIX = ".newsvol"
WAIT_FOR_WRITER_SECONDS = 30
# A write that fits the cache locks readers out only while it commits.
WRITE_CACHE_KIB = 512 * 1024
# Most of a project is large blobs. The setting takes effect only in a new file.
PAGE_BYTES = 16_384

_DAMAGED = "is damaged; restore it from a copy"
_FAULTS = {
    sqlite3.SQLITE_NOTADB: "is not a NewsVol project",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "could not be saved because the disk is full; it is as it was",
    sqlite3.SQLITE_IOERR: "could not be read or saved (is the disk full or disconnected?); it is as it was",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that it still exists and that you may use its folder",
    sqlite3.SQLITE_BUSY: "is being changed by another window or command; try again when that has finished",
}


@dataclass(frozen=True)
class Project:
    """A handle on a project file. It holds no connection, so any thread or process may use it.

    The file keeps SQLite's rollback journal: between transactions the one file is the whole project.
    """

    path: Path

    @classmethod
    def create(cls, path: str | os.PathLike[str]) -> Self:
        """Make an empty project. An existing file is never replaced."""
        project = cls(Path(path).absolute())
        try:
            project.path.touch(exist_ok=False)
        except FileExistsError:
            raise NewsVolError(f"{project.path} already exists. Choose another name.") from None
        except OSError as error:
            raise NewsVolError(f"Cannot create {project.path}: {error.strerror}.") from None
        try:
            project._migrate()
        except BaseException:
            project.path.unlink()
            raise
        return project

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Open a project and bring it to the current format. Any other file is refused untouched."""
        project = cls(Path(path).absolute())
        if not project.path.is_file():
            raise NewsVolError(f"There is no project at {project.path}.")
        # Connecting to another program's database could replay its journal, so the header is read first.
        if project._application_id() != APPLICATION_ID:
            raise NewsVolError(f"{project.path} is not a NewsVol project.")
        with project.reading() as db:
            version = _format_version(db)
        if version > len(MIGRATIONS):
            raise NewsVolError(
                f"{project.path} was saved by a newer release of NewsVol (format {version}; this release "
                f"reads up to {len(MIGRATIONS)}). Update NewsVol to open it."
            )
        if version < len(MIGRATIONS):
            project._migrate()
        return project

    @property
    def name(self) -> str:
        return self.path.stem

    def reading(self) -> AbstractContextManager[Database]:
        """One consistent view of the project."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Database]:
        """One transaction: all of it is saved when the block ends, or none of it if the block raises."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Database]:
        try:
            connection = sqlite3.connect(
                f"{self.path.as_uri()}?mode=rw", WAIT_FOR_WRITER_SECONDS, isolation_level=None, uri=True
            )
            with closing(connection):
                db = Database(connection, execute_plugins=False)
                connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute(f"PRAGMA cache_size = -{WRITE_CACHE_KIB}")
                connection.execute(begin)
                yield db
                connection.execute("COMMIT")
        except sqlite3.Error as error:
            fault = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if fault is None:
                raise
            raise NewsVolError(f"{self.path} {fault}.") from error

    def _application_id(self) -> int:
        try:
            with self.path.open("rb") as file:
                return int.from_bytes(file.read(72)[68:])
        except OSError as error:
            raise NewsVolError(f"Cannot read {self.path}: {error.strerror}.") from None

    def _migrate(self) -> None:
        with self.writing() as db:
            for migration in MIGRATIONS[_format_version(db) :]:
                migration(db)
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _format_version(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
