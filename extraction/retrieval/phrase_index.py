"""Documents' noun phrases, cut once. Their buckets have negative numbers, beside those of the postings."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from extraction.text.noun_phrases import noun_phrases

BLOCK = 32  # documents with consecutive ids


def bucket_of(id: int) -> int:
    return -1 - id // BLOCK


def packed(ids: Sequence[int], texts: Sequence[str]) -> Iterator[tuple[int, bytes]]:
    """Each bucket has rows of a document's place in its block, a start and an end."""
    for bucket, own in groupby(zip(ids, texts, strict=True), lambda pair: bucket_of(pair[0])):
        rows = [(id % BLOCK, *phrase) for id, text in own for phrase in noun_phrases(text)]
        yield bucket, np.array(rows, np.int32).tobytes()


def unpacked(id: int, buckets: Iterable[bytes | memoryview]) -> list[tuple[int, int]]:
    """A block has several buckets where a segment ends in it."""
    rows = np.frombuffer(b"".join(buckets), np.int32).reshape(-1, 3)
    return [(start, end) for _, start, end in rows[rows[:, 0] == id % BLOCK].tolist()]
