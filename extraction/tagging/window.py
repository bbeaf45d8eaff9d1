"""A sliding window: each stretch of tokens is classified alone, by its prefix, its contents and its suffix."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from extraction.kernels import Floats, Ints
from extraction.tagging.dictionary import Dictionary
from extraction.tagging.examples import Examples
from extraction.tagging.linear import NO_WEIGHTS, OnWords, Weights, lessons, word_features
from extraction.tagging.recasting import stretches, with_marginals
from extraction.tagging.scheme import runs_of
from extraction.tagging.segments import SegmentChain, at_starts
from extraction.text.tokens import Batch

WIDEST = 32  # tokens
RATE = 0.1
RARITY, WEIGHT = 5, 10  # few windows are spans: their log odds start this far below even, and each counts this much
PREFIX, CONTENTS, SUFFIX = (slice(part, None, 3) for part in range(3))


@dataclass(frozen=True, eq=False)
class Window(OnWords):
    dictionary: Dictionary = Dictionary.empty()
    words: Weights = NO_WEIGHTS  # three columns for each label: at a window's first token, at any, and at its last
    lengths: Weights = NO_WEIGHTS  # a length's key is its number

    def trained_on(self, examples: Examples) -> "Window":
        labels, dictionary = len(examples.scheme.labels), self.dictionary.including(examples)
        (firsts, ends), absence = runs_of(examples.path), examples.absence()
        width = max(min(int((ends - firsts).max(initial=0)) + 2, WIDEST), len(self.lengths.keys))
        words, numbers = self.words.grown(word_features(examples.batch, dictionary, held_out=True), 3 * labels)
        lengths, sizes = self.lengths.grown(_lengths(width), labels)
        spans = np.full(len(absence), -1)  # at its last token, each one's cell in the table of windows
        spans[ends - 1] = (ends - firsts - 1) * labels + (examples.path[firsts] >> 1)
        cells = np.arange(width * labels).reshape(width, labels)
        for share, own, bounds in lessons(examples, is_warm=bool(self.scheme.labels)):
            odds = _odds(words.sums(numbers[own]), lengths.sums(sizes), bounds)
            chances = expit(odds)
            errors = np.where(
                spans[own, None, None] == cells, WEIGHT * (chances - 1), chances * at_starts(absence[own], width)
            )
            words.step(numbers[own], _by_token(errors), RATE * share)
            lengths.step(sizes, errors.sum(axis=0), 4 * RATE * share)
        return Window(examples.scheme, dictionary, words.pruned(), lengths)

    def scores(self, batch: Batch) -> Floats:
        """The lattice only keeps windows from overlapping."""
        keys, lengths = word_features(batch, self.dictionary), self.lengths.of(_lengths(len(self.lengths.keys)))
        steps = np.zeros((len(self.scheme.labels) + 1,) * 2, np.float32)

        def marginals(own: slice, bounds: Ints) -> Floats:
            odds = _odds(self.words.of(keys[own]), lengths, bounds)
            odds[:, -1] = -np.inf  # or it would stand for any longer window too
            return SegmentChain(np.zeros((len(odds), self.scheme.tags), np.float32), odds, steps, bounds).marginals()

        return with_marginals((marginals(*own) for own in stretches(batch)), self.scheme, batch.first_tokens)


def _lengths(width: int) -> np.ndarray:
    return np.arange(width, dtype=np.uint64)[:, None]


def _odds(tokens: Floats, lengths: Floats, bounds: Ints) -> Floats:
    """(last token, length - 1, label). The contents count by their mean."""
    width = len(lengths)
    sizes = np.arange(1, width + 1, dtype=np.float32)[:, None]
    odds = at_starts(tokens[:, CONTENTS], width).cumsum(axis=1) / sizes
    odds += at_starts(tokens[:, PREFIX], width) + tokens[:, None, SUFFIX] + (lengths - RARITY)
    room = np.arange(len(tokens)) - np.repeat(bounds[:-1], np.diff(bounds))
    odds[np.arange(width) > room[:, None]] = -np.inf
    return odds


def _by_token(errors: Floats) -> Floats:
    tokens, width, labels = errors.shape
    gradient = np.zeros((tokens, 3 * labels), np.float32)
    covering = (errors / np.arange(1, width + 1, dtype=np.float32)[:, None])[:, ::-1].cumsum(axis=1)[:, ::-1]
    gradient[:, SUFFIX] = errors.sum(axis=1)
    for back in range(min(width, tokens)):
        gradient[: tokens - back, PREFIX] += errors[back:, back]
        gradient[: tokens - back, CONTENTS] += covering[back:, back]
    return gradient
