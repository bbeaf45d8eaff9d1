"""What facts are made of, what makes two of them the same, and what people have said of them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from extraction.document import Place, Span, normalised

Identity = tuple[str, ...]
Occurrence = tuple[str, Place, Place]  # a document's id, and a span for each role

DEFAULT = "ranker"
METHODS = {
    DEFAULT: "A learned ranker with Snowball's patterns",
    "snowball": "Snowball",
    "hits": "Snowball, scored by HITS",
    "urns": "Snowball, scored by the urns model",
    "spies": "Snowball, scored by EM with spies",
}
WORTH_REVIEWING = 0.1  # the least probability of a fact that is listed

_NUMBER = re.compile(r"((?<!\w)-)?(\d+(?:,\d{3})*(?:\.\d+)?)(?: ?(thousand|million|billion|mln|bln|bn)\b)?")
_SCALES = {"": 1, "thousand": 1e3, "million": 1e6, "mln": 1e6, "billion": 1e9, "bln": 1e9, "bn": 1e9}


class Role(NamedTuple):
    name: str
    labels: frozenset[str]
    is_key: bool = False  # the key roles' values settle the others: a firm has one head office
    bounds: tuple[float, float] = (-inf, inf)

    def allows(self, value: str) -> bool:
        """With bounds, it must hold a number between them, as a date does its year."""
        if self.bounds == (-inf, inf):
            return True
        numbers = (float(sign + own.replace(",", "")) * _SCALES[scale] for sign, own, scale in _NUMBER.findall(value))
        return any(self.bounds[0] <= number <= self.bounds[1] for number in numbers)


class Pair(NamedTuple):
    """Two spans of one sentence: possible evidence for a fact."""

    document: str
    spans: tuple[Span, Span]  # in the order of the roles
    sentence: tuple[int, int]
    doubt: str  # negated, hedged or nothing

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
