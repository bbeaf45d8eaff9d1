"""Several recipes on the same folds, and whether one is clearly better than the first."""

import time
from collections.abc import Generator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from extraction.document import Document
from extraction.scoring.held_out import folds_of
from extraction.scoring.spans import Tally, overall
from extraction.tagging.model import Recipe

WORTH_CHANGING = 0.01  # F1
RISK, RESAMPLES = 0.05, 4_000  # the risk of a false recommendation is shared among the rivals
FEWEST_TESTED = 10  # documents; resampling fewer makes a lucky one look certain


class Result(NamedTuple):
    method: str
    precision: float
    recall: float
    f1: float
    least_gain: float  # over the first
    most_gain: float
    seconds: float  # to train once
    words_per_s: float | None  # none where an encoder sets the pace
    is_recommended: bool = False


def compare(recipes: Mapping[str, Recipe], documents: Sequence[Document]) -> Generator[float, None, list[Result]]:
    """Yields its progress. With too few done documents, there is no result."""
    folds, results, tables = folds_of(documents), list[Result](), list[np.ndarray]()
    tested = [own for _, test in folds for own in test]
    for number, (method, recipe) in enumerate(recipes.items() if folds else ()):
        counts, training_times, tagging_times = [], [], []
        for done, (training, test) in enumerate(folds, 1):
            start, model = time.process_time(), recipe.trained_on(training)
            middle, found = time.process_time(), list(model.tag_all(own.text for own in test))
            training_times.append(middle - start)
            tagging_times.append(max(time.process_time() - middle, 1e-6) / sum(len(own.text.split()) for own in test))
            for document, spans in zip(test, found, strict=True):
                (tally := Tally.for_gold([document])).add(
                    document, [own for own in spans if document.is_complete_for(own.label)]
                )
                counts.append(overall(tally.by_label().values()))
            yield (number + done / len(folds)) / len(recipes)
        tables.append(np.array(counts))
        score, gains = overall(counts), _resampled(tables[-1]) - _resampled(tables[0])
        risk, speed = RISK / max(len(recipes) - 1, 1), None if recipe.encoders else 1 / float(np.median(tagging_times))
        least, most = np.quantile(gains, [risk, 1 - risk]).tolist()
        seconds = float(np.median(training_times))
        results.append(Result(method, score.precision, score.recall, score.f1, least, most, seconds, speed))
    better = [own for own in results if own.least_gain > 0 and own.f1 >= results[0].f1 + WORTH_CHANGING]
    best = max(better, key=lambda own: own.f1) if better and len(tested) >= FEWEST_TESTED else None
    return [own._replace(is_recommended=own is best) for own in results]


def _resampled(counts: np.ndarray) -> np.ndarray:
    """F1, with the same weights of the documents for each recipe."""
    correct, predicted, gold = (np.random.default_rng(0).exponential(size=(RESAMPLES, len(counts))) @ counts).T
    return 2 * correct / np.maximum(predicted + gold, 1e-9)
