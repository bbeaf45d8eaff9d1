"""What each span of a document stands for: a row of a table, a value, a fuller name nearby, or its own words."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from extraction.document import Document, Span, normalised
from extraction.linking.coreference.reaching import stand_ins
from extraction.linking.coreference.resolver import Chain, Resolver
from extraction.linking.coreference.said import Said
from extraction.linking.people import people_in
from extraction.linking.referents import LONGEST_NAME, Referent, tidied
from extraction.linking.values.finding import date_of, values_in
from extraction.linking.values.value import Value

LIKELY = 0.7  # from which a guess names a mention. It then goes into facts, so even odds will not do.

RowFinder = Callable[[str, Sequence[Span]], Iterable[tuple[Span, Referent]]]  # each span with the match's probability


class Mention(NamedTuple):
    span: Span
    referent: Referent
    reason: str = ""  # person, row, value or chain, unless it stands for its own words
    chance: float = 1  # that it stands for that
    is_stand_in: bool = False  # a pronoun or a phrase, and no span
    segmentations: int = 0  # a bit for each that has it, where they exclude each other


@dataclass(frozen=True)
class Reader:
    resolver: Resolver
    kinds: Mapping[str, str]  # by label
    lists: Collection[str]  # the labels whose spans can name several people
    language: str
    rows: RowFinder

    def values_in(self, document: Document) -> list[Value]:
        corrected = [Value(*own) for own in document.meanings.values]
        return values_in(document.text, self.language, date_of(document.meta, self.language), corrected)

    def read(self, document: Document, values: Sequence[Value]) -> tuple[list[Mention], list[Chain]]:
        text, spans = (
            document.text,
            (self._parted(document.text, own) for own in (document.spans, document.suggestions)),
        )
        document = replace(document, spans=tuple(next(spans)), suggestions=tuple(next(spans)))
        every, by_start = document.spans + document.suggestions, {own.start: own for own in values}
        found = {own.place: mention for own in every if (mention := self._alone(text, own, by_start))}
        for match, row in self.rows(text, every):
            if (chance := match.probability or 0) >= LIKELY and match.place in found:
                found[match.place] = Mention(found[match.place].span, row, "row", chance)
        links = {(start, end): Referent(key, spelling) for start, end, key, spelling in document.meanings.links}
        for own in every:
            if referent := links.get(own[:2]):
                found[own.place] = Mention(own, referent, "person")
        chains = self.resolver.chains(
            document, Said(document.meanings.chains), kinds=self.kinds, language=self.language
        )
        for span, name in stand_ins(document, chains):
            chance, held = 1 if span.probability is None else span.probability, found.get(span.place)
            if chance >= LIKELY and name.place in found and not (held and held.reason):
                span = held.span if held else span._replace(probability=chance * _probability(name))
                found[span.place] = Mention(span, found[name.place].referent, "chain", chance, is_stand_in=not held)
        return [found[place] for place in sorted(found)], chains

    def read_alternatives(
        self, document: Document, segmentations: Sequence[tuple[float, Sequence[Span]]], values: Sequence[Value]
    ) -> list[Mention]:
        """Of a text that no one has worked on. A mention is as likely as the segmentations that have it."""
        found: dict[object, Mention] = {}
        for number, (chance, spans) in enumerate(segmentations):
            for own in self.read(replace(document, suggestions=tuple(spans)), values)[0]:
                key = own.span.place, own.referent.key
                held = found.get(key) or own._replace(span=own.span._replace(probability=0))
                span = held.span._replace(probability=_probability(held.span) + chance)
                found[key] = held._replace(span=span, segmentations=held.segmentations | 1 << number)
        return list(found.values())

    def _parted(self, text: str, spans: Iterable[Span]) -> Iterator[Span]:
        for span in spans:
            pieces = people_in(text[span.start : span.end]) if span.label in self.lists else ()
            yield from [span._replace(start=span.start + at, end=span.start + end) for at, end in pieces] or [span]

    def _alone(self, text: str, span: Span, values: Mapping[int, Value]) -> Mention | None:
        if span.end - span.start > LONGEST_NAME:
            return None
        words = " ".join(text[start:end] for start, end in span.fragments or [span[:2]])
        if not (name := tidied(words)):
            return None
        first = span.start + next(at for at, sign in enumerate(words) if sign.isalnum())
        value = next((values[at] for at in range(max(span.start - 4, 0), first + 1) if at in values), None)
        is_whole = value and value.end > first and not any(map(str.isalnum, text[value.end : span.end]))
        if value and is_whole and not value.is_ambiguous and span.label not in self.kinds:
            return Mention(span, Referent.of_value(value), "value")
        return Mention(span, Referent(normalised(name), name))


def _probability(span: Span) -> float:
    return 1 if span.probability is None else span.probability
