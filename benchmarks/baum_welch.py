"""One pass of Baum-Welch, against hmmlearn with the same states and tokens."""

import logging
import time
from collections.abc import Callable
from statistics import median

import numpy as np

from benchmarks.fielded import Split
from extraction.tagging.examples import Examples
from extraction.tagging.hmm import Hmm
from extraction.tagging.scheme import Scheme
from extraction.text.tokens import LOWER, Batch

RUNS = 5


def ratio(split: Split) -> float:
    """The peer starts from numbered words, and runs its faster implementation."""
    from hmmlearn.hmm import CategoricalHMM

    logging.getLogger("hmmlearn").setLevel(logging.ERROR)  # it warns of more parameters than tokens
    model, raw = Hmm().trained_on(Examples.of(split[0], Scheme())), Batch.of([own.text for own in split[1]])
    vocabulary, words = np.unique(raw.attributes[:, LOWER], return_inverse=True)
    steps = np.exp(model.structure.transitions().astype(float))
    steps /= steps.sum(axis=1, keepdims=True)
    emissions = np.random.default_rng(0).dirichlet(np.ones(len(vocabulary)), len(steps))

    def theirs() -> None:
        peer = CategoricalHMM(
            len(steps), n_features=len(vocabulary), n_iter=1, init_params="", implementation="scaling"
        )
        peer.startprob_, peer.transmat_, peer.emissionprob_ = steps[0], steps, emissions
        peer.fit(words[:, None], np.diff(raw.first_tokens))

    times = [(_seconds(theirs), _seconds(lambda: model.reestimated(raw, model.structure))) for _ in range(RUNS + 1)]
    return median(peer / ours for peer, ours in times[1:])


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
