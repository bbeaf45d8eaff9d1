"""Extraction and matching at once: spans get rows that fit one another, and rows that fit mend the spans."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from extraction.document import Span, check_offsets
from extraction.kernels import Floats
from extraction.linking.tables.column import LONGEST_VALUE
from extraction.linking.tables.posing import Posing, Stretch
from extraction.linking.tables.records import Records
from extraction.linking.tables.search import Puzzle, Reading
from extraction.linking.tables.table import Table
from extraction.linking.tables.words import words_of
from extraction.tagging.scheme import OUTSIDE
from extraction.tagging.segments import SegmentChain
from extraction.text.sentences import sentence_ends
from extraction.text.tokens import Batch

LONGEST_RECORD, MOST_SPANS = 600, 30  # characters, and spans that are linked together
MOST_READINGS, MARGIN = 24, 6.0  # those further below the best weigh too little to be worth finding
ROWS_TO_LINK, ROWS_TO_MEND = 8, 3  # for each stretch
MOST_STRETCHES, UNLIKELY = 60, 1e-4
LATTICE_SHARE = 0.1  # at least, so that a correction which no reading foresaw still has something to go by


class Match(NamedTuple):
    start: int
    end: int
    label: str
    table: str
    id: str
    probability: float


@dataclass(frozen=True, eq=False)
class Rows:
    records: Records

    @classmethod
    def of(cls, tables: Sequence[Table]) -> "Rows":
        return cls(Records(tables))

    def matched(self, text: str, spans: Sequence[Span]) -> list[Match]:
        """In reading order. A span that is best left without a row has no match; a namesake has a doubtful one."""
        labels, names = ({own.label for own in part} for part in (self.records.fields, self.records.mains))
        for span in spans:
            check_offsets(span.start, span.end, text)
        places = sorted({span.place for span in spans if span.label in labels})
        groups = _by_record(text, [Span(*own) for own in places], 0, len(text))
        return [
            own for group in groups if any(span.label in names for span in group) for own in self._linked(text, group)
        ]

    def mended(self, words: Sequence[str], lattice: SegmentChain, labels: Sequence[str]) -> Floats:
        """One record's marginals of tags. Its lattice has no transitions, and a row for every length.

        The lattice sums over all readings without a row, and the search finds the best of those with one.
        """
        stretches = _stretches(lattice, labels)
        puzzle = Posing(self.records, words, stretches).puzzle(ROWS_TO_MEND, may_skip=True)
        readings = [own for own in _best_few(puzzle) if any(choice.row for choice in own.choices)]
        if not readings:
            return lattice.marginals()
        scores, tags = [own.score for own in readings], np.zeros_like(lattice.marginals())
        for reading, weight in zip(readings, softmax(scores), strict=True):
            for first, end, _, label, *_ in reading.choices:
                begins = 2 * labels.index(label) + 1 if label else OUTSIDE
                tags[first, begins] += weight
                tags[first + 1 : end, begins + bool(label)] += weight
        rowless = lattice.expected.log_partition - lattice.scores[:, OUTSIDE].sum(dtype=float)
        share = max(softmax([rowless, logsumexp(scores)])[0], LATTICE_SHARE)
        return (share * lattice.marginals() + (1 - share) * tags).astype(np.float32)

    def _linked(self, text: str, spans: Sequence[Span]) -> Iterator[Match]:
        batch = Batch.of([text[own.start : min(own.end, own.start + LONGEST_VALUE)] for own in spans])
        worded = [
            (span, *own)
            for span, own in zip(spans, pairwise(batch.first_tokens.tolist()), strict=True)
            if own[0] < own[1]
        ]
        stretches = [Stretch(first, end, span.label) for span, first, end in worded]
        puzzle = Posing(self.records, words_of(batch), stretches).puzzle(ROWS_TO_LINK, may_skip=False)
        readings = _best_few(puzzle)
        for place, choice in enumerate(readings[0].choices if readings else ()):
            if choice.row:
                table, span = self.records.tables[choice.row.table], worded[place][0]
                yield Match(*span.place, table.name, table.ids[choice.row.number], _chance(puzzle, readings, place))


def _best_few(puzzle: Puzzle) -> list[Reading]:
    """None, if there is no row to be had."""
    if not any(own.row for own in puzzle.choices):
        return []
    best = next(readings := puzzle.readings())
    return [best, *islice(takewhile(lambda own: own.score > best.score - MARGIN, readings), MOST_READINGS - 1)]


def _chance(puzzle: Puzzle, readings: Sequence[Reading], place: int) -> float:
    """The best few may all agree by chance, and changing one choice misses those that change together: so the lower."""
    chosen = readings[0].choices
    among_best = softmax([own.score for own in readings]) @ [own.choices[place] == chosen[place] for own in readings]
    rivals = [own for own in puzzle.choices if own.stretch == chosen[place].stretch]
    scores = [puzzle.bound((*chosen[:place], own, *chosen[place + 1 :])) for own in rivals]
    return round(float(min(among_best, softmax(scores)[rivals.index(chosen[place])])), 4)


def _stretches(lattice: SegmentChain, labels: Sequence[str]) -> list[Stretch]:
    """The likeliest, each scored against leaving its words outside."""
    chances = lattice.expected.spans
    possible = np.argwhere(chances > UNLIKELY)
    running = np.cumsum(lattice.scores - lattice.scores[:, :1], axis=0, dtype=float)
    stretches = []
    for last, more, label in possible[np.argsort(-chances[tuple(possible.T)])[:MOST_STRETCHES]].tolist():
        first, begins = last - more, 2 * label + 1
        score = lattice.scores[first, begins] - lattice.scores[first, OUTSIDE] + lattice.closing[last, more, label]
        score += running[last, begins + 1] - running[first, begins + 1]
        stretches.append(Stretch(first, last + 1, labels[label], float(score), chances[last, more, label] > 0.5))
    return stretches


def _by_record(text: str, spans: Sequence[Span], start: int, end: int, depth: int = 0) -> Iterator[Sequence[Span]]:
    """What is too long for a record is cut into paragraphs, those into lines, and those into sentences."""
    if end - start <= LONGEST_RECORD or depth == 3 or len(spans) < 2:
        yield from (spans[first : first + MOST_SPANS] for first in range(0, len(spans), MOST_SPANS))
        return
    part, starts = text[start:end], [own.start - start for own in spans]
    if depth == 2:
        cuts = sentence_ends(part, "en")
    else:
        cuts = [*(own.end() for own in re.finditer("\n" if depth else r"\n[ \t\r]{0,80}\n", part)), len(part)]
    for first, stop in pairwise([0, *cuts]):
        inside = spans[bisect_left(starts, first) : bisect_left(starts, stop)]
        yield from _by_record(text, inside, start + first, start + stop, depth + 1)
