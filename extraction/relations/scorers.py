"""Ways to turn patterns' matches into probabilities of facts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from extraction.relations.judgements import Judgements
from extraction.relations.patterns import best_match, degrees_of_match, grouping
from extraction.relations.pool import Numbers, Pool

MATCHES = 0.4  # the similarity at which a pair counts for or against a pattern
UNKNOWN = 0.02  # of a wrong fact. Without it, a pattern as vague as "and" would look perfect until someone objects.
DOUBT = 0.3  # wrong facts that every pattern starts with
SUPPORT = 2.0  # the base of a pattern's logarithm is raised by this, or one that has a single fact would be worthless
APPROVED = 0.95
SPIES, RECOVERED = 3, 0.9  # one known fact in so many is hidden, and this share of those must be found again


@dataclass(frozen=True, eq=False)
class Matches:
    pool: Pool
    said: Judgements
    belief: Numbers  # (facts,) 1 for the true ones, and less for those that have been promoted
    similarity: sparse.coo_array  # (pairs, patterns)
    is_approved: np.ndarray  # (patterns,)

    @cached_property
    def tallies(self) -> tuple[Numbers, Numbers, Numbers]:
        """For each pattern, the right, wrong and unknown facts that it matches."""
        similarity, fact_of, is_wrong = self.similarity, self.pool.fact_of, self.said.is_wrong
        matched = similarity.data >= MATCHES
        pairs, patterns = similarity.row[matched], similarity.col[matched].astype(np.intp)
        _, once = np.unique((patterns * len(fact_of) + fact_of[pairs]) * 2 + is_wrong[pairs], return_index=True)
        pairs, patterns = pairs[once], patterns[once]
        rightness = self.belief[fact_of[pairs]] * ~is_wrong[pairs]
        right, wrong, unknown = (
            np.bincount(patterns, weights, similarity.shape[1]).astype(float)
            for weights in (rightness, is_wrong[pairs], (rightness == 0) & ~is_wrong[pairs])
        )
        return right, wrong, unknown

    @cached_property
    def confidence(self) -> Numbers:
        """Each pattern's share of right facts, weighted by the log of their number, which is scaled to at most 1."""
        right, wrong, unknown = self.tallies
        support = SUPPORT + np.log2(1 + right)
        earned = right / (right + wrong + UNKNOWN * unknown + DOUBT) * support / support.max(initial=1)
        return np.where(self.is_approved, np.maximum(earned, APPROVED), earned)

    @cached_property
    def evidence(self) -> Numbers:
        """How strongly each pair speaks for its fact."""
        matched = best_match(self.similarity, self.confidence)
        return np.maximum(matched, APPROVED * self.said.is_approved) * self.said.weights

    def by_fact(self) -> sparse.csr_array:
        """(facts, patterns): how often, and how well, each pattern finds each fact in independent sentences."""
        weights = np.zeros(len(self.pool))
        counted = self.pool.independent(self.evidence)
        weights[counted] = self.said.weights[counted]
        rows, columns = self.similarity.coords
        found = degrees_of_match(self.similarity) * weights[rows]
        return sparse.csr_array((found, (self.pool.fact_of[rows], columns)), (len(self.belief), len(self.confidence)))


def noisy_or(pool: Pool, evidence: Numbers) -> Numbers:
    counted = pool.independent(evidence)
    return 0 - np.expm1(pool.by_fact(counted, np.log1p(-evidence[counted])))


def snowball(matches: Matches) -> Numbers:
    """1 - Π(1 - confidence * match)."""
    return noisy_or(matches.pool, matches.evidence)


def hits(matches: Matches) -> Numbers:
    """Patterns are hubs and facts are authorities (Kleinberg, 1999), drawn back to the known facts at every step."""
    links, authority = matches.by_fact(), matches.belief
    degrees = links.sum(axis=0) + 1
    for _ in range(10):
        hubs = matches.confidence * (links.T @ (authority + 4 * matches.belief)) / degrees
        authority = links @ hubs
        authority /= max(authority.max(), 1e-9)
    return np.sqrt(authority)


def urns(matches: Matches) -> Numbers:
    """Downey, Etzioni and Soderland (2005). Each pattern is an urn, in which right facts recur more than errors."""
    draws, precision = matches.by_fact(), matches.confidence.clip(0.05, 0.95)
    right = max(float(snowball(matches).sum()), 1)
    errors = max(len(matches.belief) - right, right)
    rates = precision / right, (1 - precision) / errors
    odds = np.log(right / errors) + draws @ np.log(rates[0] / rates[1]) - draws.sum(axis=0) @ (rates[0] - rates[1])
    return expit(odds) * (draws.sum(axis=1) > 0)


def spies(matches: Matches) -> Numbers:
    """Liu and colleagues' S-EM (2002): naive Bayes by EM. Hidden known facts show how low a true one can score."""
    pool, known = matches.pool, np.flatnonzero(matches.belief)
    terms = grouping(pool.fact_of) @ (pool.contexts[0].vectors * matches.said.weights[:, None])
    terms = sparse.csr_array(terms / np.maximum(terms.sum(axis=1), 1e-9)[:, None])
    is_wrong, hidden = matches.said.is_false | matches.said.conflicts, known[1::SPIES]

    def odds(positive: Numbers, negative: Numbers) -> Numbers:
        counts = [terms.T @ weights for weights in (positive, negative)]
        shares = [(own + 3 * terms.mean(axis=0)) / (own.sum() + 3) + 1e-9 for own in counts]
        return terms @ np.log(shares[0] / shares[1])

    shown = np.where(np.isin(np.arange(len(matches.belief)), hidden), 0, matches.belief)
    first = odds(shown, 1 - shown)
    threshold = np.quantile(first[hidden if len(hidden) else known], 1 - RECOVERED, method="lower")
    is_negative = ((first < threshold) | is_wrong) & (matches.belief == 0)
    chances = np.zeros(len(first))
    for _ in range(3):
        positive = np.where(
            matches.belief > 0, matches.belief, chances * ~is_negative * len(known) / (chances.sum() + len(known))
        )
        chances = expit(2 * odds(positive, is_negative + 0.1 * (matches.belief == 0) * (1 - chances)))
    return chances * (first >= threshold) + 0.1 * chances * (first < threshold)


SCORERS: dict[str, Callable[[Matches], Numbers]] = {"snowball": snowball, "hits": hits, "urns": urns, "spies": spies}
