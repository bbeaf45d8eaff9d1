"""Suggests chains of mentions, and learns from people's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from extraction.document import Document, Span
from extraction.linking.coreference.choosing import Choice, choices, fullest, lessons
from extraction.linking.coreference.entities import Entity
from extraction.linking.coreference.learning import shifts_from
from extraction.linking.coreference.prior import PRIOR
from extraction.linking.coreference.reading import phrases_of, spans_by_place
from extraction.linking.coreference.said import Mention, Said

FORMAT = 1
LEAST_SURE = 0.5  # below this, a mention that the resolver found for itself is left out
SUREST = 0.99
_NOTHING = Said()


class Link(NamedTuple):
    start: int
    end: int
    probability: float | None  # that it belongs in its chain; None where a person said so


class Chain(NamedTuple):
    mentions: tuple[Link, ...]  # in reading order
    name: Span | None  # its fullest name among the labelled spans


@dataclass(frozen=True)
class Resolver:
    """With `finds_mentions` off, it looks for no pronouns or phrases beyond the spans, whose label may be empty."""

    shifts: Mapping[str, float] = field(default_factory=dict)  # by sign, from the prior

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "shifts": dict(self.shifts)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any] | None) -> "Resolver":
        """What another version stored counts as untrained, as it can be learned again."""
        return cls(dict(stored["shifts"])) if stored and stored.get("format") == FORMAT else cls()

    def trained_on(
        self,
        examples: Iterable[tuple[Document, Said]],
        kinds: Mapping[str, str],
        language: str,
        *,
        finds_mentions: bool = True,
    ) -> "Resolver":
        """From the prior and these examples alone, so that a correction that was undone leaves no trace."""
        taught = (
            lesson
            for document, said in examples
            if said.chains or said.is_complete
            for lesson in lessons(phrases_of(document, said, kinds, language, finds_mentions), said, PRIOR)
        )
        return Resolver(shifts_from(taught, PRIOR))

    def chains(
        self,
        document: Document,
        said: Said = _NOTHING,
        *,
        kinds: Mapping[str, str],
        language: str,
        finds_mentions: bool = True,
    ) -> list[Chain]:
        """Those of two mentions or more that hold a span or a person's mention, in reading order."""
        spans, spoken = spans_by_place(document), {mention for chain in said.chains for mention in chain}
        phrases = phrases_of(document, said, kinds, language, finds_mentions and not said.is_complete)
        if said.is_complete:
            phrases = [phrase for phrase in phrases if (phrase.start, phrase.end) in spoken]
        given, groups = spoken.union(spans), defaultdict[Entity, list[Choice]](list)
        for choice in choices(phrases, said, self._weights):
            if _place(choice) in given or (choice.probability or 1) >= LEAST_SURE:
                groups[choice.entity].append(choice)
        shown = (own for own in groups.values() if len(own) > 1 and not given.isdisjoint(map(_place, own)))
        return sorted((_chain(own, spans, spoken) for own in shown), key=lambda chain: chain.mentions[0][:2])

    @cached_property
    def _weights(self) -> dict[str, float]:
        return PRIOR | {sign: PRIOR.get(sign, 0) + shift for sign, shift in self.shifts.items()}


def _place(choice: Choice) -> Mention:
    return choice.phrase.start, choice.phrase.end


def _chain(group: Sequence[Choice], spans: Mapping[Mention, Span], spoken: set[Mention]) -> Chain:
    """What came before a person's first mention, or else before the name, is no surer than that one's link to it."""
    named = fullest([choice.phrase for choice in group if choice.phrase.label])
    anchor = next((number for number, choice in enumerate(group) if _place(choice) in spoken), None)
    if anchor is None:
        anchor = next((number for number, choice in enumerate(group) if choice.phrase is named), 0)
    bridge = group[anchor or 1].probability or 1
    links = []
    for number, choice in enumerate(group):
        probability = (choice.probability or 1) * (bridge if number < max(anchor, 1) else 1)
        links.append(Link(*_place(choice), None if _place(choice) in spoken else round(min(probability, SUREST), 3)))
    return Chain(tuple(sorted(links)), spans[named.start, named.end] if named else None)
