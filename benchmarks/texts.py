"""A corpus that is held in memory."""

import random
from collections.abc import Iterable, Sequence

from extraction.retrieval import postings
from extraction.retrieval.postings import Postings


class Texts:
    """A document's id is its position."""

    def __init__(self, texts: Sequence[str], seed: int = 0) -> None:
        self.total, self._texts = len(texts), texts
        self._order = random.Random(seed).sample(range(self.total), self.total)
        self._buckets = postings.packed(range(self.total), texts, [{}] * self.total)

    def at_random(self, first: int, count: int) -> Sequence[int]:
        return self._order[first : first + count]

    def texts(self, ids: Sequence[int]) -> Sequence[str]:
        return [self._texts[id] for id in ids]

    def postings(self, keys: Iterable[int]) -> dict[int, Postings]:
        rows = {key: self._buckets.get(postings.bucket_of(key)) for key in keys}
        return {key: postings.unpacked(key, [row] if row else [], self.total) for key, row in rows.items()}
