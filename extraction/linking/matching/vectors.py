"""Texts as sparse vectors, in which rare terms weigh most."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from zlib import crc32

import numpy as np
from scipy import sparse

from extraction.relations.pool import Numbers, Positions

_WIDEST = 1 << 22  # terms are hashed, so that no vocabulary is kept
_SCATTER = np.uint64(0x9E3779B97F4A7C15)
_CHUNK = 20_000


def marked(terms: Iterable[Iterable[str]], among: int = _WIDEST) -> sparse.csr_array:
    """A row for each text, with a one for each of its terms. `among` fewer texts, the rows can be shorter."""
    width = min(_WIDEST, 4_096 * (among + 1))
    columns, starts = array("i"), array("i", [0])
    for own in terms:
        columns.extend(sorted({code % width for code in map(crc32, map(str.encode, own))}))
        starts.append(len(columns))
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(starts) - 1, width))


def trigrams(texts: Sequence[str]) -> sparse.csr_array:
    """The same for each three characters in a row."""

    def of(chunk: Sequence[str]) -> sparse.csr_array:
        points = np.frombuffer("".join(f" {text} " for text in chunk).encode("utf-32-le"), np.uint32).astype(np.uint64)
        rows = np.repeat(np.arange(len(chunk), dtype=np.int32), [len(text) + 2 for text in chunk])
        columns = ((points[:-2] << 42 | points[1:-1] << 21 | points[2:]) * _SCATTER >> 42).astype(np.int32)
        is_inside = rows[:-2] == rows[2:]
        places = rows[2:][is_inside], columns[is_inside]
        return sparse.csr_array((np.ones(is_inside.sum(), np.float32), places), (len(chunk), _WIDEST))

    return sparse.vstack([of(texts[start : start + _CHUNK]) for start in range(0, len(texts), _CHUNK)], "csr")


def weighted(vectors: sparse.csr_array) -> sparse.csr_array:
    """With their terms weighed by rarity, and of length one."""
    terms, counts = np.unique(vectors.indices, return_counts=True)
    rarities = np.empty(vectors.shape[1], np.float32)
    rarities[terms] = np.log1p(vectors.shape[0] / counts)
    vectors.data = rarities[vectors.indices]
    vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
    return vectors


def cosines(vectors: sparse.csr_array, pairs: Positions) -> Numbers:
    return _summed(vectors, pairs, lambda a, b: a.multiply(b))


def containments(vectors: sparse.csr_array, pairs: Positions) -> Numbers:
    """How much of one is in the other, whichever way gives more."""
    ways = (_summed(vectors, way, lambda a, b: a.power(2).multiply(b.sign())) for way in (pairs, pairs[:, ::-1]))
    return np.maximum(*ways)


def _summed(vectors: sparse.csr_array, pairs: Positions, product: Callable[..., sparse.csr_array]) -> Numbers:
    chunks = (pairs[start : start + _CHUNK] for start in range(0, len(pairs), _CHUNK))
    return np.concatenate([[], *(product(vectors[own[:, 0]], vectors[own[:, 1]]).sum(axis=1) for own in chunks)])
