from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp, softmax

from extraction.tagging.chain import Chain, NoLegalPath


def every_path(scores, transitions):
    length, tags = scores.shape
    paths = np.array(list(product(range(tags), repeat=length)))
    return paths, np.array([scores[range(length), p].sum() + transitions[[0, *p[:-1]], p].sum() for p in paths])


def random_lattice(length, tags, spread=1):
    rng = np.random.default_rng(length * tags)
    scores, transitions = rng.normal(size=(length, tags)) * spread, rng.normal(size=(tags, tags))
    scores[0, -1] = transitions[0, 1] = -np.inf
    return scores, transitions


def ints(*values):
    return np.array(values, np.int32)


@pytest.mark.parametrize(("length", "tags"), [(1, 3), (2, 2), (6, 3), (4, 8), (4, 9), (3, 23)])
@pytest.mark.parametrize("spread", [1, 6])
def test_agrees_with_scoring_every_path(length, tags, spread):
    scores, transitions = random_lattice(length, tags, spread)
    paths, totals = every_path(scores, transitions)

    chain = Chain(scores, transitions)

    assert chain.log_partition() == pytest.approx(logsumexp(totals), abs=1e-4)
    assert_array_equal(chain.best_path(), paths[totals.argmax()])
    assert_allclose(chain.marginals(), np.tensordot(softmax(totals), np.eye(tags)[paths], axes=1), atol=1e-5)


@pytest.mark.parametrize(("first", "end"), [(0, 1), (0, 3), (1, 4), (2, 5), (4, 5)])
def test_a_runs_probability_is_the_share_of_paths_that_have_it(first, end):
    scores, transitions = random_lattice(5, 4)
    paths, totals = every_path(scores, transitions)
    path, barred = paths[totals.argmax()].astype(np.int32), 2
    has_run = (paths[:, first:end] == path[first:end]).all(axis=1) & (paths[:, end : end + 1] != barred).all(axis=1)

    found = Chain(scores, transitions).run_probabilities(path, ints(first), ints(end), ints(barred))

    assert found[0] == pytest.approx(softmax(totals)[has_run].sum(), abs=1e-5)


def test_stacked_sequences_are_independent_and_may_be_empty():
    scores, transitions = random_lattice(7, 3)
    parts = [every_path(scores[:3], transitions), every_path(scores[3:], transitions)]

    chain = Chain(scores, transitions, ints(0, 0, 3, 3, 7))

    assert chain.log_partition() == pytest.approx(sum(logsumexp(totals) for _, totals in parts), abs=1e-4)
    assert_array_equal(chain.best_path(), np.concatenate([paths[totals.argmax()] for paths, totals in parts]))


def test_a_long_sequence_neither_overflows_nor_drifts():
    scores = np.random.default_rng(0).normal(size=(50_000, 5)) * 5 + 40

    chain = Chain(scores, np.zeros((5, 5)))  # with no transitions, the tokens are independent

    assert chain.log_partition() == pytest.approx(logsumexp(scores, axis=1).sum(), rel=1e-6)
    assert_allclose(chain.marginals(), softmax(scores, axis=1), atol=1e-3)
    assert_array_equal(chain.best_path(), scores.argmax(axis=1))


def test_the_only_legal_path_is_found_however_badly_it_scores():
    chain = Chain(np.array([[-500.0, 0.0]] * 20), np.array([[0, -np.inf], [0, 0]]))

    assert_array_equal(chain.best_path(), 0)
    assert_allclose(chain.marginals()[:, 0], 1, atol=1e-4)


@pytest.mark.parametrize("question", [Chain.best_path, Chain.log_partition, Chain.marginals])
def test_says_when_no_path_is_legal(question):
    with pytest.raises(NoLegalPath):
        question(Chain(np.array([[0, -np.inf], [-np.inf, 0]]), np.array([[0, -np.inf], [0, 0]])))
