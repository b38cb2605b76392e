"""Stories' bodies, kept apart from the stories so that lists stay light, and indexed by word.

A stored story names its body by a hash of the text.
"""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sqlite_utils import Database

from newsvol.jobs.progress import Progress
from newsvol.store import words

BATCH = 200
# Indexing this much text takes a fraction of a second, however long each body is.
BATCH_BYTES = 1_000_000


def text_hashes(texts: list[str]) -> np.ndarray:
    """Each text's SipHash, as an unsigned 64-bit integer."""
    return pd.util.hash_array(np.array(texts, object), categorize=False)


def save(db: Database, texts: pa.ChunkedArray, progress: Progress) -> pa.Array:
    """Store and index the texts that the project lacks, and give every text's hash."""
    given = pc.not_equal(texts, "").fill_null(False).to_numpy()
    hashes = np.zeros(len(texts), np.int64)
    held = np.flatnonzero(given)
    filled = np.cumsum(pc.binary_length(texts).fill_null(0).to_numpy()[held]) // BATCH_BYTES
    for rows in np.split(held, np.flatnonzero(np.diff(filled)) + 1):
        progress.check()
        batch = texts.take(rows).to_pylist()
        hashes[rows] = text_hashes(batch).view(np.int64)
        (last,) = db.execute("SELECT coalesce(max(id), 0) FROM bodies").fetchone()
        db.conn.executemany(
            "INSERT OR IGNORE INTO bodies (hash, text) VALUES (?, ?)",
            zip(hashes[rows].tolist(), batch, strict=True),
        )
        added = db.execute("SELECT id, text FROM bodies WHERE id > ?", [last]).fetchall()
        db.conn.executemany("INSERT INTO body_words (rowid, text) VALUES (?, ?)", _indexed(added))
    return pa.array(hashes, mask=~given)


def load(db: Database, hashes: pa.ChunkedArray) -> pa.ChunkedArray:
    if hashes.null_count == len(hashes):
        return pa.chunked_array([pa.nulls(len(hashes), pa.large_string())])
    chunks = []
    for start in range(0, len(hashes), BATCH):
        wanted = hashes[start : start + BATCH].to_pylist()
        query = "SELECT hash, text FROM bodies WHERE hash IN (SELECT value FROM json_each(?))"
        texts = dict(db.execute(query, [json.dumps(wanted)]))
        chunks.append(pa.array(map(texts.get, wanted), pa.large_string()))
    return pa.chunked_array(chunks)


def containing(db: Database, phrase: words.Phrase) -> pa.Array:
    """The hashes of the bodies that hold the phrase."""
    (hashes,) = db.execute(
        "SELECT group_concat(hash) FROM body_words JOIN bodies INDEXED BY body_hashes "
        "ON id = body_words.rowid WHERE body_words MATCH ?",
        [f'"{" ".join(phrase)}"'],
    ).fetchone()
    return pc.split_pattern(pa.array([hashes], pa.large_string()), ",").flatten().cast(pa.int64())


def delete(db: Database, hashes: list[int], progress: Progress) -> None:
    for start in range(0, len(hashes), BATCH):
        progress.check()
        removed = db.execute(
            "DELETE FROM bodies WHERE hash IN (SELECT value FROM json_each(?)) RETURNING id, text",
            [json.dumps(hashes[start : start + BATCH])],
        ).fetchall()
        db.conn.executemany(
            "INSERT INTO body_words (body_words, rowid, text) VALUES ('delete', ?, ?)",
            _indexed(sorted(removed)),
        )


def _indexed(bodies: list[tuple[int, str]]) -> list[tuple[int, str]]:
    texts = words.for_index([text for _, text in bodies])
    return [(number, text) for (number, _), text in zip(bodies, texts, strict=True)]
