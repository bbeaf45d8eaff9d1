"""Joins and counts uncertain rows, in a sample of the possible worlds. A set of worlds is the bits of an integer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from extraction.batches import in_batches
from extraction.errors import InputError

WORLDS = 1024
EVERYWHERE = (1 << WORLDS) - 1
MOST_ROWS = 1_000_000  # at any step of a join
CONTENDERS = 1_000  # answers that are compared world by world
_ORDERS = 251

Joined = list[tuple[tuple[str, ...], int]]  # values, and the worlds in which they hold


class Row(NamedTuple):
    """It holds where its choice's draw from 0 to 1 is between the bounds. Rows of one choice can exclude each other."""

    values: tuple[str, ...]
    choice: int = 0
    low: float = 0
    high: float = 1


class Source(NamedTuple):
    columns: tuple[str, ...]
    rows: Sequence[Row]


class Answer(NamedTuple):
    value: str
    expected: float  # count
    probability: float  # that the count is not zero
    least: int | None = None  # the ends of its 90% interval
    most: int | None = None
    chance_of_first: float = 0  # that no answer has a higher count; a tie is shared


def answers(sources: Sequence[Source], each: str, counted: str) -> list[Answer]:
    """For each value of one column, the distinct values of another. Sources join on the columns of one name."""
    columns, rows = _joined(sources)
    groups, first, second = defaultdict[str, dict[str, int]](dict), columns.index(each), columns.index(counted)
    for values, worlds in rows:
        group = groups[values[first]]
        group[values[second]] = group.get(values[second], 0) | worlds
    found = [
        Answer(value, sum(map(int.bit_count, own.values())) / WORLDS, reduce(or_, own.values()).bit_count() / WORLDS)
        for value, own in groups.items()
    ]
    found.sort(key=lambda own: (-own.expected, own.value))
    if not (best := found[:CONTENDERS]):
        return []
    counts = np.array([_counts(groups[own.value].values()) for own in best])
    are_first = (counts == counts.max(axis=0)) & (counts > 0)
    chances = (are_first / np.maximum(are_first.sum(axis=0), 1)).mean(axis=1).tolist()
    intervals = np.quantile(counts, [0.05, 0.95], axis=1, method="nearest").T.tolist()
    compared = zip(best, intervals, chances, strict=True)
    return [Answer(*own[:3], least, most, chance) for own, (least, most), chance in compared] + found[CONTENDERS:]


def _joined(sources: Sequence[Source]) -> tuple[list[str], Joined]:
    waiting, columns, rows = list(sources), list[str](), Joined([((), EVERYWHERE)])
    while waiting:
        source = waiting.pop(max(range(len(waiting)), key=lambda own: len(set(columns) & set(waiting[own].columns))))
        shared = [at for at, own in enumerate(source.columns) if own in columns]
        theirs, partners = [columns.index(source.columns[at]) for at in shared], defaultdict(list)
        for row, worlds in zip(source.rows, _worlds(source.rows), strict=True):
            partners[tuple(row.values[at] for at in shared)].append((row.values, worlds))
        matched = [(own, partners.get(tuple(own[0][at] for at in theirs), ())) for own in rows]
        if sum(len(found) for _, found in matched) > MOST_ROWS:
            raise InputError(f"The question joins more than {MOST_ROWS:,} rows. Narrow it with a condition.")
        rows = [
            (values + more, both)
            for (values, worlds), found in matched
            for more, others in found
            if (both := others if worlds is EVERYWHERE else worlds & others)
        ]
        columns += source.columns
    return columns, rows


@cache
def _orders() -> np.ndarray:
    return np.random.default_rng(0).permuted(np.tile(np.arange(WORLDS, dtype=np.uint16), (_ORDERS, 1)), axis=1)


def _worlds(rows: Sequence[Row]) -> Iterator[int]:
    """A choice draws each value once, in an order of its own, so one row's share of the worlds is its probability."""
    for batch in in_batches(rows, lambda _: 1, 2_000):
        choices = np.array([own.choice for own in batch], np.uint64)
        for _ in range(2):  # consecutive numbers must not draw alike
            choices = (choices ^ choices >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
        shifts = (choices >> np.uint64(54)).astype(np.uint16)[:, None]
        draws = (_orders()[choices % np.uint64(_ORDERS)] + shifts) & (WORLDS - 1)
        low, high = np.rint(WORLDS * np.array([own[2:] for own in batch])).astype(np.uint16).T[:, :, None]
        for row, bits in zip(batch, np.packbits((draws >= low) & (draws < high), axis=1), strict=True):
            yield EVERYWHERE if row[2:] == (0, 1) else int.from_bytes(bits.tobytes())


def _counts(sets: Iterable[int]) -> np.ndarray:
    """In each world."""
    total = np.zeros(WORLDS, np.int32)
    for batch in in_batches(sets, lambda _: 1, 2_000):
        packed = np.frombuffer(b"".join(own.to_bytes(WORLDS // 8) for own in batch), np.uint8)
        total += np.unpackbits(packed).reshape(-1, WORLDS).sum(axis=0, dtype=np.int32)
    return total


def stretches(chances: Sequence[float], chosen: int) -> Iterator[tuple[float, float]]:
    """The bounds of rows for some of a choice's alternatives, which are given by a bit each."""
    low = high = 0.0
    for number, chance in enumerate(chances):
        if chosen >> number & 1:
            high += chance
        else:
            if high > low:
                yield low, high
            low = high = high + chance
    if high > low:
        yield low, min(round(high, 6), 1)
