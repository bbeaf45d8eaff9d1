"""A hidden Markov model with several states for a label, whose words and steps depend on the word before."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from extraction.kernels import Floats, Keys
from extraction.tagging.chain import Chain
from extraction.tagging.counts import NO_COUNTS, Counts
from extraction.tagging.examples import Examples
from extraction.tagging.linear import OnWords
from extraction.tagging.recasting import locally_normalised, stretches, with_marginals
from extraction.tagging.scheme import OUTSIDE, continues_span
from extraction.tagging.structure import Steps, Structure
from extraction.text.tokens import LOWER, NEW_DOCUMENT, SHAPE, Batch

UNSEEN_WORDS = 50_000  # that are thought to exist
# How many times a context must be seen to count as much as what it backs off to.
AFTER_WORD, FIRST_WORD, TURN = 50, 40, 5
LISTED, GUESSED, GUESSED_STEPS = 0.5, 0.5, 0.02  # the shares of the dictionaries and of raw text
PASSES = 2
TEMPER = 0.6  # a word, its shape and its gap are taken for independent, so their evidence is overstated


@dataclass(frozen=True, eq=False)
class Hmm(OnWords):
    """`structure.py` explains classes, kinds and states. The states of one kind share their emissions."""

    steps: Steps = Steps()
    structure: Structure = Structure()
    # By class.
    words: Counts = NO_COUNTS
    openers: Counts = NO_COUNTS  # a segment's first word
    pairs: Counts = NO_COUNTS  # a later word, with the one before it
    listed: Counts = NO_COUNTS  # the words of dictionaries' terms
    guessed: Counts = NO_COUNTS  # and of raw text
    # By kind.
    turns: Counts = NO_COUNTS  # the word before
    shapes: Counts = NO_COUNTS
    gaps: Counts = NO_COUNTS

    def trained_on(self, examples: Examples) -> "Hmm":
        """At first, the texts on which no one has said anything are learned from too."""
        batch, path, classes = examples.batch, examples.path, len(examples.scheme.labels) + 1
        is_first, (words, before, pairs) = batch.gaps[:-1] == NEW_DOCUMENT, _words(batch)
        goes_on = continues_span(path) | ((path == OUTSIDE) & (np.roll(path, 1) == OUTSIDE) & ~is_first)
        own, pieces = (path + 1) >> 1, examples.piece_bounds
        # An unmarked token counts as outside only as far as its mask rules every span out, and so do the steps from it.
        kinds, weights = 2 * own + goes_on, examples.absence().min(axis=1) * examples.informative_tokens()
        least = np.repeat(np.minimum.reduceat(weights, pieces[:-1]), np.diff(pieces))
        steps = self.steps.plus(kinds, is_first, np.where(is_first | (np.roll(path, 1) == OUTSIDE), least, 1))
        listed = self.listed.widened(classes)
        if terms := examples.listed():
            listed = listed.plus(terms.batch.attributes[:, LOWER], (terms.path + 1) >> 1, terms.path > 0, classes)
        model = Hmm(
            examples.scheme,
            steps,
            steps.merged(classes),
            self.words.plus(words, own, weights, classes),
            self.openers.plus(words, own, weights * ~goes_on, classes),
            self.pairs.plus(pairs, own, weights * goes_on, classes),
            listed,
            self.guessed.widened(classes),
            self.turns.plus(before, kinds, weights, 2 * classes),
            self.shapes.plus(batch.attributes[:, SHAPE], kinds, weights, 2 * classes),
            self.gaps.plus(batch.gaps[:-1].astype(np.uint64), kinds, weights, 2 * classes),
        )
        raw = Batch.of([] if self.scheme.labels else [own.text for own in examples.documents if not own.has_work])
        labelled = model.structure
        for _ in range(PASSES if len(raw) else 0):
            model = model.reestimated(raw, labelled)
        return model

    def reestimated(self, raw: Batch, labelled: Structure) -> "Hmm":
        """One pass of Baum-Welch. What it expects of the raw text is mixed with the counts of the labelled."""
        members, chances = np.eye(len(self.scheme.labels) + 1, dtype=np.float32)[labelled.kinds >> 1], []
        counts = labelled.counts.copy()
        for chain in self._chains(raw):
            chances.append(chain.marginals() @ members)
            counts += GUESSED_STEPS * chain.expected_steps()
        guessed = Counts.expected(raw.attributes[:, LOWER], np.vstack(chances))
        return replace(self, structure=replace(labelled, counts=counts), guessed=guessed)

    def scores(self, batch: Batch) -> Floats:
        members = np.eye(self.scheme.tags)[np.maximum(self.structure.kinds - 1, OUTSIDE)]
        chances = (chain.marginals() @ members for chain in self._chains(batch))
        return with_marginals(chances, self.scheme, batch.first_tokens)

    def _chains(self, batch: Batch) -> Iterator[Chain]:
        keys, kinds, transitions = _words(batch), self.structure.kinds, self.structure.transitions()
        for own, bounds in stretches(batch):
            words, before, pairs = (part[own] for part in keys)
            turns = self.turns.of(before)
            emissions = self._emissions(words, pairs, turns[:, 1::2])
            emissions *= self.shapes.smoothed(batch.attributes[own, SHAPE], 1e-3)
            emissions *= self.gaps.smoothed(batch.gaps[own].astype(np.uint64), 1 / NEW_DOCUMENT)
            scores = locally_normalised(self._lifts(before, turns)[:, kinds], transitions, bounds)
            yield Chain(scores + (TEMPER * np.log(emissions))[:, kinds], transitions, bounds)

    def _emissions(self, words: Keys, pairs: Keys, contexts: Floats) -> Floats:
        """(tokens, kinds). A word after a word backs off to the class's words, and those to all words."""
        anywhere = (self.words.of(words).sum(axis=1, keepdims=True) + 1) / (self.words.totals[0].sum() + UNSEEN_WORDS)
        fallback = (1 - LISTED) * anywhere + LISTED * self.listed.smoothed(words, anywhere)
        fallback = (1 - GUESSED) * fallback + GUESSED * self.guessed.smoothed(words, fallback)
        alone = self.words.smoothed(words, fallback)
        first = (self.openers.of(words) + FIRST_WORD * alone) / (self.openers.totals[0] + FIRST_WORD)
        return _by_kind(first, (self.pairs.of(pairs) + AFTER_WORD * alone) / (contexts + AFTER_WORD))

    def _lifts(self, before: Keys, turns: Floats) -> Floats:
        """(tokens, kinds): how much likelier the word before makes it that a class begins, or goes on."""
        totals = self.turns.totals[0]
        usual = (totals[::2] + 1) / (totals[::2] + 1).sum()
        begins = (turns[:, ::2] + TURN * usual) / (turns[:, ::2].sum(axis=1, keepdims=True) + TURN)
        stays = ((totals[1::2] + 0.5) / (self.words.totals[0] + 1)).clip(1e-3, 1 - 1e-3)
        here = ((turns[:, 1::2] + TURN * stays) / (self.words.of(before) + TURN)).clip(1e-3, 1 - 1e-3)
        return _by_kind(np.log(begins / usual), logit(here) - logit(stays))


def _by_kind(first: Floats, later: Floats) -> Floats:
    return np.stack([first, later], axis=2).reshape(len(first), -1)


def _words(batch: Batch) -> tuple[Keys, Keys, Keys]:
    """Each token's word, the one before it, and the two together."""
    words = batch.attributes[:, LOWER].copy()
    before = np.where(batch.gaps[:-1] == NEW_DOCUMENT, np.uint64(0), np.roll(words, 1))
    return words, before, before * np.uint64(31) + words
