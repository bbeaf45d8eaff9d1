"""Folders and archives, as the files in them."""

import gzip
import tarfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import BadZipFile, ZipFile

from extraction.errors import InputError
from extraction.formats.records import Problem, Source

MAX_UNPACKED_BYTES = 10_000_000_000
MAX_FILES = 500_000
MAX_DEPTH = 3
# Text packs about 4 to 1. Past the first so many bytes, an archive that packs far better is not a collection of texts.
MAX_PACKING, ANY_PACKING_BYTES = 200, 300_000_000

ARCHIVE_MANIFEST = "ieweb.json"  # in a project archive or a backup

_ARCHIVES = (".zip", ".gz", ".tgz", ".tar")
_DAMAGE = (BadZipFile, EOFError, LZMAError, NotImplementedError, OSError, tarfile.TarError, ValueError, zlib.error)


@contextmanager
def unpacked(given: Iterable[Source], notes: Counter[str]) -> Iterator[tuple[list[Source], list[Problem]]]:
    """The plain files, which last as long as the block, and the archives that could not be opened."""
    with TemporaryDirectory(prefix="ieweb-") as folder:
        unpacker = _Unpacker(Path(folder), notes)
        for source in {source.path.resolve(): source for source in given}.values():
            unpacker.add(source, depth=0)
        yield unpacker.files, unpacker.problems


def is_ieweb_archive(path: Path) -> bool:
    with suppress(*_DAMAGE), ZipFile(path) as archive:
        return ARCHIVE_MANIFEST in archive.namelist()
    return False


def check_unpacked_size(size: int, packed: int, most: int = MAX_UNPACKED_BYTES) -> None:
    if size > most:
        raise InputError(f"it unpacks to more than {most // 10**6:,} MB; split it")
    if size > max(ANY_PACKING_BYTES, MAX_PACKING * packed):
        raise InputError(f"it unpacks to more than {MAX_PACKING} times its size; unpack it yourself")


def check_office_file(path: Path) -> None:
    """They are zip files, which their libraries unpack in memory."""
    with ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist() if "/media/" not in member.filename)
    check_unpacked_size(size, path.stat().st_size, most=1_000_000_000)


class _Unpacker:
    """Members are written under numbers, so that no name in an archive chooses a place on the disk."""

    def __init__(self, folder: Path, notes: Counter[str]) -> None:
        self.folder, self.notes = folder, notes
        self.files: list[Source] = []
        self.problems: list[Problem] = []
        self._count = self._written = self._packed = 0

    def add(self, source: Source, depth: int) -> None:
        if source.is_member and _is_hidden(source.name):
            self.notes["hidden files passed over"] += 1
        elif source.path.is_dir():
            for path in sorted(source.path.rglob("*")):
                inside = path.relative_to(source.path)
                if path.is_file() and not _is_hidden(inside.parent.as_posix(), anywhere=True):
                    self.add(Source(f"{source.name.rstrip('/')}/{inside.as_posix()}", path, True), depth)
        elif source.ending in (".zip", ".ieweb") and is_ieweb_archive(source.path):
            cause = "it is a whole project or a backup, which an admin opens alone, with ieweb import or ieweb restore"
            self.problems.append(Problem(source.name, 0, cause))
        elif source.ending not in _ARCHIVES:
            self.files.append(source)
        else:
            self._add_archive(source, depth)

    def _add_archive(self, source: Source, depth: int) -> None:
        if depth == 0:
            self._written, self._packed = 0, source.path.stat().st_size
        try:
            if depth >= MAX_DEPTH:
                raise InputError(f"archives are nested more than {MAX_DEPTH} deep")
            members = sorted(self._members(source))
            if not members:
                raise InputError("it holds no files")
        except InputError as error:
            self.problems.append(Problem.of(source.name, 0, error))
        except _DAMAGE as error:
            self.problems.append(Problem(source.name, 0, f"it cannot be unpacked, and may be damaged ({error})"))
        else:
            for member in members:
                self.add(member, depth + 1)

    def _members(self, source: Source) -> Iterator[Source]:
        name, path, is_member = source
        if source.ending == ".zip":
            with ZipFile(path) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
                self._check(len(members), sum(member.file_size for member in members))
                if any(member.flag_bits & 1 for member in members):
                    raise InputError("it has a password; unpack it yourself")
                for member in members:
                    yield Source(f"{name}/{member.filename}", self._write(archive.open(member)), True)
        elif name.lower().endswith((".tar", ".tgz", ".tar.gz")):
            with tarfile.open(path) as tape:
                for entry in tape:
                    self._check(1, entry.size)
                    if entry.isfile() and (file := tape.extractfile(entry)):
                        yield Source(f"{name}/{PurePosixPath(entry.name)}", self._write(file), True)
        else:
            yield Source(name[:-3], self._write(gzip.open(path)), is_member)  # noqa: SIM115 - _write closes it

    def _write(self, file: IO[bytes] | gzip.GzipFile) -> Path:
        self._count += 1
        with file, (path := self.folder / str(self._count)).open("wb") as copy:
            while chunk := file.read(1 << 20):
                self._written += copy.write(chunk)
                self._check(0, 0)
        return path

    def _check(self, more_files: int, more_bytes: int) -> None:
        if self._count + more_files > MAX_FILES:
            raise InputError(f"it holds more than {MAX_FILES:,} files; split it")
        check_unpacked_size(self._written + more_bytes, self._packed)


def _is_hidden(name: str, anywhere: bool = False) -> bool:
    """What systems and editors leave beside people's files."""
    parts = PurePosixPath(name).parts
    return "__MACOSX" in parts or any(part.startswith((".", "~$")) for part in (parts if anywhere else parts[-1:]))
