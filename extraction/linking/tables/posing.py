"""Turns a record's possible spans into a puzzle: which rows each may name, and how the others bear on those."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from extraction.linking.tables.column import Overlap
from extraction.linking.tables.records import Field, Records, Row
from extraction.linking.tables.search import REFERRED, Agreement, Choice, Puzzle, hope_of

# Log odds against no row: of a name by its likeness, and of another field that agrees, differs or is another number.
NAME_SLOPE, EVEN_LIKENESS, LEAST_LIKENESS = 10.0, 0.6, 0.3
AGREES, DIFFERS, CONTRADICTS = 1.5, -2.5, -30.0
MOST_NAMESAKES = 2_000  # rows that are weighed for a name
HOPELESS = -5.0


class Stretch(NamedTuple):
    """A possible span, in words."""

    first: int
    end: int
    label: str
    score: float = 0.0
    is_likely: bool = True


@dataclass(frozen=True)
class Posing:
    records: Records
    words: Sequence[str]
    stretches: Sequence[Stretch]

    def puzzle(self, most_rows: int, *, may_skip: bool) -> Puzzle:
        """Each stretch is offered with no row, and with its best few."""
        gains = self._name_gains(self._looked_up())
        referred = {own for named in gains.values() for row in named for own in self.records.referred(row)}
        for stretch, named in self._name_gains(referred).items():  # among many Smiths, the look-up may miss the one
            gains[stretch] |= named
        agreements = self._agreements({row for named in gains.values() for row in named})
        hopes = {
            row: hope_of(own) + sum(min(0, max([one.if_none, *one.scores.values()])) for one in own)
            for row, own in agreements.items()
        }
        choices = []
        for number, (first, end, label, score, _) in enumerate(self.stretches):
            promises = ((gain + hopes[row] + REFERRED * (row in referred), row) for row, gain in gains[number].items())
            rows = [row for promise, row in nlargest(most_rows, promises) if promise > HOPELESS]
            choices.append(Choice(first, end, score, label, number))
            choices += [Choice(first, end, score + gains[number][row], label, number, row) for row in rows]
        if may_skip:
            edges = sorted({0, len(self.words), *(edge for own in self.stretches for edge in own[:2])})
            choices += [Choice(first, end, 0.0) for first, end in pairwise(edges)]
        return Puzzle(choices, len(self.words), agreements, {row: self.records.referred(row) for row in agreements})

    def _looked_up(self) -> Iterator[Row]:
        for field in self.records.mains:
            column, called, numbers = (
                self.records.columns[field],
                self.records.rows_called[field],
                self._of(field.label),
            )
            for first, end in _merged(self.stretches[own][:2] for own in numbers):
                values = column.candidates(self.words[first:end])
                likeness = self._overlap(field, values, numbers).likeness().max(axis=0)
                alike = values[np.argsort(-likeness, kind="stable")][: (likeness >= LEAST_LIKENESS).sum()]
                yield from islice((row for value in alike.tolist() for row in called[value]), MOST_NAMESAKES)

    def _name_gains(self, rows: Iterable[Row]) -> dict[int, dict[Row, float]]:
        """By stretch."""
        gains, rows = defaultdict[int, dict[Row, float]](dict), set(rows)
        for field in self.records.mains:
            numbers, own = self._of(field.label), [row for row in rows if row.table == field.table]
            for row, explained, covered in self._compared(field, own, numbers):
                for stretch, likeness in zip(
                    numbers, Overlap(explained, covered).likeness().max(axis=1).tolist(), strict=True
                ):
                    if likeness >= LEAST_LIKENESS:
                        gains[stretch][row] = NAME_SLOPE * (likeness - EVEN_LIKENESS)
        return gains

    def _agreements(self, rows: set[Row]) -> dict[Row, list[Agreement]]:
        found: dict[Row, dict[str, np.ndarray]] = {row: {} for row in rows}
        for field in self.records.fields:
            numbers = self._of(field.label)
            others = [row for row in rows if Field(row.table, field.label) not in self.records.mains]
            texts = ("".join(self.words[slice(*self.stretches[own][:2])]) for own in numbers)
            is_number = np.array([field in self.records.counted and any(map(str.isdigit, own)) for own in texts])
            for row, explained, covered in self._compared(field, others, numbers):
                # Either may be part of the other: a date holds a year, and an area's name may be cut short.
                more, less = np.maximum(explained, covered), np.minimum(explained, covered)
                likeness = (0.75 * more + 0.25 * less).max(axis=1)
                scores = DIFFERS + (AGREES - DIFFERS) * likeness
                scores[is_number & (likeness < 0.15) & (field.table == row.table)] = CONTRADICTS
                found[row][field.label] = np.maximum(scores, found[row].get(field.label, -np.inf))
        return {row: [self._agreement(*own) for own in labels.items()] for row, labels in found.items()}

    def _agreement(self, label: str, scores: np.ndarray) -> Agreement:
        """A row cannot escape a likely span that contradicts it by leaving that out."""
        by_stretch = dict(zip(self._of(label), scores.tolist(), strict=True))
        likely = (score for own, score in by_stretch.items() if self.stretches[own].is_likely)
        return Agreement(label, by_stretch, min(0, max(likely, default=0)))

    def _compared(
        self, field: Field, rows: Sequence[Row], stretches: Sequence[int]
    ) -> Iterator[tuple[Row, np.ndarray, np.ndarray]]:
        """The rows that have this field, each with the overlap of its values."""
        held = {row: own for row in (rows if stretches else ()) if (own := self.records.values(row).get(field))}
        places = {value: place for place, value in enumerate(sorted({value for own in held.values() for value in own}))}
        explained, covered = self._overlap(field, np.array([*places], np.int32), stretches)
        for row, values in held.items():
            own = [places[value] for value in values]
            yield row, explained[:, own], covered[:, own]

    def _overlap(self, field: Field, values: np.ndarray, stretches: Sequence[int]) -> Overlap:
        firsts, ends = np.array([self.stretches[own][:2] for own in stretches], np.int32).reshape(-1, 2).T
        start, stop = firsts.min(initial=len(self.words)), ends.max(initial=0)
        return self.records.columns[field].overlap(self.words[start:stop], values, firsts - start, ends - start)

    def _of(self, label: str) -> list[int]:
        return [number for number, own in enumerate(self.stretches) if own.label == label]


def _merged(ranges: Iterable[tuple[int, int]]) -> list[list[int]]:
    merged: list[list[int]] = []
    for first, end in sorted(ranges):
        if merged and first < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([first, end])
    return merged
