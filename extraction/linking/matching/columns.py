"""Compares the cells of two tables, and finds which columns say the same thing."""

import html
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import regex
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

from extraction.linking.matching import vectors
from extraction.linking.matching.items import Item
from extraction.linking.matching.kinship import MOST_CHARACTERS
from extraction.linking.names import Name
from extraction.relations.pool import Numbers, Positions, numbered, sampled

Column = list[str]  # a plain cell for each row

_MOST_COLUMNS, _SAMPLE = 30, 300
_LEAST_FIT = 0.25
_NUMBER = regex.compile(r"[\d ]+")


@lru_cache(maxsize=4_096)
def _plain(cell: str) -> str:
    return " ".join(Name.of(html.unescape(cell[:MOST_CHARACTERS])).words)


def columns_of(rows: Sequence[Item]) -> dict[str, Column]:
    """The fullest ones, by heading. Names that are in none get a column of their own."""
    filled = Counter(heading for row in rows for heading, cell in row.fields.items() if cell)
    found = {own: [_plain(row.fields.get(own, "")) for row in rows] for own, _ in filled.most_common(_MOST_COLUMNS)}
    if 2 * sum(row.name in row.fields.values() for row in rows) < len(rows):
        found[""] = [_plain(row.name) for row in rows]
    return found


def aligned(ours: dict[str, Column], theirs: dict[str, Column], matches: Positions) -> list[tuple[Column, Column]]:
    """The columns that agree in rows that seem to match. Equal headings settle what the rows leave open."""
    matches = matches[sampled(np.arange(len(matches)), _SAMPLE)]
    left, right = (
        [[column[row] for row in rows] for column in table.values()]
        for table, rows in zip((ours, theirs), matches.T, strict=True)
    )
    fits = np.array([[_fit(a, b) for b in right] for a in left], float).reshape(len(left), len(right))
    fits += 0.3 * np.equal.outer(*(np.array([own.casefold() for own in table], str) for table in (ours, theirs)))
    chosen = zip(*linear_sum_assignment(fits, maximize=True), strict=True)
    return [([*ours.values()][a], [*theirs.values()][b]) for a, b in chosen if fits[a, b] > _LEAST_FIT]


def _fit(ours: Column, theirs: Column) -> float:
    """How much more alike the cells are in matching rows than in others."""
    cells = [(a, b) for a, b in zip(ours, theirs, strict=True) if a and b]
    if not cells:
        return 0
    a, b = map(list, zip(*cells, strict=True))
    own = np.column_stack([np.arange(len(a))] * 2)
    others = np.column_stack([own[:, 0], np.roll(own[:, 0], len(a) // 2)])
    letters = process.cpdist(a, b, scorer=fuzz.token_set_ratio, score_cutoff=60).mean() / 100
    return max(letters, _customary(a, b, own, own).mean() - _customary(a, b, others, others).mean())


def compared(ours: Column, theirs: Column, pairs: Positions, matches: Positions) -> Numbers:
    """(2, pairs): how alike the cells are, and how far one holds the other. Not a number where one is empty."""
    values: dict[str, int] = {}
    a, b = (np.array([values.setdefault(cell, len(values)) for cell in column]) for column in (ours, theirs))
    cells = np.column_stack([a[pairs[:, 0]], b[pairs[:, 1]]])
    letters = vectors.weighted(vectors.trigrams(list(values)))
    found = np.array([vectors.cosines(letters, cells), vectors.containments(letters, cells)])
    is_number = np.array([bool(_NUMBER.fullmatch(cell)) for cell in values])
    found[:, is_number[cells].all(axis=1) & np.not_equal(*cells.T)] = 0  # 1994 is no more like 1995 than 2010 is
    found = np.maximum(found, _customary(ours, theirs, pairs, matches))
    found[:, (cells == values.get("", -1)).any(axis=1)] = np.nan
    return found


def _customary(ours: Column, theirs: Column, pairs: Positions, matches: Positions) -> Numbers:
    """How far matching rows show one value to be the other's way of saying it, as "NY" is for "New York"."""
    both = np.concatenate([matches, pairs])
    a, b = (numbered(np.array(list(map(hash, own))))[both[:, side]] for side, own in enumerate((ours, theirs)))
    together, *apart = (
        np.bincount(own[: len(matches)], minlength=len(both) + len(ours) + len(theirs))[own[len(matches) :]]
        for own in (numbered(a, b), a, b)
    )
    # One match is left out, as it may be the pair itself.
    return np.maximum(together - 1, 0) / (np.maximum(*apart) + 1)
