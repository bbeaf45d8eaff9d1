"""Names that are suggested wherever they occur: those that people have marked, or the terms of their dictionaries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from extraction.document import Document, Span
from extraction.kernels import Floats, Ints, Keys, kernel
from extraction.keys import EMPTY_KEY, Vocabulary, mix
from extraction.tagging.calibration import Sign
from extraction.tagging.dictionary import Dictionary
from extraction.tagging.examples import Examples
from extraction.tagging.lanes import pad
from extraction.tagging.scheme import Scheme, continues_span, runs_of
from extraction.text.tokens import WORD, Batch

ANY_CASE_FROM = 4  # characters: US is not us, and WHO is not who


@dataclass(frozen=True, eq=False)
class Names:
    """They are found in any letter case, but judged by the exact spelling, so that an apple says nothing of Apple."""

    scheme: Scheme
    dictionary: Dictionary
    spellings: Vocabulary  # each with its label
    votes: Floats  # (spellings + 1, 2) for and against; the last row is zero

    def __post_init__(self) -> None:
        if self.votes.shape != (len(self.spellings) + 1, 2) or self.dictionary.tags.max(initial=0) >= self.scheme.tags:
            raise ValueError("The names do not fit their votes and labels.")

    @classmethod
    def empty(cls) -> "Names":
        return cls(Scheme(), Dictionary.empty(), Vocabulary.empty(), np.zeros((1, 2), np.float32))

    @classmethod
    def listed(cls, terms: Iterable[tuple[str, str]]) -> "Names":
        """From each term and its label. The listing is one vote."""
        return cls.empty().including(
            [Document(term, spans=(Span(0, len(term), label),), state="done") for term, label in terms]
        )

    @classmethod
    def of(cls, examples: Examples) -> "Names":
        return cls.empty()._including(examples)

    def including(self, documents: Sequence[Document]) -> "Names":
        has_labels = self.scheme.labels or any(document.spans for document in documents)
        return self._including(Examples.of(documents, self.scheme)) if has_labels and documents else self

    def _including(self, examples: Examples) -> "Names":
        return replace(self, scheme=examples.scheme, dictionary=self.dictionary.including(examples))._judged(examples)

    def judged_by(self, documents: Sequence[Document]) -> "Names":
        return self._judged(Examples.of(documents, self.scheme)) if self.scheme.labels and documents else self

    def _judged(self, examples: Examples) -> "Names":
        path = self.dictionary.match(examples.batch)
        firsts, ends = runs_of(path)
        goes_on = np.append(continues_span(examples.path), False)[ends]
        is_marked = ~_any_within(path != examples.path, firsts, ends) & ~goes_on
        is_denied = _any_within(np.isneginf(examples.masks[examples.mask_numbers, path]), firsts, ends) | goes_on
        keys = _spelling_keys(examples.batch.attributes, firsts, ends, path[firsts])
        spellings, numbers = self.spellings.extended([keys], len(keys))
        votes = pad(self.votes, len(spellings) + 1, 2, 0)
        np.add.at(votes, numbers, np.stack([is_marked, is_denied], axis=1))
        return replace(self, spellings=spellings, votes=votes)

    def find(self, batch: Batch, scheme: Scheme, sign: Sign) -> Ints:
        """Rows for an Opinion: those that people have marked more often than not.

        A spelling that no one has judged counts if it has several words, or is a term that is no abbreviation.
        """
        if not len(self.dictionary.phrases):
            return np.empty((0, 4), np.int32)
        path = self.dictionary.match(batch)
        firsts, ends = runs_of(path)
        yes, no = self.votes[self.spellings.find(_spelling_keys(batch.attributes, firsts, ends, path[firsts]))].T
        is_plain = ends - firsts > 1
        if sign == Sign.TERM:
            is_plain |= batch.ends[firsts] - batch.starts[firsts] >= ANY_CASE_FROM
        tags = np.array([2 * scheme.labels.index(label) + 1 for label in self.scheme.labels], np.int32)
        rows = np.stack([firsts, ends, tags[path[firsts] >> 1], np.full_like(ends, sign)], axis=1)
        return rows[(yes > no) | (is_plain & (no == 0))]


def _any_within(flags: np.ndarray, firsts: Ints, ends: Ints) -> np.ndarray:
    counts = np.append(0, np.cumsum(flags))
    return counts[ends] > counts[firsts]


@kernel
def _spelling_keys(attributes: Keys, firsts: Ints, ends: Ints, tags: Ints) -> Keys:
    keys = np.empty(len(firsts), np.uint64)
    for name in range(len(firsts)):
        keys[name] = mix(EMPTY_KEY, tags[name])
        for token in range(firsts[name], ends[name]):
            keys[name] = mix(keys[name], attributes[token, WORD])
    return keys
