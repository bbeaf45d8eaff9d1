"""How precise a list of facts is, from a random sample of it."""

from collections.abc import Sequence
from itertools import accumulate
from math import sqrt
from typing import NamedTuple

_Z = 1.96  # for 95%


class Precision(NamedTuple):
    estimate: float
    least: float
    most: float


def precision_of(right: int, judged: int, total: int) -> Precision:
    """Wilson's interval, which narrows to nothing as the sample becomes the whole."""
    share, square = right / judged, _Z**2 * (total - judged) / max(total - 1, 1) / judged
    centre, reach = share + square / 2, sqrt(square * share * (1 - share) + square**2 / 4)
    least, most = (round((centre + own) / (1 + square), 9) for own in (-reach, reach))
    return Precision(share, max(least, right / total), min(most, 1 - (judged - right) / total))


def count_at(precision: float, probabilities: Sequence[float]) -> int:
    """How many of these facts, best first, are together expected to be so precise."""
    return sum(right >= precision * count for count, right in enumerate(accumulate(probabilities), 1))
