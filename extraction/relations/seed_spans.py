"""A seed vouches for its own names, so its sentences count even where the tagger has missed them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from extraction.document import Document, Span
from extraction.overlaps import clear_of, longest_first
from extraction.relations.facts import Role
from extraction.text.phrases import pattern_of


class SeedSpans:
    def __init__(self, roles: Sequence[Role], seeds: Iterable[Sequence[str]]) -> None:
        self._roles = roles
        self._seeds = [[(max(value.lower().split(), key=len), pattern_of(value)) for value in seed] for seed in seeds]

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

    def _occurrences(self, text: str) -> Iterator[Span]:
        lowered = text.lower()
        for seed in self._seeds:
            if all(word in lowered for word, _ in seed) and all(pattern.search(text) for _, pattern in seed):
                for role, (_, pattern) in zip(self._roles, seed, strict=True):
                    for label in sorted(role.labels)[:1]:
                        yield from (Span(*match.span(), label, 1.0) for match in pattern.finditer(text))
