"""Creating and opening the project file, and the transactions through which all else reaches it."""

import json
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Self

from sqlite_utils import Database

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.store.migrations import APPLICATION_ID, MIGRATIONS

WAIT_FOR_WRITER_SECONDS = 30
# SQLite hears neither Cancel nor Ctrl+C while it waits for a lock, so it waits in short turns.
WAIT_TURN_SECONDS = 0.1
# A write that fits the cache locks readers out only while it commits.
WRITE_CACHE_KIB = 512 * 1024
# Most of a project is large blobs. The setting takes effect only in a new file.
PAGE_BYTES = 16_384
# The tables that a migration after the first alters.
ALTERED_TABLES = ("runs",)

_DAMAGED = "is damaged; restore it from a copy"
_GONE = "has been moved or deleted, or its drive is disconnected; put it back, or open it where it is now"
_READ_ONLY = "is read-only, or its folder is; to import or run, copy it to a folder of your own"
_UNFINISHED = (
    "has an unfinished change that cannot be taken back here; copy it, together with the -journal file "
    "beside it, to a folder of your own"
)
_NO_ACCESS = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
_FAULTS = {
    sqlite3.SQLITE_NOTADB: "is not a NewsVol project",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "could not be saved because the disk is full; it is as it was",
    sqlite3.SQLITE_IOERR: "could not be read or saved (is the disk full or disconnected?); it is as it was",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that you may use it and its folder, and the disk's space",
    sqlite3.SQLITE_BUSY: "is being changed by another window or command; try again when that has finished",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Project:
    """A handle on a project file. It holds no connection, so any thread or process may use it.

    The file keeps SQLite's rollback journal: between transactions the one file is the whole project. Only
    SQLite may open it, since closing a file by any other means drops all of this process's locks on it.
    """

    path: Path
    _known: list[int] = field(default_factory=list, init=False, repr=False, compare=False)

    @classmethod
    def create(cls, path: str | os.PathLike[str]) -> Self:
        """Make an empty project. An existing file is never replaced."""
        path = Path(path).absolute()
        # Made in memory and written at once, so that a kill leaves no half-made project.
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
            connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
            connection.execute("BEGIN")
            _migrate(Database(connection, execute_plugins=False), 0)
            connection.execute("COMMIT")
            content = connection.serialize()
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            raise NewsVolError(f"{path} already exists. Choose another name.") from None
        except OSError as error:
            if error.filename is None:
                path.unlink()
            raise NewsVolError(f"Cannot create {path}: {error.strerror}.") from None
        return cls.open(path)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Open a project and, if it can be written, bring it to the current format.

        Any other file is refused untouched.
        """
        project = cls(Path(path).absolute())
        if not project.path.is_file():
            raise NewsVolError(f"There is no project at {project.path}.")
        if project._application_id() != APPLICATION_ID:
            raise NewsVolError(f"{project.path} is not a NewsVol project.")
        if project._journal.exists():
            project._recover()
        with project._connected() as db:
            version = project._begin(db, "BEGIN")
        if version < len(MIGRATIONS):
            try:
                with project.writing():
                    pass
            except NewsVolError as error:
                # A file that cannot be written is still read whole.
                if _code(error.__cause__) not in (*_NO_ACCESS, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                    raise
        project._known[:] = project._stamp()
        return project

    @property
    def name(self) -> str:
        return self.path.stem

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view of the project, in the current format even if the file has an older one."""
        with self._connected() as db:
            if (version := self._begin(db, "BEGIN")) < len(MIGRATIONS):
                _feign_migration(db, version)
            yield db

    @contextmanager
    def writing(self, progress: Progress | None = None) -> Iterator[Database]:
        """One transaction: all of it is saved when the block ends, or none of it if the block raises.

        With `progress` it waits for another writer until cancelled, and without, for half a minute.
        """
        with self._connected() as db:
            version = self._begin(db, "BEGIN IMMEDIATE", progress)
            up_to_date = self._known == self._stamp()
            if version < len(MIGRATIONS):
                _migrate(db, version)
            yield db
            db.execute("COMMIT")
            stamp = self._stamp()
            if up_to_date:
                self._known[:] = stamp

    def require_writable(self) -> None:
        """Fail now, and not after long work whose outcome could not be saved."""
        self._stamp()
        if not (os.access(self.path, os.W_OK) and os.access(self.path.resolve().parent, os.W_OK)):
            raise NewsVolError(f"{self.path} {_READ_ONLY}.")

    def changed_elsewhere(self) -> bool:
        """Whether anything but this handle has changed the file since this was last asked."""
        stamp = self._stamp()
        if stamp == self._known or self._journal.exists():
            return False
        self._known[:] = stamp
        return True

    @property
    def _journal(self) -> Path:
        return Path(f"{self.path.resolve()}-journal")

    def _stamp(self) -> list[int]:
        try:
            about = self.path.stat()
        except OSError:
            raise NewsVolError(f"{self.path} {_GONE}.") from None
        return [about.st_ino, about.st_size, about.st_mtime_ns]

    @contextmanager
    def _connected(self, mode: str = "mode=rw") -> Iterator[Database]:
        """A connection, whose faults are put in words. Closing it takes back what was not committed."""
        try:
            connection = sqlite3.connect(
                f"{self.path.as_uri()}?{mode}", WAIT_TURN_SECONDS, isolation_level=None, uri=True
            )
            with closing(connection):
                try:
                    yield Database(connection, execute_plugins=False)
                except sqlite3.Error as error:
                    # Damage can also show as a missing row or table, or as a broken constraint.
                    if _code(error) in _FAULTS or connection.execute("PRAGMA quick_check").fetchone() == (
                        "ok",
                    ):
                        raise
                    raise NewsVolError(f"{self.path} {_DAMAGED}.") from error
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise NewsVolError(f"{self.path} {_DAMAGED}.") from error
        except sqlite3.Error as error:
            self._stamp()
            fault = _DAMAGED if "decode to UTF-8" in str(error) else _FAULTS.get(_code(error))
            if _code(error) in _NO_ACCESS and self._journal.exists():
                fault = _UNFINISHED
            if fault is None:
                raise
            raise NewsVolError(f"{self.path} {fault}.") from error

    def _begin(self, db: Database, begin: str, progress: Progress | None = None) -> int:
        """Take the lock, and return the file's format version."""
        deadline = monotonic() + WAIT_FOR_WRITER_SECONDS
        while True:
            try:
                db.execute("PRAGMA foreign_keys = ON")
                db.execute(f"PRAGMA cache_size = -{WRITE_CACHE_KIB}")
                db.execute(begin)
                version = _pragma(db, "user_version")
                break
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or (progress is None and monotonic() > deadline):
                    raise
                db.conn.rollback()
                if progress:
                    progress.begin("Waiting for another window or command to finish saving")
        # A commit waits for readers to finish.
        db.execute(f"PRAGMA busy_timeout = {WAIT_FOR_WRITER_SECONDS * 1000:.0f}")
        if version > len(MIGRATIONS):
            raise NewsVolError(
                f"{self.path} was saved by a newer release of NewsVol (format {version}; this release "
                f"reads up to {len(MIGRATIONS)}). Update NewsVol to open it."
            )
        if version < 1 or self.path.stat().st_size % _pragma(db, "page_size"):
            raise NewsVolError(f"{self.path} {_DAMAGED}.")
        return version

    def _application_id(self) -> int:
        """Read as immutable, because an ordinary connection to another program's file could replay its journal."""
        with self._connected("immutable=1") as db:
            # A file killed in mid-commit can be shorter than its header says, which only this setting allows.
            db.execute("PRAGMA writable_schema = ON")
            return _pragma(db, "application_id")

    def _recover(self) -> None:
        """Take back a change that a kill cut short, and clear its journal away, unless its writer still lives."""
        with self._connected() as db, suppress(sqlite3.OperationalError):
            db.execute("PRAGMA busy_timeout = 0")
            db.execute("BEGIN IMMEDIATE")
            db.execute(f"PRAGMA user_version = {_pragma(db, 'user_version')}")
            db.conn.rollback()
            log.warning(
                "A change to %s was cut short, and has been taken back. All that was saved before is there.",
                self.path.name,
            )


def _feign_migration(saved: Database, version: int) -> None:
    """Migrate in memory, into temporary tables that hide the file's own of the same names."""
    saved.execute("PRAGMA temp_store = MEMORY")
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        scratch = Database(connection, execute_plugins=False)
        for table in ALTERED_TABLES:
            _copy(table, saved, scratch, "CREATE TABLE")
        _migrate(scratch, version)
        # In the order of their making, so that each follows those that it refers to.
        for table in scratch.table_names():
            if table != "sqlite_sequence":
                _copy(table, scratch, saved, "CREATE TEMP TABLE")


def _copy(table: str, source: Database, target: Database, create: str) -> None:
    target.execute(source.table(table).schema.replace("CREATE TABLE", create, 1))
    rows = source.execute(f"SELECT * FROM {table}")
    target.conn.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows.description))})", rows)


def _migrate(db: Database, version: int) -> None:
    for migration in MIGRATIONS[version:]:
        migration(db)
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _pragma(db: Database, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def _code(error: BaseException | None) -> int:
    """SQLite's primary result code, or 0 for an error from elsewhere."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
