"""Where a model that has not seen a sheet is surest that the sheet is wrong."""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extraction.document import Place
from extraction.scoring.held_out import Trial

WORTH_A_LOOK = 0.8
MOST_MISTAKES = 300


class Mistake(NamedTuple):
    chance: float
    document: str
    place: Place
    is_stray: bool  # the place is a person's span, where the model sees none; otherwise it is the model's


def likely_mistakes(trials: Iterable[Trial]) -> list[Mistake]:
    return heapq.nlargest(MOST_MISTAKES, (own for trial in trials for own in _in(trial) if own.chance >= WORTH_A_LOOK))


def _in(trial: Trial) -> Iterator[Mistake]:
    id, rejected = str(trial.document.id), {span.place for span in trial.document.rejected}
    for span, is_right in zip(trial.spans, trial.is_right, strict=True):
        if not is_right and span.place not in rejected:
            yield Mistake(round(span.probability or 0, 3), id, span.place, False)
    yield from (Mistake(round(span.probability or 0, 3), id, span.place, True) for span in trial.strays)
