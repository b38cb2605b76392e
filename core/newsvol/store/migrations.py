"""The project format, as ordered migrations. A file's format version is the number that it has had.

Once a version is released its migration never changes: a new format is a new function at the end.
"""

from collections.abc import Callable

from sqlite_utils import Database

# SQLite's application id, the letters "NVol": it tells a project from any other database.
APPLICATION_ID = 0x4E566F6C

_DATA_TABLES = """
    CREATE TABLE blobs (digest TEXT PRIMARY KEY, parquet BLOB NOT NULL);
    CREATE TABLE layers (
        digest TEXT PRIMARY KEY,
        parts TEXT NOT NULL,
        names TEXT NOT NULL,
        exchanges TEXT NOT NULL
    );
    CREATE TABLE imports (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        action TEXT NOT NULL,
        layer TEXT NOT NULL REFERENCES layers,
        rejected_rows TEXT REFERENCES blobs,
        record TEXT NOT NULL
    );
    CREATE TABLE parts (
        kind TEXT NOT NULL,
        part TEXT NOT NULL,
        blob TEXT NOT NULL,
        size INTEGER NOT NULL,
        PRIMARY KEY (kind, part)
    ) WITHOUT ROWID;
    CREATE TABLE summaries (
        kind TEXT PRIMARY KEY,
        size INTEGER NOT NULL,
        digest TEXT NOT NULL,
        names TEXT NOT NULL,
        coverage BLOB NOT NULL
    );
    CREATE TABLE listings (ticker TEXT PRIMARY KEY, exchange TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE chosen_exchanges (
        ticker TEXT PRIMARY KEY,
        exchange TEXT NOT NULL,
        after_import INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE topic_names (id INTEGER PRIMARY KEY, name TEXT NOT NULL, terms TEXT NOT NULL);
    CREATE TABLE bodies (id INTEGER PRIMARY KEY, hash INTEGER NOT NULL UNIQUE, text TEXT NOT NULL);
    CREATE INDEX body_hashes ON bodies (id, hash);
    CREATE VIRTUAL TABLE body_words USING fts5(
        text, content='', columnsize=0, tokenize='unicode61 remove_diacritics 0'
    )
"""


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
    for statement in _DATA_TABLES.split(";"):
        db.execute(statement)


_DESK_TABLES = """
    ALTER TABLE runs ADD name TEXT NOT NULL DEFAULT '';
    ALTER TABLE runs ADD note TEXT NOT NULL DEFAULT '';
    CREATE TABLE inquiries (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        run INTEGER REFERENCES runs ON DELETE CASCADE,
        finished TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        asked TEXT NOT NULL,
        summary TEXT NOT NULL
    );
    CREATE TABLE inquiry_tables (
        inquiry INTEGER NOT NULL REFERENCES inquiries ON DELETE CASCADE,
        name TEXT NOT NULL,
        parquet BLOB NOT NULL,
        PRIMARY KEY (inquiry, name)
    );
    CREATE TABLE trials (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        study TEXT NOT NULL,
        run INTEGER UNIQUE,
        finished TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        settings TEXT NOT NULL,
        outcome TEXT
    );
    INSERT INTO trials (study, run, finished, fingerprint, settings)
        SELECT study, id, finished, fingerprint, settings FROM runs ORDER BY id
"""


def _research_desk(db: Database) -> None:
    for statement in _DESK_TABLES.split(";"):
        db.execute(statement)


MIGRATIONS: list[Callable[[Database], None]] = [_first_format, _research_desk]
