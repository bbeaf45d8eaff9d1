"""A hidden Markov model with Witten-Bell smoothing, which backs off from a word to its shape."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from extraction.errors import InputError
from extraction.kernels import Floats, Ints, Keys
from extraction.keys import Vocabulary
from extraction.tagging.examples import Examples
from extraction.tagging.general import General
from extraction.tagging.lanes import pad
from extraction.tagging.scheme import OUTSIDE, Scheme
from extraction.text.tokens import SHAPE, WORD, Batch

UNSEEN_WORDS = 100  # how many more words of any shape are thought to exist


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each key had each tag."""

    keys: Vocabulary
    table: Floats  # (keys + 1, tags); the last row is zero, and stands for any unknown key

    @classmethod
    def empty(cls) -> "Counts":
        return cls(Vocabulary.empty(), np.zeros((1, 0), np.float32))

    def plus(self, keys: Keys, path: Ints, weights: Floats, tags: int) -> "Counts":
        vocabulary, numbers = self.keys.extended([keys], len(keys))
        table = pad(self.table, len(vocabulary) + 1, tags, 0)
        np.add.at(table, (numbers, path), weights)
        return Counts(vocabulary, table)

    def of(self, keys: Keys) -> Floats:
        return self.table[self.keys.find(np.ascontiguousarray(keys))]

    def smoothed(self, keys: Keys, fallback: Floats | float) -> Floats:
        """P(key | tag). A tag leans on the fallback as often as it has met a new key."""
        novelty = np.maximum(np.minimum(self.table, 1).sum(axis=0), 1).astype(np.float32)
        return (self.of(keys) + novelty * fallback) / (self.table.sum(axis=0) + novelty)


@dataclass(frozen=True, eq=False)
class Hmm:
    scheme: Scheme
    words: Counts
    shapes: Counts  # counted once per distinct word and tag, as unknown words resemble rare ones
    steps: Floats  # (previous tag, next tag) counts
    general = General()
    encoders = ()

    @classmethod
    def untrained(cls, encoders: tuple[str, ...] = (), kinds: Mapping[str, str] | None = None) -> "Hmm":
        if encoders:
            raise InputError("The HMM uses no encoder. Train it with --encoder none.")
        return cls(Scheme(), Counts.empty(), Counts.empty(), np.zeros((0, 0), np.float32))

    def trained_on(self, examples: Examples) -> "Hmm":
        tags, path = examples.scheme.tags, examples.path
        # An unmarked token counts as outside only as far as its mask rules every span out.
        is_outside = 1 - np.exp(examples.masks[:, 1:].max(axis=1))
        weights = np.where(path == OUTSIDE, is_outside[examples.mask_numbers], 1) * examples.informative_tokens()
        previous = np.roll(path, 1)
        previous[examples.piece_bounds[:-1]] = OUTSIDE
        # Where outside tokens count for little, so must the steps that leave them.
        pieces = examples.piece_bounds
        least = np.repeat(np.minimum.reduceat(weights, pieces[:-1]), np.diff(pieces))
        steps = pad(self.steps, tags, tags, 0)
        np.add.at(
            steps,
            (previous, path),
            np.where(previous == OUTSIDE, least, 1).astype(np.float32) * examples.informative_tokens(),
        )

        counted = np.flatnonzero(weights)
        attributes, path, weights = examples.batch.attributes[counted], path[counted], weights[counted]
        _, distinct = np.unique(attributes[:, WORD] + path.astype(np.uint64), return_index=True)
        words = self.words.plus(attributes[:, WORD], path, weights, tags)
        shapes = self.shapes.plus(attributes[distinct, SHAPE], path[distinct], weights[distinct], tags)
        return Hmm(examples.scheme, words, shapes, steps)

    @property
    def transitions(self) -> Floats:
        smoothed = (self.steps + 0.1) * (self.scheme.legal_steps() == 0)
        return np.log(np.maximum(smoothed / smoothed.sum(axis=1, keepdims=True), 1e-12))

    def scores(self, batch: Batch) -> Floats:
        shapes = batch.attributes[:, SHAPE]
        shape_given_tag = self.shapes.smoothed(shapes, 1 / (10 * len(self.shapes.table)))
        word_given_shape = 1 / (self.shapes.of(shapes).sum(axis=1, keepdims=True) + UNSEEN_WORDS)
        emissions = self.words.smoothed(batch.attributes[:, WORD], shape_given_tag * word_given_shape)
        return pad(np.log(emissions), len(batch), self.scheme.width, -np.inf)
