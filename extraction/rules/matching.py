"""Matches patterns in time that grows with the text's length alone.

A pass from the right marks the positions from which the rest of a pattern matches. A pass from the left then walks
along those marks, and never has to turn back.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from extraction.document import Document
from extraction.kernels import Flags
from extraction.rules.language import (
    ANY_WORD,
    NOUN_PHRASE,
    NUMBER,
    Choice,
    Edge,
    Element,
    Field,
    Gap,
    Pattern,
    Slot,
    Word,
    unfielded,
)
from extraction.text import characters
from extraction.text.noun_phrases import with_noun_phrases
from extraction.text.sentences import sentence_ends
from extraction.text.tokens import LOWER, NEW_LINE, Batch

FEW = 2_000  # tokens, which are not worth narrowing
LIKELY = 0.3  # the probability from which a suggestion fills a slot

Stretch = tuple[int, int]
Phrases = Sequence[Stretch] | None
_Step = Callable[[int, list[Stretch]], int]  # from a position to the next, noting what slots take


class Hit(NamedTuple):
    document: int  # its position
    start: int
    end: int
    slots: tuple[Stretch, ...]


class Texts:
    """Documents' tokens in one row, with an empty position after each document."""

    def __init__(self, documents: Sequence[Document], language: str, phrases: Sequence[Phrases] = ()) -> None:
        """`phrases` are each one's noun phrases, where the index has them."""
        self._documents, self._language, self._phrases = documents, language, phrases or [None] * len(documents)
        self._batch = batch = Batch.of([own.text for own in documents])
        self._words = np.insert(batch.attributes[:, LOWER], batch.first_tokens[1:], 0)
        self.is_line_start = np.insert(batch.gaps[:-1] >= NEW_LINE, batch.first_tokens[1:], True)
        self._fillers: dict[Slot, np.ndarray] = {}
        self._owners = np.repeat(np.arange(len(documents)), np.diff(batch.first_tokens) + 1)

    def hits(self, pattern: Pattern) -> Iterator[Hit]:
        """In reading order. Slots and gaps are tried only in the documents that have its words in order."""
        if any(isinstance(own, Word) and own.key not in self._vocabulary for own in unfielded(pattern)):
            return
        if len(self._words) < FEW or not any(isinstance(own, Slot | Gap) for own in _all_in(pattern)):
            yield from self.every_hit(pattern)
            return
        loose = _Loose(self._words).compiled(pattern, np.ones(len(self._words), np.bool_))[0]
        if numbers := np.unique(self._owners[loose]).tolist():
            documents, phrases = [self._documents[own] for own in numbers], [self._phrases[own] for own in numbers]
            for hit in Texts(documents, self._language, phrases).every_hit(pattern):
                yield hit._replace(document=numbers[hit.document])

    def every_hit(self, pattern: Pattern) -> Iterator[Hit]:
        """With no narrowing first, which is quicker where many patterns are tried on the same texts."""
        can, step = _Exact(self._words, self).compiled(pattern, np.ones(len(self._words), np.bool_))
        seen = set()
        for first in np.flatnonzero(can & (self._words > 0)).tolist():
            slots: list[Stretch] = []
            end = step(first, slots)
            if (end, *slots) not in seen:  # else it is a shorter form of an earlier hit
                seen.add((end, *slots))
                yield Hit(int(self._owners[first]), *self.offsets(first, end), tuple(slots))

    def offsets(self, first: int, end: int) -> Stretch:
        batch, owner = self._batch, self._owners[first]
        origin = batch.text_starts[owner]
        return int(batch.starts[first - owner] - origin), int(batch.ends[end - 1 - owner] - origin)

    def _positions(self, rows: Sequence[tuple[int, int, int]]) -> np.ndarray:
        """Of stretches of characters, each after its document's number."""
        owners, starts, ends = np.array(rows, np.int32).reshape(-1, 3).T
        return np.column_stack(
            [*(own + owners for own in self._batch.tokens_under(owners, starts, ends)), starts, ends]
        )

    @cached_property
    def _vocabulary(self) -> set[int]:
        return set(self._words.tolist())

    @cached_property
    def sentences(self) -> np.ndarray:
        """A number for each position."""
        rows = [
            (number, end, end)
            for number, own in enumerate(self._documents)
            for end in sentence_ends(own.text, self._language)
        ]
        return np.cumsum(np.bincount(self._positions(rows)[:, 1], minlength=len(self._words))) + self._owners

    def fillers(self, slot: Slot) -> np.ndarray:
        """Rows of a first position, an end, and the two offsets, in that order."""
        if slot not in self._fillers:
            self._fillers[slot] = np.unique(self._find_fillers(slot), axis=0)
        return self._fillers[slot]

    def _find_fillers(self, slot: Slot) -> np.ndarray:
        documents, batch = self._documents, self._batch
        if NOUN_PHRASE in slot.fillers:
            documents = [
                with_noun_phrases(own, NOUN_PHRASE, cut) for own, cut in zip(documents, self._phrases, strict=True)
            ]
        rows = [
            (number, span.start, span.end)
            for number, own in enumerate(documents)
            for span in own.spans + own.suggestions
            if span.label in slot.fillers and (span.probability is None or span.probability >= LIKELY)
        ]
        if slot.fillers & {ANY_WORD, NUMBER}:
            kinds = characters.KINDS[characters.code_points("\n".join(batch.texts))[batch.starts]]
            tokens = np.flatnonzero(
                kinds != characters.SYMBOL if ANY_WORD in slot.fillers else kinds == characters.DIGIT
            )
            owners = batch.text_of_tokens()[tokens]
            offsets = (own[tokens] - batch.text_starts[owners] for own in (batch.starts, batch.ends))
            rows += zip(owners, *offsets, strict=True)
        found = self._positions(rows)
        return found[found[:, 0] < found[:, 1]]


class _Loose:
    """Takes every gap and slot for any stretch of its document."""

    def __init__(self, words: np.ndarray) -> None:
        self.words, self.is_before_edge = words, False

    def compiled(self, pattern: Pattern, after: Flags) -> tuple[Flags, _Step]:
        """Where it matches and goes on as `after` allows, and how."""
        steps: list[_Step] = []
        step: _Step
        for element in reversed(pattern):
            match element:
                case Word(key):
                    after, step = (self.words == np.uint64(key)) & np.roll(after, -1), _one_on
                case Choice(options):
                    after, step = _first_of([self.compiled(own, after) for own in options])
                case Gap(most):
                    after, step = self.gap(most, after)
                case Slot():
                    after, step = self.slot(element, after)
                case Field():
                    after, step = self.field(*self.compiled(element.pattern, after))
                case Edge():
                    after, step = self.edge(after), _in_place
            self.is_before_edge = isinstance(element, Edge)
            steps.insert(0, step)

        def walk(position: int, slots: list[Stretch]) -> int:
            for step in steps:
                position = step(position, slots)
            return position

        return after, walk

    def gap(self, most: int, after: Flags) -> tuple[Flags, _Step]:
        return _next(after) <= _next(self.words == 0), _one_on

    def slot(self, slot: Slot, after: Flags) -> tuple[Flags, _Step]:
        return _Loose.gap(self, 0, after)

    def field(self, can: Flags, inside: _Step) -> tuple[Flags, _Step]:
        return can, inside

    def edge(self, after: Flags) -> Flags:
        return after


class _Exact(_Loose):
    def __init__(self, words: np.ndarray, texts: Texts) -> None:
        super().__init__(words)
        self.texts = texts

    def gap(self, most: int, after: Flags) -> tuple[Flags, _Step]:
        """As short as can be, and within the sentence of the word before it."""
        ends, positions, sentences = _next(after), np.arange(len(after)), self.texts.sentences
        is_near = (ends - positions <= most) & (
            np.append(sentences, -1)[ends - self.is_before_edge] == np.roll(sentences, 1)
        )
        return after | is_near, lambda position, _: int(ends[position])

    def slot(self, slot: Slot, after: Flags) -> tuple[Flags, _Step]:
        """The longest filler after which the rest matches."""
        rows, can = self.texts.fillers(slot), np.zeros(len(after), np.bool_)
        rows = rows[after[rows[:, 1]]]
        can[firsts := rows[:, 0].copy()] = True

        def take(position: int, slots: list[Stretch]) -> int:
            _, following, start, end = rows[firsts.searchsorted(position, "right") - 1].tolist()
            slots.append((start, end))
            return following

        return can, take

    def field(self, can: Flags, inside: _Step) -> tuple[Flags, _Step]:
        def take(position: int, slots: list[Stretch]) -> int:
            slots.append(self.texts.offsets(position, end := inside(position, [])))
            return end

        return can, take

    def edge(self, after: Flags) -> Flags:
        return after & self.texts.is_line_start


def _in_place(position: int, slots: list[Stretch]) -> int:
    return position


def _one_on(position: int, slots: list[Stretch]) -> int:
    return position + 1


def _first_of(options: list[tuple[Flags, _Step]]) -> tuple[Flags, _Step]:
    def take(position: int, slots: list[Stretch]) -> int:
        return next(step for can, step in options if can[position])(position, slots)

    return np.logical_or.reduce([can for can, _ in options]), take


def _next(flags: Flags) -> np.ndarray:
    """For each position, the first from there on that is flagged, or else their number."""
    return np.minimum.accumulate(np.where(flags, np.arange(len(flags)), len(flags))[::-1])[::-1]


def _all_in(pattern: Pattern) -> Iterator[Element]:
    for element in pattern:
        yield element
        if isinstance(element, Choice | Field):
            for inner in element.options if isinstance(element, Choice) else [element.pattern]:
                yield from _all_in(inner)


def takes_phrases(pattern: Pattern) -> bool:
    return any(isinstance(own, Slot) and NOUN_PHRASE in own.fillers for own in _all_in(pattern))


def words_in(pattern: Pattern) -> list[int]:
    return [own.key for own in _all_in(pattern) if isinstance(own, Word)]
