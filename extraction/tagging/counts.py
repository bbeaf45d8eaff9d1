"""How often each key has been seen in each column."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from extraction.kernels import Floats, Ints, Keys
from extraction.keys import Vocabulary
from extraction.tagging.lanes import pad


@dataclass(frozen=True, eq=False)
class Counts:
    keys: Vocabulary
    table: Floats  # (keys + 1, columns); the last row is zero, and stands for any unknown key

    def plus(self, keys: Keys, columns: Ints, weights: np.ndarray, width: int) -> "Counts":
        counted = np.flatnonzero(weights)
        vocabulary, numbers = self.keys.extended([keys[counted]], len(counted))
        table = pad(self.table, len(vocabulary) + 1, width, 0)
        np.add.at(table, (numbers, columns[counted]), weights[counted].astype(np.float32))
        return Counts(vocabulary, table)

    @classmethod
    def expected(cls, keys: Keys, chances: Floats) -> "Counts":
        """From (tokens, columns)."""
        vocabulary, numbers = Vocabulary.empty().extended([keys.copy()], len(keys))
        owners = csr_array((np.ones(len(keys), np.float32), numbers, np.arange(len(keys) + 1)))
        return cls(vocabulary, pad(owners.T @ chances, len(vocabulary) + 1, chances.shape[1], 0))

    def of(self, keys: Keys) -> Floats:
        return self.table[self.keys.find(np.ascontiguousarray(keys))]

    def smoothed(self, keys: Keys, fallback: Floats | float) -> Floats:
        """P(key | column), by Witten-Bell: a column leans on the fallback as often as it has met a new key."""
        totals, novelty = self.totals
        return (self.of(keys) + novelty * fallback) / (totals + novelty)

    @cached_property
    def totals(self) -> tuple[Floats, Floats]:
        return self.table.sum(axis=0), np.maximum(np.minimum(self.table, 1).sum(axis=0), 1)

    def widened(self, width: int) -> "Counts":
        return Counts(self.keys, pad(self.table, len(self.table), width, 0))


NO_COUNTS = Counts(Vocabulary.empty(), np.zeros((1, 0), np.float32))
