"""How like a dictionary's entries each stretch of text is: the share of their words that both have, by rarity."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from extraction.kernels import Floats, Ints, Keys, kernel
from extraction.keys import Vocabulary
from extraction.tagging.dictionary import text_keys
from extraction.tagging.examples import Examples
from extraction.tagging.scheme import OUTSIDE
from extraction.text.tokens import LOWER, Batch

POSTINGS = 12  # entries for each word. A word that has more says little.
GRADES = 5


@dataclass(frozen=True, eq=False)
class Entries:
    """Terms and people's spans, with a row for each of their tokens."""

    words: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    tags: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    sources: Keys = field(default_factory=lambda: np.empty(0, np.uint64))  # of the texts that they stand in

    def including(self, examples: Examples) -> "Entries":
        batch, is_marked = examples.batch, examples.path != OUTSIDE
        sources = text_keys(batch.attributes, batch.first_tokens)
        is_kept = ~np.isin(self.sources, sources)
        new: tuple[np.ndarray, ...] = batch.attributes[:, LOWER], examples.path, sources[batch.text_of_tokens()]
        held: tuple[np.ndarray, ...] = self.words, self.tags, self.sources
        columns = zip(held, new, strict=True)
        return Entries(*(np.append(old[is_kept], own[is_marked]) for old, own in columns))

    @cached_property
    def _index(self) -> tuple[Vocabulary, Ints, Floats, Floats]:
        """Each word's entries and rarity, and each entry's summed rarity. An entry is known by its first row."""
        vocabulary, words = Vocabulary.empty().extended([self.words], len(self.words))
        entries = np.maximum.accumulate(np.arange(len(words)) * (self.tags & 1))
        rarities = np.log(2 + np.count_nonzero(self.tags & 1) / np.append(np.bincount(words), 1)).astype(np.float32)
        order = np.argsort(words, kind="stable")
        ranks = np.arange(len(words)) - np.searchsorted(words[order], words[order])
        postings, listed = np.full((len(vocabulary) + 1, POSTINGS), -1, np.int32), order[ranks < POSTINGS]
        postings[words[listed], ranks[ranks < POSTINGS]] = entries[listed]
        return vocabulary, postings, rarities, np.bincount(entries, rarities[words], len(words)).astype(np.float32)

    def nearest(self, words: Keys, own: Keys, lengths: int) -> Keys:
        """(last token, length - 1): the best entry's label and grade. Those from a token's `own` text do not count."""
        vocabulary, postings, rarities, masses = self._index
        return _nearest(
            vocabulary.find(words.copy()), own, lengths, postings, rarities, masses, self.tags, self.sources
        )


def own_texts(batch: Batch, *, held_out: bool) -> Keys:
    keys = text_keys(batch.attributes, batch.first_tokens)[batch.text_of_tokens()]
    return keys if held_out else np.zeros_like(keys)


@kernel
def _nearest(
    words: Ints, own: Keys, lengths: int, postings: Ints, rarities: Floats, masses: Floats, tags: Ints, sources: Keys
) -> Keys:
    found, shared = np.zeros((len(words), lengths), np.uint64), np.zeros(len(masses), np.float32)
    for last in range(len(words)):
        mass, best, most = 0.0, -1, 0.0
        for token in range(last, max(last - lengths, -1), -1):
            mass += rarities[words[token]]
            most = shared[best] / (mass + masses[best] - shared[best]) if best >= 0 else 0
            for entry in postings[words[token]]:
                if entry >= 0 and sources[entry] != own[last]:
                    shared[entry] = min(shared[entry] + rarities[words[token]], masses[entry], mass)
                    likeness = shared[entry] / (mass + masses[entry] - shared[entry])
                    if likeness > most:
                        best, most = entry, likeness
            grade = int(most * GRADES + 0.01)
            if grade:
                found[last, last - token] = tags[best] * (GRADES + 1) + grade
        for token in range(last, max(last - lengths, -1), -1):
            for entry in postings[words[token]]:
                if entry >= 0:
                    shared[entry] = 0
    return found
