"""The segment lattice: a chain in which each span is also scored as a whole, where it ends.

Spans of any length are legal. Those that are too long for the table share its last row.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from extraction.kernels import Floats, Ints, kernel
from extraction.tagging.chain import NoLegalPath

_LARGEST = 60  # of a closing score, so that its exponential fits


class Expected(NamedTuple):
    log_partition: float
    tags: Floats  # (tokens, tags)
    spans: Floats  # as the closing scores
    steps: np.ndarray  # as the transitions


class SegmentChain:
    """Stacked sequences, each of which starts as if after a token outside."""

    def __init__(self, scores: Floats, closing: Floats, transitions: Floats, bounds: Ints) -> None:
        """`scores` is (tokens, tags), and `closing` (last token, length - 1, label).

        `transitions` is (previous, next) between segments, where 0 is a token outside and label i is i + 1.
        """
        self.scores, self.closing, self.transitions, self.bounds = scores, closing, transitions, bounds

    def marginals(self) -> Floats:
        return self.expected.tags

    @cached_property
    def expected(self) -> Expected:
        peaks = self.scores.max(axis=1, keepdims=True)
        factors, closing = (
            np.exp(self.scores - peaks, dtype=float, order="C"),
            np.exp(self.closing.clip(max=_LARGEST), dtype="f4", order="C"),
        )
        tags, spans = np.zeros(factors.shape, np.float32), np.empty_like(closing)
        steps, counts = np.exp(self.transitions, dtype=float), np.zeros(self.transitions.shape)
        total = _forward_backward(factors, closing, steps, self.bounds, tags, spans, counts)
        if not np.isfinite(total):
            raise NoLegalPath
        return Expected(total + float(peaks.sum()), tags, spans, counts)


def at_starts(values: Floats, lengths: int) -> Floats:
    """From (tokens, labels) to (last token, length - 1, label): the value at each span's first token."""
    before = np.pad(values, ((lengths - 1, 0), (0, 0)))
    return np.lib.stride_tricks.sliding_window_view(before, lengths, axis=0).transpose(0, 2, 1)[:, ::-1]


@kernel
def _forward_backward(
    factors: np.ndarray,
    closing: Floats,
    steps: np.ndarray,
    bounds: Ints,
    tags: Floats,
    spans: Floats,
    counts: np.ndarray,
) -> float:
    tokens, lengths, labels = closing.shape
    under_way, ended = np.zeros((tokens + 1, lengths, labels)), np.zeros((tokens + 1, labels + 1))
    scales, entering, after = np.zeros(tokens), np.zeros(labels + 1), np.zeros(labels + 1)
    onward, total = np.zeros((lengths, labels)), 0.0
    ended[tokens, 0] = 1  # the row before every sequence
    for sequence in range(len(bounds) - 1):
        first, end = bounds[sequence], bounds[sequence + 1]
        for token in range(first, end):
            before = token - 1 if token > first else tokens
            for kind in range(labels + 1):
                entering[kind] = 0
                for previous in range(labels + 1):
                    entering[kind] += ended[before, previous] * steps[previous, kind]
            mass = ended[token, 0] = entering[0] * factors[token, 0]
            for label in range(labels):
                under_way[token, 0, label] = entering[label + 1] * factors[token, 2 * label + 1]
                mass += under_way[token, 0, label]
            for length in range(lengths):
                for label in range(labels):
                    grown = under_way[before, length, label] * factors[token, 2 * label + 2]
                    under_way[token, min(length + 1, lengths - 1), label] += grown
                    mass += grown
            scales[token] = 1 / mass
            total += np.log(mass)
            ended[token, 0] *= scales[token]
            for length in range(lengths):
                for label in range(labels):
                    under_way[token, length, label] *= scales[token]
                    ended[token, label + 1] += under_way[token, length, label] * closing[token, length, label]
        mass = ended[end - 1].sum() if end > first else 1.0
        total += np.log(mass)
        after.fill(1 / mass)
        onward.fill(0)
        for token in range(end - 1, first - 1, -1):
            before, following = token - 1 if token > first else tokens, min(token + 1, end - 1)
            tags[token, 0] = ended[token, 0] * after[0]
            for length in range(lengths):
                for label in range(labels):
                    closed, here = closing[token, length, label] * after[label + 1], under_way[token, length, label]
                    goes_on = onward[min(length + 1, lengths - 1), label] * factors[following, 2 * label + 2]
                    onward[length, label] = closed + goes_on * scales[following] if here else 0
                    spans[token, length, label] = here * closed
                    tags[token, 2 * label + 1 + (length > 0)] += here * onward[length, label]
            entering[0] = factors[token, 0] * after[0] * scales[token]
            for label in range(labels):
                entering[label + 1] = factors[token, 2 * label + 1] * onward[0, label] * scales[token]
            for previous in range(labels + 1):
                after[previous] = 0
                for kind in range(labels + 1):
                    after[previous] += steps[previous, kind] * entering[kind]
                    counts[previous, kind] += ended[before, previous] * steps[previous, kind] * entering[kind]
    return total
