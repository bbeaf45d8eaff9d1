"""Several people's sheets on one text: what they agree on, what they dispute, and the sheet that comes of it."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from extraction.document import Document, Place, Relation, Span
from extraction.errors import InputError


class Link(NamedTuple):
    """A relation, by the places of its spans."""

    type: str
    fillers: tuple[tuple[str, Place], ...]


Item = Span | Link | str  # the last is a document label


class Option(NamedTuple):
    people: tuple[str, ...]
    items: tuple[Item, ...]


class Dispute(NamedTuple):
    start: int  # of the text concerned; both are 0 for a document label
    end: int
    options: list[Option]


def links_of(document: Document, symmetric: Collection[str]) -> dict[Link, Relation]:
    links = {}
    for relation in document.relations:
        type, args = relation[:2]
        fillers = sorted((role, document.spans[i].place) for role in args for i in args[role])
        if type in symmetric and len(fillers) == 2:
            fillers = list(zip((role for role, _ in fillers), sorted(place for _, place in fillers), strict=True))
        links[Link(type, tuple(fillers))] = relation
    return links


@dataclass(frozen=True)
class Comparison:
    sheets: Mapping[str, Document]  # by person
    agreed: list[Item]
    disputes: list[Dispute]
    drawn: Mapping[Link, Relation]  # one person's version of each, with its attributes and note

    @classmethod
    def of(cls, sheets: Mapping[str, Document], symmetric: Collection[str] = ()) -> "Comparison":
        """Spans agree if their place, pieces and attributes do. Overlapping ones that do not make one dispute."""
        spans = {person: {_identity(span): span for span in sheet.spans} for person, sheet in sheets.items()}
        first, *_ = spans.values()
        common = {key for key in first if all(key in own for own in spans.values())}
        agreed: list[Item] = [span for key, span in first.items() if key in common]
        differing = [(span, person) for person, own in spans.items() for key, span in own.items() if key not in common]
        disputes = [_span_dispute(cluster, list(sheets)) for cluster in _overlapping(differing)]

        links = {person: links_of(sheet, symmetric) for person, sheet in sheets.items()}
        held: Mapping[str, Collection[Any]]
        for held in (links, {person: sheet.document_labels for person, sheet in sheets.items()}):
            for item in sorted({item for own in held.values() for item in own}, key=lambda item: (_reach(item), item)):
                backers = tuple(person for person, own in held.items() if item in own)
                if others := tuple(person for person in held if person not in backers):
                    disputes.append(Dispute(*_reach(item), [Option(backers, (item,)), Option(others, ())]))
                else:
                    agreed.append(item)
        return cls(sheets, agreed, disputes, {link: own[link] for own in links.values() for link in own})

    def merged(self, choices: Mapping[int, int]) -> Document:
        """From each dispute's chosen option. A kept relation brings its spans, and notes are pooled."""
        items = list(self.agreed)
        for number, dispute in enumerate(self.disputes):
            if choices.get(number) not in range(len(dispute.options)):
                raise InputError(f"Choose an option for difference {number + 1}.")
            items += dispute.options[choices[number]].items
        versions: dict[Place, list[Span]] = {}
        for sheet in self.sheets.values():
            for span in sheet.spans:
                versions.setdefault(span.place, []).append(span)
        links = [item for item in items if isinstance(item, Link)]
        kept = {place: versions[place][0] for link in links for _, place in link.fillers}
        kept |= {item.place: item for item in items if isinstance(item, Span)}
        places = sorted(kept)
        notes = ("\n".join(dict.fromkeys(span.note for span in versions[place] if span.note)) for place in places)
        numbers = {place: number for number, place in enumerate(places)}
        complete = [sheet.complete_labels for sheet in self.sheets.values() if sheet.complete_labels is not None]
        return Document(
            next(iter(self.sheets.values())).text,
            spans=tuple(kept[place]._replace(note=note) for place, note in zip(places, notes, strict=True)),
            relations=tuple(_relation(link, self.drawn[link], numbers) for link in links),
            document_labels=frozenset(item for item in items if isinstance(item, str)),
            comments=tuple(comment for sheet in self.sheets.values() for comment in sheet.comments),
            state="done",
            complete_labels=frozenset.intersection(*complete) if complete else None,
        )


def _identity(span: Span) -> tuple[object, ...]:
    return *span.place, span.fragments, json.dumps(dict(span.attributes), sort_keys=True)


def _overlapping(spans: list[tuple[Span, str]]) -> Iterator[list[tuple[Span, str]]]:
    cluster: list[tuple[Span, str]] = []
    reach = 0
    for span, person in sorted(spans, key=lambda pair: pair[0].place):
        if cluster and span.start >= reach:
            yield cluster
            cluster = []
        cluster.append((span, person))
        reach = max(reach, span.end)
    if cluster:
        yield cluster


def _span_dispute(cluster: list[tuple[Span, str]], people: Sequence[str]) -> Dispute:
    """An option for each person's version, and always one for marking nothing."""
    options: dict[tuple[object, ...], Option] = {}
    for person in people:
        spans = tuple(span for span, owner in cluster if owner == person)
        key = tuple(map(_identity, spans))
        options[key] = Option((*options.get(key, Option((), ())).people, person), spans)
    nothing = options.pop((), Option((), ()))
    return Dispute(cluster[0][0].start, max(span.end for span, _ in cluster), [*options.values(), nothing])


def _reach(item: Link | str) -> tuple[int, int]:
    places = [place for _, place in item.fillers] if isinstance(item, Link) else [(0, 0, "")]
    return min(place[0] for place in places), max(place[1] for place in places)


def _relation(link: Link, drawn: Relation, numbers: Mapping[Place, int]) -> Relation:
    args: dict[str, tuple[int, ...]] = {}
    for role, place in link.fillers:
        args[role] = (*args.get(role, ()), numbers[place])
    return Relation(link.type, args, drawn.attributes, drawn.note)
