"""Other models as scores on the chain of tags, so that all are decoded, corrected and stored alike."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.special import logit

from extraction.kernels import Floats, Ints
from extraction.tagging.examples import piece_bounds
from extraction.tagging.lanes import pad
from extraction.tagging.scheme import Scheme
from extraction.text.tokens import Batch

STRETCH = 2_000  # tokens that a larger lattice holds at a time


def locally_normalised(scores: Floats, transitions: Floats, bounds: Ints) -> Floats:
    """The steps from each state then sum to one. A step's divisor depends on the state before, so it is put there."""
    scores = scores - scores.max(axis=1, keepdims=True)
    divisors = np.log(np.exp(scores) @ np.exp(transitions).T + np.float32(1e-20))
    divisors[bounds[bounds < len(scores)]] = 0
    return scores - np.roll(divisors, -1, axis=0)


def with_marginals(parts: Iterable[np.ndarray], scheme: Scheme, bounds: Ints) -> Floats:
    """Scores for a chain with no transitions but the legal ones, in which each token's tags have these chances."""
    chances = np.vstack([np.empty((0, scheme.tags)), *parts]) + 1e-12
    begins, continues = chances[:, 1::2], chances[:, 2::2]
    stays = (np.roll(continues, -1, axis=0) / (begins + continues)).clip(1e-6, 1 - 1e-6)
    stays[bounds[bounds > 0] - 1] = 1e-6
    fresh = chances[:, :1] + begins.sum(axis=1, keepdims=True)
    scores = np.log(chances / fresh)
    scores[:, 2::2] = np.roll(logit(stays), 1, axis=0)
    scores[bounds[bounds < len(scores)], 2::2] = 0
    scores[:, 1:] += np.log1p(-stays).repeat(2, axis=1)  # as if each span ended, which continuing it takes back
    return pad(scores, len(scores), scheme.width, -np.inf)


def stretches(batch: Batch) -> Iterator[tuple[slice, Ints]]:
    """Some whole texts or a long one's sentences, with the bounds of the sequences among them."""
    pieces = piece_bounds(batch, np.zeros(len(batch), np.int32))[:-1]
    offsets = pieces - batch.first_tokens[batch.text_of_tokens()[pieces]]
    cuts = pieces[(offsets == 0) | (np.diff(offsets // STRETCH, prepend=0) != 0)]
    bounds, first = np.append(cuts, len(batch)).astype(np.int32), 0
    while first < len(cuts):
        end = min(int(np.searchsorted(bounds, bounds[first] + STRETCH)), len(cuts))
        yield slice(bounds[first], bounds[end]), bounds[first : end + 1] - bounds[first]
        first = end
