"""Text with its spans as tags: <author>A. Cau</author>. It need not be XML: tags may cross, and & may stand alone."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.document import MAX_TEXT_LENGTH, Document, check_text
from extraction.errors import InputError
from extraction.formats.json_values import id_of, storable
from extraction.formats.labelled.markings import Markings
from extraction.formats.records import Reading, Record, record

TAG = re.compile(r"""<(/?)([^\W\d][\w.:-]{0,99})((?:\s+[\w.:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[\w.-]+))*)\s*(/?)>""")
_STRUCTURE = {"body", "doc", "document", "p", "paragraph", "s", "sentence", "text"}
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*("[^"]*"|'[^']*'|\S+)""")
_DECLARATION = re.compile(r"<\?[^<>]*\?>|<!DOCTYPE[^<>]*>", re.IGNORECASE)
_SECTIONS, _CLOSERS = re.compile(r"(<!--|-->|<!\[CDATA\[|\]\]>)"), {"<!--": "-->", "<![CDATA[": "]]>"}
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")


class _Tag(NamedTuple):
    name: str
    closes: bool
    is_empty: bool
    attributes: str
    written: str

    @property
    def key(self) -> str:
        return self.name.lower()


def _lines(reading: Reading) -> Iterator[tuple[int, str]]:
    """Without comments, and with what CDATA holds escaped. Either can run over several lines."""
    closer = ""
    for number, line in reading.lines():
        kept = []
        for piece in _SECTIONS.split(line):
            if piece == closer if closer else piece in _CLOSERS:
                closer = "" if closer else _CLOSERS[piece]
            elif closer != "-->":
                kept.append(html.escape(piece, quote=False) if closer else piece)
        yield number, "".join(kept)
    if closer:
        raise InputError(f"a comment or CDATA section is never closed with {closer}")


def _pieces(line: str) -> Iterator[str | _Tag]:
    line, position = _DECLARATION.sub("", line), 0
    for tag in TAG.finditer(line):
        if position < tag.start():
            yield line[position : tag.start()]
        yield _Tag(tag[2], bool(tag[1]), bool(tag[4]), tag[3], tag[0])
        position = tag.end()
    if position < len(line):
        yield line[position:]


@dataclass
class _Layout:
    """Which words in angle brackets are tags, and what parts one document from the next."""

    names: set[str] = field(default_factory=set)
    root: str = ""  # the element around everything
    opener: str = ""  # the tag that starts each document
    is_by_line: bool = False

    @classmethod
    def of(cls, reading: Reading) -> "_Layout":
        names, first, lines, whole_lines = set[str](), "", 0, 0
        for _, line in _lines(reading):
            pieces = [piece for piece in _pieces(line.strip()) if not isinstance(piece, str) or piece.strip()]
            tags = [piece for piece in pieces if isinstance(piece, _Tag)]
            names.update(tag.key for tag in tags if tag.closes or tag.is_empty)
            first = first or (tags[0].key if len(pieces) == len(tags) == 1 and not lines else "")
            lines += bool(pieces)
            is_balanced = 2 * sum(tag.closes for tag in tags) == len(tags) >= 4
            whole_lines += is_balanced and (pieces[0], pieces[-1]) == (tags[0], tags[-1])
        if first and first not in names:
            return cls(names, opener=first)
        outermost = _children(reading, names, inside="")
        if root := next(iter(outermost)) if outermost.total() == 1 and first else "":
            outermost = _children(reading, names, inside=root)
        if len(outermost) == 1 and "" not in outermost and outermost.total() > 1:
            [name] = outermost
            if name not in {"p", "paragraph"} and (root or not _is_flat(reading, name)):
                return cls(names, root, opener=name)
        return cls(names, root, is_by_line=not root and lines > 1 and whole_lines >= 0.9 * lines)


def _is_flat(reading: Reading, name: str) -> bool:
    """Whether it is the only tag, and so a label rather than a wrapper."""
    return all(tag[2].lower() == name for tag in TAG.finditer(reading.head()))


def _children(reading: Reading, names: set[str], inside: str) -> Counter[str]:
    """The elements right below the top, or below the root. Text that stands beside them counts under ""."""
    found, around, depth = Counter[str](), "", 0
    for _, line in _lines(reading):
        for piece in _pieces(line):
            if isinstance(piece, str) or piece.key not in names:
                if not depth and (not isinstance(piece, str) or piece.strip()):
                    return Counter({"": 2})
            elif piece.key != inside and not piece.is_empty:
                if not depth and not piece.closes:
                    found[around := piece.key] += 1
                if piece.key == around:
                    depth = max(depth + (-1 if piece.closes else 1), 0)
    return found


def read(reading: Reading) -> Iterator[Record]:
    return _records(reading, _Layout.of(reading))


def read_lines(reading: Reading) -> Iterator[Record]:
    return _records(reading, _Layout(_Layout.of(reading).names, is_by_line=True))


def _records(reading: Reading, layout: _Layout) -> Iterator[Record]:
    pieces: list[str | _Tag] = []
    first, attributes, length = 0, "", 0

    def finished() -> Iterator[Record]:
        if any(isinstance(piece, str) and piece.strip() for piece in pieces):
            yield record(first, _document, reading, pieces, attributes)
        elif first and not layout.is_by_line:
            yield first, InputError("the text is empty")

    for number, line in _lines(reading):
        if layout.is_by_line:
            yield from finished()
            pieces, first, length = [], number, 0
        for piece in _pieces(line):
            if isinstance(piece, _Tag) and piece.key == layout.opener:
                if not piece.closes:
                    yield from finished()
                    pieces, first, attributes, length = [], number, piece.attributes, 0
            elif isinstance(piece, _Tag) and piece.key == layout.root:
                attributes = attributes or piece.attributes
            elif length <= 2 * MAX_TEXT_LENGTH:
                piece = piece if isinstance(piece, str) or piece.key in layout.names else piece.written
                pieces.append(piece)
                length += len(piece) if isinstance(piece, str) else 1
    yield from finished()


def _document(reading: Reading, pieces: Iterable[str | _Tag], attributes: str) -> Document:
    parts, length, found = [], 0, []
    opened: dict[str, list[tuple[int, _Tag]]] = defaultdict(list)
    for piece in pieces:
        if isinstance(piece, str):
            parts.append(_unescaped(piece))
            length += len(parts[-1])
        elif piece.key in _STRUCTURE or piece.is_empty:
            reading.notes["tags of structure, or with nothing in them, passed over"] += not piece.closes
        elif not piece.closes:
            opened[piece.key].append((length, piece))
        elif opened[piece.key]:
            found.append((*opened[piece.key].pop(), length))
        else:
            raise InputError(f"{piece.written} closes a tag that is not open")
    if unclosed := [tag.written for own in opened.values() for _, tag in own]:
        raise InputError(f"{unclosed[0]} is never closed")
    whole = "".join(parts)
    marks, margin = Markings(check_text(whole.strip()), reading.notes), len(whole) - len(whole.lstrip())
    for start, tag, end in sorted(found, key=lambda each: (each[0], -each[2])):
        if words := whole[start:end].strip():
            start = whole.index(words[0], start) - margin
            marks.add_span(None, start, start + len(words), tag.name, None, (), _attributes(tag.attributes))
        else:
            reading.notes["tags of structure, or with nothing in them, passed over"] += 1
    meta = _attributes(attributes)
    return marks.document(id=id_of(meta.pop("id", None)), meta=meta, state="done")


def _attributes(written: str) -> dict[str, str]:
    return storable({name: _unescaped(value.strip("\"'")) for name, value in _ATTRIBUTE.findall(written)})


def _unescaped(text: str) -> str:
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
