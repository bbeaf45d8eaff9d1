"""The vocabulary that all three packages share. Offsets are half-open code points: `text[start:end]`."""

import unicodedata
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from extraction.errors import InputError, Unclear

MAX_TEXT_LENGTH = 5_000_000
MAX_LABELS = 200  # a tagger's time grows with their square
MAX_NAME_LENGTH = 100
MAX_ID_LENGTH = 255

State = Literal["open", "done", "skipped"]
Place = tuple[int, int, str]  # start, end, label: what verdicts and scores know a span by

PAIR_ROLES = ("head", "tail")  # for formats that do not name a relation's roles
_NONE: Mapping[str, Any] = {}


class Reason(StrEnum):
    """Why a span is suggested."""

    LEARNED = "learned"
    GENERAL = "pretrained"
    NAME = "name"
    TERM = "dictionary"
    CORRECTION = "correction"
    IMPORTED = "imported"
    RULE = "rule"
    WRAPPER = "wrapper"


class Span(NamedTuple):
    """A labelled stretch of text. With a probability it is a model's suggestion."""

    start: int
    end: int
    label: str
    probability: float | None = None
    fragments: tuple[tuple[int, int], ...] = ()  # the pieces of a discontinuous span
    attributes: Mapping[str, Any] = _NONE
    note: str = ""
    reason: str = ""

    @property
    def place(self) -> Place:
        return self.start, self.end, self.label

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Relation(NamedTuple):
    """Spans of one document joined under named roles. `args` index the document's spans."""

    label: str
    args: Mapping[str, tuple[int, ...]]
    attributes: Mapping[str, Any] = _NONE
    note: str = ""
    # Beside `args`, where a filler stands for a whole relation, as a trigger does for its event: that one's position.
    inner: Mapping[str, tuple[int | None, ...]] = _NONE


class SuggestedRelation(NamedTuple):
    """A rule's or a wrapper's. Its spans may be suggestions too."""

    type: str
    fillers: tuple[tuple[str, Place], ...]  # each with its role
    probability: float


class RejectedRelation(NamedTuple):
    label: str
    places: tuple[Place, ...]  # of a pair, in the order of the roles


class Comment(NamedTuple):
    text: str
    author: str = ""


class Element(NamedTuple):
    """A stretch of the text that an HTML element held."""

    start: int
    end: int
    depth: int
    selector: str  # such as td#price.offer.bold


class Meanings(NamedTuple):
    """What people have said that stretches of a text stand for."""

    chains: tuple[tuple[tuple[int, int], ...], ...] = ()  # mentions of one thing; one alone is joined to no other
    values: tuple[tuple[int, int, str, str, str], ...] = ()  # start, end, kind, value, unit; no kind if there is none
    links: tuple[tuple[int, int, str, str], ...] = ()  # start, end, and the key and spelling of a name or a row


@dataclass(frozen=True, slots=True)
class Document:
    """A text with one sheet of people's annotations, and any suggestions."""

    text: str
    id: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    spans: tuple[Span, ...] = ()
    relations: tuple[Relation, ...] = ()
    suggestions: tuple[Span, ...] = ()
    rejected: tuple[Span, ...] = ()
    suggested_relations: tuple[SuggestedRelation, ...] = ()
    state: State = "open"
    # What a done sheet has every instance of. None stands for all that its file or training set uses.
    complete_labels: frozenset[str] | None = None
    complete_relations: frozenset[str] | None = None
    document_labels: frozenset[str] = frozenset()
    rejected_relations: tuple[RejectedRelation, ...] = ()
    meanings: Meanings = Meanings()
    comments: tuple[Comment, ...] = ()
    annotator: str = ""  # whose work the sheet is, where a file says so
    sheets: tuple["Document", ...] = ()  # annotators' own, on the same text
    page_starts: tuple[int, ...] = ()
    elements: tuple[Element, ...] = ()  # in the order in which they open
    original: Path | None = None  # the file that the text was taken from, where it is worth keeping
    referents: Mapping[Place, str] = field(default_factory=dict)  # the name of the entity that a span stands for
    schema: Mapping[str, Any] | None = None  # a project's label settings, which travel with its first document

    @property
    def source(self) -> str:
        """Where it was read from, if that is known."""
        file, line = self.meta.get("file", ""), self.meta.get("line")
        return f"{file}, line {line}" if file and line else str(file)

    @property
    def title(self) -> str:
        return str(self.meta.get("title") or self.source or self.id)

    @property
    def has_work(self) -> bool:
        marks = self.spans, self.rejected, self.rejected_relations, self.document_labels, *self.meanings
        return any(marks) or self.state != "open"

    def tags_at(self, offset: int) -> list[str]:
        """The HTML elements around a character, from the outermost in."""
        return [element.selector for element in self.elements if element.start <= offset < element.end]

    def value_at(self, place: Place) -> str:
        """What a span puts into a fact."""
        return self.referents.get(place) or " ".join(self.text[place[0] : place[1]].split())

    def is_complete_for(self, label: str) -> bool:
        return self.state == "done" and (self.complete_labels is None or label in self.complete_labels)


def page_at(page_starts: Sequence[int], offset: int) -> int | None:
    return bisect_right(page_starts, offset) or None


@lru_cache(maxsize=4096)
def normalised(name: str) -> str:
    """What names and facts' values are compared by."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def check_characters(text: str) -> str:
    """Refuse what no database can store. Readers turn bytes that are not UTF-8 into surrogates."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        if text.startswith(("\udcff\udcfe", "\udcfe\udcff")):
            raise Unclear("encoding", "it is UTF-16, and not valid UTF-8; name that encoding") from None
        if not "\udc80" <= text[error.start] <= "\udcff":
            raise InputError(f"it is not valid UTF-8, as {text[error.start]!a} is half of a character") from None
        raise Unclear("encoding", "it is not valid UTF-8; save the file as UTF-8, or name its encoding") from None
    if "\x00" in text:
        raise Unclear("encoding", "it holds a NUL character; if it is UTF-16 and not binary, name that encoding")
    return text


def check_text(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"the text is longer than {MAX_TEXT_LENGTH:,} characters; split it into several documents")
    if not text or text.isspace():
        raise InputError("the text is empty")
    return check_characters(text)


def check_name(name: object, of: str) -> str:
    """A label's, role's or relation type's name, without the space around it."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{of} needs a name")
    name = name.strip()
    if len(name) > MAX_NAME_LENGTH or not name.isprintable():
        check_characters(name)
        raise InputError(f"the name of {of} must be one line of at most {MAX_NAME_LENGTH} characters")
    return name


def check_label_count(count: int) -> None:
    if count > MAX_LABELS:
        raise InputError(f"That makes {count:,} labels, and the limit is {MAX_LABELS}.")


def check_offsets(start: int, end: int, text: str) -> None:
    if not 0 <= start < end <= len(text):
        raise InputError(f"a span from {start} to {end} does not fit: offsets need 0 <= start < end <= {len(text)}")
