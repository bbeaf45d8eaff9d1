"""A hidden Markov model with Witten-Bell smoothing, which backs off from a word to its shape."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from extraction.document import Document
from extraction.kernels import Floats, Ints, Keys
from extraction.keys import Vocabulary
from extraction.tagging.chain import Chain
from extraction.tagging.examples import Examples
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

    def plus(self, keys: Keys, path: Ints, tags: int) -> "Counts":
        vocabulary, numbers = self.keys.extended([keys], len(keys))
        table = pad(self.table, len(vocabulary) + 1, tags, 0)
        np.add.at(table, (numbers, path), np.float32(1))
        return Counts(vocabulary, table)

    def of(self, keys: Keys) -> Floats:
        return self.table[self.keys.find(np.ascontiguousarray(keys))]

    def smoothed(self, keys: Keys, fallback: Floats | float) -> Floats:
        """P(key | tag). A tag leans on the fallback as often as it has met a new key."""
        novelty = np.maximum(np.count_nonzero(self.table, axis=0), 1).astype(np.float32)
        return (self.of(keys) + novelty * fallback) / (self.table.sum(axis=0) + novelty)


@dataclass(frozen=True, eq=False)
class Hmm:
    scheme: Scheme
    words: Counts
    shapes: Counts  # counted once per distinct word and tag, as unknown words resemble rare ones
    steps: Floats  # (previous tag, next tag) counts

    @classmethod
    def untrained(cls) -> "Hmm":
        return cls(Scheme(), Counts.empty(), Counts.empty(), np.zeros((0, 0), np.float32))

    def trained_on(self, documents: Sequence[Document]) -> "Hmm":
        examples = Examples.of(documents, self.scheme)
        model = self._counting(examples, examples.path)
        if len(examples.masks) == examples.scheme.tags:
            return model
        # Some tags are unknown. They were counted as outside; now let that model fill them in, and count again.
        scores = model.scores(examples.batch) + examples.mask()
        chain = Chain(scores, model.transitions + model.scheme.legal_steps(), examples.piece_bounds)
        return self._counting(examples, chain.best_path())

    def _counting(self, examples: Examples, path: Ints) -> "Hmm":
        tags, counted = examples.scheme.tags, examples.informative_tokens()
        previous = np.roll(path, 1)
        previous[examples.piece_bounds[:-1]] = OUTSIDE
        previous, path, attributes = previous[counted], path[counted], examples.batch.attributes[counted]
        steps = pad(self.steps, tags, tags, 0)
        np.add.at(steps, (previous, path), np.float32(1))
        words = attributes[:, WORD]
        _, distinct = np.unique(words + path.astype(np.uint64), return_index=True)
        shapes = self.shapes.plus(attributes[distinct, SHAPE], path[distinct], tags)
        return Hmm(examples.scheme, self.words.plus(words, path, tags), shapes, steps)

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
