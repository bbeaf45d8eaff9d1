"""Kernel ridge regression on pairs: known facts against rejected ones and, more weakly, against a random sample."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import inv
from scipy.spatial.distance import cdist

from extraction.kernels import Floats
from extraction.relations import layout
from extraction.relations.judgements import Judgements
from extraction.relations.pool import Numbers, Pool, Positions, sampled
from extraction.relations.states import UNIT

RIDGE = 10.0
# What a pair weighs, beside 1 for a true fact: at random; in a true fact's sentence, together; and wrong.
AT_RANDOM, BESIDE_TRUE, WRONG = 0.12, 0.3, 1.0
WORDS, WORDS_ALONE, SHAPES = 0.3, 3.0, 0.2  # in the kernel
MOST_RIGHT, MOST_WRONG, MOST_BESIDE = 400, 300, 150  # pairs that it learns from


@dataclass(frozen=True, eq=False)
class Ranker:
    pool: Pool
    pairs: Positions  # that it has learned from
    targets: Numbers
    inverse: Numbers  # of their kernel with its ridge

    @classmethod
    def of(cls, pool: Pool, said: Judgements) -> "Ranker":
        weights, targets = _lessons(pool, said)
        pairs = np.flatnonzero(weights)
        return cls(pool, pairs, targets[pairs], inv(likeness(pool, pairs, pairs) + np.diag(RIDGE / weights[pairs])))

    @cached_property
    def _weights(self) -> Numbers:
        return self.inverse @ self.targets

    @cached_property
    def _fitted(self) -> Numbers:
        pool, weights = self.pool, self._weights.astype(np.float32)
        contexts = pool.contexts[-1].vectors
        scores = _word_weight(pool) * (contexts @ (contexts[self.pairs].T @ weights))
        direction = weights @ _states(pool, self.pairs)
        for first in range(0, len(pool), 4_000):
            scores[first : first + 4_000] += _states(pool, slice(first, first + 4_000)) @ direction
        shapes = _shapes(pool, slice(None))
        _, distinct, shape_of = np.unique(
            shapes @ np.sqrt([2, 3, 5, 7, 11, 13]), return_index=True, return_inverse=True
        )
        return scores + (_alike(shapes[distinct], shapes[self.pairs]) @ weights)[shape_of]

    def scores(self) -> Numbers:
        """In standard deviations of the background. A pair that it has learned from gets the score that it would
        have had without its fact, so that the scores of judged facts show how far the others' can be trusted."""
        pool, scores = self.pool, self._fitted.copy()
        facts = pool.fact_of[self.pairs]
        order = np.argsort(facts, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(facts[order])) + 1)
        scores[self.pairs] = self.targets - self._weights / np.diag(self.inverse)
        for own in (own for own in groups if len(own) > 1):
            left_out = np.linalg.solve(self.inverse[np.ix_(own, own)], self._weights[own])
            scores[self.pairs[own]] = self.targets[own] - left_out
        background = scores[pool.is_background]
        return (scores - background.mean()) / (background.std() + 1e-3 * np.abs(self._weights).max() + 1e-9)


def likeness(pool: Pool, pairs: Positions, others: Positions) -> Floats:
    """The kernel."""
    contexts = pool.contexts[-1].vectors
    words = _word_weight(pool) * (contexts[pairs] @ contexts[others].T).toarray()
    return words + _states(pool, pairs) @ _states(pool, others).T + _alike(_shapes(pool, pairs), _shapes(pool, others))


def _lessons(pool: Pool, said: Judgements) -> tuple[Numbers, Numbers]:
    """Each pair's weight and target. A fact's weight is shared among its pairs."""
    weights, targets = np.where(pool.is_background, AT_RANDOM, 0), np.zeros(len(pool))
    is_right = said.is_true[pool.fact_of] & ~said.is_wrong
    # Where a person has drawn it, that is the sentence that says so.
    right = sampled(np.flatnonzero(is_right & (pool.is_stated | (said.weights > 0))), MOST_RIGHT)
    is_beside = np.isin(pool.sentence_of, pool.sentence_of[right]) & ~is_right
    beside = sampled(np.flatnonzero(is_beside), MOST_BESIDE)
    wrong = sampled(np.flatnonzero(said.is_wrong & (said.is_false[pool.fact_of] | said.is_denied)), MOST_WRONG)
    ruled_out = sampled(np.flatnonzero(said.is_wrong), MOST_BESIDE)
    approved = sampled(np.flatnonzero(said.is_approved & ~said.is_wrong), MOST_BESIDE)
    for pairs, groups, weight, target in (
        (beside, pool.sentence_of, BESIDE_TRUE, 0),
        (ruled_out, pool.wording_of, BESIDE_TRUE, 0),
        (approved, pool.wording_of, 2, 1),
        (wrong, pool.fact_of, WRONG, 0),
        (right, pool.fact_of, 1, 1),
    ):
        weights[pairs], targets[pairs] = weight / np.bincount(groups[pairs])[groups[pairs]], target
    weights[right] = np.where(pool.is_stated[right], 1, weights[right] * said.weights[right] ** 0.5)
    return weights, targets


def _word_weight(pool: Pool) -> float:
    return WORDS if pool.states.shape[1] else WORDS_ALONE


def _states(pool: Pool, pairs: Positions | slice) -> Floats:
    return pool.states[pairs] * np.float32(UNIT)


def _shapes(pool: Pool, pairs: Positions | slice) -> Numbers:
    shapes = pool.shapes[pairs]
    distances = np.log1p(np.minimum(shapes[:, : layout.FIRSTS], 60)).round(1)
    order = shapes[:, layout.IS_REVERSED] * (0 if pool.is_symmetric else 2)
    return np.column_stack([distances, np.minimum(shapes[:, layout.FIRSTS : layout.IS_REVERSED], 2), order])


def _alike(shapes: Numbers, others: Numbers) -> Floats:
    return np.float32(SHAPES) * np.exp(cdist(shapes, others, "sqeuclidean").astype(np.float32) / -4)
