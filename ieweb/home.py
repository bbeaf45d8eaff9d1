"""The data folder, which only its owner can read."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import platformdirs


def prepare_home() -> Path:
    home = Path(os.environ.get("IEWEB_HOME") or platformdirs.user_data_dir("ieweb")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def private_file(path: Path) -> Path:
    """Made before a library makes it readable to all, in case the folder was there already and is not private."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        # Linked once it is whole, so that processes which start together agree on one key.
        with NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text().strip()
