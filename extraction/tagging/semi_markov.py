"""A semi-Markov CRF: the CRF's features at a span's tokens, and its length, form and likeness to a dictionary."""

from dataclasses import dataclass

import numpy as np

from extraction.kernels import Floats, Ints, Keys, kernel
from extraction.keys import EMPTY_KEY, mix
from extraction.tagging.dictionary import Dictionary
from extraction.tagging.entries import Entries, own_texts
from extraction.tagging.examples import Examples
from extraction.tagging.linear import NO_WEIGHTS, OnWords, Weights, lessons, word_features
from extraction.tagging.recasting import stretches, with_marginals
from extraction.tagging.segments import SegmentChain
from extraction.text.tokens import LOWER, NEW_DOCUMENT, NEW_LINE, SHAPE, Batch

LENGTHS, FEATURES = 12, 4
RATE = 0.05


@dataclass(frozen=True, eq=False)
class SemiCrf(OnWords):
    dictionary: Dictionary = Dictionary.empty()
    entries: Entries = Entries()
    tokens: Weights = NO_WEIGHTS  # by tag
    endings: Weights = NO_WEIGHTS  # of a span's last token, by label
    wholes: Weights = NO_WEIGHTS  # by label
    steps: Weights = NO_WEIGHTS  # a previous segment's key is its kind

    def trained_on(self, examples: Examples) -> "SemiCrf":
        scheme, batch, labels = examples.scheme, examples.batch, len(examples.scheme.labels)
        dictionary, entries = self.dictionary.including(examples), self.entries.including(examples)
        entries = entries.including(listed) if (listed := examples.listed()) else entries
        keys, texts = word_features(batch, dictionary, held_out=True), own_texts(batch, held_out=True)
        (tokens, at_tokens), (endings, at_ends) = self.tokens.grown(keys, scheme.tags), self.endings.grown(keys, labels)
        wholes, of_wholes = self.wholes.grown(_whole_keys(batch, entries, texts, slice(0, len(batch))), labels)
        steps, kinds = self.steps.grown(np.arange(labels + 1, dtype=np.uint64)[:, None], labels + 1)
        for share, own, bounds in lessons(examples, is_warm=bool(self.scheme.labels)):
            scores, closing = tokens.sums(at_tokens[own]), wholes.sums(of_wholes[own])
            closing += endings.sums(at_ends[own])[:, None]
            free, tied = (
                SegmentChain(part, closing, steps.sums(kinds), bounds).expected
                for part in (scores, scores + examples.masks_at(own))
            )
            tokens.step(at_tokens[own], free.tags - tied.tags, RATE * share)
            wholes.step(of_wholes[own], spans := free.spans - tied.spans, RATE * share)
            endings.step(at_ends[own], spans.sum(axis=1), RATE * share)
            steps.step(kinds, free.steps - tied.steps, 4 * RATE * share)
        return SemiCrf(scheme, dictionary, entries, tokens.pruned(), endings.pruned(), wholes.pruned(), steps)

    def scores(self, batch: Batch) -> Floats:
        keys, texts = word_features(batch, self.dictionary), own_texts(batch, held_out=False)
        steps = self.steps.of(np.arange(len(self.scheme.labels) + 1, dtype=np.uint64)[:, None])

        def marginals(own: slice, bounds: Ints) -> Floats:
            closing = self.wholes.of(_whole_keys(batch, self.entries, texts, own)) + self.endings.of(keys[own])[:, None]
            return SegmentChain(self.tokens.of(keys[own]), closing, steps, bounds).marginals()

        return with_marginals((marginals(*own) for own in stretches(batch)), self.scheme, batch.first_tokens)


def _whole_keys(batch: Batch, entries: Entries, texts: Keys, own: slice) -> Keys:
    nearest = entries.nearest(batch.attributes[own, LOWER], texts[own], LENGTHS)
    return _keys(batch.attributes[own], batch.gaps[own.start : own.stop + 1], nearest)


@kernel
def _keys(attributes: Keys, gaps: Ints, nearest: Keys) -> Keys:
    """(last token, length - 1, FEATURES). The last length stands for any longer one too, so its start is unknown."""
    keys = np.zeros((len(attributes), LENGTHS, FEATURES), np.uint64)
    for last in range(len(attributes)):
        form, lines = EMPTY_KEY, 0
        for length in range(min(LENGTHS, last + 1)):
            first = last - length
            if not length or attributes[first, SHAPE] != attributes[first + 1, SHAPE]:
                form = mix(form, attributes[first, SHAPE])
            layout = mix(mix(mix(EMPTY_KEY, gaps[first] >= NEW_LINE), gaps[last + 1] >= NEW_LINE), min(lines, 2))
            values = np.uint64(length), form, layout, nearest[last, length]
            for feature in range(FEATURES):
                keys[last, length, feature] = mix(values[feature if length < LENGTHS - 1 else 0], feature << 32)
            lines += gaps[first] >= NEW_LINE
            if gaps[first] == NEW_DOCUMENT:
                break
    return keys
