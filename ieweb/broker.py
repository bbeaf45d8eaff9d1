"""A Celery broker in an SQLite file, so that one machine needs no Redis."""

import json
import sqlite3
from functools import cached_property
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual

from ieweb.home import sqlite_file


class Channel(virtual.Channel):
    @cached_property
    def database(self) -> sqlite3.Connection:
        # kombu lends a channel to one thread at a time.
        path = sqlite_file(Path(self.connection.client.transport_options["path"]))
        database = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
        database.executescript("""
            PRAGMA synchronous=NORMAL;
            CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY AUTOINCREMENT, queue TEXT, body TEXT);
        """)
        return database

    def _put(self, queue: str, message: dict[str, Any], **_: Any) -> None:
        self.database.execute("INSERT INTO message (queue, body) VALUES (?, ?)", (queue, json.dumps(message)))

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        # Look first, so that an idle poll takes no write lock. Whoever deletes the row has the message.
        oldest = "SELECT id, body FROM message WHERE queue = ? ORDER BY id LIMIT 1"
        for number, body in self.database.execute(oldest, (queue,)).fetchall():
            if self.database.execute("DELETE FROM message WHERE id = ?", (number,)).rowcount:
                return json.loads(body)
        raise Empty

    def _size(self, queue: str) -> int:
        return self.database.execute("SELECT count(*) FROM message WHERE queue = ?", (queue,)).fetchone()[0]

    def _purge(self, queue: str) -> int:
        return self.database.execute("DELETE FROM message WHERE queue = ?", (queue,)).rowcount

    def close(self) -> None:
        super().close()
        if database := self.__dict__.pop("database", None):
            database.close()


class Transport(virtual.Transport):
    Channel = Channel
    polling_interval = 0.02
    driver_type = driver_name = "sqlite"
    connection_errors = (*virtual.Transport.connection_errors, sqlite3.OperationalError)
