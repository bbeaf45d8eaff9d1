"""Where commands write."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from uuid import uuid4
from zipfile import ZipFile

from extraction.document import Document
from extraction.errors import InputError
from extraction.formats import writing
from extraction.formats.catalogue import WRITABLE, told_by
from extraction.formats.losses import Writing, told
from ieweb.cli.inputs import say

_BINARY = ("archive", "brat", "model", "spacy", "xlsx")


@contextmanager
def output(path: str | None, mode: int = 0o666) -> Iterator[IO[bytes]]:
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
            draft.touch(mode)
            with draft.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: str | None, pieces: Iterable[str | bytes]) -> None:
    with output(path) as file:
        file.writelines(writing.as_bytes(pieces))


def format_for(path: str | None, given: str | None) -> str:
    told = told_by(ending := Path(path or "").suffix.lower())
    if not given and (told not in (*WRITABLE, "", "text") or ending in (".tsv", ".tab", ".xls", ".xlsm", ".ods")):
        raise InputError(f"Nothing is written as {ending}. Name another ending, or the format with --to.")
    return given or (told if told in WRITABLE else "jsonl")


def write_documents(path: str | None, documents: Iterable[Document], format: str, job: Writing) -> None:
    write_export(path, format, writing.write(documents, format, job), job.losses)


def write_export(path: str | None, format: str, chunks: Iterable[bytes], losses: Counter[str]) -> None:
    """brat's files go into a folder, unless the name asks for a zip."""
    if format == "brat" and path not in (None, "-") and not str(path).lower().endswith(".zip"):
        _write_folder(Path(str(path)), chunks)
    elif path in (None, "-") and format in _BINARY and sys.stdout.isatty():
        raise InputError(f"The format {format} is not text. Name a file for it with -o.")
    else:
        write_text(path, chunks)
    for loss in told(losses):
        say(loss)


def _write_folder(folder: Path, zipped: Iterable[bytes]) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Name a new one, or a .zip file.")
    with TemporaryFile() as file:
        file.writelines(zipped)
        with ZipFile(file) as archive:
            folder.mkdir(exist_ok=True)
            archive.extractall(folder)
