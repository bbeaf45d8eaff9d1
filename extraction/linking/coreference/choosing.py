"""Reads the mentions in order, and gives each to an earlier entity or to a new one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from math import exp
from typing import NamedTuple

from extraction.errors import InputError
from extraction.linking.coreference.entities import Entity, Memory
from extraction.linking.coreference.learning import Lesson
from extraction.linking.coreference.phrases import Phrase
from extraction.linking.coreference.said import Said
from extraction.linking.coreference.signs import options

Weights = Mapping[str, float]
DOUBT = 1.25  # signs overlap, and an earlier choice may be wrong, so their sum overstates the odds
KEPT = 10  # mentions that hold the prior in place, for each that was spoken of


class Choice(NamedTuple):
    phrase: Phrase
    entity: Entity
    probability: float | None  # None where it opens the entity, or follows another mention of a person's chain


def choices(phrases: Sequence[Phrase], said: Said, weights: Weights) -> Iterator[Choice]:
    """What is to be left alone has none."""
    memory, chain_of, opened = Memory(), _chain_numbers(phrases, said), dict[int, Entity]()
    members = defaultdict[int | None, list[Phrase]](list)
    for phrase, number in chain_of.items():
        members[number].append(phrase)
    for phrase in phrases:
        chain = chain_of.get(phrase)
        if chain is None:
            choice = _likeliest(phrase, memory.candidates(phrase), memory, weights)
        elif len(members[chain]) == 1:
            if phrase.name:
                memory.add(phrase, Entity(phrase, chain, is_alone=True))
            continue
        elif chain in opened:
            choice = Choice(phrase, opened[chain], None)
        else:
            # A person's chain joins an earlier entity as a whole, so its name decides, wherever that stands.
            asked = fullest(members[chain]) or phrase
            free = [
                own for own in memory.candidates(asked) if own.chain is None and all(map(own.admits, members[chain]))
            ]
            choice = _likeliest(asked, free, memory, weights)._replace(phrase=phrase)
            opened[chain], choice.entity.chain = choice.entity, chain
            for member in members[chain]:
                choice.entity.describe(member)
        memory.add(phrase, choice.entity)
        if not choice.entity.is_alone:
            yield choice


def lessons(phrases: Sequence[Phrase], said: Said, weights: Weights) -> Iterator[Lesson]:
    """One for each mention that was spoken of.

    People correct what is unusual, so a few of the others are held as they are, lest it become the rule.
    """
    memory, chain_of, opened = Memory(), _chain_numbers(phrases, said), dict[int, Entity]()
    stride = max(len(phrases) // (KEPT * len(chain_of) or 1), 1)
    for number, phrase in enumerate(phrases):
        chain, entities = chain_of.get(phrase), memory.candidates(phrase)
        if chain is None and not said.is_complete:
            if number % stride == 0:
                yield Lesson.to_keep(options(phrase, entities, memory))
            memory.add(phrase, _likeliest(phrase, entities, memory, weights).entity)
            continue
        own = None if chain is None else opened.get(chain)
        # Unless it stands alone, the first mention of a chain may belong with any that nobody has spoken of.
        is_open = chain is not None and own is None and not said.is_complete and len(said.chains[chain]) > 1
        allowed = [own not in entities, *(other is own or (is_open and other.chain is None) for other in entities)]
        if not all(allowed) and (own is None or own in entities or said.is_complete):
            yield Lesson(options(phrase, entities, memory), allowed)
        if own is None:
            free = [other for other in entities if is_open and other.chain is None]
            own = _likeliest(phrase, free, memory, weights).entity
        if chain is not None:
            opened[chain], own.chain = own, chain
        memory.add(phrase, own)


def fullest(phrases: Sequence[Phrase]) -> Phrase | None:
    """The name of most words that are more than initials, and the first of those."""
    sizes = {
        own: (sum(len(word) > 1 for word in own.name.core), len(own.name.core), own.name.is_company, -own.start)
        for own in phrases
        if own.name
    }
    return max(sizes, key=sizes.__getitem__, default=None)


def _likeliest(phrase: Phrase, entities: Sequence[Entity], memory: Memory, weights: Weights) -> Choice:
    scores = [sum(map(weights.get, row, repeat(0.0))) for row in options(phrase, entities, memory)]
    top = max(scores)
    if scores[0] == top:
        return Choice(phrase, Entity(phrase), None)
    return Choice(phrase, entities[scores.index(top) - 1], 1 / sum(exp((score - top) / DOUBT) for score in scores))


def _chain_numbers(phrases: Sequence[Phrase], said: Said) -> dict[Phrase, int]:
    numbers: dict[tuple[int, int], int] = {}
    for number, chain in enumerate(said.chains):
        for start, end in chain:
            if numbers.setdefault((start, end), number) != number:
                raise InputError(f"the mention from {start} to {end} is in two chains")
    return {own: numbers[own.start, own.end] for own in phrases if (own.start, own.end) in numbers}
