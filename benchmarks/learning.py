"""F1 after few labelled sentences. IEWEB_ENCODER=english measures the encoders, and otherwise word features alone."""

import os
import random
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import crfsuite, sentences
from extraction.batches import in_batches
from extraction.document import Document, Span
from extraction.formats.labelled.conll import document_of
from extraction.scoring.spans import Tally, overall
from extraction.tagging import tagger

SAMPLES = {50: 3, 200: 3, 800: 1}

Predictions = list[tuple[Span, ...]]


def run(data: Path, quick: bool) -> dict[str, float]:
    encoder, most = os.environ.get("IEWEB_ENCODER"), 200 if quick else None
    sizes, figures = {50: 1, 200: 1} if quick else SAMPLES, dict[str, float]()
    corpora = sentences.english(data)
    for name, (training, test) in corpora.items():
        samples = [(size, sample) for size, count in sizes.items() for sample in _samples(training, size, count)]
        test = _shuffled(test)[:most]
        found = list(zip(samples, _predictions([sample for _, sample in samples], test, encoder), strict=True))
        for size in sizes:
            figures[f"{name}_f1_{size}"] = mean(_f1(test, own) for (count, _), own in found if count == size)
        figures[f"{name}_calibration_error"] = mean(
            _calibration_error(test, own) for (count, _), own in found if count == 200
        )
    measures = [*(f"f1_{size}" for size in sizes), "calibration_error"]
    means = {measure: mean(figures[f"{name}_{measure}"] for name in corpora) for measure in measures}

    citations = sentences.read(data / "cora-citations" / "tagged_references.txt")
    found_in_cora = _predictions(_samples(citations[:350], 25, 1 if quick else 3), citations[350:], encoder)
    means["cora_25"] = mean(_f1(citations[350:], own) for own in found_in_cora)

    other = "multilingual" if encoder == "english" else encoder
    gains = {name: _gain(data, name, other, quick) for name in ("pt_bosque", "zh_gsdsimp")}
    return (
        means
        | {"multilingual_gain": mean(gains.values())}
        | figures
        | {f"{name}_gain": own for name, own in gains.items()}
    )


def _shuffled(documents: Sequence[Document]) -> list[Document]:
    return random.Random(0).sample(documents, len(documents))


def _samples(documents: Sequence[Document], size: int, count: int) -> list[list[Document]]:
    shuffled = _shuffled(documents)
    return [shuffled[number * size : (number + 1) * size] for number in range(count)]


def _predictions(samples: list[list[Document]], test: Sequence[Document], encoder: str | None) -> list[Predictions]:
    """The models take turns on a few texts, whose vectors are then still in the cache."""
    models = [tagger.train(sample, encoder=encoder) for sample in samples]
    found: list[Predictions] = [[] for _ in models]
    for texts in in_batches((document.text for document in test), len, tagger.BATCH_CHARACTERS):
        for model, own in zip(models, found, strict=True):
            own += tagger.tag(model, texts)
    return found


def _f1(test: Sequence[Document], predictions: Predictions) -> float:
    tally = Tally.for_gold(test)
    for document, predicted in zip(test, predictions, strict=True):
        tally.add(document, predicted)
    return 100 * overall(tally.by_label().values()).f1


def _calibration_error(test: Sequence[Document], predictions: Predictions) -> float:
    pairs = (
        (span, {own.place for own in gold.spans})
        for gold, spans in zip(test, predictions, strict=True)
        for span in spans
    )
    chances, is_right = np.array([(span.probability, span.place in right) for span, right in pairs]).reshape(-1, 2).T
    bins = np.minimum(10 * chances, 9).astype(int)
    return float(np.abs(np.bincount(bins, chances - is_right)).sum() / max(len(bins), 1))


def _gain(data: Path, corpus: str, encoder: str | None, quick: bool) -> float:
    """Over CRFsuite, after 100 sentences of the development split."""
    training, test = (sentences.read(data / "uner" / f"{corpus}-ud-{split}.iob2.gz") for split in ("dev", "test"))
    samples, test = _samples(training, 100, 1 if quick else 3), test[: 200 if quick else None]
    ours = mean(_f1(test, own) for own in _predictions(samples, test, encoder))
    return ours - mean(_f1(test, _crfsuite(sample, test)) for sample in samples)


def _crfsuite(training: Sequence[Document], test: Sequence[Document]) -> Predictions:
    tagged = [_as_tagged(document) for document in test]
    with TemporaryDirectory() as folder:
        model = crfsuite.train([_as_tagged(document) for document in training], "lbfgs", Path(folder) / "model")
        return [
            document_of([(words, tags)]).spans
            for (words, _), tags in zip(tagged, crfsuite.tag(model, tagged), strict=True)
        ]


def _as_tagged(document: Document) -> sentences.Tagged:
    """For a text whose words have single spaces between them."""
    words = list(re.finditer("[^ ]+", document.text))
    tags = {
        word.start(): f"{'I' if word.start() > span.start else 'B'}-{span.label}"
        for span in document.spans
        for word in words
        if span.start <= word.start() < span.end
    }
    return [word[0] for word in words], [tags.get(word.start(), "O") for word in words]
