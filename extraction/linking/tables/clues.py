"""What tables say of a text's words, and of each stretch of them as a whole, as features for a segment lattice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from extraction.kernels import Floats
from extraction.linking.tables.column import Column
from extraction.linking.tables.records import Records
from extraction.linking.tables.words import folded

LENGTHS = 32  # the last stands for any longer stretch, of which nothing is known as a whole
BLOCK = 48  # words for which values are looked up together
TELLING_LENGTH = 8  # words, up to which a longer likeness says more

# Clues to a word, each of which has one weight where it begins a span and one where it continues one.
ANY, KNOWN, OPENS, FOLLOWS = range(4)
# Clues to a stretch.
LIKENESS, SAME, EXPLAINED, CLOSES, BROKEN_OFF = range(5)
OF_WORDS, OF_STRETCHES = 4, 5
WEIGHTS = 2 * OF_WORDS + OF_STRETCHES
PRIOR = np.array([*(0, 0.5, 0.5, -0.5), *(0, 0.5, -0.5, 0.5), *(1, 0.5, 0.5, 0.5, -0.5)], np.float32)  # in that order


class Clues(NamedTuple):
    labels: np.ndarray  # the numbers of those that some column has
    words: Floats  # (tokens, those labels, OF_WORDS)
    stretches: Floats  # (last token, length - 1, those labels, OF_STRETCHES)

    @classmethod
    def of(cls, records: Records, labels: Sequence[str], words: Sequence[str]) -> "Clues":
        """Where several tables have a label, the best clue counts."""
        listed = [label for label in labels if any(own.label == label for own in records.fields)]
        of_words = np.zeros((len(words), len(listed), OF_WORDS), np.float32)
        of_stretches = np.zeros((len(words), min(LENGTHS, len(words) + 1), len(listed), OF_STRETCHES), np.float32)
        for field in (own for own in records.fields if own.label in listed):
            place = listed.index(field.label)
            _raise(records.columns[field], words, of_words[:, place], of_stretches[:, :, place])
        return cls(np.array([labels.index(own) for own in listed], np.intp), of_words, of_stretches)

    def scores(self, weights: np.ndarray, labels: int) -> tuple[Floats, Floats]:
        """For a `SegmentChain`: of tags, and closing. The weights are (those labels, WEIGHTS)."""
        tags = np.zeros((len(self.words), 2 * labels + 1), np.float32)
        for part in 0, 1:
            own = weights[:, part * OF_WORDS : (part + 1) * OF_WORDS]
            tags[:, 2 * self.labels + 1 + part] = (self.words * own).sum(axis=2)
        closing = np.zeros((*self.stretches.shape[:2], labels), np.float32)
        closing[:, :, self.labels] = np.einsum("tslc,lc->tsl", self.stretches, weights[:, 2 * OF_WORDS :].astype("f4"))
        return tags, closing

    def gradient(self, tags: Floats, closing: Floats) -> np.ndarray:
        """By the weights, from that by the scores."""
        parts = [np.einsum("tlc,tl->lc", self.words, tags[:, 2 * self.labels + 1 + part]) for part in (0, 1)]
        return np.hstack([*parts, np.einsum("tslc,tsl->lc", self.stretches, closing[:, :, self.labels])])


def _raise(column: Column, words: Sequence[str], of_words: Floats, of_stretches: Floats) -> None:
    found, wholes = np.zeros_like(of_words), np.zeros_like(of_stretches)
    found[:, ANY] = 1
    for place, word in enumerate(words):
        for number, likeness in list(column.lexicon.alike(folded(word)).items())[:1]:
            found[place, KNOWN], found[place, OPENS] = likeness, likeness * column.opens[number]
            wholes[place, :, CLOSES] = likeness * column.closes[number]
    reach = min(of_stretches.shape[1] - 1, column.longest + 4)
    for block in range(0, len(words), BLOCK):
        start, stop = max(block - reach, 0), min(block + BLOCK, len(words))
        if len(values := column.candidates(words[start:stop])):
            lasts, more = np.nonzero(np.arange(stop - block)[:, None] + block >= np.arange(reach))
            lasts += block
            overlap = column.overlap(words[start:stop], values, lasts - more - start, lasts + 1 - start)
            likeness = overlap.likeness().max(axis=1)
            wholes[lasts, more, LIKENESS] = likeness * np.sqrt(np.minimum(more + 1, TELLING_LENGTH))
            wholes[lasts, more, SAME] = (5 * likeness - 4).clip(0)
            wholes[lasts, more, EXPLAINED] = overlap.explained.max(axis=1) ** 2
    if reach > 1:  # a word and the one before it are in one value
        found[1:, FOLLOWS] = wholes[1:, 1, EXPLAINED] * np.minimum(found[1:, KNOWN], found[:-1, KNOWN])
    wholes[:-1, :, BROKEN_OFF] = found[1:, FOLLOWS, None]
    np.maximum(of_words, found, out=of_words)
    np.maximum(of_stretches, wholes, out=of_stretches)
