"""Two wordings are variants if the words of one are among the other's, as with a surname and a full name."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from extraction.text.tokens import LOWER, Batch


def are_variants(one: str, other: str) -> bool:
    return _words_of(one) <= _words_of(other) or _words_of(other) <= _words_of(one)


def variants_among(wordings: Sequence[str]) -> np.ndarray:
    """(wordings, wordings)"""
    batch = Batch.of(wordings)
    words, columns = np.unique(batch.attributes[:, LOWER], return_inverse=True)
    has = np.zeros((len(wordings), len(words)), np.float32)
    has[batch.text_of_tokens(), columns] = 1
    return has @ has.T == np.minimum.outer(has.sum(axis=1), has.sum(axis=1))


@lru_cache(maxsize=4096)
def _words_of(wording: str) -> frozenset[int]:
    return frozenset(Batch.of([wording]).attributes[:, LOWER].tolist())
