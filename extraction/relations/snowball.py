"""Snowball (Agichtein and Gravano, 2000): known facts give patterns, and patterns give more facts."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from extraction.kernels import Flags
from extraction.relations import patterns
from extraction.relations.candidates import Candidates
from extraction.relations.facts import Identity, Occurrence, Pair
from extraction.relations.patterns import Numbers, Patterns, Positions

ROUNDS = 4
MOST_EXAMPLES = 1_000  # clustered per round
PROMOTED = 0.75  # the probability at which a found fact teaches the next round,
HEARSAY = 0.5  # and how much it then counts beside a person's word
SUREST = 0.999  # only a person is certain
WORTH_REVIEWING = 0.1
RIVAL = 0.25  # what is left of a fact's probability when it contradicts a true one


@dataclass(frozen=True)
class Knowledge:
    """What people have said: of facts, that they are true or false; of sentences, that they do not say so."""

    true: Collection[Identity] = ()
    false: Collection[Identity] = ()
    not_stated: Collection[Occurrence] = ()


class Finding(NamedTuple):
    identity: Identity
    probability: float
    evidence: list[tuple[Pair, float]]  # best first

    @property
    def documents(self) -> int:
        return len({pair.document for pair, _ in self.evidence})


@dataclass(frozen=True, eq=False)
class Round:
    number: int
    patterns: Patterns | None
    candidates: Candidates
    probabilities: Numbers  # (facts,) from patterns alone, whatever people said of the fact itself
    evidence: Numbers  # (pairs,) how strongly each pair speaks for its fact
    is_denied: Flags  # (pairs,)

    def ranked(self) -> Iterator[Finding]:
        pairs, identities = self.candidates.pairs, list(self.candidates.facts)
        by_fact: dict[int, list[tuple[Pair, float]]] = {}
        for number in np.argsort(-self.evidence, kind="stable").tolist():
            if not self.is_denied[number]:
                by_fact.setdefault(pairs[number].fact, []).append((pairs[number], float(self.evidence[number])))
        for fact in sorted(by_fact, key=lambda fact: -self.probabilities[fact]):
            yield Finding(identities[fact], float(self.probabilities[fact]), by_fact[fact])


def bootstrap(candidates: Candidates, known: Knowledge) -> Iterator[Round]:
    """Yields each round, until no fact is promoted. Where no known fact occurs, that is one round of no patterns."""
    if not candidates.pairs:
        yield Round(1, None, candidates, np.empty(0), np.empty(0), np.empty(0, np.bool_))
        return
    contexts, rarities = candidates.contexts()
    sources = _sources(candidates, contexts)
    fact_of = np.array([pair.fact for pair in candidates.pairs])
    is_stated, is_denied = _pairs_among(candidates, candidates.stated), _pairs_among(candidates, known.not_stated)
    is_denied &= ~is_stated
    is_true, is_rejected = _facts_among(candidates, known.true), _facts_among(candidates, known.false)
    is_true[fact_of[is_stated]] = True
    is_true &= ~is_rejected
    rivals = _rivals_of(candidates, [*known.true, *_identities(candidates, is_true)]) & ~is_true
    is_wrong = (is_rejected | rivals)[fact_of] & ~is_stated | is_denied
    trust = np.array([_trust_in_spans(pair) for pair in candidates.pairs]) * ~is_denied
    belief = is_true.astype(float)
    for number in range(1, ROUNDS + 1):
        rightness = belief[fact_of] * ~is_wrong
        examples = np.argsort(-rightness, kind="stable")[: min(np.count_nonzero(rightness), MOST_EXAMPLES)]
        centroids = patterns.cluster(contexts[examples])
        similarity = patterns.similarities(contexts, centroids)
        confidence = patterns.confidence(similarity, fact_of, rightness, is_wrong)
        evidence = patterns.best_match(similarity, confidence) * trust
        probabilities = _combined(evidence, fact_of, sources) * np.where(rivals, RIVAL, 1)
        evidence[is_stated] = probabilities[fact_of[is_stated]] = 1
        learned = Patterns(rarities, centroids, confidence) if len(confidence) else None
        yield Round(number, learned, candidates, probabilities, evidence, is_denied)
        promoted = _best_new(probabilities * (belief == 0) * ~is_rejected, int(np.count_nonzero(belief)))
        if not len(promoted):
            return
        belief[promoted] = HEARSAY * probabilities[promoted]


def apply(learned: Patterns, candidates: Candidates, known: Knowledge) -> list[Finding]:
    """What another corpus's patterns find among these candidates. Nothing is learned from them."""
    if not candidates.pairs:
        return []
    contexts, rarities = candidates.contexts(learned.rarities)
    similarity = patterns.similarities(contexts, learned.centroids_over(rarities))
    evidence = patterns.best_match(similarity, learned.confidence) * [*map(_trust_in_spans, candidates.pairs)]
    probabilities = _combined(
        evidence, np.array([pair.fact for pair in candidates.pairs]), _sources(candidates, contexts)
    )
    probabilities *= np.where(_rivals_of(candidates, known.true) & ~_facts_among(candidates, known.true), RIVAL, 1)
    return list(Round(0, learned, candidates, probabilities, evidence, np.zeros(len(evidence), np.bool_)).ranked())


def _trust_in_spans(pair: Pair) -> float:
    first, second = (1 if span.probability is None else span.probability for span in pair.spans)
    return (first * second) ** 0.5


def _facts_among(candidates: Candidates, identities: Collection[Identity]) -> Flags:
    flags = np.zeros(len(candidates.facts), np.bool_)
    flags[[candidates.facts[identity] for identity in identities if identity in candidates.facts]] = True
    return flags


def _identities(candidates: Candidates, flags: Flags) -> list[Identity]:
    return [identity for identity, is_chosen in zip(candidates.facts, flags.tolist(), strict=True) if is_chosen]


def _pairs_among(candidates: Candidates, occurrences: Collection[Occurrence]) -> Flags:
    wanted = set(occurrences)
    if candidates.is_symmetric:
        wanted |= {(document, second, first) for document, first, second in wanted}
    documents = {document for document, _, _ in wanted}
    return np.array(
        [
            pair.document in documents and (pair.document, pair.spans[0].place, pair.spans[1].place) in wanted
            for pair in candidates.pairs
        ]
    )


def _rivals_of(candidates: Candidates, true: Collection[Identity]) -> Flags:
    """Facts that share a key role's value with a true one."""
    flags = np.zeros(len(candidates.facts), np.bool_)
    for position, role in enumerate(candidates.roles):
        if role.is_key:
            # A symmetric fact's values are sorted, so the key can stand on either side.
            sides = slice(0, 2) if candidates.is_symmetric else slice(position, position + 1)
            settled = {value for identity in true for value in identity[sides]}
            flags |= [not settled.isdisjoint(identity[sides]) for identity in candidates.facts]
    return flags


def _sources(candidates: Candidates, contexts: sparse.csr_array) -> list[Positions]:
    """Two numberings of the pairs. Those of one fact share a number if they share a sentence, or their wording."""
    wordings = (contexts @ np.random.default_rng(0).random(contexts.shape[1])).tolist()
    sentences = [(pair.document, pair.sentence) for pair in candidates.pairs]
    numberings = []
    for sources in (sentences, wordings):
        numbers: dict[object, int] = {}
        keys = zip((pair.fact for pair in candidates.pairs), sources, strict=True)
        numberings.append(np.array([numbers.setdefault(key, len(numbers)) for key in keys]))
    return numberings


def _combined(evidence: Numbers, fact_of: Positions, sources: list[Positions]) -> Numbers:
    """1 - Π(1 - evidence) over a fact's pairs, of which only the best from each source counts."""
    counted = np.argsort(-evidence, kind="stable")
    for source in sources:
        counted = counted[np.sort(np.unique(source[counted], return_index=True)[1])]
    return np.minimum(0 - np.expm1(np.bincount(fact_of[counted], np.log1p(-evidence[counted]))), SUREST)


def _best_new(probabilities: Numbers, most: int) -> Positions:
    """At most as many as are believed already, so that one bad round cannot swamp the seeds."""
    best = np.argsort(-probabilities, kind="stable")[:most]
    return best[probabilities[best] >= PROMOTED]
