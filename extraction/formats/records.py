"""What every reader has in common."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import NamedTuple, TextIO, TypeVar

from extraction.document import MAX_TEXT_LENGTH, Document
from extraction.errors import InputError, Unclear

MAX_RECORD_LENGTH = 10 * MAX_TEXT_LENGTH
OFFSET_UNITS = {"code-points": "Code points", "utf-16": "UTF-16 units", "graphemes": "Graphemes"}

Item = TypeVar("Item")
Record = tuple[int, Document | InputError]  # with the line that it starts on or that is at fault; 0 for a whole file


@dataclass(frozen=True)
class Options:
    """How to read files. What is left empty is told from each file."""

    format: str = ""
    encoding: str = ""
    text_column: str = ""
    offsets: str = ""
    language: str = "en"  # of scanned pages
    is_preview: bool = False  # where the first document would wait for a whole file, only its start is read

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z]{2,3}(-\w{1,8})?", self.language):
            raise InputError("A language is named by its code, such as en or de.")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(f"No encoding is called {self.encoding}. Try windows-1252, latin-1 or utf-16.") from None


class Source(NamedTuple):
    """A file on disk, under the name that the person knows it by."""

    name: str
    path: Path
    is_member: bool = False  # of a folder or an archive, so that no one has picked it

    @property
    def ending(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def folder(self) -> str:
        return str(PurePath(self.name).parent)


class Problem(NamedTuple):
    file: str
    line: int
    cause: str
    option: str = ""  # the one that would settle it

    @classmethod
    def of(cls, file: str, line: int, error: InputError) -> "Problem":
        return cls(file, line, str(error), error.option if isinstance(error, Unclear) else "")

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


def grouped(problems: Iterable[Problem]) -> list[str]:
    """One message for all of a file's lines that share a cause."""
    lines: dict[Problem, list[str]] = {}
    for problem in problems:
        lines.setdefault(problem._replace(line=0), []).extend([str(problem.line)] if problem.line else [])
    return [
        f"{problem} (lines {', '.join(own)})" if len(own) > 1 else str(problem._replace(line=int(own[0]) if own else 0))
        for problem, own in lines.items()
    ]


@dataclass
class Reading:
    """One file, while it is read."""

    source: Source
    options: Options = field(default_factory=Options)
    notes: Counter[str] = field(default_factory=Counter)  # what was passed over or changed, and how often
    partner: Source | None = None  # the text that a brat file belongs to
    columns: list[str] = field(default_factory=list)  # those that could hold the text
    is_cut_short: bool = False
    _stream: TextIO | None = None

    def previewed(self, items: Iterable[Item], most: int) -> Iterator[Item]:
        """All of them or, for a preview, the first few."""
        for number, item in enumerate(items):
            if self.options.is_preview and number == most:
                self.is_cut_short = True
                return
            yield item

    def open(self, source: Source | None = None) -> TextIO:
        """Line ends stay as they are. Bad bytes survive as surrogates, so that only their own record is refused."""
        encoding = codecs.lookup(self.options.encoding or "utf-8").name
        encoding = "utf-8-sig" if encoding == "utf-8" else encoding
        self._stream = (source or self.source).path.open(encoding=encoding, errors="surrogateescape", newline="")
        return self._stream

    def position(self) -> int:
        """In bytes."""
        return self._stream.buffer.tell() if self._stream and not self._stream.closed else 0

    def head(self) -> str:
        with self.open() as stream:
            return stream.read(65_536)

    def whole(self, source: Source | None = None) -> str:
        with self.open(source) as stream:
            return check_record_length(stream.read(MAX_RECORD_LENGTH))

    def lines(self) -> Iterator[tuple[int, str]]:
        with self.open() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_LENGTH), ""), start=1):
                yield number, check_record_length(line)

    def blocks(self) -> Iterator[list[tuple[int, str]]]:
        """Runs of lines that are not blank."""
        block: list[tuple[int, str]] = []
        length = 0
        for number, line in self.lines():
            if not line.isspace():
                block.append((number, line))
                if (length := length + len(line)) >= MAX_RECORD_LENGTH:
                    raise _too_long()
            elif block:
                yield block
                block, length = [], 0
        if block:
            yield block


def check_record_length(text: str) -> str:
    if len(text) >= MAX_RECORD_LENGTH:
        raise _too_long()
    return text


def _too_long() -> InputError:
    return InputError(f"a record is longer than {MAX_RECORD_LENGTH:,} characters; split it into several")


def record(line: int, parse: Callable[..., Document], *source: object) -> Record:
    try:
        return line, parse(*source)
    except InputError as error:
        return line, error
