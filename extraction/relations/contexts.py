"""A pair's context as a vector: the words left of it, between its spans, and right of it."""

from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

import numpy as np
import Stemmer
from numpy.typing import NDArray
from scipy import sparse

from extraction.kernels import Ints, Keys
from extraction.relations.layout import Layout, spread
from extraction.text.tokens import LOWER, Batch

LEFT, MIDDLE, RIGHT = range(3)
PART_WEIGHTS = np.array([0.15, 0.7, 0.15])
WINDOW = 2  # tokens on the left and on the right
LONGEST_MIDDLE = 40  # of a longer one, only the two ends count
_PART_BITS = 20


def spellings(batch: Batch, language: str) -> Iterator[Keys]:
    """Each token in lower case and then, if the language has a stemmer, its stem."""
    yield (words := batch.attributes[:, LOWER])
    try:
        stemmer = Stemmer.Stemmer(language.lower()[:2], 0)
    except KeyError:
        return
    _, tokens, numbers = np.unique(words, return_index=True, return_inverse=True)
    text, offsets = "\n".join(batch.texts), zip(batch.starts[tokens].tolist(), batch.ends[tokens].tolist(), strict=True)
    stems = stemmer.stemWords([text[start:end].lower() for start, end in offsets])
    yield np.array([crc32(stem.encode()) << 32 for stem in stems], np.uint64)[numbers]


def context_counts(layout: Layout, words: Keys, has_order: bool) -> sparse.csr_array:
    """(pairs, terms). With `has_order`, pairs whose roles come in opposite orders share no term."""
    words, position = layout.with_labels(words)
    sentence, earlier, later = (position[own] for own in (layout.sentence, layout.earlier, layout.later))
    gap_start, gap_end = earlier[1], np.maximum(later[0], earlier[1])
    halfway = np.minimum(gap_start + LONGEST_MIDDLE // 2, gap_end)
    bigrams = words * np.uint64(31) + np.roll(words, -1)
    ranges = [
        (LEFT, words, np.maximum(earlier[0] - WINDOW, sentence[0]), earlier[0]),
        (MIDDLE, words, gap_start, halfway),
        (MIDDLE, words, np.maximum(gap_end - LONGEST_MIDDLE // 2, halfway), gap_end),
        (RIGHT, words, later[1], np.minimum(later[1] + WINDOW, sentence[1])),
        # The words that touch the spans say most. These two also give an empty middle something to match on.
        (MIDDLE, bigrams, gap_start - 1, gap_start),
        (MIDDLE, bigrams, gap_end - 1, gap_end),
    ]
    rows, terms = [], []
    for part, keys, starts, ends in ranges:
        owners, tokens = spread(starts, ends)
        term = ((keys[tokens] >> np.uint64(64 - _PART_BITS)).astype(np.int32)) ^ (
            layout.is_reversed[owners] & has_order
        )
        rows.append(owners)
        terms.append(term + (part << _PART_BITS))
    where = np.concatenate(rows), np.concatenate(terms)
    return sparse.csr_array((np.ones(len(where[0]), np.float32), where), shape=(len(gap_start), 3 << _PART_BITS))


class Rarities(NamedTuple):
    terms: Ints  # ascending
    weights: NDArray[np.float64]

    def positions_of(self, terms: Ints) -> NDArray[np.intp]:
        """-1 for one that is not among them."""
        positions = np.minimum(np.searchsorted(self.terms, terms), len(self.terms) - 1)
        return np.where(self.terms[positions] == terms, positions, -1)


class Contexts(NamedTuple):
    vectors: sparse.csr_array  # a unit vector for each pair
    rarities: Rarities  # the terms that its columns stand for


def weighted(counts: sparse.csr_array, known: Rarities | None = None) -> Contexts:
    """Rare terms count for more. A dot product of two rows is then the weighted sum of their parts' cosines.

    With `known`, terms are as rare as they were in another corpus.
    """
    used, terms, frequencies = np.unique(counts.indices, return_inverse=True, return_counts=True)
    weights = np.log1p(counts.shape[0] / frequencies)
    if known:
        weights = np.append(known.weights, known.weights.max())[known.positions_of(used)]
    values = weights[terms]
    rows, parts = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr)), counts.indices >> _PART_BITS
    values *= np.sqrt(PART_WEIGHTS[parts] / np.bincount(3 * rows + parts, values**2)[3 * rows + parts])
    values /= np.sqrt(np.bincount(rows, values**2))[rows]
    shape = counts.shape[0], len(used)
    vectors = sparse.csr_array(
        (values.astype(np.float32), terms.astype(np.int32), counts.indptr.astype(np.int32)), shape
    )
    return Contexts(vectors, Rarities(used, weights))
