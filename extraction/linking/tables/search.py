"""A* over the ways to cut a text into stretches and to give each a row."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from extraction.linking.tables.records import Row

REFERRED = 3.0  # log odds of a row to which another chosen row refers
MOST_STEPS = 1_500  # past these, the likeliest beginning is finished greedily


class Choice(NamedTuple):
    """One way to get from `first` to `end`."""

    first: int
    end: int
    score: float
    label: str = ""
    stretch: int = -1  # which choices with the same edges and label share
    row: Row | None = None


class Agreement(NamedTuple):
    """How the stretches of one label speak for a row or, below zero, against it. The best that is chosen counts."""

    label: str
    scores: Mapping[int, float]  # by stretch
    if_none: float = 0.0  # where none is chosen; at most zero


class Reading(NamedTuple):
    score: float
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Puzzle:
    """A reading is a run of choices from 0 to `end`. Some choice begins wherever one ends before that."""

    choices: Sequence[Choice]
    end: int
    agreements: Mapping[Row, Sequence[Agreement]]
    referred: Mapping[Row, frozenset[Row]]

    def readings(self, most_steps: int = MOST_STEPS) -> Iterator[Reading]:
        """Best first. There is always one, but it is surely the best only if it was found within the steps."""
        order, is_answered = count(), False
        waiting: list[tuple[float, int, int, tuple[Choice, ...]]] = [(0.0, 0, 0, ())]
        for step in count():
            if not waiting or (step >= most_steps and is_answered):
                return
            cost, _, position, chosen = heappop(waiting)
            if position == self.end:
                is_answered = True
                yield Reading(-cost, chosen)
                continue
            if step >= most_steps:
                waiting.clear()
            for choice in self._starting[position]:
                longer = (*chosen, choice)
                heappush(waiting, (-self.bound(longer), -next(order), choice.end, longer))  # of equals, the deepest

    def bound(self, chosen: Sequence[Choice]) -> float:
        """No reading that begins so scores more. For a whole reading, it is the score."""
        position, total, stretches = chosen[-1].end, 0.0, defaultdict(list)
        for choice in chosen:
            total += choice.score
            stretches[choice.label].append(choice.stretch)
        rows = dict.fromkeys(choice.row for choice in chosen if choice.row)
        # A label's support counts once for each table, or cutting a name in two would earn it twice.
        support: dict[tuple[int, str], float] = defaultdict(float)
        for row in rows:
            for label, scores, if_none in self.agreements[row]:
                said = max((scores[own] for own in stretches[label]), default=if_none)
                best = max([said, *(score for own, score in scores.items() if self._firsts[own] >= position)])
                total += min(best, 0)
                support[row.table, label] = max(support[row.table, label], best)
            total += REFERRED * any(own in rows or self._last_chance[own] >= position for own in self._referrers[row])
        return total + sum(support.values()) + self._onward[position]

    @cached_property
    def _starting(self) -> dict[int, list[Choice]]:
        starting = defaultdict(list)
        for choice in self.choices:
            starting[choice.first].append(choice)
        return starting

    @cached_property
    def _firsts(self) -> dict[int, int]:
        return {choice.stretch: choice.first for choice in self.choices}

    @cached_property
    def _last_chance(self) -> dict[Row, int]:
        return {choice.row: choice.first for choice in sorted(self.choices, key=lambda own: own.first) if choice.row}

    @cached_property
    def _referrers(self) -> dict[Row, list[Row]]:
        return {row: [own for own in self._last_chance if row in self.referred[own]] for row in self._last_chance}

    @cached_property
    def _onward(self) -> dict[int, float]:
        """The best from each position to the end, if every row got all the support that it could."""
        hopes = {
            row: hope_of(self.agreements[row]) + REFERRED * bool(referrers)
            for row, referrers in self._referrers.items()
        }
        onward = {self.end: 0.0}
        for position in sorted(self._starting, reverse=True):
            onward[position] = max(
                own.score + (hopes[own.row] if own.row else 0) + onward[own.end] for own in self._starting[position]
            )
        return onward


def hope_of(agreements: Sequence[Agreement]) -> float:
    return sum(max([0, *own.scores.values()]) for own in agreements)
