"""How good a recipe is on some sheets, and whether more would help. All of it comes from held-out documents."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any

import numpy as np

from extraction.document import Document
from extraction.kernels import Floats
from extraction.scoring.held_out import (
    ENOUGH_SPANS,
    FEWEST_DOCUMENTS,
    Fold,
    Trial,
    calibration_from,
    folds_of,
    trials_of,
)
from extraction.scoring.mistakes import likely_mistakes
from extraction.scoring.spans import Tally, words_in
from extraction.tagging import calibration
from extraction.tagging.model import Recipe

SHARES = (1 / 8, 1 / 4, 1 / 2)  # of the training sheets, for the learning curve
THRESHOLDS = (80, 90, 95, 99)  # percent
_RESAMPLES = 400

Report = dict[str, Any]  # plain values, fit for JSON


def assess(
    recipe: Recipe, documents: Sequence[Document], is_fair: Callable[[Document], bool]
) -> Generator[float, None, tuple[Floats, Report | None]]:
    """Yields its progress, and returns the calibration too.

    Documents that a model chose are harder than most, so scores come from the fair ones once there are enough.
    """
    if not (folds := folds_of(documents)):
        return recipe.prior, None
    trials: list[Trial] = []
    for number, (training, test) in enumerate(folds, 1):
        trials += trials_of(recipe.trained_on(training), test)
        yield 0.6 * number / len(folds)
    trials = list(_calibrated(recipe.prior, trials))
    fair = [trial for trial in trials if is_fair(trial.document)]
    scored = fair if len(fair) >= FEWEST_DOCUMENTS else trials
    curve = yield from _curve(recipe, folds, scored)
    report = {
        "documents": len(scored),
        "words": sum(words_in(own.document.text) for own in scored),
        "held_out": len(trials),
        "is_fair": len(fair) >= FEWEST_DOCUMENTS,
        "curve": curve,
        "confusion": [
            [*pair, count] for pair, count in Counter(pair for own in scored for pair in _pairs(own)).items()
        ],
        "mistakes": likely_mistakes(trials),
    }
    return calibration_from(recipe.prior, trials), report | _scores(scored) | _reliability(trials)


def _calibrated(prior: Floats, trials: list[Trial]) -> Iterator[Trial]:
    """Each half by what the other half teaches, so that the reliability is held out too."""
    weights = [calibration_from(prior, trials[half::2]) for half in (1, 0)]
    for number, trial in enumerate(trials):
        chances = calibration.probabilities(weights[number % 2], trial.evidence).tolist()
        spans = [span._replace(probability=chance) for span, chance in zip(trial.spans, chances, strict=True)]
        yield trial._replace(spans=spans)


def _scores(trials: Sequence[Trial]) -> Report:
    """Each as [correct, predicted, gold, least F1, most F1]."""
    tallies = []
    for trial in trials:
        tallies.append(tally := Tally.for_gold([trial.document]))
        tally.add(trial.document, trial.spans)
    labels = sorted({label for tally in tallies for label in tally.gold | tally.predicted})
    counts = np.array(
        [[(own.correct[label], own.predicted[label], own.gold[label]) for label in labels] for own in tallies], np.int32
    ).reshape(len(trials), len(labels), 3)
    return {
        "overall": _with_interval(counts.sum(axis=1)),
        "labels": {label: _with_interval(counts[:, number]) for number, label in enumerate(labels)},
    }


def _with_interval(counts: np.ndarray) -> list[float]:
    """95%, from a Bayesian bootstrap of the documents. Half a made-up span of each kind keeps tiny counts in doubt."""
    chooser = np.random.default_rng(0)
    rows, repeats = np.unique(counts, axis=0, return_counts=True)
    worth = 0.9 * len(counts) / (len(counts) + 4)  # of a document; at 1, the intervals are too narrow
    correct, predicted, gold = (chooser.gamma(worth * repeats, 1 / worth, (_RESAMPLES, len(rows))) @ rows).T
    hits, misses = chooser.gamma(0.5, size=_RESAMPLES), chooser.gamma(1, size=_RESAMPLES)
    least, most = np.quantile(2 * (correct + hits) / (predicted + gold + 2 * hits + misses), [0.025, 0.975]).tolist()
    totals = counts.sum(axis=0).tolist()
    f1 = 2 * totals[0] / max(totals[1] + totals[2], 1)
    return [*totals, round(min(least, f1), 4), round(max(most, f1), 4)]


def _curve(recipe: Recipe, folds: list[Fold], scored: list[Trial]) -> Generator[float, None, list[list[float]]]:
    """Points of [done documents learned from, *score], all on the same test documents."""
    whole = {id(trial.document): trial for trial in scored}
    points: dict[float, list[Trial]] = {share: [] for share in (*SHARES, 1)}
    size = sum(document.state == "done" for document in folds[0].training)
    for number, (training, test) in enumerate(folds):
        test = [document for document in test if id(document) in whole]
        points[1] += [whole[id(document)] for document in test]
        for step, share in enumerate(SHARES, 1):
            if test and share * size >= 1:
                points[share] += trials_of(recipe.trained_on(training[: round(share * len(training))]), test)
            yield 0.6 + 0.4 * (number + step / len(SHARES)) / len(folds)
        if sum(len(trial.document.spans) for trial in points[1]) >= ENOUGH_SPANS:
            break
    return [[round(share * size), *_scores(trials)["overall"]] for share, trials in points.items() if trials]


def _pairs(trial: Trial) -> Iterator[tuple[str, str]]:
    """People's label and the model's, for the same words. A span with other edges counts as none."""
    document = trial.document
    gold = {span.place for span in document.spans if document.is_complete_for(span.label)}
    given = {span.place for span in trial.spans}
    yield from ((label, label) for *_, label in gold & given)
    wrong = {(start, end): label for start, end, label in given - gold}
    yield from ((label, wrong.pop((start, end), "")) for start, end, label in sorted(gold - given))
    yield from (("", label) for label in wrong.values())


def _reliability(trials: Sequence[Trial]) -> Report:
    """Each as [suggestions, how many were expected to be right, how many were]: by tenths, and from each threshold."""
    chances = np.array([span.probability for trial in trials for span in trial.spans], float)
    is_right = np.concatenate([trial.is_right for trial in trials])

    def counted(is_in: np.ndarray) -> list[float]:
        return [int(is_in.sum()), round(float(chances[is_in].sum()), 2), int(is_right[is_in].sum())]

    tenths = np.minimum(10 * chances, 9).astype(int)
    return {
        "reliability": [counted(tenths == tenth) for tenth in np.unique(tenths)],
        "sure": {str(percent): counted(chances >= percent / 100) for percent in THRESHOLDS},
    }
