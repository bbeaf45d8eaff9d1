"""What every reader has in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import IO, NamedTuple, TextIO

from extraction.document import MAX_TEXT_LENGTH, Document
from extraction.errors import InputError

MAX_LINE_LENGTH = 10 * MAX_TEXT_LENGTH

Record = tuple[int, Document | InputError]  # with the line that it starts on, or that is at fault
Reader = Callable[[TextIO], Iterator[Record]]


class Problem(NamedTuple):
    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}"


@contextmanager
def as_text(file: IO[bytes]) -> Iterator[TextIO]:
    """Line ends stay as they are. Bad bytes survive as surrogates, so that only their own record is refused."""
    stream = TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape", newline="")
    try:
        yield stream
    finally:
        if not file.closed:
            stream.detach()  # or it would close the caller's file


def numbered_lines(stream: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_LENGTH), ""), start=1):
        if len(line) == MAX_LINE_LENGTH:
            raise InputError(f"line {number} is longer than {MAX_LINE_LENGTH:,} characters")
        yield number, line


def record(line: int, parse: Callable[..., Document], *source: object) -> Record:
    try:
        return line, parse(*source)
    except InputError as error:
        return line, error
