"""What facts are made of, and what makes two of them the same."""

from collections.abc import Iterable
from typing import NamedTuple

from extraction.document import Place, Span, normalised

Identity = tuple[str, ...]
Occurrence = tuple[str, Place, Place]  # a document's id, and a span for each role


class Role(NamedTuple):
    name: str
    labels: frozenset[str]
    is_key: bool = False  # the key roles' values settle the others: a firm has one head office


class Pair(NamedTuple):
    """Two spans of one sentence: possible evidence for a fact."""

    document: str
    spans: tuple[Span, Span]  # in the order of the roles
    values: tuple[str, str]
    sentence: tuple[int, int]
    fact: int  # its position in Candidates.facts

    def quoted(self) -> tuple[int, int]:
        """The sentence, cut short where it runs on far beyond the spans."""
        start, end = min(span.start for span in self.spans), max(span.end for span in self.spans)
        return max(self.sentence[0], start - 240), min(self.sentence[1], end + 240)


def identity_of(values: Iterable[str], is_symmetric: bool = False) -> Identity:
    identity = tuple(map(normalised, values))
    return tuple(sorted(identity)) if is_symmetric else identity
