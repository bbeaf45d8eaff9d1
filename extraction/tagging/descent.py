"""The CRF's training kernel: AdaGrad, one piece of text at a time, with the lattice inside the loop."""

from typing import NamedTuple

import numpy as np

from extraction.kernels import Floats, Index, Ints, helper, kernel
from extraction.tagging.chain import Sums, add_expected_steps, forward_backward
from extraction.tagging.features import TEMPLATES
from extraction.tagging.lanes import LANES, load, spread, spread_item, store, total
from extraction.tagging.states import States

# Most tokens are soon predicted well, and skipping their updates saves most of the time.
NEGLIGIBLE = 0.03
DAMPING = np.float32(1)  # keeps a feature's first step in proportion to its gradient
USUAL_PIECE = 50  # tokens. A longer one's all step on one reading of it, so each step is shorter.


class Parameters(NamedTuple):
    weights: Floats  # (features, width)
    squares: Floats  # (features,) summed squared gradients, which slow a feature's steps
    transitions: Floats  # (tags, width); -inf where a step is illegal
    transition_squares: Floats  # (tags, width)
    dense: Floats  # (dimensions, width) the weights of an encoder's states; there may be none


class Targets(NamedTuple):
    features: Ints  # (tokens, templates)
    masks: Floats  # as in Examples
    mask_numbers: Ints
    piece_bounds: Ints
    tags: int
    states: States  # (tokens, dimensions)
    priors: Floats  # (tokens, width) scores that training does not change; there may be no rows
    noise: Floats  # a state's unit or, where it is dropped, zero; each token reads another stretch of it


class Workspace(NamedTuple):
    """Room for one piece."""

    scores: Floats
    states: Floats
    free: Sums
    tied: Sums
    steps: Floats
    steps_back: Floats
    transition_gradient: Floats

    @classmethod
    def empty(cls, length: int, width: int, dimensions: int) -> "Workspace":
        scores, tables = np.empty((length, width), np.float32), np.zeros((3, width, width), np.float32)
        return cls(
            scores,
            np.empty((length, dimensions), np.float32),
            Sums.empty(length, width),
            Sums.empty(length, width),
            *tables,
        )


@helper
def sum_weights(weights: Floats, features: Ints, token: int, scores: Floats, row: Index) -> None:
    for column in range(0, weights.shape[1], LANES):
        even = odd = spread(0.0)
        for template in range(0, TEMPLATES, 2):
            even = even + load(weights, features[token, template], column)
            odd = odd + load(weights, features[token, template + 1], column)
        store(scores, row, column, even + odd)


@helper
def _add_dense(dense: Floats, targets: Targets, first: Index, end: Index, states: Floats, scores: Floats) -> None:
    """Leaves the piece's states, as dropout made them, in `states`."""
    for token in range(end - first):
        start = (first + token) * 7919 % (len(targets.noise) - len(dense))
        for i in range(len(dense)):
            states[token, i] = targets.states[first + token, i] * targets.noise[start + i]
        for column in range(0, dense.shape[1], LANES):
            a = b = c = d = spread(0.0)
            for i in range(0, len(dense), 4):  # four sums side by side, as each addition waits for the last
                a = a + spread_item(states, token, i) * load(dense, i, column)
                b = b + spread_item(states, token, i + 1) * load(dense, i + 1, column)
                c = c + spread_item(states, token, i + 2) * load(dense, i + 2, column)
                d = d + spread_item(states, token, i + 3) * load(dense, i + 3, column)
            store(scores, token, column, load(scores, token, column) + a + b + c + d)


@helper
def set_steps(transitions: Floats, work: Workspace) -> None:
    for previous in range(len(transitions)):
        for tag in range(len(transitions)):
            work.steps[previous, tag] = work.steps_back[tag, previous] = np.exp(transitions[previous, tag])


@helper
def _add_masks(targets: Targets, first: Index, end: Index, scores: Floats) -> None:
    for token in range(first, end):
        for column in range(0, scores.shape[1], LANES):
            mask = load(targets.masks, targets.mask_numbers[token], column)
            store(scores, token - first, column, load(scores, token - first, column) + mask)


@helper
def differentiate(weights: Floats, dense: Floats, targets: Targets, first: Index, end: Index, work: Workspace) -> None:
    """The gradient of one piece's loss: the lattice run free, less the lattice tied to the mask.

    The gradient by each score is left in `work.free.marginals`; that by the transitions is added to the workspace's.
    """
    scores, states, free, tied, steps, steps_back, transition_gradient = work
    length, tags, width = end - first, targets.tags, len(steps)
    is_certain = True
    for token in range(first, end):
        sum_weights(weights, targets.features, token, scores, token - first)
        is_certain &= targets.mask_numbers[token] < tags
    for token in range(first, end if len(targets.priors) else first):
        for column in range(0, width, LANES):
            store(
                scores, token - first, column, load(scores, token - first, column) + load(targets.priors, token, column)
            )
    if len(dense):
        _add_dense(dense, targets, first, end, states, scores)
    for run in range(1 if is_certain else 2):
        sums = tied if run else free
        if run:
            _add_masks(targets, first, end, scores)
        forward_backward(scores, steps, steps_back, np.int64(0), length, sums)
        add_expected_steps(sums, steps, length, -1.0 if run else 1.0, transition_gradient)
    previous = 0
    for token in range(length):
        if is_certain:  # the tied lattice has a single path
            tag = int(targets.mask_numbers[first + token])
            free.marginals[token, tag] -= 1
            transition_gradient[previous, tag] -= 1
            previous = tag
        else:
            for column in range(0, width, LANES):
                difference = load(free.marginals, token, column) - load(tied.marginals, token, column)
                store(free.marginals, token, column, difference)


@helper
def _update_weights(
    model: Parameters, features: Ints, first: Index, end: Index, work: Workspace, rate: float, care: float
) -> None:
    gradient, states, dense = work.free.marginals, work.states, model.dense
    weights, squares, width = model.weights, model.squares, model.weights.shape[1]
    for token in range(end - first):
        norm = spread(0.0)
        for column in range(0, width, LANES):
            norm = norm + load(gradient, token, column) * load(gradient, token, column)
        square = total(norm)
        if not square > NEGLIGIBLE**2:
            continue
        for column in range(0, width, LANES):  # states have one scale, so they need no steps of their own
            change = spread(np.float32(rate * care)) * load(gradient, token, column)
            for i in range(len(dense)):
                store(dense, i, column, load(dense, i, column) - spread_item(states, token, i) * change)
        for template in range(TEMPLATES):
            feature = features[first + token, template]
            squares[feature] += square
            step = spread(np.float32(rate) / np.sqrt(squares[feature] + DAMPING))
            for column in range(0, width, LANES):
                store(weights, feature, column, load(weights, feature, column) - step * load(gradient, token, column))


@helper
def _update_transitions(model: Parameters, gradient: Floats, rate: float) -> None:
    for previous in range(len(model.transitions)):
        for tag in range(gradient.shape[1]):
            slope = gradient[previous, tag]
            model.transition_squares[previous, tag] += slope * slope
            step = np.float32(rate) / np.sqrt(model.transition_squares[previous, tag] + DAMPING)
            model.transitions[previous, tag] -= step * slope
            gradient[previous, tag] = 0


@kernel
def descend(model: Parameters, targets: Targets, pieces: Ints, rate: float, care: float, work: Workspace) -> None:
    """Visit these pieces in this order, changing the model in place. `care` scales the steps of the states' weights."""
    for visit in range(len(pieces)):
        if visit % 8 == 0:  # the exponentials cost as much as a short piece
            _update_transitions(model, work.transition_gradient, rate)
            set_steps(model.transitions, work)
        first, end = np.int64(targets.piece_bounds[pieces[visit]]), np.int64(targets.piece_bounds[pieces[visit] + 1])
        differentiate(model.weights, model.dense, targets, first, end, work)
        _update_weights(model, targets.features, first, end, work, rate * min(1, USUAL_PIECE / (end - first)), care)
