"""Tables as a guide to any tagger: they shift its opinion, which is then stored and corrected like any other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from extraction.kernels import Floats, Ints
from extraction.linking.tables.clues import PRIOR, WEIGHTS, Clues
from extraction.linking.tables.joint import LONGEST_RECORD
from extraction.linking.tables.shelf import Shelf
from extraction.linking.tables.words import words_of
from extraction.tagging.chain import Chain
from extraction.tagging.opinion import Opinion
from extraction.tagging.recasting import stretches, with_marginals
from extraction.tagging.scheme import OUTSIDE, Scheme
from extraction.tagging.segments import SegmentChain
from extraction.text.tokens import Batch

WORTH_MENDING = 0.5  # the relevance of the label that names rows


@dataclass(frozen=True, eq=False)
class Guide:
    shelf: Shelf
    weights: Floats  # (the shelf's labels, WEIGHTS)
    relevance: Floats  # of the tables to each of those labels, from 0 to 1

    def __post_init__(self) -> None:
        if self.weights.shape != (len(self.shelf.labels), WEIGHTS) or self.relevance.shape != self.weights.shape[:1]:
            raise ValueError("The weights do not fit the tables' labels.")

    @classmethod
    def of(cls, shelf: Shelf, before: "Guide | None") -> "Guide":
        """With what has been learned of each label before, or else the prior."""
        weights, relevance = np.tile(PRIOR, (len(shelf.labels), 1)), np.ones(len(shelf.labels), np.float32)
        for place, label in enumerate(shelf.labels):
            if before and label in before.shelf.labels:
                known = before.shelf.labels.index(label)
                weights[place], relevance[place] = before.weights[known], before.relevance[known]
        return cls(shelf, weights, relevance)

    def applied_to(self, opinion: Opinion, batch: Batch) -> Opinion:
        """Adds how much likelier each path has become, so the tagger's own sense of order is kept."""
        scheme, scores = scheme_of(opinion), opinion.scores.copy()
        if not len(batch):
            return opinion
        for labels, before in beliefs_of(opinion, batch, self.shelf.labels):
            after = with_marginals(self._marginals(before, batch, labels), Scheme(labels), batch.first_tokens)
            shift = after[:, : before.shape[1]] - before
            scores[:, tags_of(labels, scheme)[1:]] += shift[:, 1:] - shift[:, :1]
        return replace(opinion, scores=scores)

    def _marginals(self, scores: Floats, batch: Batch, labels: tuple[str, ...]) -> Iterator[Floats]:
        rows, words, owners = self.shelf.rows, words_of(batch), batch.text_of_tokens()
        weights = self.weights[[self.shelf.labels.index(own) for own in labels if own in self.shelf.labels]]
        names = {own.label for own in rows.records.mains}.intersection(labels)
        may_mend = any(self.relevance[self.shelf.labels.index(label)] >= WORTH_MENDING for label in names)
        for own in sequences_of(batch):
            tags, closing = Clues.of(rows.records, labels, words[own]).scores(weights, len(labels))
            if len(batch.texts[owners[own.start]]) > LONGEST_RECORD or not may_mend:
                yield lattice_of(scores[own] + tags, closing).marginals()
            else:
                closing = np.pad(closing, ((0, 0), (0, len(closing) + 1 - closing.shape[1]), (0, 0)), "edge")
                yield rows.mended(words[own], lattice_of(scores[own] + tags, closing), labels)


def scheme_of(opinion: Opinion) -> Scheme:
    """The tagger's own."""
    return Scheme(opinion.scheme.labels[: len(opinion.transitions) // 2])


def tags_of(labels: Sequence[str], scheme: Scheme) -> list[int]:
    return [OUTSIDE, *(2 * scheme.labels.index(label) + part for label in labels for part in (1, 2))]


def beliefs_of(opinion: Opinion, batch: Batch, wanted: Sequence[str]) -> Iterator[tuple[tuple[str, ...], Floats]]:
    """For each layer with a wanted label: its labels, and scores of their tags that need no transitions."""
    scheme, layers = scheme_of(opinion), opinion.layers.tolist()
    for layer in sorted(set(layers)):
        labels = tuple(label for label, own in zip(scheme.labels, layers, strict=False) if own == layer)
        if set(labels) & set(wanted):
            tags = tags_of(labels, scheme)
            steps = (opinion.transitions + scheme.legal_steps())[np.ix_(tags, tags)]
            marginals = Chain(opinion.scores[:, tags], steps, batch.first_tokens).marginals()
            yield labels, with_marginals([marginals], Scheme(labels), batch.first_tokens)[:, : len(tags)]


def sequences_of(batch: Batch) -> Iterator[slice]:
    """Whole texts, or some sentences of a long one."""
    for own, bounds in stretches(batch):
        yield from (
            slice(own.start + first, own.start + end) for first, end in pairwise(bounds.tolist()) if first < end
        )


def lattice_of(scores: Floats, closing: Floats, bounds: Ints | None = None) -> SegmentChain:
    steps = np.zeros((closing.shape[2] + 1,) * 2, np.float32)
    return SegmentChain(scores, closing, steps, np.array([0, len(scores)], np.int32) if bounds is None else bounds)
