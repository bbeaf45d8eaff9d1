"""The values that a corpus's candidates have, for completing and proposing seeds."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from extraction.document import normalised
from extraction.relations.facts import Identity, identity_of
from extraction.relations.wordings import BACKWARD

if TYPE_CHECKING:  # the web server reads it without numba
    from extraction.relations.pool import Pool

MOST_FACTS, OFFERED = 60_000, 10
ALIKE = 0.6


class Entry(NamedTuple):
    first: str
    second: str
    documents: int
    wording: str  # of its most promising sentence


@dataclass(frozen=True)
class Catalogue:
    facts: Sequence[Entry] = ()  # the most promising first

    @classmethod
    def of(cls, pool: "Pool") -> "Catalogue":
        """A pair promises most if it recurs, near together, with a few words between."""
        promise, seen, totals, wordings = (
            pool.trust / (2 + abs(pool.shapes[:, 1] - 3)),
            set(),
            Counter[int](),
            dict[int, str](),
        )
        documents, order = Counter[int](), (-promise).argsort()
        columns = (own[order].tolist() for own in (pool.fact_of, pool.documents, pool.wording_of, promise))
        for fact, document, wording, own in zip(*columns, strict=True):
            if (fact, document) not in seen:
                seen.add((fact, document))
                documents[fact] += 1
                totals[fact] += own / documents[fact] ** 2
                wordings.setdefault(fact, pool.wordings[wording])
        best = (fact for fact, _ in totals.most_common(MOST_FACTS))
        return cls([Entry(pool.values[own][0], pool.values[own][1], documents[own], wordings[own]) for own in best])

    def to_bytes(self) -> bytes:
        return json.dumps(self.facts).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Catalogue":
        return cls([Entry(*own) for own in json.loads(content)])

    @cached_property
    def _identities(self) -> list[Identity]:
        return [identity_of(fact[:2]) for fact in self.facts]

    def completions(self, role: int, typed: str, other: str = "") -> list[str]:
        """Values that have these letters. First come those that share a sentence with the other role's value."""
        typed, other, ranks = normalised(typed), normalised(other), Counter[str]()
        spelled: dict[str, str] = {}
        for identity, fact in zip(self._identities, self.facts, strict=True):
            if typed in (own := identity[role]):
                ranks[own] += fact.documents * (
                    10**6 if identity[1 - role] == other else 10**3 if own.startswith(typed) else 1
                )
                spelled.setdefault(own, fact.second if role else fact.first)
        return [spelled[own] for own, _ in ranks.most_common(OFFERED)]

    def proposals(self, typed: str, judged: Collection[Identity], *, are_alike: bool = False) -> list[Entry]:
        """Where the roles `are_alike`, every pair is there both ways round, and only its text's order is proposed."""
        words = normalised(typed).split()
        found = (
            fact
            for identity, fact in zip(self._identities, self.facts, strict=True)
            if identity not in judged
            and not (are_alike and (fact.wording[0] == BACKWARD or identity[::-1] in judged))
            and all(word in identity[0] or word in identity[1] or word in fact.wording for word in words)
        )
        return list(islice(found, OFFERED))

    def near(self, values: Sequence[str]) -> list[Entry]:
        """Facts that are spelled much like this one, or like it the other way round."""
        wanted, scored = identity_of(values), []
        for first, second in wanted, wanted[::-1]:
            close = (own for own in zip(self._identities, self.facts, strict=True) if _is_close(own[0], first, second))
            scored += [(min(map(_likeness, identity, (first, second))), fact) for identity, fact in islice(close, 300)]
        best = sorted(scored, key=lambda own: -own[0])
        return list(
            dict.fromkeys(fact for likeness, fact in best if likeness >= ALIKE and identity_of(fact[:2]) != wanted)
        )[:3]


def _is_close(identity: Identity, first: str, second: str) -> bool:
    """A quick test: each value begins or ends as the other does."""
    return (first[:3] in identity[0] or first[-3:] in identity[0]) and (
        second[:3] in identity[1] or second[-3:] in identity[1]
    )


def _likeness(value: str, wanted: str) -> float:
    is_part = min(len(value), len(wanted)) > 2 and (value in wanted or wanted in value)
    return max(SequenceMatcher(None, value[:200], wanted[:200]).ratio(), 0.7 * is_part)
