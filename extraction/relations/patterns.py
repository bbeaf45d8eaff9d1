"""Snowball's patterns: centroids of known facts' contexts, and how far each can be trusted."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from extraction.kernels import Flags
from extraction.relations.contexts import Rarities

# Similarities at which an example joins a cluster, a pair counts for or against a pattern, and a pair gets a score.
JOINS_CLUSTER, MATCHES, RESEMBLES = 0.45, 0.4, 0.1
UNKNOWN = 0.02  # of a wrong fact. Without it, a pattern as vague as "and" would look perfect until someone objects.
DOUBT = 0.3  # wrong facts that every pattern starts with

Numbers = NDArray[np.float64]
Positions = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Patterns:
    """All that it takes to score pairs in new text."""

    rarities: Rarities
    centroids: sparse.csr_array  # (patterns, terms)
    confidence: Numbers

    def __len__(self) -> int:
        return len(self.confidence)

    def centroids_over(self, other: Rarities) -> sparse.csr_array:
        """With a column for each of the other corpus's terms."""
        positions = self.rarities.positions_of(other.terms)
        return sparse.csr_array(self.centroids[:, np.maximum(positions, 0)].multiply(positions >= 0))

    def to_bytes(self) -> bytes:
        centroids = self.centroids.data, self.centroids.indices, self.centroids.indptr
        np.savez(file := BytesIO(), *self.rarities, *centroids, self.confidence)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Patterns":
        terms, weights, *centroids, confidence = np.load(BytesIO(content)).values()
        return cls(
            Rarities(terms, weights), sparse.csr_array(tuple(centroids), (len(confidence), len(terms))), confidence
        )


def cluster(examples: sparse.csr_array) -> sparse.csr_array:
    """One pass: an example joins the cluster that it is most like on average. Returns the unit centroids."""
    likeness = (examples @ examples.T).toarray()
    clusters = np.zeros(len(likeness), np.intp)
    for example in range(1, len(likeness)):
        means = np.bincount(clusters[:example], likeness[example, :example]) / np.bincount(clusters[:example])
        clusters[example] = means.argmax() if means.max() >= JOINS_CLUSTER else len(means)
    centroids = _grouping(clusters) @ examples
    return sparse.csr_array(centroids / np.sqrt(centroids.power(2).sum(axis=1))[:, None])


def _grouping(groups: Positions) -> sparse.csr_array:
    """(groups, members): multiplying by it sums each group's rows."""
    shape = groups.max(initial=-1) + 1, len(groups)
    return sparse.csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))), shape=shape)


def similarities(contexts: sparse.csr_array, patterns: sparse.csr_array) -> sparse.coo_array:
    """(pairs, patterns), without the many that share no more than a common word."""
    blocks, by_term = [], patterns.T.tocsr()
    for first in range(0, contexts.shape[0], 10_000):
        block = contexts[first : first + 10_000] @ by_term
        block.data[block.data < RESEMBLES] = 0
        block.eliminate_zeros()
        blocks.append(block)
    return sparse.vstack(blocks, format="coo")


def confidence(similarity: sparse.coo_array, fact_of: Positions, rightness: Numbers, is_wrong: Flags) -> Numbers:
    """Each pattern's share of right facts among those that it matches."""
    matched = similarity.data >= MATCHES
    pairs, patterns = similarity.row[matched], similarity.col[matched].astype(np.intp)
    _, once = np.unique((patterns * len(fact_of) + fact_of[pairs]) * 2 + is_wrong[pairs], return_index=True)
    pairs, patterns = pairs[once], patterns[once]
    against = np.where(is_wrong, 1, UNKNOWN * (rightness == 0))
    right, wrong = (np.bincount(patterns, weights[pairs], similarity.shape[1]) for weights in (rightness, against))
    return right / (right + wrong + DOUBT)


def best_match(similarity: sparse.coo_array, confidence: Numbers) -> Numbers:
    evidence = np.zeros(similarity.shape[0])
    np.maximum.at(evidence, similarity.row, confidence[similarity.col] * np.minimum(similarity.data, 1) ** 1.5)
    return evidence
