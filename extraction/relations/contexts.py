"""A pair's context as a vector: the words left of it, between its spans, and right of it."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from extraction.document import Document
from extraction.kernels import Ints, Keys
from extraction.relations.facts import Pair
from extraction.text.tokens import LOWER, Batch

LEFT, MIDDLE, RIGHT = range(3)
PART_WEIGHTS = np.array([0.15, 0.7, 0.15])
WINDOW = 2  # tokens on the left and on the right
LONGEST_MIDDLE = 40  # of a longer one, only the two ends count
_PART_BITS = 20


def context_counts(found: Sequence[tuple[Document, Sequence[Pair]]], has_order: bool) -> sparse.csr_array:
    """(pairs, terms). With `has_order`, pairs whose roles come in opposite orders share no term."""
    batch = Batch.of([document.text for document, _ in found])
    words, position = _words_with_labels(batch, [document for document, _ in found])
    offsets = [
        (text, *pair.sentence, *pair.spans[0][:2], *pair.spans[1][:2])
        for text, (_, pairs) in enumerate(found)
        for pair in pairs
    ]
    texts, *columns = np.array(offsets, np.int32).T
    sentence, first, second = (position[np.array(batch.tokens_under(texts, *columns[i : i + 2]))] for i in (0, 2, 4))
    is_reversed = columns[4] < columns[2]
    earlier, later = np.where(is_reversed, second, first), np.where(is_reversed, first, second)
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
        owners, tokens = _spread(starts, ends)
        term = ((keys[tokens] >> np.uint64(64 - _PART_BITS)).astype(np.int32)) ^ (is_reversed[owners] & has_order)
        rows.append(owners)
        terms.append(term + (part << _PART_BITS))
    where = np.concatenate(rows), np.concatenate(terms)
    return sparse.csr_array((np.ones(len(where[0]), np.float32), where), shape=(len(offsets), 3 << _PART_BITS))


class Rarities(NamedTuple):
    terms: Ints  # ascending
    weights: NDArray[np.float64]

    def positions_of(self, terms: Ints) -> NDArray[np.intp]:
        """-1 for one that is not among them."""
        positions = np.minimum(np.searchsorted(self.terms, terms), len(self.terms) - 1)
        return np.where(self.terms[positions] == terms, positions, -1)


def weighted(counts: sparse.csr_array, known: Rarities | None = None) -> tuple[sparse.csr_array, Rarities]:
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
    return sparse.csr_array((values.astype(np.float32), terms, counts.indptr), shape=shape), Rarities(used, weights)


def _words_with_labels(batch: Batch, documents: Sequence[Document]) -> tuple[Keys, Ints]:
    """The words with each span shrunk to its label, so that patterns hold no names, and where each token went."""
    spans = [
        (text, span.start, span.end, crc32(span.label.encode()))
        for text, document in enumerate(documents)
        for span in document.spans + document.suggestions
    ]
    texts, starts, ends, labels = np.array(spans).T
    firsts, stops = batch.tokens_under(texts, starts, ends)
    has_tokens = firsts < stops
    words, is_kept = batch.attributes[:, LOWER].copy(), np.ones(len(batch), np.bool_)
    is_kept[_spread(firsts + 1, stops)[1]] = False
    is_kept[firsts[has_tokens]] = True
    words[firsts[has_tokens]] = labels[has_tokens].astype(np.uint64) << np.uint64(32)
    return words[is_kept], np.append(0, np.cumsum(is_kept))


def _spread(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every number in these half-open ranges, and which range it is from."""
    lengths = np.maximum(ends - starts, 0)
    owners = np.repeat(np.arange(len(starts), dtype=np.int32), lengths)
    return owners, np.arange(len(owners), dtype=np.int32) + (starts + lengths - np.cumsum(lengths))[owners]
