"""A maximum-entropy Markov model: a classifier of each token's tag, given the tag before it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from extraction.kernels import Floats
from extraction.tagging.dictionary import Dictionary
from extraction.tagging.examples import Examples
from extraction.tagging.lanes import pad
from extraction.tagging.linear import NO_WEIGHTS, OnWords, Weights, lessons, word_features
from extraction.tagging.recasting import locally_normalised
from extraction.tagging.scheme import OUTSIDE
from extraction.text.tokens import Batch

RATE = 0.15


@dataclass(frozen=True, eq=False)
class Memm(OnWords):
    dictionary: Dictionary = Dictionary.empty()
    weights: Weights = NO_WEIGHTS  # a previous tag's key is its number

    def trained_on(self, examples: Examples) -> "Memm":
        scheme, dictionary, previous = examples.scheme, self.dictionary.including(examples), np.roll(examples.path, 1)
        previous[examples.piece_bounds[:-1]] = OUTSIDE
        keys = np.column_stack([word_features(examples.batch, dictionary, held_out=True), previous.astype(np.uint64)])
        (weights, numbers), legal = self.weights.grown(keys, scheme.tags), scheme.legal_steps()
        for share, tokens, _ in lessons(examples, is_warm=bool(self.scheme.labels)):
            scores = weights.sums(numbers[tokens]) + legal[previous[tokens]]
            gradient = softmax(scores, axis=1) - softmax(scores + examples.masks_at(tokens), axis=1)
            weights.step(numbers[tokens], gradient, RATE * share)
        return Memm(scheme, dictionary, weights.pruned())

    @property
    def transitions(self) -> Floats:
        return self.weights.of(np.arange(self.scheme.tags, dtype=np.uint64)[:, None])

    def scores(self, batch: Batch) -> Floats:
        scores, steps = self.weights.of(word_features(batch, self.dictionary)), self.transitions
        scores = locally_normalised(scores, steps + self.scheme.legal_steps(), batch.first_tokens)
        return pad(scores, len(batch), self.scheme.width, -np.inf)
