"""The chain lattice, which every sequence model shares: a model only supplies its scores.

Tables have a row per token and a column per tag, padded to whole lanes. A score of -inf forbids a tag or a step.
A sequence starts as if it followed tag 0.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.kernels import Floats, Index, Ints, helper, kernel
from extraction.tagging.lanes import (
    LANES,
    Lanes,
    exp,
    first_equal,
    larger,
    largest,
    load,
    pad,
    padded,
    spread,
    spread_item,
    store,
    total,
)

_TINY = 1e-30


class NoLegalPath(ValueError):
    """The scores forbid every way of tagging a sequence."""


class Sums(NamedTuple):
    """The tables that forward-backward fills, each (tokens, tags)."""

    filtered: Floats  # P(tag | tokens up to here)
    ratios: Floats  # P(tag | all tokens) over P(tag | tokens before here), up to a factor per row
    marginals: Floats  # P(tag | all tokens)

    @classmethod
    def empty(cls, tokens: int, width: int) -> "Sums":
        return cls(*np.empty((3, tokens, width), np.float32))


class Chain:
    """Stacked sequences: sequence i has the tokens from `bounds[i]` to `bounds[i + 1]`."""

    def __init__(
        self, scores: NDArray[np.floating], transitions: NDArray[np.floating], bounds: Ints | None = None
    ) -> None:
        """`scores` is (tokens, tags), and may be padded already. `transitions` is (previous tag, next tag)."""
        self.tags = len(transitions)
        width = padded(self.tags)
        is_ready = scores.shape[1] == width and scores.dtype == np.float32
        self.scores = np.ascontiguousarray(scores) if is_ready else pad(scores, len(scores), width, -np.inf)
        self.transitions = pad(transitions, width, width, -np.inf)
        self.bounds = np.array([0, len(scores)], np.int32) if bounds is None else bounds

    def best_path(self) -> Ints:
        path = np.empty(len(self.scores), np.int32)
        if not _viterbi(self.scores, self.transitions, self.transitions.T.copy(), self.bounds, path):
            raise NoLegalPath
        return path

    def log_partition(self) -> float:
        return self._summed[0]

    def marginals(self) -> Floats:
        return self._summed[1].marginals[:, : self.tags]

    def expected_steps(self) -> Floats:
        """(previous tag, next tag)"""
        filtered, ratios, _ = self._summed[1]
        before = np.roll(filtered, 1, axis=0)
        before[self.bounds[self.bounds < len(before)]] = np.arange(before.shape[1]) == 0
        return (before.T @ ratios * self._steps)[: self.tags, : self.tags]

    def run_probabilities(self, path: Ints, firsts: Ints, ends: Ints, not_followed_by: Ints) -> Floats:
        """For each run of tokens, the chance that it has the path's tags and that the next token lacks a given tag."""
        is_start = np.zeros(len(path) + 1, np.bool_)
        is_start[self.bounds] = True
        return _run_probabilities(self._summed[1], self._steps, is_start, path, firsts, ends, not_followed_by)

    @cached_property
    def _steps(self) -> Floats:
        return np.exp(self.transitions)

    @cached_property
    def _summed(self) -> tuple[float, Sums]:
        sums = Sums.empty(*self.scores.shape)
        steps_back = self._steps.T.copy()
        log_partition = _sum_sequences(self.scores, self._steps, steps_back, self.bounds, sums)
        if not np.isfinite(log_partition):
            raise NoLegalPath
        return log_partition, sums


@helper
def _times(rows: Floats, row: int, matrix: Floats, column: int) -> Lanes:
    """Some lanes of rows[row] @ matrix. The matrix has a row for every lane, so the inner loop unrolls."""
    even = odd = spread(0.0)
    for block in range(0, len(matrix), LANES):
        for lane in range(0, LANES, 2):
            even = even + spread_item(rows, row, block + lane) * load(matrix, block + lane, column)
            odd = odd + spread_item(rows, row, block + lane + 1) * load(matrix, block + lane + 1, column)
    return even + odd


@helper
def _best_step(rows: Floats, row: int, matrix: Floats, column: int) -> Lanes:
    """As _times, with the largest sum in place of the sum of products."""
    even = odd = spread(-np.inf)
    for block in range(0, len(matrix), LANES):
        for lane in range(0, LANES, 2):
            even = larger(even, spread_item(rows, row, block + lane) + load(matrix, block + lane, column))
            odd = larger(odd, spread_item(rows, row, block + lane + 1) + load(matrix, block + lane + 1, column))
    return larger(even, odd)


@helper
def _row_peak(table: Floats, row: int) -> np.float32:
    peak = load(table, row, 0)
    for column in range(LANES, table.shape[1], LANES):
        peak = larger(peak, load(table, row, column))
    return largest(peak)


@helper
def _row_argmax(table: Floats, row: int) -> int:
    peak, winner = spread(_row_peak(table, row)), 0
    for column in range(table.shape[1] - LANES, -1, -LANES):
        lane = first_equal(load(table, row, column), peak)
        winner += (lane < LANES) * (column + lane - winner)
    return winner


@helper
def _scale_row(table: Floats, row: Index, factor: Lanes) -> None:
    for column in range(0, table.shape[1], LANES):
        store(table, row, column, load(table, row, column) * factor)


@helper
def forward_backward(scores: Floats, steps: Floats, steps_back: Floats, first: Index, end: Index, sums: Sums) -> float:
    """Fill `sums` for one sequence and return its log partition. `steps` is exp(transitions).

    The backward pass smooths the forward probabilities, so every number in it stays within float32's range.
    """
    filtered, ratios, marginals = sums
    width = scores.shape[1]
    log_partition, product, rescale = np.float64(0), np.float64(1), spread(1.0)
    for token in range(first, end):
        peak, mass = _row_peak(scores, token), spread(0.0)
        for column in range(0, width, LANES):
            predicted = load(steps, 0, column) if token == first else _times(filtered, token - 1, steps, column)
            predicted = predicted * rescale
            joint = predicted * exp(load(scores, token, column) - spread(peak))
            store(ratios, token, column, spread(1.0) / (predicted + spread(_TINY)))
            store(filtered, token, column, joint)
            mass = mass + joint
        if token > first:  # a row is scaled one step late, so that the next step need not wait for its sum
            _scale_row(filtered, token - 1, rescale)
        rescale = spread(np.float32(1) / total(mass))
        log_partition, product = log_partition + peak, product * total(mass)
        if not 1e-200 < product < 1e200:  # one logarithm serves many tokens
            log_partition, product = log_partition + np.log(product), np.float64(1)
    if end > first:
        _scale_row(filtered, end - 1, rescale)
    for token in range(end - 1, first - 1, -1):
        for column in range(0, width, LANES):
            marginal = load(filtered, token, column)
            if token < end - 1:
                marginal = marginal * _times(ratios, token + 1, steps_back, column)
            store(marginals, token, column, marginal)
            store(ratios, token, column, marginal * load(ratios, token, column))
    return log_partition + np.log(product)


@helper
def add_expected_steps(sums: Sums, steps: Floats, length: Index, weight: float, counts: Floats) -> None:
    """Add `weight` times how often each transition is expected in the first `length` rows of `sums`."""
    for column in range(0, steps.shape[1], LANES):
        for tag in range(0, len(steps), 4):  # four sums side by side, as each addition waits for the last
            a = load(sums.ratios, 0, column) * spread(tag == 0)
            b = c = d = spread(0.0)
            for token in range(length - 1):
                ratio = load(sums.ratios, token + 1, column)
                a = a + spread_item(sums.filtered, token, tag) * ratio
                b = b + spread_item(sums.filtered, token, tag + 1) * ratio
                c = c + spread_item(sums.filtered, token, tag + 2) * ratio
                d = d + spread_item(sums.filtered, token, tag + 3) * ratio
            row = tag
            for flow in (a, b, c, d):
                store(counts, row, column, load(counts, row, column) + flow * load(steps, row, column) * spread(weight))
                row += 1


@kernel
def _sum_sequences(scores: Floats, steps: Floats, steps_back: Floats, bounds: Ints, sums: Sums) -> float:
    log_partition = 0.0
    for i in range(len(bounds) - 1):
        log_partition += forward_backward(scores, steps, steps_back, np.int64(bounds[i]), np.int64(bounds[i + 1]), sums)
    return log_partition


@kernel
def _run_probabilities(
    sums: Sums, steps: Floats, is_start: NDArray[np.bool_], path: Ints, firsts: Ints, ends: Ints, barred: Ints
) -> Floats:
    filtered, ratios, marginals = sums
    probabilities = np.empty(len(firsts), np.float32)
    for run in range(len(firsts)):
        last, after = ends[run] - 1, ends[run]
        probability = marginals[last, path[last]]
        if not is_start[after]:
            probability -= filtered[last, path[last]] * steps[path[last], barred[run]] * ratios[after, barred[run]]
        for token in range(firsts[run], last):  # times P(this tag | the next tag)
            tag, following = path[token], path[token + 1]
            both = filtered[token, tag] * steps[tag, following] * ratios[token + 1, following]
            probability *= both / (marginals[token + 1, following] + _TINY)
        probabilities[run] = min(max(probability, 0.0), 1.0)
    return probabilities


@kernel
def _viterbi(scores: Floats, transitions: Floats, transitions_back: Floats, bounds: Ints, path: Ints) -> bool:
    """Keeps no back pointers: finding the best predecessor again along one path is cheaper than storing them all."""
    width, longest = len(transitions), 0
    for i in range(len(bounds) - 1):
        longest = max(longest, bounds[i + 1] - bounds[i])
    best = np.empty((longest, width), np.float32)
    for i in range(len(bounds) - 1):
        first, length = bounds[i], bounds[i + 1] - bounds[i]
        peak = np.float32(0)
        for token in range(length):
            for column in range(0, width, LANES):
                reach = _best_step(best, token - 1, transitions, column) if token else load(transitions, 0, column)
                # Taking off the last peak keeps float32 exact enough in a long sequence.
                store(best, token, column, reach - spread(peak) + load(scores, first + token, column))
            peak = _row_peak(best, token)
            if not peak > -np.inf:
                return False
        for token in range(length - 1, -1, -1):
            for column in range(0, width if token < length - 1 else 0, LANES):
                onward = load(transitions_back, path[first + token + 1], column)
                store(best, token, column, load(best, token, column) + onward)
            path[first + token] = _row_argmax(best, token)
    return True
