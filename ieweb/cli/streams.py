"""Where commands read, write and complain."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from uuid import uuid4

from extraction import formats
from extraction.document import Document
from extraction.errors import InputError
from extraction.formats.inventory import Inventory
from extraction.formats.records import Problem


def say(message: object) -> None:
    print(message, file=sys.stderr)


class Inputs:
    """Reads files, reports their bad records as it goes, and remembers that there were some."""

    def __init__(self) -> None:
        self.exit_code = 0
        self.inventory = Inventory()

    def report(self, problems: Iterable[object]) -> None:
        for problem in problems:
            say(problem)
            self.exit_code = 1

    def documents(self, paths: Iterable[str], format: str | None) -> list[Document]:
        documents = []
        for path, own_format in with_formats(paths, format):
            with opened(path) as file:
                found, problems = formats.read_all(file, path, own_format, self.inventory)
            documents += found
            self.report(problems)
        return documents

    def texts(self, paths: Iterable[str], format: str | None) -> Iterator[Document]:
        """One at a time, for commands that do not use the annotations."""
        for path, own_format in with_formats(paths, format):
            with opened(path) as file:
                for found in formats.read(file, path, own_format):
                    if isinstance(found, Problem):
                        self.report([found])
                    else:
                        yield found[1]


def with_formats(paths: Iterable[str], format: str | None) -> list[tuple[str, str]]:
    """Checks all the names, so that a mistake in the last one stops the command before it starts."""
    for path in paths:
        if path != "-" and (Path(path).is_dir() or not Path(path).exists()):
            raise InputError(
                f"{path} is a folder; name its files." if Path(path).is_dir() else f"No file is named {path}."
            )
    return [(path, formats.format_of(path, format or ("jsonl" if path == "-" else None))) for path in paths]


@contextmanager
def opened(path: str) -> Iterator[IO[bytes]]:
    """A file that can be read more than once, even if it is a pipe."""
    with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
        if file.seekable():
            yield file
        else:
            with TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                yield copy


@contextmanager
def output(path: str | None) -> Iterator[IO[bytes]]:
    """An existing file is replaced only once the new one is whole."""
    if path is None or path == "-":
        yield sys.stdout.buffer
        sys.stdout.flush()
    elif (target := Path(path)).exists() and not target.is_file():
        with target.open("wb") as device:
            yield device
    else:
        target = target.resolve()
        if not target.parent.is_dir():
            raise InputError(f"The folder of {path} does not exist.")
        draft = target.with_name(f".{uuid4().hex}.part")
        try:
            with draft.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: str | None, pieces: Iterable[str]) -> None:
    with output(path) as file:
        file.writelines(piece.encode() for piece in pieces)


def write_documents(path: str | None, documents: Iterable[Document], format: str | None) -> None:
    told = formats.told_by(path or "")
    format = format or (told if told and told in formats.WRITERS else "jsonl")
    losses: Counter[str] = Counter()
    write_text(path, formats.WRITERS[format](documents, losses))
    for loss, count in (+losses).items():
        say(f"{loss.capitalize()}: {count:,}")
