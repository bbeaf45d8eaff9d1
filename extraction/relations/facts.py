"""What facts are made of, what makes two of them the same, and what people have said of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from extraction.document import Place, Span, normalised
from extraction.linking.values.numbers import numbers_in

Identity = tuple[str, ...]
Occurrence = tuple[str, Place, Place]  # a document's id, and a span for each role

SEVERAL = "; "  # between the fillers of one role
DEFAULT = "ranker"
METHODS = {
    DEFAULT: "A learned ranker with Snowball's patterns",
    "snowball": "Snowball",
    "hits": "Snowball, scored by HITS",
    "urns": "Snowball, scored by the urns model",
    "spies": "Snowball, scored by EM with spies",
}
WORTH_REVIEWING = 0.1  # the least probability of a fact that is listed


class Role(NamedTuple):
    name: str
    labels: frozenset[str]
    is_key: bool = False  # the key roles' values settle the others: a firm has one head office
    bounds: tuple[float, float] = (-inf, inf)

    def allows(self, value: str) -> bool:
        """With bounds, it must hold a number between them, as a date does its year."""
        if self.bounds == (-inf, inf):
            return True
        return any(self.bounds[0] <= number <= self.bounds[1] for number in numbers_in(value))


@dataclass(frozen=True)
class Naming:
    """Gives a fact's values the names of their entities."""

    names: Sequence[Mapping[str, str]] = ()  # for each role, by normalised spelling

    def __call__(self, values: Sequence[str]) -> list[str]:
        return [self.of(value, role) for role, value in enumerate(values)]

    def of(self, value: str, role: int) -> str:
        if role >= len(self.names):
            return value
        names = self.names[role]
        return names.get(normalised(value)) or SEVERAL.join(
            names.get(normalised(own), own) for own in value.split(SEVERAL)
        )


class Pair(NamedTuple):
    """Two spans of one sentence, or a record's fillers: possible evidence for a fact."""

    document: str
    spans: tuple[Span, ...]  # in the order of the roles
    sentence: tuple[int, int]
    doubt: str  # negated, hedged or nothing
    roles: tuple[int, ...] = ()  # of a record's spans

    def quoted(self) -> tuple[int, int]:
        """The sentence, cut short where it runs on far beyond the spans."""
        start, end = min(span.start for span in self.spans), max(span.end for span in self.spans)
        return max(self.sentence[0], start - 240), min(self.sentence[1], end + 240)


@dataclass(frozen=True)
class Knowledge:
    """What people have said of facts, of sentences and of patterns."""

    true: Collection[Identity] = ()
    false: Collection[Identity] = ()
    not_stated: Collection[Occurrence] = ()
    reviewed: Collection[Identity] = ()  # those of the true and the false that were found, then judged one by one
    of_rivals: Collection[Identity] = ()  # true of a relation that excludes this one
    approved: Collection[str] = ()  # wordings
    banned: Collection[str] = ()


def identity_of(values: Iterable[str], is_symmetric: bool = False) -> Identity:
    identity = tuple(map(normalised, values))
    return tuple(sorted(identity)) if is_symmetric else identity
