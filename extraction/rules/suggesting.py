"""Saved patterns, as a source of suggestions."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from extraction.document import Document, Reason, Span
from extraction.rules.language import Query
from extraction.rules.matching import Hit, Stretch, Texts


class Rule(NamedTuple):
    query: Query
    slot: int | None  # the one that gets the label, or else the whole hit
    label: str
    probability: float = 1


def hits_of(query: Query, texts: Texts, most: int | None = None) -> list[Hit]:
    """In reading order, in the documents that match all of its patterns. Each pattern has so many at most."""
    found = [list(islice(texts.hits(pattern), most)) for pattern in query.patterns]
    documents = set.intersection(*({hit.document for hit in own} for own in found))
    return sorted(hit for own in found for hit in own if hit.document in documents)


def part_of(hit: Hit, slot: int | None) -> Stretch:
    return (hit.start, hit.end) if slot is None else hit.slots[slot]


def suggestions(rules: Iterable[Rule], documents: Sequence[Document], language: str) -> list[list[Span]]:
    """For each document. They may overlap."""
    texts, found = Texts(documents, language), [list[Span]() for _ in documents]
    for query, slot, label, probability in rules:
        for hit in hits_of(query, texts):
            found[hit.document].append(Span(*part_of(hit, slot), label, probability, reason=Reason.RULE))
    return found


def tally(rule: Rule, documents: Sequence[Document], language: str) -> tuple[int, int]:
    """How many of its suggestions people have marked, and how many they have turned down or left out."""
    right = wrong = 0
    for document, spans in zip(documents, suggestions([rule], documents, language), strict=True):
        marked, rejected = ({own.place for own in listed} for listed in (document.spans, document.rejected))
        places = {span.place for span in spans}
        right += len(places & marked)
        wrong += len(places - marked if document.is_complete_for(rule.label) else places & rejected)
    return right, wrong
