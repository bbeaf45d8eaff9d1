"""Spans that fill roles without a tagger: the names that a seed vouches for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from extraction.document import Document, Span
from extraction.overlaps import clear_of, longest_first
from extraction.relations.facts import Role
from extraction.text.phrases import pattern_of

MOST_SEEDS = 200  # that are looked for


class SeedSpans:
    def __init__(self, roles: Sequence[Role], seeds: Iterable[Sequence[str]]) -> None:
        self._roles, self._seeds = roles, [tuple(seed) for seed in islice(seeds, MOST_SEEDS)]
        self._values = {
            own: (max(own.lower().split(), key=len), pattern_of(own)) for seed in self._seeds for own in seed
        }
        self.seen: set[tuple[str, ...]] = set()  # single values, and seeds whose values share a document

    def added_to(self, document: Document) -> Document:
        """Where a text has all of a seed's values, they replace the tagger's guesses. People's marks stay."""
        rejected = {span.place for span in document.rejected}
        found = [
            span
            for span in self._occurrences(document.text)
            if span.place not in rejected and not document.is_complete_for(span.label)
        ]
        if not found:
            return document
        found = longest_first(clear_of(document.spans, found))
        return replace(document, suggestions=(*found, *clear_of(found, document.suggestions)))

    def reasons(self) -> dict[tuple[str, ...], str]:
        """For each seed, why no sentence of the documents so far may have it."""

        def reason(seed: tuple[str, ...]) -> str:
            if missing := [f"“{value}”" for value in seed if (value,) not in self.seen]:
                return f"No document has {' or '.join(missing)}."
            if seed in self.seen:
                return "They share a document, but not a sentence, or they are marked otherwise there."
            return "Both occur, but never in the same document."

        return {seed: reason(seed) for seed in self._seeds}

    def _occurrences(self, text: str) -> Iterator[Span]:
        lowered = text.lower()
        present = {own for own, (word, pattern) in self._values.items() if word in lowered and pattern.search(text)}
        self.seen |= {(own,) for own in present}
        for seed in filter(present.issuperset, self._seeds) if present else ():
            self.seen.add(seed)
            for role, value in zip(self._roles, seed, strict=True):
                for label in sorted(role.labels)[:1]:
                    yield from (Span(*match.span(), label, 1.0) for match in self._values[value][1].finditer(text))
