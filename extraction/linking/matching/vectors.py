"""Texts as sparse vectors, in which rare terms weigh most."""

from array import array
from collections.abc import Callable, Iterable
from zlib import crc32

import numpy as np
from scipy import sparse

from extraction.relations.pool import Numbers, Positions

WIDTH = 1 << 22  # terms are hashed, so that no vocabulary is kept
_CHUNK = 20_000


def marked(terms: Iterable[Iterable[str]]) -> sparse.csr_array:
    """(texts, WIDTH), with a one for each term that a text has."""
    columns, starts = array("i"), array("i", [0])
    for own in terms:
        columns.extend(sorted({crc32(term.encode(errors="replace")) % WIDTH for term in own}))
        starts.append(len(columns))
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(starts) - 1, WIDTH))


def weighted(terms: Iterable[Iterable[str]]) -> sparse.csr_array:
    """The same, by rarity and of length one."""
    vectors = marked(terms)
    _, places, counts = np.unique(vectors.indices, return_inverse=True, return_counts=True)
    vectors.data = np.log1p(vectors.shape[0] / counts).astype(np.float32)[places]
    vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
    return vectors


def trigrams(text: str) -> list[str]:
    padded = f" {text} "
    return [padded[start : start + 3] for start in range(len(text))]


def cosines(vectors: sparse.csr_array, pairs: Positions) -> Numbers:
    return _summed(vectors, pairs, lambda a, b: a.multiply(b))


def containments(vectors: sparse.csr_array, pairs: Positions) -> Numbers:
    """How much of one is in the other, whichever way gives more."""
    ways = (_summed(vectors, way, lambda a, b: a.power(2).multiply(b.sign())) for way in (pairs, pairs[:, ::-1]))
    return np.maximum(*ways)


def _summed(vectors: sparse.csr_array, pairs: Positions, product: Callable[..., sparse.csr_array]) -> Numbers:
    chunks = (pairs[start : start + _CHUNK] for start in range(0, len(pairs), _CHUNK))
    return np.concatenate([[], *(product(vectors[own[:, 0]], vectors[own[:, 1]]).sum(axis=1) for own in chunks)])
