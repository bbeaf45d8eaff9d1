"""Whether a sentence denies what it says of a pair, or only ventures it. English only."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from extraction.kernels import Flags, Ints, Keys
from extraction.text.tokens import LOWER, WORD, Batch

DOUBTS = ("", "hedged", "negated")
WEIGHTS = np.array([1, 0.6, 0.3])  # of such evidence
BEFORE, AFTER = 4, 3  # tokens around a pair
_NEGATIONS = "no not never neither nor without cannot denied denies deny refused"
_HEDGES = (
    "might could possible possibly perhaps probably unlikely alleged allegedly reportedly rumor rumors rumored rumour "
    "rumours rumoured speculation suspected unconfirmed considering whether if"
)


def doubts_of(batch: Batch, starts: Ints, ends: Ints, is_name: Flags) -> NDArray[np.int8]:
    """For each range of tokens, a position in DOUBTS."""
    lower, written = batch.attributes[:, LOWER], batch.attributes[:, WORD]
    is_contracted = np.isin(lower, _keys("t")) & np.isin(np.roll(lower, 1), _keys("' ’"))
    is_negation = (np.isin(lower, _keys(_NEGATIONS)) | is_contracted) & ~np.isin(
        np.roll(lower, -1), _keys("only . less")
    )
    is_hedge = np.isin(lower, _keys(_HEDGES)) | np.isin(written, _keys("may"))
    negations, hedges = (np.append(0, np.cumsum(cues & ~is_name)) for cues in (is_negation, is_hedge))
    return np.where(negations[ends] > negations[starts], 2, hedges[ends] > hedges[starts]).astype(np.int8)


@cache
def _keys(words: str) -> Keys:
    return Batch.of(words.split()).attributes[:, WORD].copy()
