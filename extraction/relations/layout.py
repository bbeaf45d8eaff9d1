"""Where pairs and the other spans lie among a batch's tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from extraction.document import Document
from extraction.kernels import Flags, Ints, Keys
from extraction.relations.facts import Role
from extraction.text.tokens import Batch

# Columns of a pair's shape: what lies between its spans, their order, and how many ways its sentence could be paired.
TOKENS, WORDS, SPANS, FIRSTS, SECONDS, IS_REVERSED, PAIRINGS = range(7)


@dataclass(frozen=True, eq=False)
class Layout:
    batch: Batch
    # (2, pairs) first tokens and ends
    sentence: Ints
    earlier: Ints
    later: Ints
    is_reversed: Flags  # the second role comes first
    # Of all spans.
    span_firsts: Ints
    span_labels: list[str]
    is_name: Flags  # (tokens,)

    @classmethod
    def of(cls, documents: Sequence[Document], offsets: Ints) -> "Layout":
        """Each pair has its document's position, then the start and end of its sentence and of each span."""
        batch, (texts, *columns) = Batch.of([document.text for document in documents]), offsets.T
        sentence, first, second = (np.array(batch.tokens_under(texts, *columns[i : i + 2])) for i in (0, 2, 4))
        is_reversed = columns[4] < columns[2]
        spans = [(text, span) for text, own in enumerate(documents) for span in own.spans + own.suggestions]
        firsts, ends = batch.tokens_under(*np.array([(text, span.start, span.end) for text, span in spans]).T)
        is_name = np.zeros(len(batch), np.bool_)
        is_name[spread(firsts, ends)[1]] = True
        kept = np.flatnonzero(firsts < ends)
        earlier, later = np.where(is_reversed, second, first), np.where(is_reversed, first, second)
        return cls(
            batch, sentence, earlier, later, is_reversed, firsts[kept], [spans[i][1].label for i in kept], is_name
        )

    @property
    def gap(self) -> tuple[Ints, Ints]:
        return self.earlier[1], np.maximum(self.later[0], self.earlier[1])

    def with_labels(self, words: Keys) -> tuple[Keys, Ints]:
        """The words with each span shrunk to its label, so that patterns hold no names, and where each token went."""
        words, is_kept = words.copy(), ~self.is_name
        is_kept[self.span_firsts] = True
        words[self.span_firsts] = np.array([crc32(label.encode()) << 32 for label in self.span_labels], np.uint64)
        return words[is_kept], np.append(0, np.cumsum(is_kept))

    def shapes(self, roles: Sequence[Role]) -> Ints:
        def count(tokens: np.ndarray, starts: Ints, ends: Ints) -> np.ndarray:
            tokens = np.sort(tokens)
            return np.searchsorted(tokens, ends) - np.searchsorted(tokens, starts)

        fillers = [self.span_firsts[np.isin(self.span_labels, list(role.labels))] for role in roles]
        between: list[np.ndarray] = [
            np.arange(len(self.batch)),
            np.flatnonzero(~self.is_name),
            self.span_firsts,
            *fillers,
        ]
        pairings = np.prod([count(own, *self.sentence).clip(1, 1_000) for own in fillers], axis=0)
        return np.stack([*(count(own, *self.gap) for own in between), self.is_reversed, pairings], axis=1).astype(
            np.int32
        )


def spread(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every number in these half-open ranges, and which range it is from."""
    lengths = np.maximum(ends - starts, 0)
    owners = np.repeat(np.arange(len(starts), dtype=np.int32), lengths)
    return owners, np.arange(len(owners), dtype=np.int32) + (starts + lengths - np.cumsum(lengths))[owners]
