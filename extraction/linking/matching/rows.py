"""The evidence that a row of one table is a row of another."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from scipy.special import expit

from extraction.kernels import Floats
from extraction.linking.matching import blocking, columns, spellings, vectors
from extraction.linking.matching.columns import Column
from extraction.linking.matching.evidence import Evidence
from extraction.linking.matching.items import Item
from extraction.relations.patterns import greatest
from extraction.relations.pool import Numbers, Positions, numbered, sampled
from extraction.tagging.calibration import fitted

# Weights of a constant, of doubt that the names are one, and of how unlike the whole rows are.
_OF_ROWS = (4, -3, -6)
# For each column: of how unlike the cells are, how little one holds the other, their having nothing in common,
# their agreeing, and one being empty.
_OF_CELLS = (-1, -1, -2, 1, 0)
_FIRMNESS = 0.3
_SURE = 0.9
_MOST_LESSONS = 30_000


def evidence_of(items: Sequence[Item], ours: Positions, theirs: Positions, kind: str) -> Evidence:
    """For the rows of two tables. Nothing need be known of their columns: rows that plainly match teach the rest."""
    left, right = ([items[own] for own in side] for side in (ours, theirs))
    tables = columns.columns_of(left), columns.columns_of(right)
    words = [" ".join(cells) for table in tables for cells in zip(*table.values(), strict=True)]
    if len(words) < len(left) + len(right):
        return Evidence(np.zeros((0, 2), np.int64), np.zeros((0, 1), np.float32), np.zeros(1, np.float32), np.ones(1))
    pairs = _candidates(*tables)
    whole = vectors.cosines(
        vectors.weighted(vectors.marked(own.split() for own in words)), pairs + np.array([0, len(left)])
    )
    is_near = whole >= 0.4 * np.minimum(*(greatest(side, whole, side.max(initial=0) + 1)[side] for side in pairs.T))
    pairs, whole = pairs[is_near], whole[is_near]
    matches = pairs[one_to_one(pairs, np.exp(20 * (whole - 0.4))) > _SURE]
    of_names = spellings.signs_of(left + right, pairs + np.array([0, len(left)])) @ spellings.prior_of(kind)
    found = [np.ones(len(pairs)), expit(-of_names), 1 - whole]
    aligned = columns.aligned(*tables, matches)
    for a, b in aligned:
        found += _signs(*columns.compared(a, b, pairs, matches))
    signs = np.array(found, np.float32).T
    prior = _self_taught(pairs, signs, np.array(_OF_ROWS + _OF_CELLS * len(aligned), np.float32))
    return Evidence(np.column_stack([ours[pairs[:, 0]], theirs[pairs[:, 1]]]), signs, prior, np.ones(len(prior)))


def one_to_one(pairs: Positions, odds: Numbers) -> Numbers:
    """Each pair's probability, given that no row has two matches. By belief propagation, so exact without cycles."""
    sides = [numbered(side) for side in pairs.T]
    free = [np.ones(len(pairs)), np.ones(len(pairs))]  # how far its other pairs leave each row to this one
    for _ in range(10):
        for own in (0, 1):
            claims = odds * free[1 - own]
            free[own] = 1 / (1 + np.maximum(np.bincount(sides[own], claims)[sides[own]] - claims, 0))
    odds = odds * free[0] * free[1]
    return odds / (1 + odds)


def _candidates(ours: dict[str, Column], theirs: dict[str, Column]) -> Positions:
    def keys(cells: Sequence[str]) -> Iterator[str]:
        return chain.from_iterable(blocking.keys_of(cell.split()) for cell in cells)

    count = sum(len(column) for column in (*ours.values(), *theirs.values()))
    a, b = (vectors.marked(map(keys, zip(*table.values(), strict=True)), count) for table in (ours, theirs))
    forth, back = (blocking.nearest(*way, most=5, keys=30, block=50) for way in ((a, b), (b, a)))
    return np.unique(np.concatenate([forth, back[:, ::-1]]), axis=0)


def _signs(alike: Numbers, held: Numbers) -> list[np.ndarray]:
    return [np.nan_to_num(1 - alike), np.nan_to_num(1 - held), held < 0.3, alike > 0.8, np.isnan(alike)]


def _self_taught(pairs: Positions, signs: Floats, prior: Floats) -> Floats:
    """Learn from the sure matches, and from their rivals, which cannot be matches too."""
    weights = prior
    for _ in range(2):
        is_sure = one_to_one(pairs, np.exp((signs @ weights).clip(-20, 20), dtype=float)) > _SURE
        is_decided = np.any([np.isin(side, side[is_sure]) for side in pairs.T], axis=0)
        lessons = sampled(np.flatnonzero(is_decided), _MOST_LESSONS)
        weights = fitted(prior, signs[lessons], is_sure[lessons], np.full(len(prior), _FIRMNESS))
    return weights
