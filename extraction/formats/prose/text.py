"""Plain text: one document per file, per line or per paragraph."""

from collections.abc import Iterator

from extraction.document import MAX_TEXT_LENGTH, Document, check_text
from extraction.formats.records import Reading, Record, record


def read_whole(reading: Reading) -> Iterator[Record]:
    with reading.open() as stream:
        text = stream.read(MAX_TEXT_LENGTH + 1)
    yield record(0, _document, text)


def read_lines(reading: Reading) -> Iterator[Record]:
    return (record(number, _document, line.strip()) for number, line in reading.lines() if line.strip())


def read_paragraphs(reading: Reading) -> Iterator[Record]:
    for block in reading.blocks():
        yield record(block[0][0], _document, "".join(line for _, line in block).strip())


def _document(text: str) -> Document:
    return Document(check_text(text))
