"""Saved patterns, as a source of suggestions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

from extraction.document import Document, Place, Reason, Span, SuggestedRelation
from extraction.overlaps import clear_of
from extraction.rules.language import Field, Query
from extraction.rules.matching import Hit, Stretch, Texts

Fillers = frozenset[tuple[str, Place]]  # each with its role, which is empty for a span alone


class Rule(NamedTuple):
    query: Query
    slot: int | None  # the one that gets the label, or else the whole hit; a pattern's fields name their own
    label: str
    probability: float = 1
    type: str = ""  # of the relation that its fields make
    is_learned: bool = False  # and so gives way to a likelier suggestion

    def fillers(self, hit: Hit) -> tuple[tuple[str, Place], ...]:
        return tuple(fillers_of(self.query, hit)) or (("", (*part_of(hit, self.slot), self.label)),)


def hits_of(query: Query, texts: Texts, most: int | None = None) -> list[Hit]:
    """In reading order, in the documents that match all of its patterns. Each pattern has so many at most."""
    found = [list(islice(texts.hits(pattern), most)) for pattern in query.patterns]
    documents = set.intersection(*({hit.document for hit in own} for own in found))
    return sorted(hit for own in found for hit in own if hit.document in documents)


def part_of(hit: Hit, slot: int | None) -> Stretch:
    return (hit.start, hit.end) if slot is None else hit.slots[slot]


def fillers_of(query: Query, hit: Hit) -> Iterator[tuple[str, Place]]:
    pairs = zip(query.slots, hit.slots, strict=True)
    return ((own.role, (*stretch, own.label)) for own, stretch in pairs if isinstance(own, Field))


def suggestions(
    rules: Iterable[Rule], documents: Sequence[Document], language: str
) -> list[tuple[list[Span], list[SuggestedRelation]]]:
    """For each document. The spans may overlap. A relation that is part of a fuller one is left out."""
    texts, found = Texts(documents, language), [(list[Span](), list[SuggestedRelation]()) for _ in documents]
    for rule in sorted(rules, key=lambda own: (-len(own.query.slots), -own.probability)):
        for number, hits in groupby(hits_of(rule.query, texts), lambda hit: hit.document):
            (spans, relations), records = found[number], [*map(rule.fillers, hits)]
            own = (Span(*at, rule.probability, reason=Reason.RULE) for fillers in records for _, at in fillers if at[2])
            likelier = (span for span in documents[number].suggestions if (span.probability or 0) > rule.probability)
            spans += clear_of(likelier if rule.is_learned else (), own)
            relations += (SuggestedRelation(rule.type, fillers, rule.probability) for fillers in records if rule.type)
    return [(spans, list(_fullest(relations))) for spans, relations in found]


def _fullest(relations: list[SuggestedRelation]) -> Iterator[SuggestedRelation]:
    holders: dict[object, set[int]] = {}
    for number, relation in enumerate(relations):
        own = [holders.setdefault((relation.type, filler), set()) for filler in relation.fillers]
        if not set.intersection(*own):
            yield relation
            for listed in own:
                listed.add(number)


def records_in(document: Document, type: str, label: str = "") -> set[Fillers]:
    """Its relations of a type, or else its spans, of one label or of any."""
    if not type:
        return {frozenset([("", own.place)]) for own in document.spans if label in ("", own.label)}
    return {
        frozenset((role, document.spans[own].place) for role, fillers in relation.args.items() for own in fillers)
        for relation in document.relations
        if relation.label == type
    }


def verdict_on(fillers: Fillers, type: str, document: Document, records: set[Fillers]) -> bool | None:
    """None where people have said nothing either way."""
    if fillers in records:
        return True
    marked, rejected = ({own.place for own in listed} for listed in (document.spans, document.rejected))
    places = {place for _, place in fillers}
    if any(own in rejected or document.is_complete_for(own[2]) for own in places - marked):
        return False
    is_complete = document.state == "done" and (
        document.complete_relations is None or type in document.complete_relations
    )
    is_rejected = any(own.label == type and set(own.places) == places for own in document.rejected_relations)
    return False if type and (is_complete or is_rejected) else None


def tallies(rules: Iterable[Rule], documents: Sequence[Document], texts: Texts) -> Iterator[tuple[int, int]]:
    """How many of each one's suggestions people have marked, and how many they have turned down or left out."""
    records = cache(lambda number, type: records_in(documents[number], type))
    for rule in rules:
        found = set[tuple[int, Fillers]]()
        for hit in hits_of(rule.query, texts):
            parts = [rule.fillers(hit)] if rule.type else [(own,) for own in rule.fillers(hit)]
            found.update((hit.document, frozenset(own)) for own in parts)
        verdicts = [verdict_on(own, rule.type, documents[number], records(number, rule.type)) for number, own in found]
        yield verdicts.count(True), verdicts.count(False)
