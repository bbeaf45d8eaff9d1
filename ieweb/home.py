"""The data folder, which only its owner can read."""

import os
import secrets
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import platformdirs


def prepare_home() -> Path:
    home = Path(os.environ.get("IEWEB_HOME") or platformdirs.user_data_dir("ieweb")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def private_file(path: Path, fill: Callable[[Path], object]) -> Path:
    """Makes it if it is missing. It appears whole, so processes that start together agree on it."""
    if not path.exists():
        with NamedTemporaryFile(dir=path.parent) as draft, suppress(FileExistsError):
            fill(Path(draft.name))
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path


def sqlite_file(path: Path) -> Path:
    """In WAL mode from the start: SQLite does not wait its turn to switch to it."""

    def fill(draft: Path) -> None:
        with closing(sqlite3.connect(draft)) as database:
            database.execute("PRAGMA journal_mode=WAL")

    return private_file(path, fill)


def secret_key(home: Path) -> str:
    return private_file(home / "secret-key", lambda draft: draft.write_text(secrets.token_urlsafe(50))).read_text()
