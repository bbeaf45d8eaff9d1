"""Belief propagation along edges that join chains, or distant tokens of one. Each chain is solved exactly."""

from collections.abc import Callable, Sequence

import numpy as np

from extraction.kernels import Floats, Ints
from extraction.tagging.chain import Chain

Send = Callable[[list[Floats]], list[Floats]]  # from each chain's chances (tokens, tags) to what is added to its scores


def passed(chains: Sequence[tuple[Floats, Floats]], bounds: Ints, send: Send, rounds: int) -> list[Floats]:
    """The last messages to these chains, each of scores and transitions. No token passes on what it was told itself."""
    messages = [np.zeros((len(scores), len(transitions)), np.float32) for scores, transitions in chains]
    for _ in range(rounds):
        beliefs = []
        for (scores, transitions), told in zip(chains, messages, strict=True):
            own = Chain(scores[:, : len(transitions)] + told, transitions, bounds).marginals() * np.exp(-told)
            beliefs.append(own / own.sum(axis=1, keepdims=True))
        messages = send(beliefs)
    return messages
