"""An HMM's states. Each class starts with one for every class that it has followed, and those that act alike merge.

Class 0 is the text outside, and label i is class i + 1. A token's kind is twice its class, plus 1 if it continues a
segment. A state is such a pair of kinds too, after state 0, which comes before each text.
"""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.special import gammaln

from extraction.kernels import Floats, Ints

MOST_STATES, FEWEST_SEGMENTS = 4, 3  # for a class; for a state of its own
ALL_STATES = 64  # with many labels, each gets fewer
SHRINKAGE, EVENNESS = 3, 0.05  # made-up steps: like those of the whole class, and to any kind


@dataclass(frozen=True, eq=False)
class Steps:
    """How often a kind followed a kind, by the class of the segment before. -1 stands for a text's start."""

    rows: Ints = field(default_factory=lambda: np.empty((0, 3), np.int32))  # class before, kind, next kind
    counts: Floats = field(default_factory=lambda: np.empty(0, np.float32))

    def plus(self, kinds: Ints, is_first: np.ndarray, weights: np.ndarray) -> "Steps":
        """A weight is that of the step to a token."""
        previous = np.where(is_first, -1, np.roll(kinds, 1))
        context = (previous >> 1)[np.maximum.accumulate(np.arange(len(kinds)) * (kinds & 1 == 0))]
        rows = np.vstack([self.rows, np.column_stack([np.where(is_first, -1, np.roll(context, 1)), previous, kinds])])
        _, firsts, numbers = np.unique((rows + 1) @ [1 << 20, 1 << 10, 1], return_index=True, return_inverse=True)
        return Steps(rows[firsts].astype(np.int32), np.bincount(numbers, np.append(self.counts, weights)).astype("f4"))

    def merged(self, classes: int) -> "Structure":
        most, kinds, tables = int(np.clip(ALL_STATES // classes, 1, MOST_STATES)), [0], []
        entered = np.zeros((classes + 1, classes), np.int64)  # the state that a class begins in, after each class
        for own in range(classes):
            is_own = self.rows[:, 1] >> 1 == own
            table, (before, kind, following) = np.zeros((classes + 1, 2, 2 * classes)), self.rows[is_own].T
            np.add.at(table, (before, kind & 1, following), self.counts[is_own])
            usual = _shares(table.sum(axis=0) + EVENNESS * _legal(own, classes))
            entered[:, own] = len(kinds)
            for group in _groups(table, SHRINKAGE * usual + 1e-3, most):
                entered[group, own] = len(kinds)
                kinds += [2 * own, 2 * own + 1]
                tables.append(table[group].sum(axis=0) + SHRINKAGE * usual)
        counts, is_start = np.zeros((len(kinds),) * 2, np.float32), self.rows[:, 1] < 0
        counts[0, entered[-1]] = np.bincount(self.rows[is_start, 2] >> 1, self.counts[is_start], classes) + 0.3
        for state, table in zip(range(1, len(kinds), 2), tables, strict=True):
            counts[state : state + 2, entered[kinds[state] >> 1]] = table[:, ::2]
            counts[state : state + 2, state + 1] = table[:, kinds[state] + 1]
        return Structure(np.array(kinds, np.int32), counts)


@dataclass(frozen=True, eq=False)
class Structure:
    kinds: Ints = field(default_factory=lambda: np.empty(0, np.int32))  # of each state
    counts: Floats = field(default_factory=lambda: np.empty((0, 0), np.float32))  # (state, next state)

    def transitions(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(_shares(self.counts))


def _legal(own: int, classes: int) -> np.ndarray:
    kinds = np.arange(2 * classes)
    return (kinds == 2 * own + 1) | ((kinds & 1 == 0) & (kinds + own > 0))


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=-1, keepdims=True)


def _groups(table: np.ndarray, prior: np.ndarray, most: int) -> list[list[int]]:
    """Of contexts, the largest first. Two merge while that makes the steps seen likelier, or there are too many."""

    def evidence(group: list[int]) -> float:
        counts = table[group].sum(axis=0) + prior
        return (gammaln(counts) - gammaln(prior)).sum() - (gammaln(counts.sum(1)) - gammaln(prior.sum(1))).sum()

    sizes = table[:, 0].sum(axis=1)
    common = [own for own in np.argsort(-sizes)[: 3 * MOST_STATES].tolist() if sizes[own] >= FEWEST_SEGMENTS]
    groups = [[own for own in range(len(table)) if own not in common[1:]], *([own] for own in common[1:])]
    while len(groups) > 1:
        alone = [*map(evidence, groups)]
        gain, one, other = max(
            (evidence(groups[i] + groups[j]) - alone[i] - alone[j], i, j)
            for i, j in combinations(range(len(groups)), 2)
        )
        if gain < -2 and len(groups) <= most:
            break
        groups[one] += groups.pop(other)
    return groups
