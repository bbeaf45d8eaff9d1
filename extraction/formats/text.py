"""Plain text: one document per file, per line or per paragraph."""

from collections.abc import Iterator
from itertools import groupby
from typing import TextIO

from extraction.document import MAX_TEXT_LENGTH, Document, check_text
from extraction.formats.records import Record, numbered_lines, record


def read_whole(stream: TextIO) -> Iterator[Record]:
    yield record(1, _document, stream.read(MAX_TEXT_LENGTH + 1))


def read_lines(stream: TextIO) -> Iterator[Record]:
    return (record(number, _document, line.strip()) for number, line in numbered_lines(stream) if line.strip())


def read_paragraphs(stream: TextIO) -> Iterator[Record]:
    for is_blank, group in groupby(numbered_lines(stream), key=lambda numbered: numbered[1].isspace()):
        if not is_blank:
            numbers, lines = zip(*group, strict=True)
            yield record(numbers[0], _document, "".join(lines).strip())


def _document(text: str) -> Document:
    return Document(check_text(text))
