"""F1 after few labelled sentences, and whether the probabilities hold."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks import crfsuite, sentences
from benchmarks.teaching import Predictions, f1, predictions, recipe_for, shuffled
from extraction.document import Document
from extraction.scoring import held_out

SAMPLES = {50: 3, 200: 3, 800: 1}


def run(data: Path, quick: bool) -> dict[str, float]:
    sizes, figures = {50: 1, 200: 1} if quick else SAMPLES, dict[str, float]()
    corpora = sentences.english(data)
    for name, (training, test) in corpora.items():
        test = shuffled(test)[: 200 if quick else None]
        found = {size: _after(training, size, count, test) for size, count in sizes.items()}
        figures |= {f"{name}_f1_{size}": mean(f1(test, own) for own in found[size]) for size in sizes}
        figures[f"{name}_calibration_error"] = mean(_calibration_error(test, own) for own in found[200])
        chances, is_right = np.hstack([_judged(test, own) for own in found[200]])
        figures[f"{name}_sure"], figures[f"{name}_sure_right"] = (
            (chances >= 0.95).sum(),
            is_right[chances >= 0.95].sum(),
        )
    measures = [*(f"f1_{size}" for size in sizes), "calibration_error"]
    means = {measure: mean(figures[f"{name}_{measure}"] for name in corpora) for measure in measures}
    sure, right = (sum(figures.pop(f"{name}_{measure}") for name in corpora) for measure in ("sure", "sure_right"))
    means["sure_precision"] = float(100 * right / max(sure, 1))

    citations = sentences.read(data / "cora-citations" / "tagged_references.txt")
    means["cora_25"] = mean(
        f1(citations[350:], own) for own in _after(citations[:350], 25, 1 if quick else 3, citations[350:])
    )
    gains = {f"{name}_gain": _gain(data, name, quick) for name in ("pt_bosque", "zh_gsdsimp")}
    return means | {"multilingual_gain": mean(gains.values())} | figures | gains


def _samples(documents: Sequence[Document], size: int, count: int) -> list[list[Document]]:
    return [shuffled(documents)[number * size : (number + 1) * size] for number in range(count)]


def _after(
    training: Sequence[Document], size: int, count: int, test: Sequence[Document], language: str = "en"
) -> list[Predictions]:
    """As `ieweb train` and `ieweb tag` would."""
    return [
        predictions(held_out.train(own, recipe_for(own, language)), test) for own in _samples(training, size, count)
    ]


def _judged(test: Sequence[Document], found: Predictions) -> np.ndarray:
    """The suggestions' probabilities, and whether each is right."""
    pairs = (
        (span, {own.place for own in gold.spans}) for gold, spans in zip(test, found, strict=True) for span in spans
    )
    return np.array([(span.probability, span.place in right) for span, right in pairs]).reshape(-1, 2).T


def _calibration_error(test: Sequence[Document], found: Predictions) -> float:
    chances, is_right = _judged(test, found)
    bins = np.minimum(10 * chances, 9).astype(int)
    return float(np.abs(np.bincount(bins, chances - is_right)).sum() / max(len(bins), 1))


def _gain(data: Path, corpus: str, quick: bool) -> float:
    """Over CRFsuite, after 100 sentences of the development split."""
    training, test = (sentences.read(data / "uner" / f"{corpus}-ud-{split}.iob2.gz") for split in ("dev", "test"))
    count, test = 1 if quick else 3, test[: 200 if quick else None]
    ours = mean(f1(test, own) for own in _after(training, 100, count, test, corpus[:2]))
    return ours - mean(f1(test, crfsuite.spans_after(own, test)) for own in _samples(training, 100, count))
