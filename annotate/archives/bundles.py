"""The file: a manifest, a database with the site's own tables, and the stored files that its rows name."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple
from uuid import uuid4
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile
from zlib import error as ZlibError

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from extraction.errors import InputError
from extraction.formats.sources import ARCHIVE_MANIFEST

FORMAT = 1
_DATABASE = "data.sqlite3"
_HOW_TO_OPEN = {"project archive": "ieweb import", "backup": "ieweb restore"}


class Bundle(NamedTuple):
    database: str  # an alias, for `using`
    zip: ZipFile

    def add_files(self, names: Iterable[str]) -> None:
        """A model or an upload can be deleted meanwhile. Neither is anyone's work."""
        for name in dict.fromkeys(names):
            with (
                suppress(FileNotFoundError),
                default_storage.open(name) as file,
                self.zip.open(f"files/{name}", "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(file, copy)

    def store_files(self, within: str = "") -> None:
        """Files are named by their content or at random, so one that is there already is the same."""
        for member in self.zip.namelist():
            name = member.removeprefix("files/")
            if name != member and name.startswith(within) and not default_storage.exists(name):
                with self.zip.open(member) as file:
                    default_storage.save(name, File(file))


@contextmanager
def new_bundle(kind: str, file: IO[bytes]) -> Iterator[Bundle]:
    with TemporaryDirectory(prefix="ieweb-") as folder, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zip:
        zip.writestr(ARCHIVE_MANIFEST, json.dumps({"kind": kind, "format": FORMAT, "ieweb": version("ieweb")}))
        with _connected(path := Path(folder) / _DATABASE) as alias:
            yield Bundle(alias, zip)
        zip.write(path, _DATABASE)


@contextmanager
def opened_bundle(kind: str, path: Path) -> Iterator[Bundle]:
    """Its database is brought up to date in a copy."""
    with TemporaryDirectory(prefix="ieweb-") as folder, ExitStack() as stack:
        try:
            zip = stack.enter_context(ZipFile(path))
            manifest = json.loads(zip.read(ARCHIVE_MANIFEST))
            if manifest["format"] > FORMAT:
                raise _newer()
            if manifest["kind"] != kind:
                raise InputError(f"This is a {manifest['kind']}. Open it with {_HOW_TO_OPEN[manifest['kind']]}.")
            if sum(member.file_size for member in zip.infolist()) > shutil.disk_usage(folder).free:
                raise InputError(f"There is not enough room on the disk to unpack this {kind}.")
            if zip.testzip():
                raise BadZipFile
            alias = stack.enter_context(_connected(Path(zip.extract(_DATABASE, folder))))
        except InputError:
            raise
        except (BadZipFile, DatabaseError, EOFError, KeyError, TypeError, ValueError, ZlibError):
            raise InputError(f"This is not an ieweb {kind}, or it is damaged.") from None
        yield Bundle(alias, zip)


@contextmanager
def _connected(path: Path) -> Iterator[str]:
    options = {"init_command": "PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY"}  # it is a scratch copy
    given = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}}
    connection = DatabaseWrapper(connections.configure_settings(given)["default"], alias := uuid4().hex)
    connections[alias] = connection
    try:
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if any(app == "annotate" and (app, name) not in loader.graph.nodes for app, name in loader.applied_migrations):
            raise _newer()
        executor.migrate(loader.graph.leaf_nodes("annotate"))
        yield alias
    finally:
        connection.close()
        del connections[alias]


def _newer() -> InputError:
    return InputError("A newer version of ieweb made this file. Upgrade, then open it.")
