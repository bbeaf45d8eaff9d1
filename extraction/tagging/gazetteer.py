"""Names that are suggested wherever they occur: those that people have marked, or the terms of their dictionaries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from extraction.document import Document
from extraction.kernels import Floats, Ints, Keys, kernel
from extraction.keys import EMPTY_KEY, Vocabulary, mix
from extraction.tagging.calibration import Sign
from extraction.tagging.dictionary import Dictionary
from extraction.tagging.examples import Entry, Examples, as_documents
from extraction.tagging.lanes import pad
from extraction.tagging.scheme import OUTSIDE, Scheme, continues_span, runs_of
from extraction.text.tokens import WORD, Batch

ANY_CASE_FROM = 4  # characters: US is not us, and WHO is not who
CONTESTED = 0.15  # of the votes on a label's names


@dataclass(frozen=True, eq=False)
class Gazetteer:
    """Names are found in any letter case, but judged by their spelling, so that an apple says nothing of Apple."""

    scheme: Scheme
    dictionary: Dictionary
    spellings: Vocabulary
    # A row for each spelling, and a last one of zeros.
    tags: Ints  # of the label that it has most often
    votes: Floats  # for and against that label

    def __post_init__(self) -> None:
        rows, tags = len(self.spellings) + 1, np.append(self.tags, self.dictionary.tags)
        if (*self.tags.shape, *self.votes.shape) != (rows, rows, 2) or tags.max() >= self.scheme.tags:
            raise ValueError("The names do not fit their votes and labels.")

    @classmethod
    def empty(cls) -> "Gazetteer":
        return cls(
            Scheme(), Dictionary.empty(), Vocabulary.empty(), np.zeros(1, np.int32), np.zeros((1, 2), np.float32)
        )

    @classmethod
    def listed(cls, terms: Iterable[Entry]) -> "Gazetteer":
        """The listing is one vote."""
        return cls.empty().including(as_documents(terms))

    @classmethod
    def of(cls, examples: Examples) -> "Gazetteer":
        return cls.empty()._including(examples)

    def including(self, documents: Sequence[Document]) -> "Gazetteer":
        has_labels = self.scheme.labels or any(document.spans for document in documents)
        return self._including(Examples.of(documents, self.scheme)) if has_labels and documents else self

    def _including(self, examples: Examples) -> "Gazetteer":
        return replace(self, scheme=examples.scheme, dictionary=self.dictionary.including(examples))._judged(
            examples, may_relabel=True
        )

    def judged_by(self, documents: Sequence[Document]) -> "Gazetteer":
        return self._judged(Examples.of(documents, self.scheme)) if self.scheme.labels and documents else self

    def _judged(self, examples: Examples, *, may_relabel: bool = False) -> "Gazetteer":
        path = self.dictionary.match(examples.batch)
        firsts, ends = runs_of(path)
        keys = _spelling_keys(examples.batch.attributes, firsts, ends)
        spellings, numbers = self.spellings.extended([keys], len(keys))
        tags, votes = (
            np.pad(self.tags, (0, len(spellings) - len(self.spellings))),
            pad(self.votes, len(spellings) + 1, 2, 0),
        )
        tags[numbers] = np.where(tags[numbers] == OUTSIDE, path[firsts], tags[numbers])
        marked = _marked_as(examples.path, firsts, ends)
        if may_relabel:
            leaders = _leaders(tags, votes[:, 0] - votes[:, 1], numbers, marked)
            tags, votes = leaders, np.where((leaders == tags)[:, None], votes, np.pad(votes[:, :1], ((0, 0), (1, 0))))
        path[path != OUTSIDE] += np.repeat(tags[numbers] - path[firsts], ends - firsts)
        goes_on = np.append(continues_span(examples.path), False)[ends]
        is_denied = _any_within(np.isneginf(examples.masks[examples.mask_numbers, path]), firsts, ends) | goes_on
        np.add.at(votes, numbers, np.stack([marked == tags[numbers], is_denied], axis=1))
        return replace(self, spellings=spellings, tags=tags, votes=votes)

    @cached_property
    def _contested_labels(self) -> np.ndarray:
        """Those whose names often have another label, as a time may be a start or an end."""
        is_repeated, labels = self.votes.sum(axis=1) > 1, len(self.scheme.labels)
        yes, no = (np.bincount(self.tags >> 1, own * is_repeated, labels) for own in self.votes.T)
        return no > CONTESTED * (yes + no) + 2

    def find(self, batch: Batch, scheme: Scheme, sign: Sign) -> Ints:
        """Rows for an Opinion: those that people have marked more often than not.

        A spelling that no one has judged counts if it has several words, or is a term that is no abbreviation.
        """
        if not len(self.dictionary.phrases):
            return np.empty((0, 5), np.int32)
        path = self.dictionary.match(batch)
        firsts, ends = runs_of(path)
        numbers = self.spellings.find(_spelling_keys(batch.attributes, firsts, ends))
        yes, no = self.votes[numbers].T
        own_tags = np.where(self.tags[numbers] == OUTSIDE, path[firsts], self.tags[numbers])
        is_plain = ends - firsts > 1
        if sign == Sign.TERM:
            is_plain |= batch.ends[firsts] - batch.starts[firsts] >= ANY_CASE_FROM
        tags = np.array([2 * scheme.labels.index(label) + 1 for label in self.scheme.labels], np.int32)
        is_contested = (no > 0) | self._contested_labels[own_tags >> 1]
        rows = np.stack([firsts, ends, tags[own_tags >> 1], np.full_like(ends, sign), is_contested], axis=1)
        return rows[(yes > no) | (is_plain & (no == 0))]


def _marked_as(path: Ints, firsts: Ints, ends: Ints) -> Ints:
    """The tag that begins a span with just these edges, or else OUTSIDE."""
    span_ends, (span_firsts, found_ends) = np.zeros_like(path), runs_of(path)
    span_ends[span_firsts] = found_ends
    return np.where(span_ends[firsts] == ends, path[firsts], OUTSIDE)


def _leaders(tags: Ints, leads: Floats, numbers: Ints, marked: Ints) -> Ints:
    """Each spelling's tag once these marks have been counted against the lead that it has. A tie changes nothing."""
    rows, options = np.concatenate([np.arange(len(tags), dtype=np.int64), numbers]), np.append(tags, marked)
    _, pairs = np.unique(rows * (options.max() + 1) + options, return_inverse=True)
    tallies = np.bincount(pairs, np.append(np.maximum(leads, 0) + 0.5, marked != OUTSIDE))[pairs]
    return options[np.lexsort((tallies, rows))[np.cumsum(np.bincount(rows)) - 1]]


def _any_within(flags: np.ndarray, firsts: Ints, ends: Ints) -> np.ndarray:
    counts = np.append(0, np.cumsum(flags))
    return counts[ends] > counts[firsts]


@kernel
def _spelling_keys(attributes: Keys, firsts: Ints, ends: Ints) -> Keys:
    keys = np.empty(len(firsts), np.uint64)
    for name in range(len(firsts)):
        keys[name] = EMPTY_KEY
        for token in range(firsts[name], ends[name]):
            keys[name] = mix(keys[name], attributes[token, WORD])
    return keys
