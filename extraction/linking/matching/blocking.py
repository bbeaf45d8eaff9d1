"""Picks the few pairs that are worth comparing, in time that grows with the number of items alone."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from extraction.relations.pool import Positions

_CHUNK = 4_000


def keys_of(words: Sequence[str]) -> Iterator[str]:
    """A word's two ends are keys too, as a typo or an abbreviation leaves one of them."""
    for word in words:
        yield word
        if len(word) > 3:
            yield from (f"{word[:4]}-", f"-{word[-4:]}")
    yield from map(" ".join, pairwise(words))


def nearest(
    seekers: sparse.csr_array,
    hosts: sparse.csr_array,
    *,
    most: int,
    keys: int,
    block: int,
    ranks: Positions | None = None,
) -> Positions:
    """(pairs, 2): each seeker with the `most` hosts that share most with it.

    A seeker looks under its rarest `keys` keys, and each key lists only its first `block` hosts. With `ranks`, the
    seekers are the hosts, and find only those of a lower rank.
    """
    sizes = np.bincount(hosts.indices, minlength=hosts.shape[1])
    lengths = np.maximum(np.diff(hosts.indptr), 1)
    listed = hosts.T.tocsr()
    listed.data = (lengths**-0.25).astype(np.float32)[listed.indices]  # a long host shares much by chance
    listed.data[_places(listed) >= block] = 0
    listed.eliminate_zeros()
    found = [np.zeros((0, 2), np.int64)]
    for start in range(0, seekers.shape[0], _CHUNK):
        chunk = seekers[start : start + _CHUNK]
        size = sizes[chunk.indices]
        leads_on = size > (ranks is not None)  # to any host but the seeker itself
        chunk.data = (np.log1p(hosts.shape[0] / np.maximum(size, 1)) * leads_on).astype(np.float32)
        shared = _best(chunk, keys) @ listed
        if ranks is not None:
            shared.data *= ranks[shared.indices] < np.repeat(ranks[start : start + _CHUNK], np.diff(shared.indptr))
        rows, columns = _best(shared, most).nonzero()
        found.append(np.column_stack([rows + start, columns]))
    return np.concatenate(found)


def _places(matrix: sparse.csr_array) -> Positions:
    """Of each entry within its row."""
    return np.arange(matrix.nnz) - np.repeat(matrix.indptr[:-1], np.diff(matrix.indptr))


def _best(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """Keep the greatest entries of each row."""
    matrix.eliminate_zeros()
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.argsort(rows + 1 / (2 + matrix.data.astype(float)), kind="stable")
    matrix.data[order[_places(matrix) >= most]] = 0
    matrix.eliminate_zeros()
    return matrix
