"""The project format, as ordered migrations. A file's format version is the number that it has had.

Once a version is released its migration never changes: a new format is a new function at the end.
"""

from collections.abc import Callable

from sqlite_utils import Database

# SQLite's application id, the letters "NVol": it tells a project from any other database.
APPLICATION_ID = 0x4E566F6C


def _first_format(db: Database) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            study TEXT NOT NULL,
            finished TEXT NOT NULL,
            seconds REAL NOT NULL,
            fingerprint TEXT NOT NULL,
            settings TEXT NOT NULL,
            versions TEXT NOT NULL,
            summary TEXT NOT NULL
        )"""
    )
    db.execute(
        """CREATE TABLE run_tables (
            run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
            name TEXT NOT NULL,
            parquet BLOB NOT NULL,
            PRIMARY KEY (run, name)
        )"""
    )


MIGRATIONS: list[Callable[[Database], None]] = [_first_format]
