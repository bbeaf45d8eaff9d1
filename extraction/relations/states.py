"""What the encoders make of each pair: its spans, and the words before, between and around them."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from extraction.batches import in_batches
from extraction.document import Document
from extraction.kernels import Floats, Ints
from extraction.relations.layout import Layout, spread
from extraction.relations.pool import Pool, Positions, sampled
from extraction.text.passages import Passages
from extraction.text.pretrained import AS_TAGGER
from extraction.text.vectors import vectors_of

FIRST, SECOND, BEFORE_FIRST, BEFORE_SECOND, BETWEEN, AROUND, DIFFERENCE = range(7)
UNIT = 1 / 127
_SAMPLE, _LONGEST_GAP, _CHARACTERS = 1_500, 60, 40_000  # pairs; tokens; at a time

Load = Callable[[list[int]], Sequence[Document]]  # from ids, with all of their spans; one that is gone is left out


class _Block(NamedTuple):
    encoder: int
    part: int
    dimensions: int  # that are kept
    weight: float


_BLOCKS = [
    *(_Block(0, part, 128, 1) for part in (FIRST, SECOND, BETWEEN)),
    *(_Block(0, part, 64, 0.35) for part in (BEFORE_FIRST, BEFORE_SECOND)),
    *(_Block(0, part, 64, 0.5) for part in (AROUND, DIFFERENCE)),
    *(_Block(1, part, 64, 0.35) for part in (FIRST, SECOND)),
]


def usable(encoders: Sequence[str]) -> tuple[str, ...]:
    return tuple(model for model in encoders if not model.endswith(AS_TAGGER))


def to_read(pool: Pool, load: Load) -> Iterator[list[str]]:
    """The passages that have pairs, a few at a time."""
    return (_passages(layout).texts for _, layout in _layouts(pool, np.arange(len(pool)), load))


def with_states(pool: Pool, encoders: Sequence[str], load: Load) -> Generator[float, None, Pool]:
    """Each block is cut to its main directions and given a length, so that a dot product sums their cosines."""
    blocks, sample = [own for own in _BLOCKS if own.encoder < len(encoders)], []
    for _, layout in _layouts(pool, sampled(np.arange(len(pool)), _SAMPLE), load):
        sample.append(_means(layout, encoders, blocks))
        yield 0
    if not sample:
        return pool
    parts = [np.vstack(own) for own in zip(*sample, strict=True)]
    projections = [_projection(rows, block.dimensions) for rows, block in zip(parts, blocks, strict=True)]
    states = np.zeros((len(pool), sum(matrix.shape[1] for _, matrix in projections)), np.int8)
    for pairs, layout in _layouts(pool, np.arange(len(pool)), load):
        columns = []
        for rows, block, (centre, matrix) in zip(_means(layout, encoders, blocks), blocks, projections, strict=True):
            rows = (np.nan_to_num(rows - centre)) @ matrix
            columns.append(rows * (block.weight**0.5 / UNIT) / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))
        states[pairs] = np.rint(np.hstack(columns))
        yield pairs[-1] / len(pool)
    return replace(pool, states=states)


def _layouts(pool: Pool, pairs: Positions, load: Load) -> Iterator[tuple[Positions, Layout]]:
    groups = np.split(pairs, np.flatnonzero(np.diff(pool.documents[pairs])) + 1)
    for batch in in_batches(groups, lambda own: int(pool.sentences[own[-1], 1]), _CHARACTERS):
        documents = {int(own.id or 0): own for own in load([int(pool.documents[own[0]]) for own in batch])}
        if batch := [own for own in batch if pool.documents[own[0]] in documents]:
            chosen, texts = np.concatenate(batch), np.repeat(np.arange(len(batch)), [len(own) for own in batch])
            offsets = np.column_stack([texts, pool.sentences[chosen], pool.places[chosen, :, :2].reshape(-1, 4)])
            yield chosen, Layout.of([documents[pool.documents[own[0]]] for own in batch], offsets.astype(np.int32))


def _ranges(layout: Layout) -> list[tuple[Ints, Ints]]:
    """For each part but the difference of the two spans."""
    (earlier, later), (start, end) = (layout.earlier, layout.later), layout.gap
    first, second = np.where(layout.is_reversed, later, earlier), np.where(layout.is_reversed, earlier, later)
    before = [(np.maximum(own[0] - 2, layout.sentence[0]), own[0]) for own in (first, second)]
    between = start, np.minimum(end, start + _LONGEST_GAP)
    around = np.maximum(earlier[0] - 6, layout.sentence[0]), np.minimum(later[1] + 3, layout.sentence[1])
    return [
        (first[0], first[1]),
        (second[0], second[1]),
        *before,
        between,
        (around[0], np.minimum(around[1], start + _LONGEST_GAP)),
    ]


def _passages(layout: Layout) -> Passages:
    wanted = np.zeros(len(layout.batch), np.bool_)
    for own in _ranges(layout):
        wanted[spread(*own)[1]] = True
    return Passages.of(layout.batch, wanted)


def _means(layout: Layout, encoders: Sequence[str], blocks: Sequence[_Block]) -> list[Floats]:
    """For each block, (pairs, dimensions). A pair with no token there has NaN."""
    passages, ranges = _passages(layout), _ranges(layout)
    rows = np.zeros(len(layout.batch), np.int32)
    read = spread(passages.firsts, passages.ends)[1]
    rows[read] = np.arange(len(read))
    vectors = [np.vstack([own.unpacked() for own in vectors_of(model, passages.texts)]) for model in encoders]
    # Short words are mostly grammar, in any language that spaces its words.
    telling = np.where(layout.batch.ends - layout.batch.starts > 3, 1, 0.2) * ~layout.is_name

    def mean(encoder: int, part: int) -> Floats:
        if part == DIFFERENCE:
            return mean(encoder, FIRST) - mean(encoder, SECOND)
        owners, tokens = spread(*ranges[part])
        weights = (telling[tokens] if part in (BETWEEN, AROUND) else np.ones(len(tokens))).astype(np.float32)
        summing = sparse.csr_array((weights, (owners, rows[tokens])), (len(layout.is_reversed), len(vectors[encoder])))
        with np.errstate(invalid="ignore"):
            return summing @ vectors[encoder] / summing.sum(axis=1)[:, None]

    return [mean(block.encoder, block.part) for block in blocks]


def _projection(rows: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """A centre and a matrix, by subspace iteration."""
    rows = rows[~np.isnan(rows[:, 0])]
    if len(rows) < 2:
        return np.zeros(rows.shape[1], np.float32), np.zeros((rows.shape[1], 0), np.float32)
    centre, deviation = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    rows = (rows - centre) / deviation
    basis = np.random.default_rng(0).standard_normal((rows.shape[1], min(dimensions, *rows.shape)), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(rows.T @ (rows @ basis))[0]
    return centre, basis / deviation[:, None]
