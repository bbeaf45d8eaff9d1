"""Snowball (Agichtein and Gravano, 2000): known facts give patterns, and patterns give more facts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from extraction.relations import patterns
from extraction.relations.judgements import Judgements
from extraction.relations.layout import TOKENS
from extraction.relations.patterns import Patterns, greatest
from extraction.relations.pool import Numbers, Pool, Positions, sampled
from extraction.relations.scorers import SCORERS, Matches

ROUNDS = 6
MOST_EXAMPLES, EACH_FACT = 500, 3  # pairs that are clustered in a round
PROMOTED = 0.75  # the probability at which a found fact teaches the next round,
HEARSAY = 0.5  # and how much it then counts beside a person's word
DRIFTED = 0.3  # new facts whose contexts are on average less like the first patterns than this have lost the subject
SUREST = 0.999  # only a person is certain
JOINS, FOLDS, TRIED_ON = (0.3, 0.45, 0.2), 3, 2_000
CLEARLY_BETTER = 0.1  # in the mean logarithm of the hidden facts' ranks


class Settings(NamedTuple):
    spelling: int = 0  # words or stems
    joins: float = JOINS[0]  # the similarity at which an example joins a cluster


@dataclass(frozen=True, eq=False)
class Round:
    number: int
    patterns: Patterns
    matches: Matches
    probabilities: Numbers  # (facts,) from patterns alone, whatever people said of the fact itself
    wordings: list[int]  # of each pattern
    grounds: list[frozenset[int]]  # the true facts that each pattern rests on, by way of promoted ones too

    @cached_property
    def pattern_of(self) -> Positions:
        """Each pair's best pattern, or -1."""
        similarity, found = self.matches.similarity, np.full(len(self.matches.pool), -1)
        strengths = self.matches.confidence[similarity.col] * patterns.degrees_of_match(similarity)
        is_best = strengths >= greatest(similarity.row, strengths, len(found))[similarity.row]
        is_best &= similarity.data >= DRIFTED
        found[similarity.row[is_best]] = similarity.col[is_best]
        return found


def bootstrap(pool: Pool, said: Judgements, settings: Settings, scorer: str = "snowball") -> Iterator[Round]:
    """Yields each round, until no fact is promoted or the new ones drift. None, if there is nothing to start from."""
    contexts, rarities = pool.contexts[settings.spelling]
    belief, grounds = (
        said.is_true.astype(float),
        {fact: frozenset([fact]) for fact in np.flatnonzero(said.is_true).tolist()},
    )
    approved = np.union1d(sampled(np.flatnonzero(said.is_approved), 50), _one_of_each_wording(pool, said.is_approved))
    for number in range(1, ROUNDS + 1):
        if not len(examples := np.union1d(_examples(pool, said, belief), approved)):
            return
        centroids, clusters = patterns.cluster(contexts[examples], settings.joins)
        members = [examples[clusters == own] for own in range(centroids.shape[0])]
        wordings = [_wording(pool, said, own) for own in members]
        is_approved = np.isin(wordings, pool.wording_of[approved])
        matches = Matches(pool, said, belief, patterns.similarities(contexts, centroids), is_approved)
        probabilities = np.minimum(SCORERS[scorer](matches), SUREST) * said.discounts
        rests_on = [
            frozenset().union(*(grounds.get(fact, ()) for fact in pool.fact_of[own].tolist())) for own in members
        ]
        learned = Patterns(settings.spelling, rarities, centroids, matches.confidence)
        yield (last := Round(number, learned, matches, probabilities, wordings, rests_on))
        if number == 1:
            likeness = greatest(pool.fact_of[matches.similarity.row], matches.similarity.data, len(belief))
        promoted = _best_new(probabilities * (belief == 0) * ~said.is_false, int(np.count_nonzero(belief)))
        if not len(promoted) or likeness[promoted].mean() < DRIFTED:
            return
        belief = belief.copy()
        belief[promoted] = HEARSAY * probabilities[promoted]
        for pair in np.flatnonzero(np.isin(pool.fact_of, promoted) & (last.pattern_of >= 0)).tolist():
            fact = int(pool.fact_of[pair])
            grounds[fact] = grounds.get(fact, frozenset()) | rests_on[last.pattern_of[pair]]


def chosen_settings(pool: Pool, said: Judgements) -> Settings:
    """Those under which true facts that are hidden rank highest, if they are clearly better than the usual ones."""
    examples = sampled(_examples(pool, said, said.is_true.astype(float)), 100)
    facts, fact_of = np.unique(pool.fact_of[examples], return_inverse=True)
    if len(facts) < 2 * FOLDS:
        return Settings()
    others = sampled(np.flatnonzero(~said.is_true[pool.fact_of]), TRIED_ON)

    def loss(settings: Settings) -> float:
        contexts, ranks = pool.contexts[settings.spelling].vectors[np.append(examples, others)], []
        for fold in range(FOLDS):
            is_hidden = fact_of % FOLDS == fold
            centroids, _ = patterns.cluster(contexts[np.flatnonzero(~is_hidden)], settings.joins)
            similarity = (contexts @ centroids.T).toarray()
            vagueness = 1 + (similarity[len(examples) :] >= 0.4).sum(axis=0) * len(pool) / max(len(others), 1) / 50
            scores = (similarity**1.5 / vagueness).max(axis=1)
            hidden = greatest(fact_of, scores[: len(examples)], len(facts))[fold::FOLDS]
            ranks += (scores[len(examples) :, None] >= hidden).sum(axis=0).tolist()
        return float(np.log(10 + np.array(ranks)).mean()) - CLEARLY_BETTER * (settings == Settings())

    return min((Settings(*own) for own in product(range(len(pool.contexts)), JOINS)), key=loss)


def _examples(pool: Pool, said: Judgements, belief: Numbers) -> Positions:
    """The most believed pairs, nearest first. A fact gives only a few, as most sentences say other things of it."""
    pairs = np.flatnonzero((belief[pool.fact_of] > 0) & ~said.is_wrong & ((pool.doubts < 2) | pool.is_stated))
    pairs = pairs[np.lexsort((pool.shapes[pairs, TOKENS], ~pool.is_stated[pairs], pool.fact_of[pairs]))]
    turns = np.arange(len(pairs)) - np.searchsorted(pool.fact_of[pairs], pool.fact_of[pairs])
    order = np.lexsort((-belief[pool.fact_of[pairs]], turns))
    return np.sort(pairs[order[turns[order] < EACH_FACT][:MOST_EXAMPLES]])


def _one_of_each_wording(pool: Pool, flags: np.ndarray) -> Positions:
    pairs = np.flatnonzero(flags)
    return pairs[np.unique(pool.wording_of[pairs], return_index=True)[1]]


def _wording(pool: Pool, said: Judgements, members: Positions) -> int:
    """The one that was approved, else the commonest, and then the shortest."""
    counts = Counter(pool.wording_of[members[said.is_approved[members]]].tolist() or pool.wording_of[members].tolist())
    return max(counts, key=lambda wording: (counts[wording], -len(pool.wordings[wording])))


def _best_new(probabilities: Numbers, most: int) -> Positions:
    """At most as many as are believed already, so that one bad round cannot swamp the seeds."""
    best = np.argsort(-probabilities, kind="stable")[:most]
    return best[probabilities[best] >= PROMOTED]
