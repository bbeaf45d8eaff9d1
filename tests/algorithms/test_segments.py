"""The segment lattice, and other models' scores on the chain, against a list of every path."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import log_softmax, logsumexp, softmax

from extraction.tagging import recasting
from extraction.tagging.chain import Chain, NoLegalPath
from extraction.tagging.scheme import Scheme
from extraction.tagging.segments import SegmentChain
from extraction.text.tokens import Batch
from tests.algorithms.test_chain import every_path, ints, random_lattice


def segmentations(length, labels):
    """Lists of (first, end, kind), where kind 0 is one token outside."""
    if not length:
        yield []
    for first, kind in product(range(length), range(labels + 1)):
        if kind or first == length - 1:
            yield from ([*before, (first, length, kind)] for before in segmentations(first, labels))


def random_segments(length, lengths, labels, spread=1):
    rng = np.random.default_rng(length + lengths + labels)
    shapes = (length, 2 * labels + 1), (length, lengths, labels), (labels + 1, labels + 1)
    return [(spread * rng.normal(size=shape)).astype(np.float32) for shape in shapes]


@pytest.mark.parametrize(("length", "lengths", "labels"), [(1, 2, 1), (5, 2, 2), (6, 3, 2), (4, 6, 3)])
@pytest.mark.parametrize("spread", [1, 8])
def test_agrees_with_scoring_every_segmentation(length, lengths, labels, spread):
    tables = random_segments(length, lengths, labels, spread)
    tables[0][0, 0] = -np.inf
    uses = []
    for segments in segmentations(length, labels):
        uses.append([np.zeros(own.shape) for own in tables])
        (tags, spans, steps), previous = uses[-1], 0
        for first, end, kind in segments:
            tags[first, max(2 * kind - 1, 0)] = tags[first + 1 : end, 2 * kind] = 1
            spans[end - 1, min(end - first, lengths) - 1, kind - 1] = bool(kind)
            steps[previous, kind] += 1
            previous = kind
    totals = [
        sum((table[use > 0] * use[use > 0]).sum() for table, use in zip(tables, own, strict=True)) for own in uses
    ]

    log_partition, *expected = SegmentChain(*tables, ints(0, length)).expected

    assert log_partition == pytest.approx(logsumexp(totals), abs=1e-4)
    for found, own in zip(expected, zip(*uses, strict=True), strict=True):
        assert_allclose(found, np.tensordot(softmax(totals), own, axes=1), atol=1e-5)


def test_stacked_sequences_are_solved_apart():
    scores, closing, steps = random_segments(7, 3, 2)
    apart = [SegmentChain(scores[a:b], closing[a:b], steps, ints(0, b - a)).marginals() for a, b in [(0, 3), (3, 7)]]

    assert_allclose(SegmentChain(scores, closing, steps, ints(0, 3, 3, 7)).marginals(), np.vstack(apart), atol=1e-6)


def test_says_when_no_segmentation_is_legal():
    scores, closing, steps = random_segments(3, 2, 1)
    scores[0, :2] = -np.inf

    with pytest.raises(NoLegalPath):
        SegmentChain(scores, closing, steps, ints(0, 3)).marginals()


def test_a_recast_chain_has_the_same_marginals():
    scheme, bounds = Scheme(("A", "B")), ints(0, 4, 9)
    wanted = SegmentChain(*random_segments(9, 3, 2, 2), bounds).marginals()

    chain = Chain(recasting.with_marginals([wanted], scheme, bounds), scheme.legal_steps(), bounds)

    assert_allclose(chain.marginals(), wanted, atol=1e-4)


def test_a_locally_normalised_path_is_as_likely_as_its_steps():
    scores, transitions = random_lattice(4, 3)
    paths, totals = every_path(recasting.locally_normalised(scores, transitions, ints(0, 4)), transitions)

    steps = log_softmax(scores[:, None] + transitions, axis=2)

    assert_allclose(softmax(totals), [np.exp(steps[range(4), [0, *own[:-1]], own].sum()) for own in paths], atol=1e-6)


def test_expected_steps_are_the_paths_mean():
    scores, transitions = random_lattice(4, 3)
    paths, totals = every_path(scores, transitions)
    counts = [np.eye(3)[[0, *own[:-1]]].T @ np.eye(3)[own] for own in paths]

    found = Chain(np.vstack([scores] * 2), transitions, ints(0, 4, 8)).expected_steps()

    assert_allclose(found, 2 * np.tensordot(softmax(totals), counts, axes=1), atol=1e-5)


def test_a_long_text_is_cut_between_sentences(monkeypatch):
    monkeypatch.setattr(recasting, "STRETCH", 5)
    batch = Batch.of(["a b", "", "One two three. Four five six. Seven eight nine."])

    assert [(own.start + bounds).tolist() for own, bounds in recasting.stretches(batch)] == [[0, 2, 10], [10, 14]]
