import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp

from extraction.tagging.descent import Targets, Workspace, differentiate, set_steps
from extraction.tagging.features import TEMPLATES
from extraction.tagging.lanes import pad, padded
from tests.algorithms.test_chain import every_path

FEATURES, LENGTH, DIMENSIONS = 6, 3, 4


@numba.njit
def run_kernel(weights, dense, transitions, targets, work):
    set_steps(transitions, work)
    differentiate(weights, dense, targets, np.int64(0), np.int64(LENGTH), work)


def slopes(loss, table):
    found = np.zeros(table.shape)
    for index in np.ndindex(table.shape):
        if np.isfinite(table[index]):
            nudge = np.zeros(table.shape)
            nudge[index] = 1e-5
            found[index] = (loss(table + nudge) - loss(table - nudge)) / 2e-5
    return found


@pytest.mark.parametrize(("tags", "mask_numbers"), [(3, [1, 2, 0]), (3, [3, 1, 3]), (9, [7, 8, 0]), (9, [9, 9, 8])])
def test_gradient_agrees_with_finite_differences(tags, mask_numbers):
    """Masks numbered below `tags` fix a tag. The last, a partial sheet's, rules one out and doubts the others."""
    rng, width = np.random.default_rng(tags), padded(tags)
    weights, transitions = rng.normal(size=(FEATURES, tags)) / 8, rng.normal(size=(tags, tags))
    transitions[0, 2] = -np.inf
    features = rng.integers(FEATURES, size=(LENGTH, TEMPLATES), dtype=np.int32)
    masks = np.vstack([np.where(np.eye(tags), 0, -np.inf), [0, -np.inf, *-rng.random(tags - 2)]])

    states, dense = rng.integers(-9, 9, (LENGTH, DIMENSIONS), np.int8), rng.normal(size=(DIMENSIONS, tags))

    priors = rng.normal(size=(LENGTH, tags))

    def loss(weights, transitions, dense=dense):
        scores = weights[features].sum(axis=1) + states / 8 @ dense + priors
        free, tied = (every_path(own, transitions)[1] for own in (scores, scores + masks[mask_numbers]))
        return logsumexp(free) - logsumexp(tied)

    work = Workspace.empty(LENGTH, width, DIMENSIONS)
    numbers, bounds = np.array(mask_numbers, np.int32), np.array([0, LENGTH], np.int32)
    targets = Targets(
        features,
        pad(masks, tags + 1, width, -np.inf),
        numbers,
        bounds,
        tags,
        states,
        pad(priors, LENGTH, width, 0),
        np.full(9, 1 / 8, np.float32),
    )
    run_kernel(
        pad(weights, FEATURES, width, 0),
        pad(dense, DIMENSIONS, width, 0),
        pad(transitions, tags, width, -np.inf),
        targets,
        work,
    )
    by_weight = np.zeros((FEATURES, tags))
    np.add.at(by_weight, features, work.free.marginals[:, None, :tags])

    by_dense = work.states.T @ work.free.marginals[:, :tags]
    assert_allclose(by_dense, slopes(lambda table: loss(weights, transitions, table), dense), atol=2e-4)
    assert_allclose(by_weight, slopes(lambda table: loss(table, transitions), weights), atol=2e-4)
    assert_allclose(
        work.transition_gradient[:tags, :tags], slopes(lambda table: loss(weights, table), transitions), atol=1e-4
    )
