"""Encoders read a passage at a time, so that they need not read all of a long text to learn from one edit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from extraction.batches import in_batches
from extraction.kernels import Flags, Ints
from extraction.text.tokens import SPACED, WORD, Batch, keys_of

LONGEST_PASSAGE = 512  # tokens


@dataclass(frozen=True, eq=False)
class Passages:
    """Where a text is cut depends only on what comes before, so its beginning has the same passages as the whole."""

    texts: list[str]
    firsts: Ints  # tokens of the batch
    ends: Ints

    @classmethod
    def of(cls, batch: Batch, wanted: Flags | None = None) -> "Passages":
        """Those that have any of the `wanted` tokens."""
        bounds = np.unique(np.append(batch.first_tokens, _cuts(batch))).astype(np.int32)
        firsts, ends = bounds[:-1], bounds[1:]
        if wanted is not None and len(firsts):
            is_kept = np.logical_or.reduceat(wanted, firsts)
            firsts, ends = firsts[is_kept], ends[is_kept]
        owners = np.searchsorted(batch.first_tokens, firsts, side="right") - 1
        starts, stops = (
            offsets - batch.text_starts[owners] for offsets in (batch.starts[firsts], batch.ends[ends - 1])
        )
        return cls(
            [batch.texts[own][start:stop] for own, start, stop in zip(owners, starts, stops, strict=True)], firsts, ends
        )

    def in_groups(self, tokens: int) -> Iterator[tuple[int, int, "Passages"]]:
        """Each with its first token and its end, and counting tokens from there."""
        for group in in_batches(range(len(self.texts)), lambda own: self.ends[own] - self.firsts[own], tokens):
            start, texts = self.firsts[group[0]], [self.texts[own] for own in group]
            yield start, self.ends[group[-1]], Passages(texts, self.firsts[group] - start, self.ends[group] - start)


def _cuts(batch: Batch) -> Ints:
    """At the strongest break in the second half of a passage: a paragraph, a line, a sentence or a space."""
    cuts = []
    for text in np.flatnonzero(np.diff(batch.first_tokens) > LONGEST_PASSAGE):
        cut, end = batch.first_tokens[text : text + 2]
        while end - cut > LONGEST_PASSAGE:
            choices = np.arange(cut + LONGEST_PASSAGE, cut + LONGEST_PASSAGE // 2, -1)
            after_stop = np.isin(batch.attributes[choices - 1, WORD], keys_of(".!?。！？"))
            gaps = batch.gaps[choices]
            cuts.append(cut := choices[np.argmax(gaps + after_stop * (2.5 + (gaps >= SPACED)))])
    return np.array(cuts, np.int32)
