"""Ranks a pool's facts by one of the methods, and says why each is believed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from extraction.kernels import Flags
from extraction.relations import patterns, snowball
from extraction.relations.combining import combined
from extraction.relations.facts import DEFAULT, Identity, Knowledge, Pair
from extraction.relations.judgements import Judgements
from extraction.relations.layout import TOKENS
from extraction.relations.patterns import Patterns
from extraction.relations.pool import Numbers, Pool, Positions, sampled
from extraction.relations.ranker import likeness
from extraction.relations.scorers import noisy_or
from extraction.relations.snowball import SUREST, Round, Settings

MOST_GROUNDS = 3


class Finding(NamedTuple):
    identity: Identity
    values: tuple[str, ...]
    probability: float
    documents: int
    conflicts: bool
    evidence: list[tuple[Pair, float]]  # best first
    wording: str  # of the pattern that its best evidence matches, if any
    grounds: list[
        tuple[str, ...]
    ]  # true facts that this pattern rests on or, without one, the one that it is most like


class PatternSummary(NamedTuple):
    wording: str
    confidence: float
    # The facts that it matches.
    right: int
    wrong: int
    unknown: int
    grounds: list[tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Ranking:
    pool: Pool
    said: Judgements
    last: Round | None  # none if there was nothing to learn from
    probabilities: Numbers  # (facts,) whatever people said of the fact itself
    evidence: Numbers  # (pairs,) how strongly each speaks for its fact

    @cached_property
    def _pairs_by_fact(self) -> tuple[Positions, Positions]:
        """Those that are not denied, best first, and where each fact's begin."""
        pairs = np.flatnonzero(~self.said.is_denied)
        pairs = pairs[np.lexsort((-self.evidence[pairs], self.pool.fact_of[pairs]))]
        return pairs, np.searchsorted(self.pool.fact_of[pairs], np.arange(len(self.probabilities) + 1))

    @cached_property
    def order(self) -> Positions:
        """The facts that have evidence, best first."""
        order = np.argsort(-self.probabilities, kind="stable")
        return order[np.diff(self._pairs_by_fact[1])[order] > 0]

    @cached_property
    def _conflicts(self) -> Flags:
        """With a true fact or, on a key, with a likely one."""
        flags, is_likely = (
            self.said.conflicts.copy(),
            (self.said.is_true | (self.probabilities >= 0.5)) & ~self.said.is_false,
        )
        for position in (number for number, role in enumerate(self.pool.roles) if role.is_key):
            keys = [identity[position] for identity in self.pool.identities]
            counts = Counter(compress(keys, is_likely.tolist()))
            flags |= np.array([counts[key] for key in keys]) > is_likely
        return flags

    def shortlist(self, size: int) -> Pool:
        return self.pool if len(self.pool) <= size else self.pool.subset(self.best(size))

    def best(self, size: int) -> Positions:
        """So many pairs, in their order: the background, then those of judged facts and of the best ones."""
        pool, said = self.pool, self.said
        worth = self.probabilities[pool.fact_of] + (said.is_true | said.is_false)[pool.fact_of] + 2 * pool.is_background
        return np.sort(np.lexsort((pool.shapes[:, TOKENS], -worth - said.is_denied * ~pool.is_unstated))[:size])

    def pattern_summaries(self) -> list[PatternSummary]:
        """One for each wording, the most trusted first."""
        if not (last := self.last):
            return []
        right, wrong, unknown = (own.round().astype(int).tolist() for own in last.matches.tallies)
        found: dict[int, PatternSummary] = {}
        for own in np.argsort(-last.patterns.confidence, kind="stable").tolist():
            grounds = [self.pool.values[fact] for fact in self._grounds[own][:MOST_GROUNDS]]
            counts = float(last.patterns.confidence[own]), right[own], wrong[own], unknown[own]
            found.setdefault(
                last.wordings[own], PatternSummary(self.pool.wordings[last.wordings[own]], *counts, grounds)
            )
        return list(found.values())

    @cached_property
    def _grounds(self) -> list[list[int]]:
        """Of each pattern. Seeds come first."""
        is_reviewed = self.said.is_reviewed.tolist()
        return [
            sorted(own, key=lambda fact: (is_reviewed[fact], fact)) for own in (self.last.grounds if self.last else ())
        ]

    def best_pairs(self, facts: Positions) -> Positions:
        pairs, bounds = self._pairs_by_fact
        return pairs[bounds[facts]]

    def findings(self, facts: Positions, most_evidence: int | None = None) -> Iterator[Finding]:
        pool, (pairs, bounds), best = self.pool, self._pairs_by_fact, self.best_pairs(facts)
        for fact, (wording, grounds) in zip(facts.tolist(), self._reasons(best), strict=True):
            own = pairs[bounds[fact] : bounds[fact + 1]]
            yield Finding(
                pool.identities[fact],
                pool.values[fact],
                float(self.probabilities[fact]),
                len(set(pool.documents[own].tolist())),
                bool(self._conflicts[fact]),
                [(pool.pair(pair), float(self.evidence[pair])) for pair in own[:most_evidence].tolist()],
                wording,
                [pool.values[other] for other in grounds if other != fact][:MOST_GROUNDS],
            )

    def _reasons(self, pairs: Positions) -> Iterator[tuple[str, list[int]]]:
        pool, last = self.pool, self.last
        examples = sampled(np.flatnonzero(self.said.is_true[pool.fact_of] & ~self.said.is_wrong), 200)
        for first in range(0, len(pairs), 2_000):
            batch = pairs[first : first + 2_000]
            nearest = np.argsort(-likeness(pool, batch, examples), axis=1)[:, :1]
            for pair, like in zip(batch.tolist(), pool.fact_of[examples[nearest]].tolist(), strict=True):
                if last and (pattern := last.pattern_of[pair]) >= 0:
                    yield pool.wordings[last.wordings[pattern]], self._grounds[pattern][: MOST_GROUNDS + 1]
                else:
                    yield "", like


def rank(pool: Pool, known: Knowledge, method: str = DEFAULT, settings: Settings | None = None) -> Ranking:
    """Without settings, Snowball's are chosen by holding out true facts."""
    said, last = Judgements.of(pool, known), None
    scorer = "snowball" if method == DEFAULT else method
    for last in snowball.bootstrap(pool, said, settings or snowball.chosen_settings(pool, said), scorer):  # noqa: B007
        pass
    if not last:
        return Ranking(pool, said, None, np.zeros(len(pool.identities)), np.zeros(len(pool)))
    probabilities, evidence = (
        combined(last.matches) if method == DEFAULT else (last.probabilities, last.matches.evidence)
    )
    probabilities[pool.fact_of[pool.is_stated]] = 1
    return Ranking(pool, said, last, probabilities, np.where(pool.is_stated, 1, evidence))


def apply(learned: Patterns, pool: Pool, known: Knowledge) -> Ranking:
    """What another corpus's patterns find among these candidates. Nothing is learned from them."""
    said, (contexts, rarities) = Judgements.of(pool, replace(known, not_stated=())), pool.contexts[learned.spelling]
    similarity = patterns.similarities(contexts, learned.centroids_over(rarities))
    evidence = patterns.best_match(similarity, learned.confidence) * said.weights
    return Ranking(pool, said, None, np.minimum(noisy_or(pool, evidence), SUREST) * said.discounts, evidence)
