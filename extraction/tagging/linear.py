"""What the taggers that use no encoder share: weights of hashed features, and the order of training."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from extraction.batches import in_batches
from extraction.errors import InputError
from extraction.kernels import Floats, Ints, Keys, kernel
from extraction.keys import Vocabulary
from extraction.tagging.dictionary import Dictionary
from extraction.tagging.examples import Examples
from extraction.tagging.features import TEMPLATES, feature_keys
from extraction.tagging.general import General
from extraction.tagging.lanes import pad
from extraction.tagging.scheme import Scheme
from extraction.text.tokens import Batch

VISITS, FEWEST_PASSES, MOST_PASSES, WARM_PASSES = 500_000, 4, 15, 4  # small sets get more passes
STEP = 100  # tokens
NEGLIGIBLE, FAINT = 1e-4, 0.05  # squared gradients: that are skipped, and that a feature needs to be kept


@dataclass(frozen=True, eq=False)
class OnWords:
    """A tagger whose fields all have defaults, which stand for one that has learned nothing."""

    scheme: Scheme = Scheme()
    general = General()

    @classmethod
    def untrained(cls, encoders: tuple[str, ...] = (), kinds: Mapping[str, str] | None = None) -> Self:
        if encoders:
            raise InputError("This model uses no encoder. Train it with --encoder none.")
        return cls()

    @property
    def encoders(self) -> tuple[str, ...]:
        return ()

    @property
    def transitions(self) -> Floats:
        return np.zeros((self.scheme.tags,) * 2, np.float32)


@dataclass(frozen=True, eq=False)
class Weights:
    keys: Vocabulary
    table: Floats  # (keys + 1, columns); the last row is zero, and stands for any unknown key
    squares: (
        Floats  # AdaGrad's memory, for each weight: a rare label must not be slowed by what the others have learned
    )

    def __post_init__(self) -> None:
        if self.table.ndim != 2 or len(self.table) != len(self.keys) + 1 or self.table.shape != self.squares.shape:
            raise ValueError("The weights do not fit their features.")

    def grown(self, keys: Keys, columns: int) -> tuple["Weights", Ints]:
        """A copy to train, with the numbers of these keys."""
        vocabulary, numbers = self.keys.extended(np.array_split(keys, keys.size // 50_000 + 1), keys.size)
        table, squares = (pad(own, len(vocabulary) + 1, columns, 0) for own in (self.table, self.squares))
        return Weights(vocabulary, table, squares), numbers.reshape(keys.shape)

    def of(self, keys: Keys) -> Floats:
        return self.sums(self.keys.find(keys))

    def sums(self, numbers: Ints) -> Floats:
        """Over the last axis."""
        found = _sums(self.table, numbers.reshape(-1, numbers.shape[-1]))
        return found.reshape(*numbers.shape[:-1], self.table.shape[1])

    def step(self, numbers: Ints, gradient: np.ndarray, rate: float) -> None:
        rows = np.ascontiguousarray(gradient, np.float32).reshape(-1, self.table.shape[1])
        _step(self.table, self.squares, numbers.reshape(len(rows), -1), rows, rate)

    def pruned(self) -> "Weights":
        is_kept = np.append(self.squares[:-1].sum(axis=1) > FAINT, True)
        return Weights(Vocabulary(self.keys.keys[is_kept[:-1]]), self.table[is_kept], self.squares[is_kept])


NO_WEIGHTS = Weights(Vocabulary.empty(), *np.zeros((2, 1, 0), np.float32))


def word_features(batch: Batch, dictionary: Dictionary, *, held_out: bool = False) -> Keys:
    blocks = feature_keys(batch, dictionary.match(batch, held_out=held_out))
    return np.vstack([np.empty((0, TEMPLATES), np.uint64), *blocks])


def lessons(examples: Examples, *, is_warm: bool) -> Iterator[tuple[float, np.ndarray, Ints]]:
    """A few pieces at a time: the share of the full rate, their tokens, and their bounds among those."""
    bounds, pieces = examples.piece_bounds.tolist(), np.flatnonzero(examples.is_informative)
    affordable = VISITS // max(int(examples.informative_tokens().sum()), 1)
    passes, shuffler = (
        np.clip(affordable, FEWEST_PASSES, WARM_PASSES if is_warm else MOST_PASSES),
        np.random.default_rng(0),
    )
    for number in range(passes):
        shuffled = (np.arange(bounds[piece], bounds[piece + 1]) for piece in shuffler.permutation(pieces).tolist())
        for group in in_batches(shuffled, len, STEP):
            yield 1 - number / passes, np.concatenate(group), np.cumsum([0, *map(len, group)], dtype=np.int32)


@kernel
def _sums(table: Floats, numbers: Ints) -> Floats:
    sums = np.zeros((len(numbers), table.shape[1]), np.float32)
    for row in range(len(numbers)):
        for number in numbers[row]:
            for column in range(table.shape[1]):
                sums[row, column] += table[number, column]
    return sums


@kernel
def _step(table: Floats, squares: Floats, numbers: Ints, gradient: Floats, rate: float) -> None:
    for row in range(len(numbers)):
        for column in range(table.shape[1]):
            slope = gradient[row, column]
            if slope * slope > NEGLIGIBLE:
                for number in numbers[row]:
                    squares[number, column] += slope * slope
                    table[number, column] -= rate * slope / np.sqrt(squares[number, column] + 1)
