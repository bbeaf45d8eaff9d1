"""An index of one column's values, which says how like them any stretch of text is."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from extraction.linking.tables.words import ACRONYM, INITIAL, Lexicon, folded, words_of
from extraction.text.tokens import LOWER, Batch

LONGEST_VALUE = 400  # characters. The rest of a longer one is not compared.
POSTINGS = 5_000  # values that are looked at for one word, the shortest first
CANDIDATES = 12  # values that are compared with some words, besides the best for each word
SYMBOL_WEIGHT, INITIAL_WEIGHT = 0.05, 0.5  # of a word's


class Overlap(NamedTuple):
    """Each is (stretches, values), from 0 to 1. Rare words count for more, and their order for nothing."""

    explained: np.ndarray  # the share of the stretch that the value has
    covered: np.ndarray  # the share of the value that the stretch has

    def likeness(self) -> np.ndarray:
        """People leave out part of a name far more often than they add to it."""
        return self.explained**2 * np.sqrt(self.covered)


class Column:
    def __init__(self, values: Iterable[str]) -> None:
        self.values = sorted(dict.fromkeys(filter(None, values)), key=len)
        self.numbers = {value: number for number, value in enumerate(self.values)}
        batch = Batch.of([value[:LONGEST_VALUE] for value in self.values])
        _, examples, spellings = np.unique(batch.attributes[:, LOWER], return_index=True, return_inverse=True)
        vocabulary: dict[str, int] = {}
        merged = [vocabulary.setdefault(folded(own), len(vocabulary)) for own in words_of(batch, examples)]
        self.words, self.bounds = np.array(merged, np.int32)[spellings], batch.first_tokens
        owners, shape = batch.text_of_tokens(), (len(vocabulary), len(self.values))
        self.postings = csr_array((np.ones(len(batch), np.bool_), (self.words, owners)), shape)
        counts = np.diff(self.postings.indptr)
        self.lexicon, self.rarest = Lexicon(list(vocabulary), counts), _rarity(len(self.values), 1)
        self.rarities = _rarity(len(self.values), counts)
        self.weights = self.rarities * np.array([_weight(own) for own in vocabulary])
        self.masses = np.bincount(owners, self.weights[self.words], len(self.values)) + 1e-9
        self.initials = np.array([_initial(own) for own in vocabulary], np.int32)
        self.is_initial = np.array([len(own) == 1 for own in vocabulary], np.bool_)
        filled, self.longest = np.flatnonzero(np.diff(self.bounds)), int(np.diff(self.bounds).max(initial=0))
        # How usual it is for each word to open a value, and to close one
        self.opens, self.closes = (
            np.minimum(np.bincount(self.words[own], minlength=len(counts)) / np.maximum(counts, 1), 1)
            for own in (self.bounds[filled], self.bounds[filled + 1] - 1)
        )
        self.acronyms: dict[str, list[int]] = {}
        for number, value in enumerate(self.values):
            for acronym in _acronyms(value):
                self.acronyms.setdefault(acronym, []).append(number)

    def likeness(self, text: str) -> float:
        """Of a whole text, to the likest value."""
        words = words_of(Batch.of([text[:LONGEST_VALUE]]))
        overlap = self.overlap(words, self.candidates(words), np.array([0]), np.array([len(words)]))
        return float(overlap.likeness().max(initial=0))

    def candidates(self, words: Sequence[str]) -> np.ndarray:
        """The values of which these words have most, and the best for each word."""
        alike: dict[int, float] = {}
        for word in words:
            for number, likeness in self.lexicon.alike(folded(word)).items():
                alike[number] = max(likeness, alike.get(number, 0))
        starts, holders = self.postings.indptr, self.postings.indices
        lists = [holders[starts[own] : min(starts[own + 1], starts[own] + POSTINGS)] for own in alike]
        spelt_out = np.array([own for word in words for own in self._spelt_out(word)], np.int32)
        if not lists:
            return np.unique(spelt_out)
        sizes = [len(own) for own in lists]
        values, places = np.unique(np.concatenate(lists), return_inverse=True)
        shared = np.bincount(places, np.repeat(self.weights[list(alike)] * [*alike.values()], sizes))
        promises = shared**2 / self.masses[values]
        leaders = [own[promises[own].argmax()] for own in np.split(places, np.cumsum(sizes)[:-1])]
        return np.union1d(values[np.append(np.argsort(-promises, kind="stable")[:CANDIDATES], leaders)], spelt_out)

    def overlap(self, words: Sequence[str], values: np.ndarray, firsts: np.ndarray, ends: np.ndarray) -> Overlap:
        """Of these values with the stretches from `firsts` to `ends` of the words."""
        if not len(values):
            return Overlap(*np.zeros((2, len(firsts), 0)))
        sizes = self.bounds[values + 1] - self.bounds[values]
        offsets = np.cumsum(sizes) - sizes
        theirs = self.words[np.repeat(self.bounds[values] - offsets, sizes) + np.arange(sizes.sum())]
        alike, weights = self._compared(words, theirs)
        for place, word in enumerate(words):
            if spelt_out := self._spelt_out(word):
                alike[place, np.isin(values, spelt_out).repeat(sizes)] = ACRONYM
        offsets = np.minimum(offsets, len(theirs))  # a value may have no word, and so may the last
        alike, shares = np.pad(alike, ((0, 0), (0, 1))), np.append(self.weights[theirs], 0).astype(np.float32)
        best = np.maximum.reduceat(alike, offsets, axis=1) * (sizes > 0)
        explained = _sums(best * weights[:, None], firsts, ends) / (_sums(weights, firsts, ends)[:, None] + 1e-9)
        met = np.flatnonzero(alike.any(axis=0))
        owners = np.repeat(np.arange(len(values)), sizes)[met, None] == np.arange(len(values))
        covered = _sums(alike[:, met], firsts, ends).clip(0, 1) @ (owners * shares[met, None]) / self.masses[values]
        return Overlap(explained.clip(0, 1), covered.clip(0, 1))

    def _compared(self, words: Sequence[str], theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(words, their words) of likeness, and each word's weight."""
        words, (distinct, places) = [folded(own) for own in words], np.unique(theirs, return_inverse=True)
        is_initial = np.array([len(own) == 1 for own in words])
        columns = {own: place for place, own in enumerate(distinct.tolist())}
        initials = np.array([_initial(own) for own in words])[:, None]
        is_short = (is_initial[:, None] | self.is_initial[distinct]) & (initials > 0)
        alike = np.float32(INITIAL) * (is_short & (initials == self.initials[distinct]))
        weights = np.array([_weight(own) for own in words])
        for place, word in enumerate(words):
            found = self.lexicon.alike(word)
            weights[place] *= self.rarities[next(iter(found))] if found else self.rarest
            for number, likeness in found.items():
                if number in columns:
                    alike[place, columns[number]] = likeness
        return alike[:, places], weights

    def _spelt_out(self, word: str) -> list[int]:
        return [] if word.istitle() else self.acronyms.get(folded(word), [])[:8]


def _sums(table: np.ndarray, firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    running = np.concatenate([np.zeros((1, *table.shape[1:]), table.dtype), np.cumsum(table, axis=0)])
    return running[ends] - running[firsts]


def _rarity(values: int, counts: np.ndarray | int) -> np.ndarray:
    return np.sqrt(np.log(2 + values / np.maximum(counts, 1)))


def _initial(word: str) -> int:
    """Only in an alphabet with capitals: a Chinese character is a word, not an initial."""
    return ord(word[0]) if word[0].islower() else 0


def _weight(word: str) -> float:
    return SYMBOL_WEIGHT if not word[0].isalnum() else INITIAL_WEIGHT if len(word) == 1 and _initial(word) else 1.0


def _acronyms(value: str) -> set[str]:
    """With its small words, such as "of", and without."""
    if not 2 <= len(words := value[:LONGEST_VALUE].split()) <= 8:
        return set()
    found = {"".join(own[0] for own in part).lower() for part in (words, [own for own in words if not own.islower()])}
    return {own for own in found if len(own) >= 3 and own.isalpha()}
