"""Encoded passages, in an SQLite file of bounded size that a machine's processes share."""

import sqlite3
import time
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from threading import Lock

DEFAULT_MEGABYTES = 2_000  # about 1.2 million words of English
_SPARED_PER_MEGABYTE = (
    0.5  # the newest entries go last, or a cache full of kept ones would have no room for those in use
)

# Vectors have a table of their own, as changing a row's date would write all of the row again.
_SCHEMA = """
    PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON;
    CREATE TABLE IF NOT EXISTS entry (id INTEGER PRIMARY KEY, key BLOB UNIQUE, kept REAL DEFAULT 0);
    CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY REFERENCES entry ON DELETE CASCADE, packed BLOB);
    CREATE INDEX IF NOT EXISTS by_age ON entry (kept);
"""
_BYTES_USED = (
    "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)
_EVICT = """
    DELETE FROM entry WHERE id = (
        SELECT id FROM entry INDEXED BY by_age WHERE id <= (SELECT max(id) FROM entry) - ? ORDER BY kept, id LIMIT 1
    )
"""


class VectorCache:
    """What no one has asked to keep goes first, so that a sweep over a corpus cannot push out the training texts."""

    def __init__(self, path: Path | str, megabytes: float) -> None:
        self._limit, self._lock = megabytes * 1e6, Lock()
        self._database = sqlite3.connect(path, timeout=60, isolation_level="IMMEDIATE", check_same_thread=False)
        self._database.executescript(_SCHEMA)

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        query = "SELECT key, packed FROM entry JOIN vectors USING (id) WHERE key = ?"
        with self._lock:
            return dict(row for key in keys for row in self._database.execute(query, [key]))

    def has(self, key: bytes) -> bool:
        with self._lock:
            return bool(self._database.execute("SELECT 1 FROM entry WHERE key = ?", [key]).fetchall())

    def keep(self, keys: Sequence[bytes]) -> None:
        with self._lock, self._database as database:
            now = time.time()
            database.executemany("UPDATE entry SET kept = ? WHERE key = ?", [(now, key) for key in keys])

    def add(self, packed: Mapping[bytes, bytes]) -> None:
        with self._lock, self._database as database:
            room = self._limit - sum(map(len, packed.values()))
            for spared in self._limit / 1e6 * _SPARED_PER_MEGABYTE, 0:
                while (
                    database.execute(_BYTES_USED).fetchone()[0] > room and database.execute(_EVICT, [spared]).rowcount
                ):
                    pass
            for key, vectors in packed.items():
                if (added := database.execute("INSERT OR IGNORE INTO entry (key) VALUES (?)", [key])).rowcount:
                    database.execute("INSERT INTO vectors VALUES (?, ?)", [added.lastrowid, vectors])


_place: tuple[Path | str, float] = ("", DEFAULT_MEGABYTES)  # SQLite deletes a file with no name when it is closed


def locate(path: Path, megabytes: float) -> None:
    """Without this, a process has a temporary cache of its own."""
    global _place
    _place = path, megabytes
    vector_cache.cache_clear()


@cache
def vector_cache() -> VectorCache:
    return VectorCache(*_place)
