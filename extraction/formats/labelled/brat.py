"""Reads brat's standoff files: an .ann beside each .txt.

An event is a relation with the role "trigger". A normalisation is the attribute "Reference" of its span.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import Any

from extraction.document import PAIR_ROLES, Document, check_characters, check_text
from extraction.errors import InputError
from extraction.formats.json_values import id_of
from extraction.formats.labelled.markings import Markings
from extraction.formats.labelled.offsets import Pair, by_quotes, is_quote
from extraction.formats.records import Reading, Record

TRIGGER, REFERENCE = "trigger", "Reference"
IS_EVENT, IS_EQUIVALENCE = "event", "equivalence"  # attributes, for what would otherwise be a plain span or relation
BRAT_ROLES = ("Arg1", "Arg2")
LINE_BREAK = re.compile(r"\s*[\n-\r\x1c-\x1e\x85\u2028\u2029]\s*")

_SPAN = re.compile(r"(T\S*)[\t ]+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:[\t ](.*))?")
_UNITS = ("code-points", "crlf-as-one", "utf-16", "with-byte-order-mark")


def read(reading: Reading) -> Iterator[Record]:
    id = id_of(PurePath(reading.source.name).stem)
    if reading.source.ending != ".ann":  # a text that no one has annotated
        yield 0, Document(check_text(reading.whole()), id)
        return
    if reading.partner is None:
        raise InputError("its text is missing; bring the .txt file of the same name with it")
    standoff = _Standoff(Markings(reading.whole(reading.partner), reading.notes))
    try:
        document = standoff.read(reading, id)
    except InputError as error:
        yield standoff.line, error
    else:
        yield 0, document


class _Standoff:
    def __init__(self, marks: Markings) -> None:
        self.marks, self.line = marks, 0
        self._attributes: dict[str, dict[str, Any]] = defaultdict(dict)
        self._notes: dict[str, list[str]] = defaultdict(list)
        self._anchors: dict[str, str] = {}  # the span that stands for each event and relation
        self._spans: list[tuple[int, str, str, list[Pair], str | None]] = []
        self._relations: list[tuple[int, str, str, list[tuple[str, str]]]] = []

    def read(self, reading: Reading, id: str | None) -> Document:
        for self.line, line in reading.lines():
            if line.strip():
                self._parse(check_characters(line.rstrip("\r\n")))
        ids = {span[1] for span in self._spans} | {relation[1] for relation in self._relations} | self._anchors.keys()
        if len({span[1] for span in self._spans}) < len(self._spans):
            self.line = 0
            raise InputError("two spans have one id")
        reading.notes["attributes and notes of nothing passed over"] += len({*self._attributes, *self._notes} - ids)
        self._add_spans([reading.options.offsets] if reading.options.offsets else _UNITS)
        self._add_relations()
        return self.marks.document(id=id, state="done" if self.marks.spans else "open")

    def _parse(self, line: str) -> None:
        if span := _SPAN.fullmatch(line):
            pieces = [(int(start), int(end)) for start, end in map(str.split, span[3].split(";"))]
            self._spans.append((self.line, span[1], span[2], pieces, span[4]))
            return
        head, _, tail = line.partition("\t")[2].partition("\t") if "\t" in line else (line.partition(" ")[2], "", "")
        id = line.split()[0]
        match id[0], head.split():
            case "E", [trigger, *args] if ":" in trigger and all(":" in arg for arg in args):
                type, self._anchors[id] = trigger.rsplit(":", 1)
                # Theme2 is a second Theme.
                roles = [(re.sub(r"(?<=\D)\d+$", "", role), key) for role, key in map(_argument, args)]
                self._relations.append((self.line, id, type, [(TRIGGER, self._anchors[id]), *roles]))
            case "R", [type, first, second] if ":" in first and ":" in second:
                roles = [_argument(first), _argument(second)]
                if sorted(role for role, _ in roles) == list(BRAT_ROLES):
                    roles = [(name, key) for name, (_, key) in zip(PAIR_ROLES, sorted(roles), strict=True)]
                self._anchors[id] = roles[0][1]
                self._relations.append((self.line, id, type, roles))
            case "*", [type, first, *others] if others:
                roles = [(PAIR_ROLES[0], first), *((PAIR_ROLES[1], other) for other in others)]
                self._attributes[id := f"*{self.line}"][IS_EQUIVALENCE] = True
                self._relations.append((self.line, id, type, roles))
            case "A" | "M", [name, target, *value]:
                self._attributes[target][name] = " ".join(value) or True
            case "N", [_, target, entry]:
                held, added = self._attributes[target].get(REFERENCE, []), f"{entry} {tail}".strip()
                self._attributes[target][REFERENCE] = (
                    [*([held] if isinstance(held, str) else held), added] if held else added
                )
            case "#", [_, target, *_]:
                self._notes[target].append(tail)
            case _:
                raise InputError(f"{line[:60]!r} is not a line of brat's standoff format")

    def _add_spans(self, units: Sequence[str]) -> None:
        text = self.marks.text
        convert = by_quotes(text, [(pieces, quote) for *_, pieces, quote in self._spans if quote], units)
        for _, id, _, roles in self._relations:
            if len(roles) == 1:  # an event with no arguments is only its trigger
                self._attributes[roles[0][1]] |= {IS_EVENT: True, **self._attributes[id]}
                self._notes[roles[0][1]] += self._notes[id]
        for line, id, label, given, quote in self._spans:
            self.line = line
            pieces = [(convert(start), convert(end)) for start, end in given]
            if quote and not is_quote(text, pieces, quote):
                found = " ".join(text[start:end] for start, end in pieces)
                raise InputError(f"the offsets of {id} give {found[:60]!r}, not {quote[:60]!r}")
            for piece in pieces:
                self.marks.checked(*piece, label)
            pieces = _joined(text, sorted(pieces))
            details = tuple(pieces) if len(pieces) > 1 else (), self._attributes[id], "\n".join(self._notes[id])
            self.marks.add_span(id, pieces[0][0], pieces[-1][1], label, None, *details)

    def _add_relations(self) -> None:
        whole = {id for _, id, _, roles in self._relations if len(roles) > 1}
        for line, id, type, roles in self._relations:
            self.line = line
            args: dict[str, list[str]] = defaultdict(list)
            inner: dict[str, list[str | None]] = defaultdict(list)
            for role, key in roles:
                anchor = self._anchors.get(key, key)
                args[role].append(self._anchors.get(anchor, anchor))
                inner[role].append(key if key in whole else None)
            if id in whole:
                self.marks.add_relation(id, type, args, self._attributes[id], "\n".join(self._notes[id]), inner)


def _argument(written: str) -> tuple[str, str]:
    role, _, key = written.rpartition(":")
    return role, key


def _joined(text: str, pieces: list[Pair]) -> list[Pair]:
    """brat cuts a span at each line break. Such pieces, and those that touch, are one."""
    joined = pieces[:1]
    for (_, reach), (start, end) in pairwise(pieces):
        if start < reach:
            raise InputError("the pieces of a span overlap")
        if start == reach or LINE_BREAK.fullmatch(text, reach, start):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined
