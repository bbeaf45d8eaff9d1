"""Writes brat's standoff files, and the annotation.conf that its editor needs for them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from extraction.document import PAIR_ROLES, Document, Relation, Span
from extraction.formats.labelled.brat import BRAT_ROLES, IS_EQUIVALENCE, IS_EVENT, LINE_BREAK, REFERENCE, TRIGGER
from extraction.formats.labelled.offsets import Pair
from extraction.formats.losses import Writing, as_pairs, count_losses
from extraction.formats.writing import zipped

_NOT_IN_A_NAME = re.compile(r"[^\w-]")
_HOLDS = ("fragments", "attributes", "notes", "relations", "suggestions")


def write(documents: Iterable[Document], writing: Writing) -> Iterator[bytes]:
    return zipped(files(documents, writing))


def files(documents: Iterable[Document], writing: Writing) -> Iterator[tuple[str, str]]:
    """Each file's name and content."""
    names, collection = set[str](), _Collection(writing.losses)
    for number, document in enumerate(documents, start=1):
        count_losses(document, writing.losses, holds=_HOLDS)
        name = re.sub(r"[^\w.-]|^\.", "_", document.id or f"{number:06}").encode()[:150].decode(errors="ignore")
        while name.casefold() in names:
            name += f"-{number}"
        names.add(name.casefold())
        writing.losses["ids changed to make file names"] += document.id not in (None, name)
        yield f"{name}.txt", document.text
        yield f"{name}.ann", "".join(f"{line}\n" for line in collection.lines(document))
    yield "annotation.conf", collection.configuration()


class _Collection:
    def __init__(self, losses: Counter[str]) -> None:
        self.losses = losses
        self._entities: set[str] = set()
        self._relations: set[str] = set()
        self._events: dict[str, set[str]] = defaultdict(set)
        self._attributes: dict[str, set[str]] = defaultdict(set)

    def lines(self, document: Document) -> Iterator[str]:
        numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))

        def next_id(kind: str) -> str:
            return f"{kind}{next(numbers[kind])}"

        span_ids, described = [], list[tuple[str, Mapping[str, Any], str]]()
        for span in document.spans + document.suggestions:
            id, label, pieces = next_id("T"), self._name(span.label), _pieces(document.text, span)
            offsets, quote = (f"{start} {end}" for start, end in pieces), (document.text[a:b] for a, b in pieces)
            yield f"{id}\t{label} {';'.join(offsets)}\t{LINE_BREAK.sub(' ', ' '.join(quote))}"
            self._entities.add(label)
            span_ids.append(id)
            attributes, note = dict(span.attributes), span.note
            if span.probability is not None:
                attributes, note = attributes | {"Suggested": True}, f"probability {span.probability}"
            if attributes.get(IS_EVENT) is True:
                del attributes[IS_EVENT]
                self._events[label] |= set()
                yield f"{(id := next_id('E'))}\t{label}:{span_ids[-1]}"
            described.append((id, attributes, note))
        targets = [id for id, _, _ in described]
        event_ids = {n: next_id("E") for n, relation in enumerate(document.relations) if _is_event(relation)}
        for number, relation in enumerate(document.relations):
            if number in event_ids:
                yield f"{event_ids[number]}\t{self._event(relation, span_ids, targets, event_ids)}"
                described.append((event_ids[number], relation.attributes, relation.note))
            elif relation.attributes == {IS_EQUIVALENCE: True} and not relation.note:
                type = self._name(relation.label)
                self._relations.add(f"{type} Arg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive")
                yield f"*\t{type} {' '.join(targets[span] for own in relation.args.values() for span in own)}"
            else:
                for line in self._pairs(replace(document, relations=(relation,)), targets, event_ids):
                    yield f"{(id := next_id('R'))}\t{line}"
                    described.append((id, relation.attributes, relation.note))
        for target, attributes, note in described:  # type: ignore[assignment]
            yield from (f"{next_id(kind)}\t{line}" for kind, line in self._details(target, attributes, note))

    def configuration(self) -> str:
        def event(type: str, roles: set[str]) -> str:
            return f"{type} {', '.join(f'{role}*:<ANY>' for role in sorted(roles))}".strip()

        def attribute(name: str, values: set[str]) -> str:
            return f"{name} Arg:<ANY>" + (f", Value:{'|'.join(sorted(values))}" if values else "")

        sections = {
            "entities": self._entities - self._events.keys(),
            "relations": {*self._relations, "<OVERLAP> Arg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"},
            "events": {event(*each) for each in self._events.items()},
            "attributes": {attribute(*each) for each in self._attributes.items()},
        }
        return "\n".join(f"[{name}]\n" + "".join(f"{line}\n" for line in sorted(own)) for name, own in sections.items())

    def _event(self, event: Relation, span_ids: list[str], targets: list[str], event_ids: dict[int, str]) -> str:
        type = self._name(event.label)
        parts = [f"{type}:{span_ids[event.args[TRIGGER][0]]}"]
        for role in (role for role in event.args if role != TRIGGER):
            self._events[type].add(name := self._name(role))
            ids = _fillers(event, role, targets, event_ids)
            parts += [f"{name}{number if number > 1 else ''}:{id}" for number, id in enumerate(ids, start=1)]
        return " ".join(parts)

    def _pairs(self, document: Document, targets: list[str], event_ids: dict[int, str]) -> Iterator[str]:
        [relation] = document.relations
        ids = {
            (role, span): id
            for role, spans in relation.args.items()
            for span, id in zip(spans, _fillers(relation, role, targets, event_ids), strict=True)
        }
        plain = replace(document, relations=(relation._replace(inner={}),))
        for _, head, tail in as_pairs(plain, self.losses, has_details=True):
            type, roles = self._name(relation.label), tuple(relation.args)
            first, second = BRAT_ROLES if roles == PAIR_ROLES else map(self._name, roles)
            self._relations.add(f"{type} {first}:<ANY>, {second}:<ANY>")
            yield f"{type} {first}:{ids[roles[0], head]} {second}:{ids[roles[1], tail]}"

    def _details(self, target: str, attributes: Mapping[str, Any], note: str) -> Iterator[tuple[str, str]]:
        for name, value in attributes.items():
            entries = value if isinstance(value, list) else [value]
            if name == REFERENCE and all(isinstance(entry, str) and re.match(r"\S+:\S", entry) for entry in entries):
                for entry, _, title in (LINE_BREAK.sub(" ", entry).partition(" ") for entry in entries):
                    yield "N", f"{REFERENCE} {target} {entry}\t{title}"
            elif value is True:
                self._attributes[name := self._name(name)] |= set()
                yield "A", f"{name} {target}"
            else:
                written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
                word = "_".join(written.split()) or "_"
                self.losses["values of attributes made into one word"] += word != value
                self._attributes[name := self._name(name)].add(word)
                yield "A", f"{name} {target} {word}"
        yield from (("#", f"AnnotatorNotes {target}\t{line}") for line in note.splitlines())

    def _name(self, name: str) -> str:
        plain = _NOT_IN_A_NAME.sub("_", name) or "_"
        self.losses["names whose spaces and signs became underscores"] += plain != name
        return plain


def _is_event(relation: Relation) -> bool:
    return len(relation.args.get(TRIGGER, ())) == 1


def _fillers(relation: Relation, role: str, targets: list[str], event_ids: dict[int, str]) -> list[str]:
    inner = relation.inner.get(role, [None] * len(relation.args[role]))
    return [
        event_ids.get(-1 if own is None else own, targets[span])
        for span, own in zip(relation.args[role], inner, strict=True)
    ]


def _pieces(text: str, span: Span) -> list[Pair]:
    """A line of the file quotes its span, so no piece can hold a line break."""
    pieces = []
    for start, end in span.fragments or [(span.start, span.end)]:
        edges = [start, *(edge for gap in LINE_BREAK.finditer(text, start, end) for edge in gap.span()), end]
        pieces += [piece for piece in zip(edges[::2], edges[1::2], strict=True) if piece[0] < piece[1]]
    return pieces or [(span.start, span.end)]
