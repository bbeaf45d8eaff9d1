"""Spans as tags: 0 is outside, and label i has the tags 2i + 1 (begins) and 2i + 2 (continues)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise, repeat

import numpy as np

from extraction.document import Span
from extraction.kernels import Floats, Ints
from extraction.tagging.lanes import padded
from extraction.text.tokens import Batch

OUTSIDE = 0


@dataclass(frozen=True, eq=False)
class Found:
    """The spans that a tagger found in a batch, in reading order, as columns."""

    labels: tuple[str, ...]
    first_spans: Ints  # (texts + 1,)
    starts: Ints
    ends: Ints
    label_numbers: Ints
    probabilities: Floats
    reasons: np.ndarray

    @classmethod
    def of(
        cls, scheme: "Scheme", batch: Batch, path: Ints, firsts: Ints, ends: Ints, chances: Floats, reasons: np.ndarray
    ) -> "Found":
        """From the runs of a path."""
        first_spans = np.searchsorted(firsts, batch.first_tokens).astype(np.int32)
        origins = np.repeat(batch.text_starts[:-1], np.diff(first_spans))
        starts, stops = batch.starts[firsts] - origins, batch.ends[ends - 1] - origins
        return cls(scheme.labels, first_spans, starts, stops, path[firsts] >> 1, chances, reasons)

    @classmethod
    def merged(cls, parts: Sequence["Found"]) -> tuple["Found", np.ndarray]:
        """With where each span was among all of theirs. Of two that start together, the longer is first."""
        texts = np.concatenate(
            [np.repeat(np.arange(len(own.first_spans) - 1), np.diff(own.first_spans)) for own in parts]
        )
        starts, ends, *rest = (np.concatenate([getattr(own, field.name) for own in parts]) for field in fields(cls)[2:])
        order, first_spans = np.lexsort((-ends, starts, texts)), np.sum([own.first_spans for own in parts], axis=0)
        return cls(parts[0].labels, first_spans, *(own[order] for own in (starts, ends, *rest))), order

    def by_text(self) -> list[tuple[Span, ...]]:
        labels = [self.labels[number] for number in self.label_numbers.tolist()]
        probabilities = self.probabilities.astype(float).round(4).tolist()
        plain = map(repeat, Span(0, 0, "")[4:-1])
        spans = list(
            map(Span, self.starts.tolist(), self.ends.tolist(), labels, probabilities, *plain, self.reasons.tolist())
        )
        return [tuple(spans[first:end]) for first, end in pairwise(self.first_spans.tolist())]


@dataclass(frozen=True)
class Scheme:
    labels: tuple[str, ...] = ()

    @property
    def tags(self) -> int:
        return 2 * len(self.labels) + 1

    @property
    def width(self) -> int:
        return padded(self.tags)

    def including(self, labels: Iterable[str]) -> "Scheme":
        """New labels go last, so that a model's columns keep their meaning."""
        return Scheme((*self.labels, *sorted(set(labels).difference(self.labels))))

    def legal_steps(self) -> Floats:
        """(previous tag, next tag): -inf where a span would continue without having begun."""
        steps = np.zeros((self.tags, self.tags), np.float32)
        for continues in range(2, self.tags, 2):
            steps[:, continues] = -np.inf
            steps[continues - 1 : continues + 1, continues] = 0
        return steps


def continues_span(path: Ints) -> np.ndarray:
    return (path > OUTSIDE) & (path & 1 == 0)


def runs_of(path: Ints) -> tuple[Ints, Ints]:
    """The half-open token range of each span on a path."""
    is_last = (path > OUTSIDE) & np.append(~continues_span(path[1:]), True)
    return np.flatnonzero(path & 1).astype(np.int32), np.flatnonzero(is_last).astype(np.int32) + 1
