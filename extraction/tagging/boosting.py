"""Boosts short rules, each of which asks that a few of a row's columns have certain values."""

import numpy as np

from extraction.kernels import Floats, Ints, kernel

DEPTH = 4  # tests in a rule
SHRINKAGE, DAMPING = 0.4, 0.3
LEAST_GAIN = 0.3
THINNING = 0.03  # a row with less error than this is drawn by lot, and weighs more


def boosted(
    tests: Ints, count: int, is_true: np.ndarray, weights: Floats, odds: Floats, rounds: int
) -> tuple[Ints, Ints, Floats]:
    """`tests` is (rows, columns), of numbers below `count` that no two columns share. `odds` are updated in place.

    For each rule: a row that it covers, its columns with -1 after the last, and what it adds to the log odds.
    """
    lots = np.random.default_rng(0).random(len(tests) + rounds, np.float32)
    rows, columns = np.zeros(rounds, np.int32), np.full((rounds, DEPTH), -1, np.int32)
    votes, by_column = np.zeros(rounds, np.float32), np.ascontiguousarray(tests.T)
    weights, is_true = np.ascontiguousarray(weights, np.float32), is_true.astype(np.float32)
    made = _boost(tests, by_column, count, is_true, weights, odds, lots, rows, columns, votes)
    return rows[:made], columns[:made], votes[:made]


@kernel
def _boost(
    tests: Ints,
    by_column: Ints,
    count: int,
    is_true: Floats,
    weights: Floats,
    odds: Floats,
    lots: Floats,
    rows: Ints,
    columns: Ints,
    votes: Floats,
) -> int:
    size, width = tests.shape
    chances, active, shares = np.empty(size, np.float32), np.empty(size, np.int32), np.empty(size, np.float32)
    sums = np.zeros((count, 2), np.float32)  # each test's slope and curvature
    for row in range(size):
        chances[row] = 1 / (1 + np.exp(-odds[row]))
    for rule in range(len(votes)):
        taken, gain = 0, 0.0
        for row in range(size):
            share = min(weights[row] * abs(is_true[row] - chances[row]) / THINNING, 1)
            active[taken], shares[row] = row, share
            taken += lots[row + rule] < share
        for depth in range(DEPTH):
            for row in active[:taken]:
                weight, chance = weights[row] / shares[row], chances[row]
                for test in tests[row]:
                    sums[test, 0] += weight * (is_true[row] - chance)
                    sums[test, 1] += weight * chance * (1 - chance)
            for row in active[:taken]:
                for column in range(width):
                    slope, curvature = sums[tests[row, column], 0], sums[tests[row, column], 1]
                    sums[tests[row, column], 0] = sums[tests[row, column], 1] = 0
                    if slope * slope > 1.02 * gain * (curvature + DAMPING):
                        gain, rows[rule], columns[rule, depth] = slope * slope / (curvature + DAMPING), row, column
            column = columns[rule, depth]
            if column < 0:
                break
            before, taken = taken, 0
            for row in active[:before]:
                active[taken] = row
                taken += tests[row, column] == tests[rows[rule], column]
        if gain < LEAST_GAIN:
            return rule
        first, taken, slope, curvature = by_column[columns[rule, 0]], 0, 0.0, DAMPING
        for row in range(size):
            is_covered = first[row] == first[rows[rule]]
            if is_covered:
                for column in columns[rule]:
                    is_covered &= column < 0 or tests[row, column] == tests[rows[rule], column]
            if is_covered:
                active[taken], taken = row, taken + 1
                slope += weights[row] * (is_true[row] - chances[row])
                curvature += weights[row] * chances[row] * (1 - chances[row])
        votes[rule] = min(max(SHRINKAGE * slope / curvature, -1.5), 1.5)
        for row in active[:taken]:
            odds[row] += votes[rule]
            chances[row] = 1 / (1 + np.exp(-odds[row]))
    return len(votes)
