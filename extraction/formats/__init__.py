"""A reader and a writer per file format."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import IO

from extraction.document import Document
from extraction.errors import InputError
from extraction.formats import conll, native, text
from extraction.formats.inventory import Inventory
from extraction.formats.records import Problem, Reader, as_text

# A writer counts what its format cannot hold.
Writer = Callable[[Iterable[Document], Counter[str]], Iterator[str]]

READERS: dict[str, Reader] = {
    "jsonl": native.read,
    "conll": conll.read,
    "text": text.read_whole,
    "lines": text.read_lines,
    "paragraphs": text.read_paragraphs,
}
WRITERS: dict[str, Writer] = {"jsonl": native.write, "conll": conll.write}

_SUFFIXES = {
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "conll": (".conll", ".iob", ".iob2", ".bio"),
    "text": (".txt", ".text"),
}


def told_by(name: str) -> str | None:
    return next((format for format, suffixes in _SUFFIXES.items() if PurePath(name).suffix.lower() in suffixes), None)


def format_of(name: str, given: str | None = None) -> str:
    if found := given or told_by(name):
        return found
    raise InputError(f"The name of {name} does not tell its format. Choose one of: {', '.join(READERS)}.")


def read(file: IO[bytes], name: str, format: str | None = None) -> Iterator[tuple[int, Document] | Problem]:
    """Each document with its line, or what is wrong with it. A file with nothing in it is a problem too."""
    format, line = format_of(name, format), 0
    file_name = PurePath(name).name.encode(errors="replace").decode()
    try:
        with as_text(file) as stream:
            for line, found in READERS[format](stream):
                if isinstance(found, InputError):
                    yield Problem(name, line, str(found))
                elif format == "jsonl":
                    yield line, found
                else:
                    yield line, replace(found, meta={"file": file_name} | ({} if format == "text" else {"line": line}))
    except InputError as error:
        yield Problem(name, line + 1, str(error))
    else:
        if not line:
            yield Problem(name, 1, "the file holds no documents")


def read_all(
    file: IO[bytes], name: str, format: str | None = None, earlier: Inventory | None = None
) -> tuple[list[Document], list[Problem]]:
    """Names are spelled as in the files that shared `earlier`."""
    documents, problems, inventory = [], [], (earlier or Inventory()).for_next_file()
    for found in read(file, name, format):
        if isinstance(found, Problem):
            problems.append(found)
        else:
            documents.append(found[1])
            inventory.add(found[1])
    return [inventory.settle(document) for document in documents], problems
