"""Cuts texts into tokens, and hashes what models want to know about each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from extraction.kernels import Ints, Keys, helper, kernel
from extraction.keys import EMPTY_KEY, mix
from extraction.text import characters
from extraction.text.characters import DIGIT, MARK, NEWLINE, SPACE, SYMBOL, UPPER

# Columns of Batch.attributes.
WORD, LOWER, SHAPE, PREFIX_3, SUFFIX_2, SUFFIX_3, SUFFIX_4 = range(7)
# What separates a token from the one before it.
GLUED, SPACED, WIDE_GAP, NEW_LINE, INDENTED_LINE, NEW_PARAGRAPH, NEW_DOCUMENT = range(7)

_FULL_STOP, _COMMA, _JOINER = map(ord, ".,\u200d")

Kinds = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Batch:
    """The tokens of several texts, stacked. Offsets count from the start of the first text."""

    starts: Ints  # (tokens,)
    ends: Ints  # (tokens,)
    gaps: Ints  # (tokens + 1,) the gap before each token, and NEW_DOCUMENT after the last
    attributes: Keys  # (tokens, 7)
    text_starts: Ints  # (texts + 1,) in characters
    first_tokens: Ints  # (texts + 1,)
    texts: Sequence[str]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Batch":
        points = characters.code_points("\n".join([*texts, " "]))  # the padding lets kernels look ahead
        text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)], dtype=np.int32)
        starts, ends, gaps = _tokenise(points, characters.KINDS)
        first_tokens = np.searchsorted(starts, text_starts).astype(np.int32)
        gaps[first_tokens] = NEW_DOCUMENT
        attributes = _describe(points, starts, ends, characters.KINDS, characters.LOWER_CASE)
        return cls(starts, ends, gaps, attributes, text_starts, first_tokens, texts)

    def respelled(self, texts: Sequence[str]) -> "Batch":
        """The same tokens, described by other texts of the same lengths."""
        points = characters.code_points("\n".join([*texts, " "]))
        return replace(
            self, attributes=_describe(points, self.starts, self.ends, characters.KINDS, characters.LOWER_CASE)
        )

    def __len__(self) -> int:
        return len(self.starts)

    def tokens_under(self, texts: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """The half-open range of tokens that each stretch of characters touches."""
        origins = self.text_starts[texts]
        firsts = np.searchsorted(self.ends, origins + starts, side="right")
        return firsts.astype(np.int32), np.searchsorted(self.starts, origins + ends).astype(np.int32)

    def text_of_tokens(self) -> Ints:
        return np.repeat(np.arange(len(self.first_tokens) - 1, dtype=np.int32), np.diff(self.first_tokens))


@cache
def keys_of(symbols: str) -> Keys:
    """The WORD attribute of each of these characters."""
    return Batch.of(symbols).attributes[:, WORD].copy()


@helper
def _token_end(points: Ints, kinds: Kinds, start: int) -> int:
    """A token is a run of letters and digits, a number such as 1,234.5, initials such as U.S., or one symbol."""
    end = start
    while kinds[points[end]] == UPPER and points[end + 1] == _FULL_STOP:
        end += 2
    if end > start + 2:
        return end
    end = start + 1
    is_word = UPPER <= kinds[points[start]] <= DIGIT
    while True:
        kind = kinds[points[end]]
        is_joined = points[end - 1] == _JOINER and kind == SYMBOL and not is_word  # the parts of one emoji
        if kind == MARK or is_joined or (is_word and UPPER <= kind <= DIGIT):
            end += 1
        elif (points[end] == _FULL_STOP or points[end] == _COMMA) and (
            kinds[points[end - 1]] == DIGIT and kinds[points[end + 1]] == DIGIT
        ):
            end += 2
        else:
            return end


@helper
def _gap(newlines: int, spaces: int) -> int:
    if newlines == 0:
        return min(spaces, WIDE_GAP)
    if newlines == 1:
        return INDENTED_LINE if spaces else NEW_LINE
    return NEW_PARAGRAPH


@kernel
def _tokenise(points: Ints, kinds: Kinds) -> tuple[Ints, Ints, Ints]:
    found = np.empty((3, len(points)), np.int32)
    count = position = newlines = spaces = 0
    while position < len(points):
        kind = kinds[points[position]]
        end = position + 1
        if kind == NEWLINE:
            newlines, spaces = newlines + 1, 0
        elif kind == SPACE:
            spaces += 1
        elif kind != MARK:
            end = _token_end(points, kinds, position)
            found[0, count], found[1, count], found[2, count] = position, end, _gap(newlines, spaces)
            count, newlines, spaces = count + 1, 0, 0
        position = end
    return found[0, :count].copy(), found[1, :count].copy(), found[2, : count + 1].copy()


@kernel
def _describe(points: Ints, starts: Ints, ends: Ints, kinds: Kinds, lower_case: Ints) -> Keys:
    attributes = np.empty((len(starts), 7), np.uint64)
    for token in range(len(starts)):
        start, end = starts[token], ends[token]
        word = lower = shape = prefix = suffix = EMPTY_KEY
        previous_form = -1
        for position in range(start, end):
            point = points[position]
            word, lower = mix(word, point), mix(lower, lower_case[point])
            prefix = lower if position < start + 3 else prefix
            # A shape keeps punctuation and one letter of each run: McCoy has the shape XxXx.
            form = point + 16 if kinds[point] == SYMBOL else kinds[point]
            if form != previous_form and form != MARK:
                shape, previous_form = mix(shape, form), form
        row = attributes[token]
        row[WORD], row[LOWER], row[PREFIX_3] = word, lower, prefix
        row[SHAPE] = mix(shape, end - start == 1)
        for length in range(1, 5):
            if length <= end - start:
                suffix = mix(suffix, lower_case[points[end - length]])
            row[SUFFIX_2 + max(length - 2, 0)] = suffix
    return attributes
