"""Snowball's patterns: filtered centroids of known facts' contexts."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from scipy import sparse

from extraction.relations.contexts import Rarities
from extraction.relations.pool import Numbers, Positions

RESEMBLES = 0.1  # the least similarity at which a pair gets a score
FAINT = 0.1  # of its strongest term: what a centroid drops


@dataclass(frozen=True, eq=False)
class Patterns:
    """All that it takes to score pairs in new text."""

    spelling: int  # which of a pool's contexts they are made of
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
        np.savez(file := BytesIO(), self.spelling, *self.rarities, *centroids, self.confidence)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Patterns":
        spelling, terms, weights, *parts, confidence = np.load(BytesIO(content)).values()
        centroids = sparse.csr_array(tuple(parts), (len(confidence), len(terms)))
        return cls(int(spelling), Rarities(terms, weights), centroids, confidence)


def cluster(examples: sparse.csr_array, joins: float) -> tuple[sparse.csr_array, Positions]:
    """One pass: an example joins the cluster that it is most like on average, if it is like enough.

    Returns the unit centroids, and each example's cluster.
    """
    likeness = (examples @ examples.T).toarray()
    clusters = np.zeros(len(likeness), np.intp)
    for example in range(1, len(likeness)):
        means = np.bincount(clusters[:example], likeness[example, :example]) / np.bincount(clusters[:example])
        clusters[example] = means.argmax() if means.max() >= joins else len(means)
    centroids = sparse.csr_array(grouping(clusters) @ examples)
    rows = np.repeat(np.arange(centroids.shape[0]), np.diff(centroids.indptr))
    centroids.data *= centroids.data >= FAINT * greatest(rows, centroids.data, centroids.shape[0])[rows]
    centroids.data /= np.sqrt(np.bincount(rows, centroids.data**2))[rows].astype(np.float32)
    centroids.eliminate_zeros()
    return centroids, clusters


def grouping(groups: Positions, count: int = 0) -> sparse.csr_array:
    """(groups, members): multiplying by it sums each group's rows."""
    shape = count or groups.max(initial=-1) + 1, len(groups)
    return sparse.csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))), shape=shape)


def greatest(groups: np.ndarray, values: np.ndarray, count: int, least: float = 0) -> Numbers:
    found = np.full(count, least, float)
    np.maximum.at(found, groups, values.astype(float))
    return found


def similarities(contexts: sparse.csr_array, patterns: sparse.csr_array) -> sparse.coo_array:
    """(pairs, patterns), without the many that share no more than a common word."""
    blocks, by_term = [], patterns.T.tocsr()
    for first in range(0, contexts.shape[0], 10_000):
        block = contexts[first : first + 10_000] @ by_term
        block.data[block.data < RESEMBLES] = 0
        block.eliminate_zeros()
        blocks.append(block)
    return sparse.vstack(blocks, format="coo")


def degrees_of_match(similarity: sparse.coo_array) -> Numbers:
    matches = np.minimum(similarity.data, 1)
    return matches * np.sqrt(matches)


def best_match(similarity: sparse.coo_array, confidence: Numbers) -> Numbers:
    return greatest(similarity.row, confidence[similarity.col] * degrees_of_match(similarity), similarity.shape[0])
