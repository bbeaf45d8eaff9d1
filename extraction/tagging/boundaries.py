"""Boosted wrapper induction: detectors of a span's start and of its end, and a histogram of its length."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d

from extraction.kernels import Flags, Floats, Ints
from extraction.keys import Vocabulary
from extraction.tagging.boosting import boosted
from extraction.tagging.detectors import Detectors, Wildcards, tests_of
from extraction.tagging.dictionary import Dictionary
from extraction.tagging.examples import Examples
from extraction.tagging.general import General
from extraction.tagging.kinds import KINDS
from extraction.tagging.lanes import pad
from extraction.tagging.linear import OnWords
from extraction.tagging.methods import encoders_for
from extraction.tagging.recasting import stretches, with_marginals
from extraction.tagging.scheme import Scheme, runs_of
from extraction.tagging.segments import SegmentChain
from extraction.text.tokens import Batch

ROUNDS, WARM_ROUNDS = 500, 40
LENGTHS = 24
RARITY = 5  # the log odds of a boundary start this far below even
TOGETHER = 2  # a start and an end that fit are likelier than the product of their chances


@dataclass(frozen=True, eq=False)
class Boundaries(OnWords):
    dictionary: Dictionary = Dictionary.empty()
    detectors: Detectors = Detectors()
    lengths: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))  # (length - 1, label) counts
    taggers: tuple[str, ...] = ()  # a pretrained one, or none. Its people, organisations and places are wildcards.

    @classmethod
    def untrained(cls, encoders: tuple[str, ...] = (), kinds: Mapping[str, str] | None = None) -> Self:
        return cls(taggers=encoders_for("boundaries", encoders))

    @property
    def encoders(self) -> tuple[str, ...]:
        return self.taggers

    def _kinds(self, batch: Batch, wanted: Flags | None = None) -> Ints:
        scores = General.of(self.taggers, {own: own for own in KINDS}).scores(batch, Scheme(tuple(KINDS)), wanted)
        return scores.argmax(axis=1).astype(np.int32) if self.taggers else np.zeros(len(batch), np.int32)

    def trained_on(self, examples: Examples) -> "Boundaries":
        batch, path, labels = examples.batch, examples.path, len(examples.scheme.labels)
        dictionary, detectors, (firsts, ends) = self.dictionary.including(examples), self.detectors, runs_of(path)
        wanted = examples.informative_tokens()
        wildcards = Wildcards(dictionary.match(batch, held_out=True), self._kinds(batch, wanted))
        tests = tests_of(batch, wildcards)
        known, numbers = Vocabulary.empty().extended(np.array_split(tests, len(tests) // 2_000 + 1), tests.size)
        odds, weights = detectors.odds(tests, 2 * labels) - RARITY, examples.absence().T * wanted
        for side in range(2 * labels):
            is_true, rounds = np.zeros(len(batch), np.bool_), WARM_ROUNDS if side in self.detectors.sides else ROUNDS
            is_true[(ends - 1 if side % 2 else firsts)[path[firsts] >> 1 == side // 2]] = True
            rules = boosted(numbers.reshape(tests.shape), len(known), is_true, weights[side // 2], odds[side], rounds)
            detectors = detectors.plus(side, batch, wildcards, tests, *rules)
        lengths = pad(self.lengths, LENGTHS, labels, 0)
        np.add.at(lengths, (np.minimum(ends - firsts, LENGTHS) - 1, path[firsts] >> 1), 1)
        return Boundaries(examples.scheme, dictionary, detectors, lengths, self.taggers)

    def scores(self, batch: Batch) -> Floats:
        tests, labels = (
            tests_of(batch, Wildcards(self.dictionary.match(batch), self._kinds(batch))),
            len(self.scheme.labels),
        )
        smoothed = self.lengths + 0.3 * gaussian_filter1d(self.lengths, 1.5, axis=0) + 1e-4
        smoothed[-1] /= LENGTHS  # it stands for many lengths
        fit, steps = np.log(smoothed / smoothed.max(axis=0)) + TOGETHER, np.zeros((labels + 1,) * 2, np.float32)

        def marginals(own: slice, bounds: Ints) -> Floats:
            odds = self.detectors.odds(tests[own], 2 * labels).T - RARITY
            scores = np.full((len(odds), self.scheme.tags), -1 / (2 * LENGTHS), np.float32)  # so long spans fade out
            scores[:, 0], scores[:, 1::2] = 0, odds[:, ::2]
            return SegmentChain(scores, odds[:, None, 1::2] + fit, steps, bounds).marginals()

        return with_marginals((marginals(*own) for own in stretches(batch)), self.scheme, batch.first_tokens)

    def patterns(self, label: str, *, of_ends: bool) -> list[tuple[str, float]]:
        """Those that speak for the edge, with their summed votes. Boosting finds the most telling first."""
        side, own, votes = 2 * self.scheme.labels.index(label) + of_ends, self.detectors, Counter[str]()
        for rule in np.flatnonzero(own.sides == side):
            votes[own.wordings[rule]] += own.votes[rule].item()
        return [*(+votes).items()]
