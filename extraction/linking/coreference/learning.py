"""Fits the weights of signs to a person's choices, near the prior."""

from array import array
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from extraction.linking.coreference.signs import OF_LABELS, OF_WORDS

# The variance of a weight about its prior.
GENERAL, WORDS, LABELS = 0.3, 0.5, 16.0
# A mention has dozens of signs, which together could turn any choice. So but for those of labels they are freed
# gradually, and have half of their variance after so many lessons.
HALF_FREE = 100
_NEGLIGIBLE = 0.02


class Lesson(NamedTuple):
    """One mention's options, and which of them are right."""

    options: list[list[str]]
    allowed: list[bool]  # none, if nobody has said

    @classmethod
    def to_keep(cls, options: list[list[str]]) -> "Lesson":
        """Holds the general signs to the odds that the prior gives, and leaves those of words and labels free."""
        general = [[sign for sign in row if not sign.startswith((OF_WORDS, OF_LABELS))] for row in options]
        return cls(general, [False] * len(options))


def shifts_from(lessons: Iterable[Lesson], weights: Mapping[str, float]) -> dict[str, float]:
    """What to add to the weights so that each lesson's allowed options together become likely."""
    columns: dict[str, int] = {}
    indices, ends, sizes, allowed = array("i"), array("i", [0]), [], []
    for lesson in lessons:
        sizes.append(len(lesson.options))
        allowed += lesson.allowed
        for row in lesson.options:
            indices.extend(columns.setdefault(sign, len(columns)) for sign in row)
            ends.append(len(indices))
    if not sizes:
        return {}
    signs = csr_array((np.ones(len(indices)), indices, ends))
    firsts = np.cumsum([0, *sizes[:-1]])
    is_said = np.logical_or.reduceat(allowed, firsts)
    is_kept = np.repeat(~is_said, sizes)
    mask = np.where(is_kept | allowed, 0, -np.inf)
    before = signs @ np.array([weights.get(sign, 0.0) for sign in columns])
    freedom = is_said.sum() / (is_said.sum() + HALF_FREE)
    spread = np.sqrt([_variance(sign, freedom) for sign in columns])

    def shares(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        totals = np.logaddexp.reduceat(scores, firsts)
        return totals, np.exp(scores - np.repeat(totals, sizes))

    held = shares(before)[1] * is_kept

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        scores = before + signs @ (spread * steps)
        (free, expected), (bound, wanted) = shares(scores), shares(scores + mask)
        misfit = free.sum() - bound @ is_said - held @ scores
        return misfit + steps @ steps / 2, spread * (signs.T @ (expected - np.where(is_kept, held, wanted))) + steps

    best = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    shifts = zip(columns, (spread * best.x).tolist(), strict=True)
    return {sign: round(shift, 3) for sign, shift in shifts if abs(shift) > _NEGLIGIBLE}


def _variance(sign: str, freedom: float) -> float:
    return LABELS if sign.startswith(OF_LABELS) else freedom * (WORDS if sign.startswith(OF_WORDS) else GENERAL)
