"""Suggests chains of mentions, and learns from people's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from extraction.document import Document, Span
from extraction.linking.coreference.choosing import Choice, choices, fullest, lessons
from extraction.linking.coreference.entities import Entity
from extraction.linking.coreference.learning import shifts_from
from extraction.linking.coreference.phrases import Phrase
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
            groups[choice.entity].append(choice)
        chains = []
        for group in (own for own in groups.values() if len(own) > 1):
            named = fullest([choice.phrase for choice in group if choice.phrase.label])
            links = _links(group, named, spoken)
            kept = sorted(own for own in links if own[:2] in given or (own.probability or 0) >= LEAST_SURE)
            if len(kept) > 1 and any(own[:2] in given for own in kept):
                chains.append(Chain(tuple(kept), spans[named.start, named.end] if named else None))
        return sorted(chains, key=lambda chain: chain.mentions[0][:2])

    @cached_property
    def _weights(self) -> dict[str, float]:
        return PRIOR | {sign: PRIOR.get(sign, 0) + shift for sign, shift in self.shifts.items()}


def _links(group: Sequence[Choice], named: Phrase | None, spoken: set[Mention]) -> Iterator[Link]:
    """No mention is surer than the weakest link between it and a person's first mention, or else the name."""
    places = [(choice.phrase.start, choice.phrase.end) for choice in group]
    anchor = next((number for number, place in enumerate(places) if place in spoken), None)
    if anchor is None:
        anchor = next((number for number, choice in enumerate(group) if choice.phrase is named), 0)
    bridge = group[anchor or 1].probability or 1
    by_spelling, previous = dict[str, float](), 1.0
    for number, (phrase, _, probability) in enumerate(group):
        # A pronoun or a gloss leans on the mention before it, and anything else on the last one that is spelled alike.
        support = (
            previous if phrase.is_pronoun or (phrase.tie and not phrase.name) else by_spelling.get(phrase.spelling, 1)
        )
        is_given = number == anchor or places[number] in spoken
        previous = by_spelling[phrase.spelling] = 1 if is_given else min(probability or 1, support)
        sureness = min(previous, bridge if number < anchor or number == anchor == 0 else 1, SUREST)
        yield Link(*places[number], None if places[number] in spoken else round(sureness, 3))
