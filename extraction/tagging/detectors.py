"""Patterns that vote on whether a span starts or ends at a token, from the words, shapes and gaps around it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import regex

from extraction.kernels import Floats, Ints, Keys, kernel
from extraction.tagging.boosting import DEPTH
from extraction.text.tokens import LOWER, NEW_DOCUMENT, SHAPE, Batch

REACH = 3  # tokens on each side
_WORD, _SHAPE, _GAP, _NAME, _KIND = range(5)
_COLUMNS = [(offset, kind) for offset in range(-REACH, REACH + 1) for kind in (_GAP, _WORD, _SHAPE, _KIND, _NAME)]
_GAPS = "<no space>", "<space>", "<wide gap>", "<new line>", "<indent>", "<paragraph>", "<edge>"


class Wildcards(NamedTuple):
    """Each token's tag."""

    names: Ints  # from the names that people have marked
    kinds: Ints  # from the pretrained tagger

    def shown(self, kind: int, token: int) -> str:
        tag = int(self[kind == _KIND][token])
        name = "marked name" if kind == _NAME else ("name", "person", "organisation", "place")[(tag + 1) >> 1]
        return f"<{'no ' if not tag else '' if tag & 1 else 'more '}{name}>"


def tests_of(batch: Batch, wildcards: Wildcards) -> Keys:
    """(tokens, columns). Past a text's edge, all tokens are alike."""
    owners, tests = batch.text_of_tokens(), np.empty((len(batch), len(_COLUMNS)), np.uint64)
    kinds: dict[int, np.ndarray] = {
        _WORD: batch.attributes[:, LOWER],
        _SHAPE: batch.attributes[:, SHAPE],
        _NAME: wildcards.names,
        _KIND: wildcards.kinds,
    }
    for column, (offset, kind) in enumerate(_COLUMNS):
        places = np.arange(len(batch)) + offset
        is_inside = (batch.first_tokens[owners] <= places) & (places < batch.first_tokens[owners + 1])
        values = kinds.get(kind, batch.gaps).take(places, mode="clip").astype(np.uint64)
        tests[:, column] = np.where(is_inside, values, np.uint64(NEW_DOCUMENT if kind == _GAP else 0))
    return tests * np.uint64(0x9E3779B97F4A7C15) + np.arange(len(_COLUMNS), dtype=np.uint64)


@dataclass(frozen=True, eq=False)
class Detectors:
    sides: Ints = field(default_factory=lambda: np.empty(0, np.int32))  # 2 * label, plus 1 for an end
    columns: Ints = field(default_factory=lambda: np.empty((0, DEPTH), np.int32))  # -1 after the last
    values: Keys = field(default_factory=lambda: np.empty((0, DEPTH), np.uint64))
    votes: Floats = field(default_factory=lambda: np.empty(0, np.float32))
    wordings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        shape = len(self.sides), DEPTH
        if not self.columns.shape == self.values.shape == shape or len(self.votes) != len(self.sides):
            raise ValueError("The detectors' columns differ in length.")
        if self.columns.max(initial=0) >= len(_COLUMNS) or self.columns.min(initial=0) < -1:
            raise ValueError("A detector looks too far.")

    def plus(
        self, side: int, batch: Batch, wildcards: Wildcards, tests: Keys, rows: Ints, columns: Ints, votes: Floats
    ) -> "Detectors":
        rules = zip(rows.tolist(), columns.tolist(), strict=True)
        return Detectors(
            np.append(self.sides, np.full(len(rows), side, np.int32)),
            np.vstack([self.columns, columns]),
            np.vstack([self.values, tests[rows[:, None], columns]]),
            np.append(self.votes, votes),
            (*self.wordings, *(_wording(batch, wildcards, row, own, side % 2) for row, own in rules)),
        )

    def odds(self, tests: Keys, sides: int) -> Floats:
        """(sides, tokens)"""
        odds = np.zeros((max(sides, self.sides.max(initial=0) + 1), len(tests)), np.float32)
        _vote(tests.T.copy(), self.sides.clip(0), self.columns, self.values, self.votes, odds)
        return odds


def _wording(batch: Batch, wildcards: Wildcards, token: int, columns: list[int], is_end: int) -> str:
    """Such as `speaker : [ <Xx>`, where the bracket is the span's edge and _ is any token."""
    text = int(np.searchsorted(batch.first_tokens, token, "right")) - 1
    asked, pieces = {_COLUMNS[column] for column in columns if column >= 0}, list[str]()
    offsets = [offset for offset, _ in asked]
    for offset in range(min(*offsets, is_end), max(*offsets, is_end - 1) + 1):
        place, word = token + offset, ""
        if batch.first_tokens[text] <= place < batch.first_tokens[text + 1]:
            start, end = (own[place] - batch.text_starts[text] for own in (batch.starts, batch.ends))
            word = batch.texts[text][start:end][:40]
        pieces += ["]"] * (is_end and offset == 1)
        pieces += [_GAPS[batch.gaps[place] if word else NEW_DOCUMENT]] * ((offset, _GAP) in asked)
        pieces += ["["] * (not is_end and offset == 0)
        kinds = {kind for own, kind in asked if own == offset} - {_GAP}
        named = [wildcards.shown(kind, place) for kind in (_KIND, _NAME) if word and kind in kinds]
        pieces.append("&".join([*_token(word, kinds), *named]) or "_")
    edge = "]" if is_end else "["
    return " ".join(pieces if edge in pieces else [*pieces, edge]).strip("_ ")


def _token(word: str, kinds: set[int]) -> list[str]:
    if not word:
        return ["<edge>"] * bool(kinds)
    shape = word
    for letters, form in (r"\p{Lu}+", "X"), (r"[^\W\d\p{Lu}]+", "x"), (r"\d+", "9"):
        shape = regex.sub(letters, form, shape)
    literal = f'"{word}"' if word in "[]_&" else word.lower()
    if not word[0].isalnum():
        return [literal] * bool(kinds & {_WORD, _SHAPE})
    return [literal] * (_WORD in kinds) + [f"<{shape * 2 if len(shape) == 1 < len(word) else shape}>"] * (
        _SHAPE in kinds
    )


@kernel
def _vote(by_column: Keys, sides: Ints, columns: Ints, values: Keys, votes: Floats, odds: Floats) -> None:
    for rule in range(len(votes)):
        first = by_column[columns[rule, 0]]
        for token in range(len(first)):
            if first[token] == values[rule, 0]:
                is_met = True
                for test in range(1, DEPTH):
                    is_met &= columns[rule, test] < 0 or by_column[columns[rule, test], token] == values[rule, test]
                odds[sides[rule], token] += is_met * votes[rule]
